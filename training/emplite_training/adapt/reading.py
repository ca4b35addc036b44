"""Read the user's examples from Markdown, HTML, CSV or subtitles."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

from emplite import Emphasizer
from emplite.documents import DOCUMENT_TYPES, DocumentLimits, parse_document_options
from emplite.documents.catalog import DocumentType, check_bytes
from emplite.documents.document import Document
from emplite.documents.encoding import read_text
from emplite.documents.markup.html import HtmlFragment
from emplite.documents.segment import Segment
from emplite.documents.steps import run_to_end
from emplite.documents.subtitles.opening import open_captions
from emplite.documents.table import find_header, read_rows, rows_below
from emplite.errors import InputError
from emplite_training.adapt.example import Example
from emplite_training.errors import TrainingError

MAX_CHARACTERS = 500_000
"""Of marked text, in all."""

_TYPES: tuple[DocumentType, ...] = ("html", "csv", "srt", "vtt", "ass")
_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")
# Without `text_join`, an escaped asterisk stays apart from the text around it.
_INLINE = MarkdownIt("commonmark").disable("text_join")
_HTML_OPTIONS = parse_document_options({"type": "html"})
_LINE_END = re.compile(r"\r\n?|\n")
_BLOCK_TAG = re.compile(r"<(?:p|li|div|td|br|h[1-6])\b", re.IGNORECASE)
_BOLD_TAG = re.compile(r"<(/?)(?:b|strong|mark)(?=[\s>])", re.IGNORECASE)
_TITLE_TAG = re.compile(r"(</?)(?:h[1-6]|th|caption|summary|dt|button)(?=[\s>])", re.IGNORECASE)
_MOST_PROBLEMS_SHOWN = 20


class ExampleFile(NamedTuple):
    examples: list[Example]
    unmarked_lines: list[int]
    """The lines of the texts that were left out, because nothing in them is bold."""


class _Unreadable(NamedTuple):
    line: int
    reason: str


def read_examples(
    path: Path, *, columns: Sequence[str] = (), encoding: str | None = None
) -> ExampleFile:
    """Raises one error that names all the lines that cannot be read."""
    try:
        found = list(_read(path, columns, encoding))
    except InputError as error:
        raise TrainingError(f"{path}: {error}") from None
    if problems := [item for item in found if isinstance(item, _Unreadable)]:
        shown = [f"  line {line}: {reason}" for line, reason in problems[:_MOST_PROBLEMS_SHOWN]]
        if rest := problems[_MOST_PROBLEMS_SHOWN:]:
            shown.append(f"  and {len(rest):,} more, from line {rest[0].line}")
        raise TrainingError("\n".join([f"cannot read every line of {path}", *shown]))

    texts = [item for item in found if isinstance(item, Example)]
    examples = [text for text in texts if any(any(piece.marks) for piece in text.pieces())]
    if not examples:
        raise TrainingError(f"{path} has no example: put **two asterisks** or <b> around words")
    if (size := sum(len(example.text) for example in examples)) > MAX_CHARACTERS:
        raise TrainingError(
            f"the examples in {path} have {size:,} characters, and the limit is {MAX_CHARACTERS:,}"
        )
    unmarked = {text.line for text in texts} - {example.line for example in examples}
    return ExampleFile(examples, sorted(unmarked))


def _read(
    path: Path, columns: Sequence[str], encoding: str | None
) -> Iterator[Example | _Unreadable]:
    named = (kind for kind in _TYPES if path.suffix.lower() in DOCUMENT_TYPES[kind].extensions)
    kind: DocumentType = "csv" if columns else next(named, "markdown")
    DocumentLimits().check_size(kind, path.stat().st_size)
    check_bytes(content := path.read_bytes(), kind)
    # The options of a CSV file must name a column, which here is optional.
    options = parse_document_options(
        {"type": "markdown" if kind == "csv" else kind, "encoding": encoding}
    )
    source = _LINE_END.sub("\n", read_text(content, options)[0])
    if kind == "csv":
        return _csv(source, columns)
    if kind == "html" and _BLOCK_TAG.search(source):
        return _html(source)
    if kind in ("html", "markdown"):
        return _markdown(source)
    options = parse_document_options({"type": kind})
    steps = open_captions(source.encode(), options, Emphasizer().scorer, DocumentLimits())
    return _examples(run_to_end(steps)[0], source)


def _csv(source: str, columns: Sequence[str]) -> Iterator[Example | _Unreadable]:
    """With no column named, every cell is read."""
    header = find_header(source, columns)
    if columns:
        wanted = header.columns(columns)
        cells = (row[i] for _, row in rows_below(source, header) for i in wanted if i < len(row))
    else:
        cells = (cell for row in read_rows(source, header.delimiter) for cell in row)
    line_starts = _line_starts(source)
    for cell in cells:
        yield from _lines(cell.value, bisect_right(line_starts, cell.start))


def _markdown(source: str) -> Iterator[Example | _Unreadable]:
    for token in _BLOCKS.parse(source):
        line = token.map[0] + 1 if token.map else 0
        if token.type == "html_block" and _BLOCK_TAG.search(token.content):
            yield from _html(token.content, line)
        elif token.type in ("inline", "code_block", "html_block"):  # "code" is merely indented
            yield from _lines(token.content, line)


def _lines(source: str, first_line: int) -> Iterator[Example | _Unreadable]:
    """Each line is a text, with Markdown or HTML bold."""
    for number, line in enumerate(source.split("\n"), first_line):
        (inline,) = _INLINE.parseInline(line.removesuffix("\\"))
        parts = inline.children or []
        if any(part.type == "text" and "**" in part.content for part in parts):
            reason = r"** must come in pairs that touch their words; write a plain asterisk as \*"
            yield _Unreadable(number, reason)
            continue
        for part in parts:
            part.type = part.type.replace("text_special", "text")
        html = _INLINE.renderer.render([inline], _INLINE.options, {})
        tags = _BOLD_TAG.findall(html)
        if tags.count("") != tags.count("/"):
            yield _Unreadable(number, "a bold tag is not opened and closed on this line")
        else:
            yield from _html(html, number)


def _html(source: str, first_line: int = 1) -> Iterator[Example]:
    # `emplite mark` passes over titles, but an example may well be one.
    source = _TITLE_TAG.sub(r"\1p", source)
    return _examples(HtmlFragment(source, _HTML_OPTIONS, DocumentLimits()), source, first_line)


def _examples(document: Document, source: str, first_line: int = 1) -> Iterator[Example]:
    line_starts = _line_starts(source)
    for block in filter(None, document.read()):
        for line in re.finditer(r"\S(?:.*\S)?", block.text):
            segment = block.part(*line.span())
            number = first_line - 1 + bisect_right(line_starts, segment.extent()[0])
            yield Example(number, segment.text, _bold_spans(segment))


def _bold_spans(segment: Segment) -> tuple[tuple[int, int], ...]:
    flags = "".join("b" if style.bold else "-" for style in segment.styles)
    return tuple(run.span() for run in re.finditer("b+", flags))


def _line_starts(source: str) -> list[int]:
    return [0, *(match.end() for match in re.finditer("\n", source))]
