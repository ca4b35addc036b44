"""Markdown is read back by GitHub's parser and by a plain CommonMark one."""

import unicodedata

import cmarkgfm
import html5lib
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from tests.service.formats.brackets import unbracket
from tests.support import awkward_texts

from emplite.formats.render import format_warnings, render
from emplite.options import Options
from emplite.selection.spans import Mark
from emplite.text.tokens import tokenize, tokenize_items

MARKDOWN = Options(format="markdown")
PARSERS = {
    "github": cmarkgfm.github_flavored_markdown_to_html,
    "commonmark": MarkdownIt("commonmark").enable(["strikethrough", "table"]).render,
}
FRAGMENTS = [
    *["https://example.org/a_b", "http://example.org/~me/_x_", "www.example.org/a*b%20", "ftp://"],
    *["www.", "İ"],
    *["{{a_b}}", "{% if a > b %}", "{", "}", "[a_b]", "<@U1>", "<!here>", ":a_b:", "-:", "]("],
]
texts = st.lists(awkward_texts | st.sampled_from(FRAGMENTS), max_size=5).map("".join)


def read(html):
    """The text as it is shown, the indices of its bold characters, and its links' targets."""
    [paragraph] = html5lib.parseFragment(html.replace("\r", "&#13;"), namespaceHTMLElements=False)
    assert paragraph.tag == "p"
    text, bold, links = "", set(), []

    def visit(element):
        nonlocal text
        start = len(text)
        text += element.text or ""
        for child in element:
            assert child.tag in ("strong", "a", "br")
            visit(child)
            text += child.tail or ""
        if element.tag == "strong":
            bold.update(range(start, len(text)))
        elif element.tag == "a":
            links.append(element.get("href"))

    visit(paragraph)
    return text, bold, links


@pytest.mark.parametrize("parser", PARSERS)
@settings(max_examples=250)
@given(st.lists(texts, min_size=1, max_size=3), st.booleans(), st.randoms())
def test_any_text_reads_back_with_any_words_in_bold(parser, parts, as_items, random):
    text = " ".join(parts)
    assume(text and not format_warnings(text, MARKDOWN))
    marks = []
    for word in (tokenize_items(parts) if as_items else tokenize(text)).words:
        if word.selectable and random.random() < 0.6:
            touches = marks and marks[-1].end == word.start
            marks.append(Mark(marks.pop().start if touches else word.start, word.end, 0.5))
    shown, bold, _ = read(PARSERS[parser](render(text, marks, MARKDOWN)))
    selected = {index for mark in marks for index in range(mark.start, mark.end)}
    assert shown == text
    assert bold <= selected
    if "www." not in text and "://" not in text and not format_warnings(text, MARKDOWN, marks):
        lost = [text[index] for index in selected - bold]
        assert all(c.isspace() or unicodedata.category(c)[0] in "PS" for c in lost)


@pytest.mark.parametrize(
    "link",
    [
        "https://example.org/watch_me",
        "https://example.org/_a_/~b/c*d?e=1&copy;f[0]=2",
        "https://example.org/a_(b)%20c_",
        "www.example.org/a_b_",
    ],
)
@pytest.mark.parametrize("marked", ["[Go] @ [now]", "[Go]!@—[now]", "(@)[now]", "@\r\n[now]", "@ "])
def test_github_links_to_the_link_alone(link, marked):
    text, marks = unbracket(marked.replace("@", "\0" * len(link)))
    text = text.replace("\0" * len(link), link)
    shown, bold, [target] = read(PARSERS["github"](render(text, marks, MARKDOWN)))
    assert shown == text
    assert len(bold) == sum(mark.end - mark.start for mark in marks)
    assert target.replace("%5B", "[").replace("%5D", "]").removeprefix("http://") == link


@pytest.mark.parametrize("parser", PARSERS)
def test_every_line_is_kept(parser):
    text, marks = unbracket("[Plan]\n- one at www.example.org\n- [two]\n\n1. three")
    html = PARSERS[parser](render(text, marks, MARKDOWN))
    assert (read(html)[0], html.count("<br />")) == (text, 4)


@pytest.mark.parametrize(
    "placeholder",
    [
        "{{ a_b | c[0] }}",
        "{% if a > 1 %}",
        "${_a}",
        "%(a_b)s",
        "*|A_B|*",
        ":a_b:",
        "<@U1>",
        "[[a]]",
    ],
)
def test_placeholders_are_not_escaped(placeholder):
    assert render(f"Hi {placeholder}", [Mark(0, 2, 0.5)], MARKDOWN) == f"**Hi** {placeholder}"


@pytest.mark.parametrize("text", ["{<img src=x>}", "{[a](b)}", "[a_b](c)", "[a_b]: c", "<?= a ?>"])
def test_no_placeholder_smuggles_in_html_or_a_link(text):
    assert read(PARSERS["commonmark"](render(text, [], MARKDOWN))) == (text, set(), [])


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Save [30%] now", "Save **30%** now"),
        ("Save [30%]now", "Save **30**%now"),
        ("US[$5] tea & cake", "US$**5** tea & cake"),
        ("[Ben & Jerry's] at [(555) 010]", "**Ben & Jerry's** at **(555) 010**"),
        ("1. [Go]\n# on\n#tag", "1\\. **Go**  \n\\# on  \n#tag"),
        ("[See] https://example.org/a_b.", "**See** https://example.org/a_b."),
        ("https://example.org—[now]", "<https://example.org>—**now**"),
    ],
)
def test_exact_markdown(marked, expected):
    assert render(*unbracket(marked), MARKDOWN) == expected
