"""Each format is read back by a real parser."""

import re
from xml.etree import ElementTree

import html5lib
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from tests.service.formats.brackets import unbracket
from tests.support import awkward_texts

from emplite.formats.render import render
from emplite.options import Options
from emplite.selection.spans import Mark

inputs = st.fixed_dictionaries({"text": awkward_texts}) | st.fixed_dictionaries(
    {"words": st.lists(awkward_texts, max_size=4)}
)
counts = st.sampled_from([1, 2, 99])


def read_tree(root, tag):
    """The text, and the indices of its marked characters."""
    text, marked = root.text or "", set()
    for child in root:
        assert (child.tag, len(child)) == (tag, 0)
        marked |= set(range(len(text), len(text) + len(child.text)))
        text += child.text + (child.tail or "")
    return text, marked


def assert_marked(result, marked):
    selected = {index for span in result.spans for index in range(span.start, span.end)}
    assert marked <= selected
    assert all(result.text[index].isspace() for index in selected - marked)


def is_lossy(result):
    return "lossy_format" in [warning.code for warning in result.warnings]


@settings(max_examples=300)
@given(inputs, counts)
def test_html_reads_back(emphasizer, given_input, top_m):
    result = emphasizer.emphasize(**given_input, top_m=top_m, format="html")
    assume(not is_lossy(result))
    root = html5lib.parseFragment(result.formatted, namespaceHTMLElements=False)
    text, marked = read_tree(root, "strong")
    assert text == result.text
    assert_marked(result, marked)


@settings(max_examples=300)
@given(inputs, counts)
def test_ssml_reads_back(emphasizer, given_input, top_m):
    result = emphasizer.emphasize(**given_input, top_m=top_m, format="ssml")
    root = ElementTree.fromstring(result.formatted)
    text, marked = read_tree(root, "emphasis")
    assert root.tag == "speak"
    assert text == re.sub("[\0-\b\v\f\x0e-\x1f\ufffe\uffff]", " ", result.text)
    assert is_lossy(result) == (text != result.text)
    assert_marked(result, marked)


@pytest.mark.parametrize(
    ("options", "text", "start", "end", "expected"),
    [
        ({"format": "html"}, "<i> & go", 6, 8, "&lt;i&gt; &amp; <strong>go</strong>"),
        ({"format": "whatsapp"}, "<i> & go", 6, 8, "<i> & *go*"),
        ({"format": "slack"}, "<!here> & go", 10, 12, "&lt;!here&gt; &amp; *go*"),
        ({"markers": ("<u>", "</u>")}, "<i> & go", 6, 8, "&lt;i&gt; &amp; <u>go</u>"),
        ({"markers": ("<u>", "</u>"), "escape": "none"}, "<i> & go", 6, 8, "<i> & <u>go</u>"),
        ({"markers": ("<<", ">>")}, "<i> & go", 6, 8, "<i> & <<go>>"),
        (
            {"format": "slack"},
            "go &amp; &lt; <https://a.org> <http://a.org|a.org>",
            0,
            2,
            "*go* &amp; &lt; <https://a.org> <http://a.org|a.org>",
        ),
        ({"format": "slack"}, "go <https://a.org|b.org>", 0, 2, "*go* &lt;https://a.org|b.org&gt;"),
        (
            {"markers": ("<u>", "</u>"), "escape": "html"},
            "'a' R&D",
            4,
            7,
            "&#x27;a&#x27; <u>R&amp;D</u>",
        ),
        ({"markers": ("<p>", "</p>"), "escape": "xml"}, "<\1 R&D", 3, 6, "&lt;  <p>R&amp;D</p>"),
        (
            {"format": "html"},
            "go\n on <@U1>",
            0,
            6,
            "<strong>go</strong>\n <strong>on</strong> &lt;@U1&gt;",
        ),
        ({"format": "slack"}, "go <@U1> <#C2|dev> <@x>", 0, 2, "*go* <@U1> <#C2|dev> &lt;@x&gt;"),
    ],
)
def test_exact_markup(options, text, start, end, expected):
    assert render(text, [Mark(start, end, 0.5)], Options(**options)) == expected


@pytest.mark.parametrize("name", ["slack", "whatsapp"])
@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Now [25%]off", "Now 25%off"),
        ("[Save 25%]off", "*Save* 25%off"),
        ("US[$5 flat]", "US$5 *flat*"),
        ("([25%]), ❤️[yes]!", "(*25%*), ❤️*yes*!"),
        ("a *[big] one* and [more]", "a *big one* and *more*"),
        ("[holy sh*t wow]", "*holy* sh*t *wow*"),
        ("run `make [all]` [now]", "run `make all` *now*"),
        ("https://example.org/a—[now]", "https://example.org/a—now"),
        ("[pay {{ a * b }}]", "*pay* {{ a * b }}"),
        ("[New\nYork]", "*New*\n*York*"),
    ],
)
def test_chat_markers_stand_only_where_they_render(name, marked, expected):
    assert render(*unbracket(marked), Options(format=name)) == expected


def test_an_ssml_document_names_its_version_namespace_and_language(emphasizer):
    root = ElementTree.fromstring(emphasizer.emphasize("R&D", format="ssml_document").formatted)
    namespace = "{http://www.w3.org/2001/10/synthesis}"
    assert (root.tag, root.findtext(f"{namespace}emphasis")) == (f"{namespace}speak", "R&D")
    assert root.attrib == {"version": "1.0", "{http://www.w3.org/XML/1998/namespace}lang": "en-US"}


@given(inputs, counts)
def test_own_tags_with_xml_escaping_read_back(emphasizer, given_input, top_m):
    markers = '<prosody rate="slow">', "</prosody>"
    result = emphasizer.emphasize(**given_input, top_m=top_m, markers=markers, escape="xml")
    text, marked = read_tree(ElementTree.fromstring(f"<s>{result.formatted}</s>"), "prosody")
    assert is_lossy(result) == (text != result.text)
    assert_marked(result, marked)


def test_ssml_is_strong_from_six_tenths():
    assert render("a, b", [Mark(0, 1, 0.6), Mark(3, 4, 0.5999)], Options(format="ssml")) == (
        '<speak><emphasis level="strong">a</emphasis>, '
        '<emphasis level="moderate">b</emphasis></speak>'
    )


@pytest.mark.parametrize(
    ("name", "text", "lossy"),
    [
        ("whatsapp", "5* hotel", True),
        ("slack", "so _very_ good", True),
        ("slack", "snake_case_name", False),
        ("html", "a\0b", True),
        ("markdown", "a\0b", True),
        ("markdown", "*a*\x0b<b>", False),
        ("markdown", "Hi *|LNAME|*", True),
        ("markdown", "Hi {{ last_name | title }}", False),
    ],
)
def test_lossy_format_warning(emphasizer, name, text, lossy):
    assert is_lossy(emphasizer.emphasize(text, format=name)) == lossy


@pytest.mark.parametrize(
    ("name", "text", "term"),
    [
        ("slack", "Now 25%off", "25%"),
        ("whatsapp", "run `make`", "make"),
        ("markdown", "🔥{n} in", "{n}"),
    ],
)
def test_a_span_that_cannot_be_shown_is_reported(emphasizer, name, text, term):
    result = emphasizer.emphasize(text, always=[term], top_m=1, unit="word", format=name)
    assert (result.formatted, is_lossy(result)) == (text, True)
