"""Each rule on its own, with scores that the test decides, so that no model can hide a fault."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from emplite.options import Options
from emplite.selection import select


def check(given_scores, example, **options):
    """An example holds both the scores (`^`, `~`) and the expected selection (brackets)."""
    expected = example.replace("^", "").replace("~", " ")
    assert given_scores(re.sub(r"[][]", "", example), **options) == expected


@pytest.mark.parametrize(
    "example",
    [
        "we all love [^ice~cream] in summer",
        "we all love ice [^cream] in summer",
        "please [^feed]~the birds in winter",
        "they say that we [^need~you] over here",
        "you can [^pick~up] the parcel tomorrow",
        "the [^winner],~as ever, takes all of it",
        "Launch [^rockets~today]",
        "they serve [^gin and tonic] at noon",
    ],
)
def test_joins_make_phrases_with_clean_edges(given_scores, example):
    check(given_scores, example)


def test_joins_alone_make_no_phrase_of_over_five_words(given_scores):
    shown = given_scores("we bake fresh~warm~soft~sweet~little~^cakes for you")
    assert shown == "we bake fresh [warm soft sweet little cakes] for you"


def test_a_short_sentence_is_not_selected_from_end_to_end(given_scores):
    assert given_scores("^hire~good~kind~people") == "[hire] good kind people"


@pytest.mark.parametrize(
    "example",
    [
        "it holds [250 ^GB] at most",
        "take [^35% off] with this",
        "they raised [$2.5 ^billion] in all",
        "it is [^$8 a week] for us",
        "it is [^$8/week] for us",
        "bake at [^200 °C] or so",
        "we open on [^April 9] as usual",
        "we open on [9 ^April 2027] as usual",
        "we open on [^April 9, 2027] as usual",
        "open [8 ^am to 6 pm] as usual",
        "it is [3 for ^2] in here",
        "rated [9 out of ^10] by them",
        "allow [5 ^working days] for it",
        "we serve [^60 towns] by now",
        "it ends in [^{{n}} days] or so",
        "it ends in [%s ^minutes] or so",
        "it is our [No. ^2] so far",
        "ring [(020) ^7946-0001] at once",
        "you save [^$40] today if so",
        "pay [{{price}} ^{{currency}}] by then",
    ],
)
def test_a_figure_keeps_its_unit(given_scores, example):
    check(given_scores, example)


@pytest.mark.parametrize(
    "example",
    [
        "we flew to [Buenos ^Aires] last spring",
        "we visited the [^Museum of Modern Art] last spring",
        "we visited the [Isle of the ^Dead] last spring",
        "a painting by [^Vincent van Gogh] was sold",
        "a novel by [J. R. ^Hartley] was sold",
        "we bought shares in [Marks & ^Spencer] last spring",
        "we tried the [^Pixel~9 Pro] last spring",
        "a song by [^Brian May] was played",
        "go and find [Capt. ^Nemo] for us",
        "Every [^Zorbex] kettle has a lid",
        "BIG SAVINGS AT [^ZORBEX] TOMORROW",
        "we flew from [^Oslo], Rome was closed",
    ],
)
def test_a_name_stays_whole(given_scores, example):
    check(given_scores, example)


def test_capitals_alone_tie_nothing_in_a_headline(given_scores):
    check(given_scores, "Why Small Habits Bring [^Lasting] Results")


@pytest.mark.parametrize(
    "example",
    [
        "[Do not ^swim] in the lake",
        "[Do not swim] in the [^lake]",
        "It [won't be ^ready] by then",
        "i [dont want] any [^sugar]",
        "We saw [no ^real~difference] in it",
        "Tea [without ^milk] for me",
        "[Never open] it while the [^engine] runs",
        "[Do not], on any account, [^open] it",
        "[^Parking] is [not allowed] here",
        "It is not cheap, but it is [^good]",
        "[NO]\n[^CYCLING]",
        "[NO]\n\n[^CYCLING]",
        "What you may [not bring]\n- your own [^glass]",
        "[^FISHING]\n[NOT PERMITTED]",
        "[Do not]:\n- [^run] here\n\nEnjoy your stay",
        "[Not included]: a [^towel]",
        "We [no longer sell] the [^tickets]",
        "We [failed to send] the [^parcel]",
        "[Do not sit] on the wall, climb the [^gate] with boots on or sing",
        "It is our No. 1 of the [^year]",
        "No, we are [^open] as usual",
        "Believe it or not, we [^won] the cup",
        "Do not wait. It is [^free] for all",
    ],
)
def test_a_negation_comes_with_what_it_negates(given_scores, example):
    check(given_scores, example)


@pytest.mark.parametrize(
    "example",
    [
        "We stock [nails], [^screws] and [bolts]",
        "We stock [nails], [screws], and [^bolts] for you",
        "Dial [^4] for tickets, [5] for parking",
        "For bags, dial [^1]. For coats, dial [2]. For hats, dial [3].",
        "Adults [^$10], children [$5], students [$7]",
        "Pack a [^tent], a [stove] and your [boots]",
        "[Quick], [^cheap], [reliable]",
        "Pay with [^cards] or [coins] at the door",
        "[No ^dogs], [bikes] or [boats]",
        "The [^market] has apples, pears and plums",
        "We stock [nails], [^screws], [bolts] and more",
        "We stock [nails] or [screws] or [^bolts]",
        "She shut the [^door] and smiled",
        "Next steps\n1. Book the [^hall]\n2. Print the [^flyers]\n3. Tell the [^press]",
        "- Book the [^hall] now\n- [Print] the flyers now\n- [Tell] the press now",
    ],
)
def test_the_items_of_a_list_are_treated_alike(given_scores, example):
    check(given_scores, example)


@pytest.mark.parametrize(
    "example",
    [
        "all will be [^okay] in the end",
        "The [^contract] is signed and sealed. We will see about the rest.",
        "This one is for [^you] and for good",
        "[It] is it",
    ],
)
def test_weak_words_are_left_unless_stressed_or_alone(given_scores, example):
    check(given_scores, example)


@pytest.mark.parametrize(
    "example",
    ["we all love [ice ^cream] in summer", "we flew to [Los ^Angeles] last spring"],
)
def test_with_no_joins_the_tags_decide(given_scores, example):
    check(given_scores, example, join=None)


@pytest.mark.parametrize(
    "example",
    [
        "Upload [^failed]. [^Check~the~cable] and then try again",
        "Upload [^failed]. Thank you for your patience",
        "Upload [^failed]. [Do not ^unplug] the cable while it runs",
        "Sale [^today]. We have [^hats], [gloves] and [socks] for all",
        "Upload [^failed]. ^Check~the~cable",
        "Your room is [^booked~now].\nKind regards,\n^Anna",
        "spring [^fair]\nlocal [^food]\nfree ^entry",
    ],
)
def test_a_short_sentence_keeps_its_point_while_half_stays_plain(given_scores, example):
    check(given_scores, example)


def test_a_part_of_a_longer_text_with_nothing_worth_marking_gets_nothing(given_scores):
    check(given_scores, "[best] wishes")
    check(given_scores, "best wishes", part_of_longer_text=True)
    check(given_scores, "the [^results] are in", part_of_longer_text=True)


def test_each_part_to_cover_gets_its_best_phrase_with_its_negation(given_scores):
    cues = [range(14), range(14, 24), range(24, 35), range(35, 40)]
    check(given_scores, "we [^won] again. [Never skip] the [drills] of it", cover=cues)


@pytest.mark.parametrize(
    "text",
    [
        "Please «do not» ‹leave bags on the seats›",
        "‹Dogs, bikes and skates are› «not» ‹allowed inside›",
        "We are «unable to» ‹refund opened items›",
        "‹Cheques are› «no longer» ‹valid at this branch›",
        "«NO»\n‹BALL GAMES›",
        "«Never»:\n‹- lean out\n- open the door›",
        "«Don't» ‹bring glass, knives or fireworks›",
    ],
)
@given(data=st.data())
def test_no_scores_and_no_options_lose_a_negation(scored, text, data):
    """The negation stands in «», and what it bears on in ‹›."""
    plain = re.sub("[«»‹›]", "", text)
    text_scored = scored(plain, data.draw(st.lists(st.floats(0, 1), min_size=9, max_size=9)))
    for word in text_scored.words:
        word.join = data.draw(st.none() | st.floats(0, 1))
    terms = st.lists(st.sampled_from(re.findall(r"[\w']+", plain)), max_size=2)
    amount = data.draw(
        st.sampled_from([{}, {"top_m": 1}, {"top_m": 2}, {"threshold": 0.5}, {"density": 0.2}])
    )
    optional = {"unit": st.just("phrase"), "always": terms, "never": terms}
    options = Options(**amount, **data.draw(st.fixed_dictionaries({}, optional=optional)))
    selected = {text_scored.words[index].form for index in select(text_scored, options).words}
    negated = re.findall(r"[\w']+", " ".join(re.findall("‹([^›]*)", text)))
    negation = next(word for word in re.search("«(.*)»", text)[1].split() if word != "do")
    assert negation in selected or selected.isdisjoint(negated)
