"""Markdown files. Paragraphs and table cells are prose, wherever they stand; no other block is."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from emplite.documents.errors import line_at, too_large
from emplite.documents.markup.markdown_inline import MarkdownText
from emplite.documents.markup.templates import between, front_matter_end
from emplite.documents.segment import SENTENCE_BREAK, Segment

_LINES_AT_ONCE = 250
_MAX_BLOCK_LINES = 16_000
_MAX_BLOCK_TOKENS = 20_000
_PARSER = MarkdownIt("commonmark")
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
# What site generators keep from the Markdown parser, blank lines and all.
_RAW_BLOCK = re.compile(
    "(?<![^\r\n])[ \t]*+(?:"
    + "|".join(
        [
            between(r"\$\$(?=[ \t]*[\r\n\\])", r"\$\$"),
            between(r"\\begin\{", r"\\end\{"),
            between(r"\{%-?\s*(?:highlight|comment|codeblock)\b", r"\{%-?\s*end(?:high|co)"),
            between(r"\{\{<\s*(?:highlight|code|mermaid)\b", r"\{\{<\s*/"),
            between(r"\{\{(?![^\r\n]{0,999}\}\})", r"\}\}"),  # a tag of several lines
            between(r"\{%(?![^\r\n]{0,999}%\})", r"%\}"),
            r"import\s[^\r\n]*['\"];?(?=[\r\n])|export (?:const|default|function)\s",  # MDX
        ]
    )
    + ")"
)
_DIRECTIVE_LINE = re.compile(r"[\s>]*(?::::|!!!|\?\?\?|\[![A-Za-z]+\]|\*\[[^\]]*+\]:)")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s>|:-]++")
_CELL = re.compile(r"(?>\\.?|[^|\\\r\n]++)++")
_Line = tuple[int, int]


class _Paragraph(NamedTuple):
    lines: list[_Line]
    """Where each line starts and ends. The parser takes a table for a paragraph too."""
    is_nested: bool
    """Whether it is in a list or a quotation."""


class Markdown(MarkdownText):
    def segments(self) -> Iterator[Segment | None]:
        position = front_matter_end(self.source)
        raw_blocks = _RAW_BLOCK.finditer(self.source, position)
        raw, was_nested = next(raw_blocks, None), False
        for paragraph in self._paragraphs(position):
            yield None
            if paragraph is None:
                continue
            lines, is_nested = paragraph
            while raw and raw.end() <= lines[0][0]:
                raw = next(raw_blocks, None)
            if raw and raw.start() < lines[-1][1]:
                continue
            for start, end in _prose(self.source, lines):
                segment = self.paragraph(start, end)
                segment.joint = SENTENCE_BREAK if is_nested and was_nested else ""
                was_nested = is_nested
                yield segment

    def _paragraphs(self, position: int) -> Iterator[_Paragraph | None]:
        """The file is parsed in windows, to keep the steps short and the tokens few."""
        size = _LINES_AT_ONCE
        while lines := [m.span() for m in islice(_LINE.finditer(self.source, position), size)]:
            tokens, stop = _parse(self.source[position : lines[-1][1]]), len(lines)
            if lines[-1][1] < len(self.source) or len(tokens) == _MAX_BLOCK_TOKENS:
                # The last block may go on, so it is parsed again with the next window.
                outer = [t for t in tokens if t.level == (1 if t.type == "list_item_open" else 0)]
                stop = max((token.map[0] for token in outer if token.map), default=stop)
            for opening, token in pairwise(tokens):
                if opening.type == "paragraph_open" and token.map and token.map[0] < stop:
                    (start, end), *rest = lines[slice(*token.map)]
                    # What the first line has beyond the content is list and quote markers.
                    content = token.content.partition("\n")[0].rstrip()
                    start += len(self.source[start:end].rstrip()) - len(content)
                    yield _Paragraph([(start, end), *rest], is_nested=opening.level > 0)
            if not stop and size >= _MAX_BLOCK_LINES:
                raise too_large(
                    f"line {line_at(self.source, position)}: the block is over the limit of "
                    f"{_MAX_BLOCK_LINES:,} lines or {_MAX_BLOCK_TOKENS // 5:,} nested items"
                )
            position, size = (lines[stop - 1][1], _LINES_AT_ONCE) if stop else (position, 4 * size)
            self.reached(position)
            yield None


class _Tokens(list[Token]):
    """Stops the parser when it is full, since a few bytes can make many tokens."""

    def append(self, token: Token) -> None:
        if len(self) == _MAX_BLOCK_TOKENS:
            raise OverflowError
        super().append(token)


def _parse(text: str) -> list[Token]:
    """The blocks alone."""
    tokens = _Tokens()
    with suppress(OverflowError):
        _PARSER.block.parse(text.replace("\r\n", "\n").replace("\r", "\n"), _PARSER, {}, tokens)
    return tokens


def _prose(source: str, lines: list[_Line]) -> Iterator[tuple[int, int]]:
    """The text of a paragraph without its directives, and then the cells below a table's header."""
    rules = (i for i, line in enumerate(lines) if i and _TABLE_RULE.fullmatch(source, *line))
    rule = next(rules, None)
    text, rows = (lines[: rule - 1], lines[rule + 1 :]) if rule else (lines, [])
    for is_text, group in groupby(text, lambda line: not _DIRECTIVE_LINE.match(source, *line)):
        if is_text:
            run = list(group)
            yield run[0][0], run[-1][1]
    for row in rows:
        yield from (cell.span() for cell in _CELL.finditer(source, *row) if cell[0].strip("> \t"))
