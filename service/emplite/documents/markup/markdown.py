"""Markdown files. Paragraphs and table cells are prose, wherever they stand; no other block is."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import dropwhile, groupby, islice

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin

from emplite.documents.errors import line_at, too_large
from emplite.documents.markup import templates
from emplite.documents.markup.markdown_inline import MarkdownText
from emplite.documents.markup.prose import is_reference_row, without_code
from emplite.documents.markup.templates import between
from emplite.documents.segment import SENTENCE_BREAK, Segment

_LINES_AT_ONCE = 250
_MAX_BLOCK_LINES, _MAX_BLOCK_TOKENS, _MAX_DEPTH = 16_000, 20_000, 100
_PARSER = MarkdownIt("commonmark", {"maxNesting": _MAX_DEPTH + 2})
_PARSER.use(admon_plugin).use(deflist_plugin).use(footnote_plugin).use(myst_block_plugin)
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_CONTENT_TAB = re.compile(r'===(?=\+? ")')  # MkDocs indents its text as an admonition's
# MDX code goes on for as long as its lines are indented, or close a bracket.
_SCRIPT = r"import\s.*['\"];?\r?$|export (?:const|let|default|async|function|\{)|\S.*[{(]\r?$"
# What site generators keep from the Markdown parser, blank lines and all.
_RAW_BLOCK = re.compile(
    rf"(?m)^(?:{_SCRIPT})[^\n]*+(?>\s*\n[ \t}})\]][^\n]*+)*+|(?<![^\r\n])[ \t]*+(?:"
    + "|".join(
        [
            between(r"\$\$(?=[ \t]*[\r\n\\])", r"\$\$"),
            between(r"\\begin\{", r"\\end\{"),
            between(r"\\\[(?=[ \t]*[\r\n])", r"\\\]"),
            templates.VERBATIM,
            between(rf":::++ ?\{{?(?:{templates.NOTATIONS})\b", ":::"),
            between(r"\{\{(?![^\r\n]{0,999}\}\})", r"\}\}"),  # a tag of several lines
            between(r"\{%(?![^\r\n]{0,999}%\})", r"%\}"),
        ]
    )
    + ")"
)
# Directives, and the tables that are aligned by hand, which a mark would put out of line.
_NO_PROSE_LINE = re.compile(
    r"[\s>]*+(?::::|///|\[![A-Za-z]+\]|\*\[[^\]]*+\]:|\+[-=:]{2}|\||.*\w {3,}\S)"
)
_OPTION_LINE = re.compile(r"(?:\s*+:| {4})[a-z_-]++:(?!\S)")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s>|:-]++")
_MOST_PROSE_ROWS = 3
_CELL = re.compile(r"(?>\\.?|[^|\\\r\n]++)++")
_Line = tuple[int, int]  # where it starts and ends


class Markdown(MarkdownText):
    def segments(self) -> Iterator[Segment | None]:
        position = templates.front_matter_end(self.source)
        raw_blocks = _RAW_BLOCK.finditer(self.source, position)
        raw, was_item = next(raw_blocks, None), False
        for paragraph in self._paragraphs(position):
            yield None
            if paragraph is None:
                continue
            lines, is_item = paragraph
            while raw and lines and raw.end() <= lines[0][0]:
                raw = next(raw_blocks, None)
            if not lines or (raw and raw.start() < lines[-1][1]):
                was_item = False
                continue
            for start, end, is_reference in _prose(self.source, lines):
                segment = without_code(self.paragraph(start, end))
                segment.quiet = is_reference or segment.has_bold()
                segment.joint = SENTENCE_BREAK if is_item and was_item else ""
                was_item = is_item
                yield segment

    def _paragraphs(self, position: int) -> Iterator[tuple[list[_Line], bool] | None]:
        """The lines of each paragraph or table, and whether it is in a list.

        The file is parsed in windows, to keep the steps short and the tokens few.
        """
        size = _LINES_AT_ONCE
        while lines := [m.span() for m in islice(_LINE.finditer(self.source, position), size)]:
            tokens, stop = _parse(self.source[position : lines[-1][1]]), len(lines)
            if lines[-1][1] < len(self.source) or tokens.is_cut:
                # The last block may go on, so it is parsed again with the next window.
                outer = [t for t in tokens if t.level == (t.type in ("list_item_open", "dt_open"))]
                stop = max((token.map[0] for token in outer if token.map), default=stop)
            open_items, previous = 0, ""
            for token in tokens:
                open_items += token.nesting * (token.tag == "li")
                if token.map and token.map[0] < stop and previous == "paragraph_open":
                    (start, end), *rest = lines[slice(*token.map)]
                    # What the first line has beyond the content is list and quote markers.
                    content = token.content.partition("\n")[0].rstrip()
                    start += len(self.source[start:end].rstrip()) - len(content)
                    yield [(start, end), *rest], open_items > 0
                elif token.map and token.map[0] < stop and token.type in ("html_block", "inline"):
                    self.is_off = templates.is_off_after(token.content, self.is_off)
                    yield [], False  # such as a heading, which ends a list
                previous = token.type
            if not stop and size >= _MAX_BLOCK_LINES:
                raise too_large(
                    f"line {line_at(self.source, position)}: the block is over the limit of "
                    f"{_MAX_BLOCK_LINES:,} lines, {_MAX_BLOCK_TOKENS // 5:,} nested items or "
                    f"{_MAX_DEPTH // 2} levels"
                )
            position, size = (lines[stop - 1][1], _LINES_AT_ONCE) if stop else (position, 4 * size)
            self.reached(position)
            yield None


class _Tokens(list[Token]):
    """Stops the parser when it is full, since a few bytes can make many tokens."""

    is_cut = False

    def append(self, token: Token) -> None:
        if len(self) == _MAX_BLOCK_TOKENS or token.level > _MAX_DEPTH:
            self.is_cut = True
            raise OverflowError
        super().append(token)


def _parse(text: str) -> _Tokens:
    """The blocks alone."""
    tokens, text = _Tokens(), text.replace("\r\n", "\n").replace("\r", "\n")
    with suppress(OverflowError):
        _PARSER.block.parse(_CONTENT_TAB.sub("!!!", text), _PARSER, {}, tokens)
    return tokens


def _prose(source: str, lines: list[_Line]) -> Iterator[tuple[int, int, bool]]:
    """A paragraph's stretches of text, then its table's cells, with whether each is a reference."""
    rules = (i for i, line in enumerate(lines) if i and _TABLE_RULE.fullmatch(source, *line))
    rule = next(rules, None)
    text, rows = (lines[: rule - 1], lines[rule + 1 :]) if rule else (lines, [])
    for is_text, group in groupby(text, lambda line: not _NO_PROSE_LINE.match(source, *line)):
        run = list(group) if is_text else []
        if run and run[0] != text[0]:  # a directive's options follow it
            run = list(dropwhile(lambda line: _OPTION_LINE.match(source, *line), run))
        if run:
            yield run[0][0], run[-1][1], False
    for row in rows:
        cells = [cell for cell in _CELL.finditer(source, *row) if cell[0].strip("> \t")]
        is_reference = is_reference_row([cell[0] for cell in cells], 1 + len(rows))
        is_reference |= len(rows) > _MOST_PROSE_ROWS
        yield from ((*cell.span(), is_reference) for cell in cells)
