"""Advanced SubStation Alpha subtitles, and the older SSA, as libass reads them."""

import re
from collections.abc import Iterator, Mapping

from emplite.documents.errors import malformed
from emplite.documents.segment import PLAIN, Segment, Style
from emplite.documents.subtitles.cues import Cue
from emplite.documents.subtitles.speech import Subtitles

EVENT_FIELDS = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"
STYLE_FIELDS = (
    "Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, BackColour, Bold, "
    "Italic, Underline, StrikeOut, ScaleX, ScaleY, Spacing, Angle, BorderStyle, Outline, Shadow, "
    "Alignment, MarginL, MarginR, MarginV, Encoding"
)
_ENTRY = re.compile(r"(?<![^\r\n])[ \t]*+(Format|Style|Dialogue):[ \t]*+([^\r\n]*)", re.IGNORECASE)
_TIME = re.compile(r"\s*(\d{1,4}:\d{1,2}:\d{1,2}(?:\.\d{1,6})?)\s*")
_BLOCK = re.compile(r"(?<!\\)\{[^}]*+\}?|\Z")  # a mark would close an unclosed one
_ESCAPE = re.compile(r"\\.?|\Z")
_ESCAPED = {r"\N": "\n", r"\n": " ", r"\h": " ", r"\{": "{", r"\}": "}"}
_TAG = re.compile(
    r"\\(?:t\([^)]*+|(?:b(?P<bold>\d{0,9})|i(?P<italic>\d?))(?=[\\}\s])|p(?P<drawing>\d+)"
    r"|[kK][fot]?(?P<karaoke>\d{1,9})|(?P<color>1?c(?!lip)[^\\}]*+)|r(?P<reset>[^\\}]*+))"
)


class Ass(Subtitles):
    example_timing = "0:00:01.00,0:00:02.50, in a Dialogue with the fields that Format names"

    def cues(self) -> Iterator[Cue | None]:
        if not re.search(r"\[Events\]", self.source, re.IGNORECASE):
            raise malformed("the file has no [Events] section")
        formats = {"style": _names(STYLE_FIELDS), "dialogue": _names(EVENT_FIELDS)}
        styles: dict[str, Style] = {}
        number = 0
        for entry in _ENTRY.finditer(self.source):
            yield None
            kind = entry[1].lower()
            if kind == "format":
                names = _names(entry[2])
                formats["dialogue" if "start" in names else "style"] = names
                continue
            names = formats[kind]
            fields = dict(zip(names, entry[2].split(",", len(names) - 1), strict=False))
            if kind == "dialogue":
                number += 1
                yield self._cue(number, fields, entry.end(), styles)
                continue
            bold, italic = (fields.get(key, "").strip(" 0") != "" for key in ("bold", "italic"))
            styles[_style_name(fields.get("name", ""))] = Style(bold=bold, italic=italic)

    @staticmethod
    def color_tags(color: str) -> tuple[str, str]:
        return rf"\c&H{bytes.fromhex(color[1:])[::-1].hex().upper()}&", r"\c"

    @classmethod
    def tags(cls, style: Style, color: str | None) -> tuple[str, str]:
        # With no value, a tag goes back to the style's own.
        opening, closing = ("", "") if style.bold else (r"\b1", rf"\b{style.weight}")
        if color:
            opening += cls.color_tags(color)[0]
            closing += "\\" + (style.color or "c")
        return f"{{{opening}}}", f"{{{closing}}}"

    def marks(self, style: Style) -> tuple[str, str]:
        opening, closing = super().marks(style)
        if not (self.options.karaoke and self.options.color):
            return opening, closing
        # Until it is spoken, a marked word shows in a darker shade of its colour.
        dim = bytes(part * 7 // 10 for part in bytes.fromhex(self.options.color[1:]))
        return rf"{opening[:-1]}\2c&H{dim[::-1].hex().upper()}&}}", rf"{closing[:-1]}\2c}}"

    def _cue(
        self, number: int, fields: dict[str, str], end: int, styles: Mapping[str, Style]
    ) -> Cue:
        has_text = list(fields)[-1] == "text"
        first, last = (_TIME.fullmatch(fields.get(name, "")) for name in ("start", "end"))
        shown_for = self.timing(
            first[1] if first and has_text else "", last[1] if last else "", end
        )
        source, name = fields["text"] if has_text else "", _style_name(fields.get("style", ""))
        style = styles.get(name, styles.get("Default", PLAIN))
        if style.bold and not (self.options.color or self.options.markers):
            self.warn("already_bold", "Cues whose style is bold can only be marked with a `color`.")
        text, delays = _text(source, end - len(source), style, styles)
        times = {offset: shown_for[0] + delay for offset, delay in delays.items()}
        return Cue(number, *shown_for, text, source, fields.get("name", ""), name, times)


def _text(
    source: str, offset: int, own: Style, styles: Mapping[str, Style]
) -> tuple[Segment, dict[int, float]]:
    """The visible text, and how long after the cue's start each karaoke syllable is sung."""
    text, start, delay, is_drawing = Segment(), 0, 0.0, False
    delays: dict[int, float] = {}
    usual = style = own
    for block in _BLOCK.finditer(source):
        if not is_drawing:
            _add(text, source[start : block.start()], offset + start, style, bool(delays))
        start = block.end()
        for tag in _TAG.finditer(block[0]):
            match tag.lastgroup, tag[tag.lastgroup or 0]:
                case "bold", weight:
                    bold = (int(weight) == 1 or int(weight) > 500) if weight else usual.bold
                    style = style._replace(bold=bold, weight=weight)
                case "italic", value:
                    style = style._replace(italic=value == "1" if value else usual.italic)
                case "color", color:
                    style = style._replace(color=color)
                case "reset", name:
                    usual = style = styles.get(name.strip(), own)
                case "drawing", scale:
                    is_drawing = bool(scale.strip("0"))
                case "karaoke", centiseconds:
                    delays[len(text.text)] = delay
                    delay += int(centiseconds) / 100
    return text, delays


def _add(text: Segment, piece: str, offset: int, style: Style, is_syllable: bool) -> None:
    if is_syllable:  # a tag inside a karaoke syllable would change its timing
        shown = _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[0], escape[0]), piece)
        if len(shown.split()) > 1:
            text.add_context(shown, style)
        else:
            text.add_whole(shown, offset, offset + len(piece), style)
        return
    start = 0
    for escape in _ESCAPE.finditer(piece):
        text.add(piece[start : escape.start()], offset + start, style)
        text.add_context(_ESCAPED.get(escape[0], escape[0]))
        start = escape.end()


def _names(fields: str) -> list[str]:
    return [name.strip() for name in fields.lower().split(",", 50)]


def _style_name(name: str) -> str:
    name = name.strip().lstrip("*")
    return "Default" if name.lower() == "default" else name
