import pytest

from emplite.text.tokens import tokenize, tokenize_items

PLACEHOLDERS = [
    *["{city}", "{0}", "{}", "{total:.2f}", "{{last_name}}", "{{ user.name | upper }}"],
    *["{{{raw}}}", "{n, plural, one {# day} other {{n} days}}", "${code}", "#{code}", "%{code}"],
    *["{% if gold %}", "{%- endfor -%}", "{{#each items}}", "{{else}}", "{# note #}"],
    *["%s", "%d", "%2$s", "%(city)s", "%.2f", "%02d", "%lld", "%@", "%1$@", "%1", "%CITY%"],
    *["%%city%%", "$city", "$user.city", "$(city)", r"\(city)", ":city", "*|LNAME|*", "[[city]]"],
    *["[last_name]", "<<Last Name>>", "<%= city %>", "<% end %>", "<?= $city ?>"],
    *["<@U0123>", "<@!8642>", "<#C0123|general>", "<!here>", "<https://example.org|our site>"],
    *["<:wave:8642>", ":rocket:", ":white_check_mark:", ":+1:", ":100:"],
    *["<br>", "</p>", "<br />", '<a href="/a b" class="c">', "<0>", "<!-- a note -->"],
    *["[Your Name]", "[CITY]"],
    *["{{city}}'s", "{n}th", "%dGB", "{a}-{b}", "%s%s", "report_{id}.pdf"],
]


def words_of(text):
    return [(text[word.start : word.end], word.selectable) for word in tokenize(text).words]


@pytest.mark.parametrize("placeholder", PLACEHOLDERS)
def test_a_placeholder_is_one_word_that_cannot_be_selected(placeholder):
    assert words_of(f"Hello {placeholder}, welcome") == [
        ("Hello", True),
        (placeholder, False),
        ("welcome", True),
    ]


@pytest.mark.parametrize("placeholder", PLACEHOLDERS)
def test_nor_can_its_parts_when_the_caller_splits_the_text(placeholder):
    hello, *parts, welcome = tokenize_items(f"Hello {placeholder} welcome".split()).words
    assert (hello.selectable, welcome.selectable) == (True, True)
    assert not any(part.selectable for part in parts)


@pytest.mark.parametrize(
    "text",
    [
        "Now 20%discount and 100%sure, 5 % off for $5",
        "At 9:30:00, note: ratio 3:2:1",
        "We <3 you if a < b and c > d",
        "[Buy now](here) [or much later on] Ke$ha sings {and more",
    ],
)
def test_ordinary_text_holds_none(text):
    assert all(selectable for _, selectable in words_of(text))


def test_words_beside_logic_stay_selectable():
    text = "{{#if gold}}Free{{else}}Cheap{{/if}}<br>today:tada:"
    assert [word for word, selectable in words_of(text) if selectable] == ["Free", "Cheap", "today"]


def test_a_placeholders_name_changes_no_score(emphasizer):
    results = emphasizer.emphasize_batch([f"Hi {p}, you won" for p in ("%s", "{{ a.free_gift }}")])
    first, second = ([word.probability for word in result.words] for result in results)
    assert first == second
