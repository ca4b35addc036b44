"""Find the bullets and numbers that open the items of a list, in a folded text."""

import re
from collections.abc import Sequence

import regex

from emplite.text.folding import Replacement
from emplite.text.placeholders import SILENT

# Text pasted from Word has its bullets in the private use area.
_BULLET = r"(?:[-–—*+>]|#{1,6})(?: \[[ xX]\])?(?= )|[·•‣⁃∙■-◿☐-☒✓✔❖➔-➿→⇒\uf000-\uf0ff]"
_LABEL = r"[0-9]{1,2}(?:\.[0-9]{1,2}){0,3}|[A-Za-z]|[ivx]{2,4}|[IVX]{2,4}"
_NUMBER = rf"\(?({_LABEL})[.)](?= {{1,8}}[^ \n]|(?<![A-Za-z]\.)[A-Z][a-z])"
_EMOJI = r"[\p{Extended_Pictographic}\p{Emoji_Modifier}★☆]{1,8}"

_BULLETS = regex.compile(rf"^ *(?:{_BULLET})", regex.MULTILINE)
_EMOJI_BULLETS = regex.compile(rf"^ *{_EMOJI}", regex.MULTILINE)
_NUMBERS = re.compile(rf"(?<![^ \n]){_NUMBER}")
_ITEM = regex.compile(rf"{_BULLET}|{_EMOJI}|{_NUMBER}")
_OUTLINE = re.compile(r"^ *((?:[0-9]{1,2}\.){0,3})([0-9]{1,2})(?= +[A-Z])", re.MULTILINE)
_WORD_END = re.compile("[A-Za-z] ")
_DEEPEST_INDENT = 32


def opens_item(line: str) -> bool:
    """Whether a line, without its indent, starts as an item of a list does."""
    return bool(_ITEM.match(line))


def bullets(text: str) -> list[Replacement]:
    """Each bullet, to be left out: a line scores far lower when the model sees one."""
    if "\n" not in text and text[:1].isalnum():
        return []
    found = {match.start(): match.end() for match in _BULLETS.finditer(text)}
    emoji = {match.start(): match.end() for match in _EMOJI_BULLETS.finditer(text)}
    if len(emoji) > 1:  # one alone is decoration
        found |= emoji
    return [Replacement(start, end, " ") for start, end in sorted(found.items())]


def list_numbers(text: str) -> list[Replacement]:
    """Each number or letter that opens an item, to be a silent word on a new line.

    It starts a line, or is part of a count such as "1) mix 2) bake".
    """
    found = list(_NUMBERS.finditer(text))
    if not found:
        return []
    counted = {start for first in "1aA" for start in _count_from(first, found)}
    roman = any(match[1] == "II" for match in found)
    numbers = []
    for match in found:
        start = match.start()
        opens_line = not text[max(0, start - _DEEPEST_INDENT) : start].rpartition("\n")[2].strip()
        if len(match[0]) == 2 and match[0].isupper() and match[0].endswith("."):
            # This may be an initial, as in "A. A. Milne", so it needs both signs.
            is_number = opens_line and (start in counted or (roman and match[1] in "IVX"))
        else:
            is_number = opens_line or start in counted
        if is_number:
            numbers.append(Replacement(start, match.end(), "\n" + SILENT))
    return numbers


def outline_numbers(text: str) -> list[Replacement]:
    """The same for numbers with no mark after them, which must count up: "01", "2.4"."""
    found = list(_OUTLINE.finditer(text))
    labels = {(match[1], int(match[2])) for match in found}
    counted, following = [], set()
    for match in found:
        section, number = match[1], int(match[2])
        starts_count = number == 1 or (section and (section, number + 1) in labels)
        if starts_count or (section, number) in following:
            counted.append(match)
            following.add((section, number + 1))
    # Plain numbers may count things: "1 Bedroom", "2 Baths".
    is_outline = ("", 4) in following or any(match[1] or match[2] == "02" for match in counted[1:])
    return [Replacement(*match.span(), SILENT) for match in counted if is_outline]


def _count_from(first: str, found: Sequence[re.Match[str]]) -> list[int]:
    """Where the labels `first`, the next, and so on stand, if there are at least two."""
    starts: list[int] = []
    for match in found:
        before = match.string[max(0, match.start() - 2) : match.start()]
        ends_sentence = not starts and match[0][-1] == "." and _WORD_END.match(before)  # "press 1."
        if match[1] == chr(ord(first) + len(starts)) and not ends_sentence:
            starts.append(match.start())
    return starts if len(starts) > 1 else []
