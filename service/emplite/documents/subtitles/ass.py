"""Advanced SubStation Alpha subtitles, and the older SSA."""

import re
from collections.abc import Iterator

from emplite.documents.errors import line_at, malformed
from emplite.documents.segment import Segment, Style
from emplite.documents.subtitles.speech import Cue, Subtitles
from emplite.documents.subtitles.srt import seconds

_ENTRY = re.compile(r"(?<![^\r\n])[ \t]*+(Format|Style|Dialogue):[ \t]*+([^\r\n]*)", re.IGNORECASE)
_EVENTS = re.compile(r"\[Events\]", re.IGNORECASE)
_TIME = re.compile(r"\d{1,4}:\d{1,2}:\d{1,2}(?:\.\d{1,6})?")
_BLOCK = re.compile(r"(?<!\\)\{[^}]*+\}?|\Z")  # a mark would close an unclosed one
_ESCAPE = re.compile(r"\\.?|\Z")
_ESCAPED = {r"\N": "\n", r"\n": " ", r"\h": " ", r"\{": "{", r"\}": "}"}
_TAG = re.compile(
    r"\\(?:(?P<animation>t\([^)]*+)|b(?P<bold>\d*)(?=[\\}\s])|p(?P<drawing>\d+)"
    r"|(?P<color>1?c(?!lip)[^\\}]*+)|r(?P<reset>[^\\}]*+))"
)
_KARAOKE = re.compile(r"\\[kK][fot]?\d")
_EVENT_FIELDS = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"
_STYLE_FIELDS = (
    "Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, BackColour, Bold, "
    "Italic, Underline, StrikeOut, ScaleX, ScaleY, Spacing, Angle, BorderStyle, Outline, Shadow, "
    "Alignment, MarginL, MarginR, MarginV, Encoding"
)


class Ass(Subtitles):
    def cues(self) -> Iterator[Cue | None]:
        if not _EVENTS.search(self.source):
            raise malformed("the file has no [Events] section")
        formats = {"style": _names(_STYLE_FIELDS), "dialogue": _names(_EVENT_FIELDS)}
        bold_styles: set[str] = set()
        for entry in _ENTRY.finditer(self.source):
            self.reached(entry.end())
            kind = entry[1].lower()
            if kind == "format":
                names = _names(entry[2])
                formats["dialogue" if "start" in names else "style"] = names
                yield None
                continue
            names = formats[kind]
            fields = dict(zip(names, entry[2].split(",", len(names) - 1), strict=False))
            if kind == "dialogue":
                yield self._cue(fields, entry.end(), bold_styles)
                continue
            if fields.get("bold", "0").strip() not in ("0", "", "400"):
                bold_styles.add(_style_name(fields.get("name", "")))
            yield None

    def marks(self, style: Style) -> tuple[str, str]:
        opening, closing = ("", "") if style.bold else (r"\b1", r"\b0")
        if self.options.color:
            opening, closing = opening + self.color_tag(), closing + "\\" + (style.color or "c")
        return f"{{{opening}}}", f"{{{closing}}}"

    def color_tag(self) -> str:
        blue_green_red = bytes.fromhex(str(self.options.color)[1:])[::-1]
        return rf"\c&H{blue_green_red.hex().upper()}&"

    def _cue(self, fields: dict[str, str], end: int, bold_styles: set[str]) -> Cue:
        times = [fields.get(name, "").strip() for name in ("start", "end")]
        if list(fields)[-1] != "text" or not all(map(_TIME.fullmatch, times)):
            raise malformed(
                f"line {line_at(self.source, end)}: the Dialogue does not have the fields that "
                "Format names, with times like 0:00:01.00 and the text last"
            )
        source, style_name = fields["text"], _style_name(fields.get("style", ""))
        if style_name in bold_styles and not (self.options.color or self.options.markers):
            self.warn("already_bold", "Cues whose style is bold can only be marked with a `color`.")
        text = _text(source, end - len(source), style_name, bold_styles)
        return Cue(
            seconds(times[0]), seconds(times[1]), text, source, fields.get("name", ""), style_name
        )


def header(*, vertical: bool) -> str:
    """The start of a new file: white text with a black outline, clear of a phone app's buttons."""
    width, height, size, margin = (1080, 1920, 92, 520) if vertical else (1920, 1080, 64, 70)
    return (
        f"[Script Info]\nScriptType: v4.00+\nPlayResX: {width}\nPlayResY: {height}\n"
        f"ScaledBorderAndShadow: yes\nYCbCr Matrix: None\n\n[V4+ Styles]\nFormat: {_STYLE_FIELDS}\n"
        f"Style: Default,Arial,{size},&H00FFFFFF,&H000000FF,&H00000000,&H00000000,0,0,0,0,100,100,"
        f"0,0,1,{size // 18},0,2,80,80,{margin},1\n\n[Events]\nFormat: {_EVENT_FIELDS}\n"
    )


def _text(source: str, offset: int, style_name: str, bold_styles: set[str]) -> Segment:
    text, start = Segment(), 0
    usual = style = Style(bold=style_name in bold_styles)
    is_drawing = is_karaoke = False
    for block in _BLOCK.finditer(source):
        if not is_drawing:
            _add(text, source[start : block.start()], offset + start, style, is_syllable=is_karaoke)
        start = block.end()
        is_karaoke = is_karaoke or bool(_KARAOKE.search(block[0]))
        for tag in _TAG.finditer(block[0]):
            match tag.lastgroup:
                case "bold":
                    bold = tag["bold"] not in ("0", "400") if tag["bold"] else usual.bold
                    style = style._replace(bold=bold)
                case "color":
                    style = style._replace(color=tag["color"])
                case "reset":
                    usual = style = Style(
                        bold=_style_name(tag["reset"] or style_name) in bold_styles
                    )
                case "drawing":
                    is_drawing = bool(tag["drawing"].strip("0"))
    return text


def _add(text: Segment, piece: str, offset: int, style: Style, *, is_syllable: bool) -> None:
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
    return name.strip().lstrip("*")
