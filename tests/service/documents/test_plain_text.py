import pytest


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "R&D **sale**\r\n\r\n    - a **sale** at www.sale.org\r\n"),
        ({"markers": ["«", "»"]}, "R&D «sale»\r\n\r\n    - a «sale» at www.sale.org\r\n"),
        ({"format": "whatsapp"}, "R&D *sale*\r\n\r\n    - a *sale* at www.sale.org\r\n"),
    ],
)
def test_only_marks_are_added(marked, options, expected):
    source = "R&D sale\r\n\r\n    - a sale at www.sale.org\r\n"
    assert marked(source, "text", only=["sale"], **options) == expected


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("html", "1 &lt; 2 &amp; a <strong>sale</strong>"),
        ("slack", "1 &lt; 2 &amp; a *sale*"),
        ("ssml", "<speak>1 &lt; 2 &amp; a <emphasis"),
    ],
)
def test_the_text_stays_text_in_a_markup(mark, format, expected):
    result = mark("1 < 2 & a sale", "text", only=["sale"], format=format)
    assert result.content.decode().startswith(expected)


def test_wrapped_lines_are_one_paragraph_and_short_lines_are_not(mark):
    source = "A sale\nEverything in the shop on the corner of the street is on\nsale today\n"
    changes = mark(source, "text", only=["sale"]).changes
    assert [(change.place, change.context[-16:]) for change in changes] == [
        ("line 1", "A sale"),
        ("line 3", "is on sale today"),
    ]


@pytest.mark.parametrize(("format", "source"), [("html", "&" * 99), ("ssml", "sale, " * 9)])
def test_a_markup_cannot_make_a_small_file_huge(refusal, format, source):
    limits = {"max_document_text_bytes": 100}
    assert "would add more" in refusal(source, "text", only=["sale"], format=format, limits=limits)
