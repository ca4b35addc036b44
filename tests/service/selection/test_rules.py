"""Each rule on its own, with scores that the test decides, so that no model can hide a fault."""

import re

import pytest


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
        "this is a story of~[^love] in our time",
        "we sold our~[^house] last spring",
        "they say that we [^need~you] over here",
        "you can [^pick~up] the parcel tomorrow",
        "so um~[^tickets] cost a lot there",
        "the [^winner],~as ever, takes all of it",
        "Launch [^rockets~today]",
    ],
)
def test_joins_make_phrases_with_clean_edges(given_scores, example):
    check(given_scores, example)


def test_joins_alone_make_no_phrase_of_over_four_words(given_scores):
    shown = given_scores("we bake ^fresh~warm~soft~sweet~little~cakes for you")
    assert shown == "we bake [fresh warm soft sweet] little cakes for you"


def test_a_short_sentence_is_not_selected_from_end_to_end(given_scores):
    assert given_scores("^hire~good~people") == "[hire] good people"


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
        "we are in [^room 14] as usual",
        "it is our [No. ^2] so far",
        "ring [(020) ^7946-0001] at once",
        "you save [^$40] today if so",
        "sales rose [^12%] year on year",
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
        "we love [^Kuala Lumpur]~food so much",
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
        "Do [not ^swim] in the lake",
        "Do [not swim] in the [^lake]",
        "It [won't be ^ready] by then",
        "i [dont want] any [^sugar]",
        "We saw [no ^real difference] in it",
        "Tea [without ^milk] for me",
        "[Never open] it while the [^engine] runs",
        "Do [not], on any account, [^open] it",
        "^Parking is [not allowed] here",
        "It is not cheap, but it is [^good]",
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
        "We stock [nails], [^screws]~and~[bolts]",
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
        "^ok [^coming] soon",
        "^ummm the [^bus] is late",
        "The [^contract] is signed and sealed.\n\n^It",
        "The [^contract] is signed and sealed. We will see about the rest.",
        "This one is for [^you] and for good",
        "It [^is] it",
        "^um",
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


def test_the_same_words_are_not_selected_twice_in_a_row(given_scores):
    check(
        given_scores, "We push it to the [^server]. Then we [^pull] it all back from the ^server."
    )


def test_a_short_part_of_a_longer_text_may_get_nothing(given_scores):
    check(given_scores, "the ^test~results are in", part_of_longer_text=True)
    check(given_scores, "the [^results] are in for all of us now", part_of_longer_text=True)
