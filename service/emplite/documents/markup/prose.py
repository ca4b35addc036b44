"""Tell prose from code that nothing sets apart, and from rows that are only for looking up."""

import re
from collections.abc import Sequence
from itertools import pairwise

from emplite.documents.markup.templates import MATH, VALUE
from emplite.documents.segment import PLACEHOLDER, Segment

_ARGUMENTS = r"\((?>[^()]{1,300}+|\((?>[^()]{1,300}+|\([^()]{0,300}+\)){0,9}+\)){0,19}+\)"
# A formula, a call, a quoted value, <a blank>, (key:: value), ((a reference)), `code`.
_ENCLOSED = (
    rf"{MATH}|(?:[@#]\w{{1,99}}+ ?|@|[A-Za-z_]\d?(?!\(e?s\))){_ARGUMENTS}|=([\"']).{{0,300}}?\1"
    rf"|<\w[^<>]{{0,40}}+>|(?=\(\(|\([\w-]{{1,99}}+::){_ARGUMENTS}|`(?![a-z]{{1,2}}\b)[^`]*+`?"
)
_TOKEN = re.compile(rf"(?>{_ENCLOSED}|\S)++")
_SIGIL = r"(?<!\S)\W?(?:(?:[@#$%!:]|--|\+\+)[A-Za-z_]|\^\w)"  # @include, #tag, --flag, ^id
_CODE = re.compile(rf"{_ENCLOSED}|{_SIGIL}|[\\{{}}=]|::|://|->|<-|&&|\|\|")
# These stand in prose too, as Node.js does. They only count towards a line of code.
_NAME = re.compile(r"[A-Za-z][._:/]++[A-Za-z]{2}")
_OPERATOR = re.compile(r"[-=+*<>!|&:.]++")
# With code in it, such a line is a property, a directive, a diagram's message or a statement.
_CODE_LINE = re.compile(r'\s*+(?:[\w-]++::\s|\.\. |\S++ ".*"\s*+\Z|\w++ ?-++>.*:)|.*[{;]\s*+\Z')
_NAMED, _CODED = b"n", b"c"
_LEAST_SENTENCE_WORDS = 4
_MOST_KEY_WORDS, _LEAST_REFERENCE_ROWS = 3, 3


def without_code(segment: Segment) -> Segment:
    """The segment with a placeholder for each token, line or block that is code."""
    text = re.sub(VALUE, lambda value: " " * len(value[0]), segment.text)
    if not _CODE.search(text):
        return segment
    kinds, previous, was_operator = bytearray(len(text)), 0, False
    for token in _TOKEN.finditer(text):
        start, end = token.span()
        is_code = bool(_CODE.search(token[0]))
        is_operator = is_code and bool(_OPERATOR.fullmatch(token[0]))
        if is_operator or was_operator:  # it takes the words on both sides with it
            kinds[previous:end] = _CODED * (end - previous)
        elif is_code or _NAME.search(token[0]):
            kinds[start:end] = (_CODED if is_code else _NAMED) * (end - start)
        previous, was_operator = start, is_operator
    # The file's line ends are the spaces that have no place in it.
    ends = (m.end() for m in re.finditer(r"\s", segment.text) if segment.starts[m.start()] < 0)
    lines = [slice(*bounds) for bounds in pairwise([0, *ends, len(text)])]
    is_block = sum(bool(text[line].strip()) for line in lines) > 1 and _is_mostly_code(kinds, text)
    for line in lines:
        if _is_code_line(kinds[line], text[line], is_in_block=is_block):
            kinds[line] = _CODED * len(text[line])
    prose = Segment()
    for run in re.finditer(b"(c+)|[^c]+", kinds):
        part = segment.part(*run.span())
        if run[1]:
            prose.add_context(placeholder_for(part.text))
        else:
            prose.text += part.text
            prose.starts += part.starts
            prose.ends += part.ends
            prose.styles += part.styles
    return prose


def placeholder_for(code: str) -> str:
    """The spaces around it stay, and so does the punctuation after it."""
    return re.sub(r"(?s)\S(?:.*[^\s.,;:!?])?", PLACEHOLDER, code, count=1)


def is_reference_row(cells: Sequence[str], rows_in_table: int) -> bool:
    """Whether it is one of several rows that have a name or a value beside their text."""
    has_key = any(0 < len(cell.split(None, 9)) <= _MOST_KEY_WORDS for cell in cells)
    return has_key and len(cells) > 1 and rows_in_table >= _LEAST_REFERENCE_ROWS


def _is_code_line(kinds: bytearray, text: str, *, is_in_block: bool) -> bool:
    words = sum(not kinds[word.start()] for word in re.finditer(r"\S+", text))
    is_sentence = words >= _LEAST_SENTENCE_WORDS
    if _CODED not in kinds:
        return is_in_block and not is_sentence
    is_mostly_code = not is_sentence and _is_mostly_code(kinds, text)
    return is_in_block or is_mostly_code or bool(_CODE_LINE.match(text))


def _is_mostly_code(kinds: bytearray, text: str) -> bool:
    return 2 * (kinds.count(_CODED) + kinds.count(_NAMED)) > len(" ".join(text.split()))
