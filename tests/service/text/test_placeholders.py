import pytest

from emplite.text.tokens import tokenize, tokenize_items

VALUES = [
    *["{city}", "{0}", "{}", "{total:.2f}", "{{last_name}}", "{{ user.name | upper }}"],
    *["{{{raw}}}", "{n, plural, one {# day} other {{n} days}}", "${code}", "#{code}", "%{code}"],
    *["%s", "%d", "%2$s", "%(city)s", "%.2f", "%02d", "%lld", "%@", "%1$@", "%1", "%CITY%"],
    *["%%city%%", "$city", "$user.city", "$(city)", r"\(city)", ":city", "*|LNAME|*", "[[city]]"],
    *["[last_name]", "<<Last Name>>", "<%= city %>", "<?= $city ?>", "[Your Name]", "[CITY]"],
    *["{{city}}'s", "{n}th", "%dGB", "{a}-{b}", "%s%s", "report_{id}.pdf", "£{{price}}"],
]
NEVER_MARKED = [
    *["{% if gold %}", "{%- endfor -%}", "{{#each items}}", "{{else}}", "{# note #}", "<% end %>"],
    *["<@U0123>", "<@!8642>", "<#C0123|general>", "<!here>", "<https://example.org|our site>"],
    *["<:wave:8642>", ":rocket:", ":white_check_mark:", ":+1:", ":100:", "[Applause]"],
    *["<br>", "</p>", "<br />", '<a href="/a b" class="c">', "<0>", "<!-- a note -->"],
    *["{{reset_url}}", "{user}@example.org", "{{> footer}}"],
]
PLACEHOLDERS = VALUES + NEVER_MARKED


def words_of(text):
    return [(text[word.start : word.end], word.selectable) for word in tokenize(text).words]


@pytest.mark.parametrize("placeholder", PLACEHOLDERS)
def test_a_placeholder_is_one_word_and_only_a_value_can_be_selected(placeholder):
    assert words_of(f"Hello {placeholder}, welcome") == [
        ("Hello", True),
        (placeholder, placeholder in VALUES),
        ("welcome", True),
    ]


@pytest.mark.parametrize("placeholder", PLACEHOLDERS)
def test_no_part_of_one_can_be_selected_when_the_caller_splits_it(placeholder):
    hello, *parts, welcome = tokenize_items(f"Hello {placeholder} welcome".split()).words
    assert (hello.selectable, welcome.selectable) == (True, True)
    assert any(part.selectable for part in parts) == (placeholder in VALUES and len(parts) == 1)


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


@pytest.mark.parametrize(
    ("placeholder", "read"),
    [
        ("{{ order.grandTotal }}", "$20"),
        ("€{price}", "€20"),
        ("%(renewal_date)s", "Friday"),
        ("{{total_count}}", "12"),
        ("%2$d", "12"),
        ("*|FNAME|*", "Sam"),
        ("%s", "x"),
    ],
)
def test_the_model_reads_a_value_that_fits(placeholder, read):
    assert tokenize(f"Here is {placeholder}.").tokens == tokenize(f"Here is {read}.").tokens
