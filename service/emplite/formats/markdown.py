"""Write text as Markdown that reads back as that text, with the given ranges in bold.

The result holds for CommonMark, and for GitHub's dialect, which also makes links of bare URLs.
"""

import re
import string
import unicodedata
from collections.abc import Iterable, Iterator

import regex

from emplite.text.placeholders import placeholders
from emplite.text.words import URL_TAIL

# An underscore between two letters or digits is never syntax.
_EMPHASIS_OR_CODE = r"[\\`*~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w{1,32};)"
_INLINE_SYNTAX = re.compile(rf"{_EMPHASIS_OR_CODE}|[\[\]<>|]")
_CHANGES_TEXT = re.compile(_EMPHASIS_OR_CODE)
_HTML_OR_LINK = re.compile(r"<[A-Za-z/!?]|<[^\s<>@]{1,64}@|\][(:]")
_BLOCK_START = re.compile(
    r"^(?:\d{1,9}(?=[.)](?:\s|$))|(?=#{1,6}(?:\s|$)|[-+](?:[\s:-]|$)|=|:-))", re.MULTILINE
)
# Parsers strip white space at a line's ends, and turn a carriage return into a line feed.
# Control characters are left as they are, because parsers refuse references to them.
_SPACE = r"[^\S\n\x0b\x1c-\x1f\x85]"
_FRAGILE_SPACE = re.compile(rf"\r|^{_SPACE}|{_SPACE}$|\A\n|\n\Z", re.MULTILINE)

_LINK_START = r"(?<![A-Za-z])(?:(?:[Hh][Tt][Tt][Pp][Ss]?|[Ff][Tt][Pp]):(?=//)|www\.)"
_LINK = regex.compile(rf"{_LINK_START}(?P<rest>(?=(?://)?[\p{{L}}\p{{N}}]){URL_TAIL})?")
# GitHub takes all of this for the link, backslashes and markers included, and then trims its end.
_LINK_ON_GITHUB = re.compile(rf"{_LINK_START}[^ \n]*[ \n]?")
_DECODED_IN_ANGLES = re.compile(r"[%\s]|&#?\w{1,32};|xn--")


def to_markdown(text: str, ranges: Iterable[tuple[int, int]]) -> str:
    """`ranges` are in order, and none holds a line break."""
    written = list(text)  # what is written for each character
    for match in _INLINE_SYNTAX.finditer(text):
        written[match.start()] = "\\" + match[0]
    for start, end in _unescaped_placeholders(text):
        written[start:end] = text[start:end]
    for match in _FRAGILE_SPACE.finditer(text):
        written[match.start()] = f"&#{ord(match[0])};"
    for start, end in bold_ranges(text, ranges):
        written[start] = "**" + written[start]
        written[end - 1] += "**"
    for match in _LINK_ON_GITHUB.finditer(text):
        if "".join(written[match.start() : match.end()]) != match[0]:
            _close_links(text, written, *match.span())
    return _keep_lines("".join(written))


def bold_ranges(text: str, ranges: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """The ranges as `**` can show them. One that it cannot show is left out."""
    in_link = bytearray(len(text))
    for link in _LINK.finditer(text):
        in_link[link.start() : link.end()] = b"\1" * len(link[0])
    moved = (bold_range(text, *bounds) for bounds in ranges)
    return [(start, end) for start, end in moved if start < end and not any(in_link[start:end])]


def bold_range(text: str, start: int, end: int) -> tuple[int, int]:
    """The part of a range that `**` can make bold, which may be empty.

    `**` with punctuation inside it and a letter outside is no marker, so it moves inwards.
    """
    first, stop = start, end
    if start > 0 and not _lets_marker_stand(text[start - 1]):
        while first < stop and _is_space_or_sign(text[first]):
            first += 1
    if end < len(text) and not _lets_marker_stand(text[end]):
        while first < stop and _is_space_or_sign(text[stop - 1]):
            stop -= 1
    fields = placeholders(text[start:end])
    is_cut = fields and (start + fields[0].start < first or start + fields[-1].end > stop)
    return (start, start) if is_cut else (first, stop)


def has_syntax_in_placeholder(text: str) -> bool:
    """Whether a placeholder, such as `*|NAME|*`, would render as Markdown if it were left in."""
    return any(_CHANGES_TEXT.search(text, *bounds) for bounds in _unescaped_placeholders(text))


def _unescaped_placeholders(text: str) -> Iterator[tuple[int, int]]:
    """A backslash would hide a placeholder from its program. But none may become HTML or a link."""
    for start, end, _ in placeholders(text):
        if not _HTML_OR_LINK.search(text, start, end + 1):
            yield start, end


def _close_links(text: str, written: list[str], start: int, end: int) -> None:
    """Put brackets around the links of a range, so that nothing else is taken for part of one."""
    for link in _LINK.finditer(text, start, end):
        url, first = link[0], link.start()
        has_scheme = not url.startswith("www.")
        if not link["rest"]:  # it only begins like one
            closed = f"{url[:-1]}\\{url[-1]}"
        elif has_scheme and not _DECODED_IN_ANGLES.search(url):
            closed = f"<{url}>"
        else:
            label = _INLINE_SYNTAX.sub(r"\\\g<0>", url)
            target = url.replace("&", "&amp;").replace("\\", "\\\\")
            closed = f"[{label}](<{'' if has_scheme else 'http://'}{target}>)"
            if written[first - 1 : first] == ["!"]:  # it would make an image
                written[first - 1] = "\\!"
        written[first : link.end()] = [closed] + [""] * (len(url) - 1)


def _keep_lines(markdown: str) -> str:
    """End each line with a hard break. A new paragraph would lose the number of blank lines."""
    *lines, last = _BLOCK_START.sub(r"\g<0>\\", markdown).split("\n")
    return "".join([f"{line}  \n" if line else "\\\n" for line in lines]) + last


def _lets_marker_stand(character: str) -> bool:
    """White space or punctuation. GitHub counts no symbol outside ASCII, such as an emoji."""
    category = unicodedata.category(character)
    return category[0] == "P" or category == "Zs" or character in string.punctuation + "\t\n\f\r"


def _is_space_or_sign(character: str) -> bool:
    return _lets_marker_stand(character) or unicodedata.category(character)[0] == "S"
