"""Markdown files. Paragraphs and table cells are prose, wherever they stand; no other block is."""

import re
from collections.abc import Iterator
from itertools import groupby, islice, pairwise

from markdown_it import MarkdownIt

from emplite.documents.errors import too_large
from emplite.documents.markup.markdown_inline import MarkdownText
from emplite.documents.markup.templates import between
from emplite.documents.segment import Segment

_LINES_AT_ONCE = 250
_MAX_BLOCK_LINES = 16_000
_PARSER = MarkdownIt("commonmark").disable(["inline", "text_join"])
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+)[ \t]*(?>\r\n?|\n)(?![\r\n]).*?(?<=[\r\n])(?:\1|\.\.\.)[ \t]*(?=[\r\n]|\Z)"
    r"|(?:[\w-]+:[ \t][^\r\n]*+(?>\r\n?|\n)){2,}+",  # as in MultiMarkdown, Pelican and Deckset
    re.DOTALL,
)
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
_DIRECTIVE_LINE = re.compile(r"[\s>]*(?::::|!!!|\?\?\?|\[![A-Za-z]+\])")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s>|:-]++")
_CELL = re.compile(r"(?:\\.|[^|\\\r\n])++")


class Markdown(MarkdownText):
    def segments(self) -> Iterator[Segment | None]:
        front_matter = _FRONT_MATTER.match(self.source)
        position = front_matter.end() if front_matter else 0
        raw_blocks = _RAW_BLOCK.finditer(self.source, position)
        raw = next(raw_blocks, None)
        for lines in self._paragraphs(position):
            while lines and raw and raw.end() <= lines[0][0]:
                raw = next(raw_blocks, None)
            if lines and not (raw and raw.start() < lines[-1][1]):
                yield from self._prose(lines)
            yield None

    def _paragraphs(self, position: int) -> Iterator[list[tuple[int, int]]]:
        """Where each paragraph's lines are. The file is parsed in windows, to keep steps short."""
        size = _LINES_AT_ONCE
        while lines := [m.span() for m in islice(_LINE.finditer(self.source, position), size)]:
            tokens = _PARSER.parse(self.source[position : lines[-1][1]])
            stop = len(lines)
            if lines[-1][1] < len(self.source):  # the last block may go on, so it is parsed again
                outer = [t for t in tokens if t.level == (t.type == "list_item_open")]
                stop = max((token.map[0] for token in outer if token.map), default=stop)
            for opening, token in pairwise(tokens):
                if opening.type == "paragraph_open" and token.map and token.map[0] < stop:
                    (start, end), *rest = lines[slice(*token.map)]
                    # What the first line has beyond the content is list and quote markers.
                    content = token.content.partition("\n")[0].rstrip()
                    start += len(self.source[start:end].rstrip()) - len(content)
                    yield [(start, end), *rest]
            if not stop and size >= _MAX_BLOCK_LINES:
                raise too_large(f"a block is over the limit of {_MAX_BLOCK_LINES:,} lines")
            position, size = (lines[stop - 1][1], _LINES_AT_ONCE) if stop else (position, 4 * size)
            self.reached(position)
            yield []

    def _prose(self, lines: list[tuple[int, int]]) -> Iterator[Segment]:
        source = self.source
        rule = next(
            (i for i, line in enumerate(lines) if i and _TABLE_RULE.fullmatch(source, *line)), None
        )
        text, rows = (lines[: rule - 1], lines[rule + 1 :]) if rule else (lines, [])
        for is_directive, group in groupby(
            text, lambda line: bool(_DIRECTIVE_LINE.match(source, *line))
        ):
            if not is_directive:
                run = list(group)
                yield self.paragraph(run[0][0], run[-1][1])
        for row in rows:
            for cell in _CELL.finditer(source, *row):
                if cell[0].strip("> \t"):
                    yield self.paragraph(*cell.span())
