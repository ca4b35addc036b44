"""Tell lines that were only wrapped from the lines of a list or a poster, in a folded text."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from emplite.text.lists import opens_item
from emplite.text.tables import OFTEN_UNFINISHED_AFTER, UNFINISHED_AFTER

_FULL_SHARE = 0.8
"""Of the longest line: lines that were wrapped in a proportional font differ in length."""
_LONG_LINE = 25
"""From this length, a line may have been wrapped though its paragraph has no full stop."""
_WIDE_PARAGRAPH = 40
_WIDE_WITHOUT_CAPITALS = 55
_WIDEST_LINE = 132
_TITLE_SHARE = 0.7

_SENTENCE_END = regex.compile(r"""[.!?]["')\]]{0,3}$""")
_CAPITAL = regex.compile(r"\p{Lu}")
# Not "iPhone", nor an address.
_LOWER_CASE_WORD = regex.compile(r"""["'(]?\p{Ll}{1,32}(?![\p{L}\p{N}@]|[.:][^ "')])""")
_DASHES = ("-", "–", "—")


def unwrap(text: str) -> str:
    """Put a space for each line break that only wraps a paragraph, or an item of a list."""
    lines = text.split("\n")
    trimmed = [line.strip(" ") for line in lines]
    goes_on = [joined for block in _blocks(trimmed) for joined in (*_wraps(block), False)]
    if (signed := _signed_line(trimmed)) is not None:
        goes_on[signed] = True
    ends = [" " if joined else "\n" for joined in goes_on]
    return "".join(map(str.__add__, lines, ends))[:-1]


def _blocks(lines: Sequence[str]) -> Iterator[Sequence[str]]:
    """Cut where no wrapping can be: at a blank line, and before an item of a list."""
    cuts = [
        index
        for index, (line, following) in enumerate(pairwise(lines), start=1)
        if not line or not following or opens_item(following)
    ]
    return (lines[start:stop] for start, stop in pairwise([0, *cuts, len(lines)]))


def _wraps(block: Sequence[str]) -> list[bool]:
    """For each line but the last, whether it goes on in the next."""
    if len(block) == 1:
        return []
    width = max(map(len, block))
    has_capitals = any(map(_CAPITAL.search, block))
    *ended, closed = [bool(_SENTENCE_END.search(line[-4:])) for line in block]
    full, cut = [], []
    for line, following in pairwise(block):
        with_next_word = len(line) + 1 + len(following.partition(" ")[0])
        full.append(with_next_word > width * _FULL_SHARE and len(line) <= _WIDEST_LINE)
        in_prose = closed or line.endswith(",") or (full[-1] and len(line) >= _LONG_LINE)
        cut.append(_is_cut(line, following, in_prose=in_prose, has_capitals=has_capitals))

    # A line may also be wrapped before a name or a figure. Only its paragraph can show that.
    if any(cut):
        wrapped = closed or width >= _WIDE_PARAGRAPH
    elif has_capitals:
        wrapped = closed and not all(ended) and width >= _WIDE_PARAGRAPH and all(full)
    else:
        wrapped = width >= _WIDE_WITHOUT_CAPITALS and all(full)
    wrapped = wrapped and not _is_in_title_case(block[0])
    return [is_cut or (wrapped and is_full) for is_cut, is_full in zip(cut, full, strict=True)]


def _is_cut(line: str, following: str, *, in_prose: bool, has_capitals: bool) -> bool:
    """Whether the words around a line break show that it falls inside a sentence."""
    last = line.rpartition(" ")[2]
    if last.lower() in UNFINISHED_AFTER and last != "A":  # "Plan A" is finished
        return True
    lower_case = has_capitals and not last.endswith(":") and _LOWER_CASE_WORD.match(following)
    return in_prose and bool(lower_case or last in OFTEN_UNFINISHED_AFTER)


def _is_in_title_case(line: str) -> bool:
    words = line.split(" ")
    return len(words) > 3 and sum(map(str.istitle, words)) >= len(words) * _TITLE_SHARE


def _signed_line(lines: Sequence[str]) -> int | None:
    """The end of a quotation that "— Name" follows. Scored alone, the name would outshine it."""
    dashed = [index for index, line in enumerate(lines) if line.startswith(_DASHES)]
    if len(dashed) != 1 or not dashed[0] or any(lines[dashed[0] + 1 :]):
        return None
    return dashed[0] - 1 if _SENTENCE_END.search(lines[dashed[0] - 1][-4:]) else None
