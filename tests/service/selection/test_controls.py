"""The caller's say over the selection."""

from itertools import repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.support import awkward_texts, probabilities

from emplite import InputError
from emplite.options import Options
from emplite.selection import select

ADVERT = "Book cheap trains to San Sebastián with Railex from €24"
STORY = (
    "last winter my neighbour found an injured owl beside the canal and carried it home in a "
    "shoebox she fed it with tweezers for weeks and built a cage from an old wardrobe when spring "
    "came the bird refused to leave so now it sleeps above her fridge and frightens the postman "
)


def selected(result):
    return [word.text for word in result.words if word.selected]


@pytest.mark.parametrize("unit", ["word", "phrase"])
@pytest.mark.parametrize(
    ("term", "text", "span"),
    [
        ("railex", "Go with RAILEX to the coast", "RAILEX"),
        ("Café Noir", "meet at the cafe\u0301  noir for lunch", "cafe\u0301  noir"),
        ("mom's", "Try Mom’s famous apple pie", "Mom’s"),
        ("Railex", "Try Railex's famous night trains", "Railex's"),
        ("salt & vinegar", "we love salt & vinegar on our chips", "salt & vinegar"),
        ("the", "Save the whales", "the"),
        ("C++", "we teach c++ to beginners", "c++"),
    ],
)
def test_always_matches_folded_words(emphasizer, unit, term, text, span):
    result = emphasizer.emphasize(text, always=[term], unit=unit, top_m=1)
    assert [found.text for found in result.spans] == [span]


@pytest.mark.parametrize("term", ["rail", "R.*x", "trains from", "san. sebastian", "🔥", "<b>"])
def test_terms_are_whole_words_and_no_patterns(emphasizer, term):
    assert emphasizer.emphasize(ADVERT, always=[term]) == emphasizer.emphasize(ADVERT)


def test_always_counts_towards_top_m_and_is_never_dropped(emphasizer):
    assert len(emphasizer.emphasize(ADVERT, always=["with"], top_m=2).top) == 2
    for options in (
        {"top_m": 1},
        {"top_m": 1, "unit": "phrase"},
        {"threshold": 1},
        {"density": 0.01},
    ):
        result = emphasizer.emphasize(ADVERT, always=["Book", "with"], **options)
        assert selected(result) == ["Book", "with"]


def test_always_singles_out_one_item_of_a_list(given_scores):
    assert given_scores("Pears, plums and figs", always=["plums"]) == "Pears, [plums] and figs"


def test_an_entry_matches_across_commas(given_scores):
    text = "we ^came, we saw and we left at dawn"
    assert given_scores(text, keep_together=["came we saw"]).startswith("we [came, we saw] and")
    assert given_scores(text, always=["left, at dawn"]).endswith("[left at dawn]")


def test_a_placeholder_matches_by_its_own_spelling(given_scores):
    text = "from {{ sender }} to {{user}} for Sam"
    assert given_scores(text, always=["{{sender}}"]) == "from [{{ sender }}] to {{user}} for Sam"
    assert given_scores(text, always=["Sam"]) == "from {{ sender }} to {{user}} for [Sam]"


def test_never_bars_a_longer_entry_of_always_and_leaves_the_shorter(given_scores):
    shown = given_scores("we use Orbit Max here", always=["orbit max", "orbit"], never=["max"])
    assert (shown, shown.warnings) == ("we use [Orbit] Max here", ["rule_ignored"])


@pytest.mark.parametrize(
    ("term", "options"),
    [
        ("@lena", {}),
        ("orbit", {}),
        ("made", {}),
        ("🎉", {}),
        ("<br>", {}),
        ("soup", {"never": ["hot soup"]}),
        ("salt", {"never": ["no"]}),
        ("1984", {"markers": ["<b>", "</b>"], "escape": "none"}),
    ],
)
def test_an_entry_that_cannot_be_honoured_is_reported(emphasizer, term, options):
    text = "Ask @lena at orbit.com<br>for home-made hot soup 🎉 with no salt. <sub>1984</sub>"
    result = emphasizer.emphasize(text, always=["ask", term], **options)
    [warning] = result.warnings
    assert (warning.code, warning.message[:7]) == ("rule_ignored", "Entry 2")
    assert not any(term in span.text for span in result.spans)


@pytest.mark.parametrize("options", [{}, {"top_m": 99}, {"density": 1}, {"always": ["cheap"]}])
def test_never_wins(emphasizer, options):
    words = selected(emphasizer.emphasize(ADVERT, never=["CHEAP"], **options))
    assert words
    assert "cheap" not in words


def test_never_leaves_no_half_of_a_name(emphasizer):
    words = selected(emphasizer.emphasize(ADVERT, never=["Sebastian"], density=1))
    assert words == ["Book", "cheap", "trains", "to", "with", "Railex", "from", "€24"]


def test_keep_together(given_scores):
    text, whole = "we say ^seize the day to all of them", ["seize the day"]
    assert given_scores(text, keep_together=whole) == "we say [seize the day] to all of them"
    assert (
        given_scores(text, keep_together=whole, top_m=3) == "we say [seize the day] to all of them"
    )
    assert "[seize" not in given_scores(text, keep_together=whole, top_m=2)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"prefer": ["figures"]}, "we love to fly to New Delhi from [€24]"),
        ({"prefer": ["names"]}, "we love to fly to [New Delhi] from €24"),
        (
            {"prefer": ["names"], "unit": "word", "top_m": 2},
            "we love to fly to [New Delhi] from €24",
        ),
        ({}, "we [love] to fly to New Delhi from €24"),
    ],
)
def test_prefer_and_counting_phrases(given_scores, options, expected):
    options = {"unit": "phrase", "top_m": 1} | options
    assert given_scores("we ^love to fly to New Delhi from €24", **options) == expected


def test_the_one_thing_to_highlight_does_not_say_the_opposite(given_scores):
    shown = given_scores("Do not swim in the ^lake", unit="phrase", top_m=1)
    assert shown == "[Do not swim] in the lake"


@pytest.mark.parametrize("options", [{"top_m": 1}, {"threshold": 0.5}])
@pytest.mark.parametrize(
    ("text", "top", "expected"),
    [
        ("we flew to Buenos ^Aires in spring", "Aires", "we flew to [Buenos Aires] in spring"),
        ("it holds 250 ^GB at most", "GB", "it holds [250 GB] at most"),
        ("Do not swim in the ^lake", "lake", "[Do not swim] in the [lake]"),
    ],
)
def test_the_top_words_are_shown_whole(given_scores, options, text, top, expected):
    shown = given_scores(text, **options)
    assert (shown, shown.top, shown.warnings) == (expected, [top], [])
    assert given_scores(text, unit="word", **options) == text.replace(f"^{top}", f"[{top}]")


def test_a_bare_word_warns_of_its_negation(given_scores):
    assert given_scores("it is not ^ripe", unit="word").warnings == ["negation_left_out"]
    assert given_scores("it is ^not ^ripe", unit="word", top_m=2).warnings == []


@pytest.mark.parametrize(
    ("text", "count", "expected", "warnings"),
    [
        (
            "we ^bake ^bread at ^dawn for our ^town",
            3,
            "we [bake] bread at [dawn] for our [town]",
            [],
        ),
        ("^bake~it~slowly for ^all", 3, "[bake] it [slowly] for [all]", []),
        ("^Run. ^Swim. ^Ride. ^Rest.", 4, "[Run]. [Swim]. [Ride]. Rest.", ["fewer_spans"]),
        ("the ^end of it", 2, "the [end] of it", ["fewer_spans"]),
    ],
)
def test_phrases_are_counted_as_separate_spans(given_scores, text, count, expected, warnings):
    shown = given_scores(text, unit="phrase", top_m=count)
    assert (shown, shown.warnings) == (expected, warnings)


def test_one_highlight_is_never_a_whole_line_and_is_part_of_the_automatic_choice(emphasizer):
    for text in (ADVERT, STORY, "Rio Grande Valley Marathon", "Never swim in the old quarry"):
        one = emphasizer.emphasize(text, unit="phrase", top_m=1)
        assert len(one.spans) == 1
        assert one.spans[0].text != text
        assert set(selected(one)) <= set(selected(emphasizer.emphasize(text)))


@pytest.mark.parametrize(
    ("text", "options", "reasons"),
    [
        ("Do not swim in the ^lake", {}, ["negation", "model"]),
        ("Do not ^swim in the lake", {"always": ["swim"]}, ["always"]),
        ("We stock nails, ^screws and bolts", {}, ["list", "model", "list"]),
        (
            "we fly with Orbit from €24",
            {"always": ["orbit"], "prefer": ["figures"]},
            ["always", "preferred"],
        ),
    ],
)
def test_each_span_says_why(given_scores, text, options, reasons):
    assert given_scores(text, **options).reasons == reasons


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("^Cheap rooms and meals in Lisbon", "Cheap rooms and meals in [Lisbon]"),
        ("we meet on ^Monday with Ingrid", "we meet on Monday with [Ingrid]"),
        ("we ^love seeing The Who", "we love seeing [The Who]"),
    ],
)
def test_a_capital_alone_makes_no_preferred_name(given_scores, text, expected):
    assert given_scores(text, prefer=["names"], unit="phrase", top_m=1) == expected


def test_a_threshold_filters_phrases(given_scores):
    shown = given_scores("we eat ^ice~cream and no ^cake at home", unit="phrase", threshold=0.5)
    assert shown == "we eat [ice cream] and [no cake] at home"
    assert "[" not in given_scores("we eat ^ice~cream", unit="phrase", threshold=0.9)


@pytest.mark.parametrize("unit", ["word", "phrase"])
@pytest.mark.parametrize("density", [0.05, 0.2, 0.5, 1])
def test_density_is_met_in_both_halves(emphasizer, unit, density):
    words = emphasizer.emphasize(STORY * 4, density=density, unit=unit).words
    for half in words[: len(words) // 2], words[len(words) // 2 :]:
        assert sum(word.selected for word in half) / len(half) == pytest.approx(density, abs=0.04)


@pytest.mark.parametrize(("probability", "least", "most"), [(0.4, 0.05, 0.18), (0.9, 0.2, 0.3)])
def test_a_long_text_gets_up_to_a_quarter_and_no_long_gap(scored, probability, least, most):
    text = scored(STORY * 20, repeat(probability))
    for word in text.words:
        word.join = 0.0
    places, size = select(text, Options()).words, len(text.words)
    assert least < len(places) / size < most
    assert max(b - a for a, b in zip([0, *places], [*places, size], strict=True)) < 35


@given(
    awkward_texts | st.just(ADVERT) | st.just("Do not eat nuts, eggs or 20% of it"),
    st.fixed_dictionaries(
        {},
        optional={
            "unit": st.sampled_from(["word", "phrase"]),
            "threshold": st.floats(0, 1),
            "density": st.floats(0.01, 1),
            "prefer": st.lists(st.sampled_from(["figures", "names"])),
            **dict.fromkeys(
                ["always", "never", "keep_together"],
                st.lists(st.sampled_from(["sale", "big sale", "a_b", "50%", "not", "to San", "("])),
            ),
        },
    ),
)
def test_any_options_give_a_result_that_agrees_with_itself(emphasizer, text, options):
    result = emphasizer.emphasize(text, **options)
    assert probabilities(result) == probabilities(emphasizer.emphasize(text))
    best_first = sorted(
        (index for index, word in enumerate(result.words) if word.selected),
        key=lambda index: -result.words[index].probability,
    )
    top = [entry.index for entry in result.top]
    is_made_whole = "threshold" in options and "unit" not in options
    assert top == [index for index in best_first if index in top or not is_made_whole]
    covered = []
    for span in result.spans:
        inside = [w for w in result.words if span.start <= w.start and w.end <= span.end]
        assert span.probability == max(word.probability for word in inside)
        assert span.level == 1 + (span.probability >= 0.4) + (span.probability >= 0.6)
        covered += inside
    assert covered == [word for word in result.words if word.selected]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"density": 0}, "density"),
        ({"density": 1.1}, "density"),
        ({"density": 0.2, "top_m": 1}, "not both"),
        ({"unit": "line"}, "phrase"),
        ({"always": "secret"}, "list"),
        ({"always": [" "]}, "blank"),
        ({"never": ["secret"] * 1001}, "1,000"),
        ({"keep_together": ["secret " * 30]}, "200"),
        ({"never": ["secret\ud83c"]}, "valid"),
        ({"prefer": ["secret"]}, "figures"),
        ({"escape": "html"}, "markers"),
    ],
)
def test_wrong_options_name_their_cause_and_quote_nothing(emphasizer, options, cause):
    with pytest.raises(InputError, match=cause) as caught:
        emphasizer.emphasize(ADVERT, **options)
    assert "secret" not in str(caught.value)


def test_a_misspelt_keyword_is_named(emphasizer):
    with pytest.raises(InputError, match="topm"):
        emphasizer.emphasize(ADVERT, topm=1)
