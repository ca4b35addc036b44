"""Each format is read back by a real parser."""

import re
import unicodedata
from xml.etree import ElementTree

import html5lib
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from tests.support import awkward_texts

from emplite.formats.render import render
from emplite.options import Options
from emplite.selection.spans import Mark

inputs = st.fixed_dictionaries({"text": awkward_texts}) | st.fixed_dictionaries(
    {"words": st.lists(awkward_texts, max_size=4)}
)
counts = st.sampled_from([1, 2, 99])
COMMONMARK = MarkdownIt("commonmark").enable(["strikethrough", "table"])


def read_tree(root, tag):
    """The text, and the indices of its marked characters."""
    text, marked = root.text or "", set()
    for child in root:
        assert (child.tag, len(child)) == (tag, 0)
        marked |= set(range(len(text), len(text) + len(child.text)))
        text += child.text + (child.tail or "")
    return text, marked


def read_markdown(source):
    blocks = COMMONMARK.parse(source)
    if not blocks:
        return "", set()
    assert [block.type for block in blocks] == ["paragraph_open", "inline", "paragraph_close"]
    text, marked = "", set()
    for token in blocks[1].children:
        if token.type == "strong_open":
            start = len(text)
        elif token.type == "strong_close":
            marked |= set(range(start, len(text)))
        else:
            text += {"text": token.content, "softbreak": "\n", "hardbreak": "\n"}[token.type]
    return text, marked


def assert_marked(result, marked, may_fall_outside=str.isspace):
    selected = {index for span in result.spans for index in range(span.start, span.end)}
    assert marked <= selected
    assert all(may_fall_outside(result.text[index]) for index in selected - marked)


def is_lossy(result):
    return "lossy_format" in [warning.code for warning in result.warnings]


@settings(max_examples=1000)
@given(inputs, counts)
def test_markdown_reads_back(emphasizer, given_input, top_m):
    result = emphasizer.emphasize(**given_input, top_m=top_m, format="markdown")
    assume(not is_lossy(result))
    text, marked = read_markdown(result.formatted)
    assert text == result.text
    assert_marked(result, marked, lambda c: c.isspace() or unicodedata.category(c)[0] in "PS")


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
        ({"format": "markdown"}, "Save 30% now", 5, 8, "Save **30%** now"),
        ({"format": "markdown"}, "Save 30%now", 5, 8, "Save **30**%now"),
        ({"format": "markdown"}, "US$5 tea & cake", 2, 4, "US$**5** tea & cake"),
        ({"format": "markdown"}, "1. Go\n# on\n#tag", 3, 5, "1\\. **Go**\n\\# on\n#tag"),
        ({"format": "html"}, "<i> & go", 6, 8, "&lt;i&gt; &amp; <strong>go</strong>"),
        ({"format": "whatsapp"}, "<i> & go", 6, 8, "<i> & *go*"),
        ({"format": "slack"}, "<!here> & go", 10, 12, "&lt;!here&gt; &amp; *go*"),
        ({"markers": ("<u>", "</u>")}, "<i> & go", 6, 8, "<i> & <u>go</u>"),
    ],
)
def test_exact_markup(options, text, start, end, expected):
    assert render(text, [Mark(start, end, 0.5)], Options(**options)) == expected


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
    ],
)
def test_lossy_format_warning(emphasizer, name, text, lossy):
    assert is_lossy(emphasizer.emphasize(text, format=name)) == lossy
