"""Write new captions, as yet without marks."""

import html
import re
from collections.abc import Generator, Iterator, Sequence
from itertools import groupby, pairwise

from emplite.documents.options import DocumentOptions
from emplite.documents.segment import Segment
from emplite.documents.subtitles.ass import EVENT_FIELDS, STYLE_FIELDS
from emplite.documents.subtitles.cues import Cue
from emplite.documents.subtitles.words import Caption

# SubRip and ASS cannot escape their syntax, but it is not recognised with a word joiner in it.
_JOINER = "\u2060"
_SRT_SYNTAX = re.compile(r"<(?=/?[A-Za-z])|\{(?=\\)|--(?=>)|\\(?=[hNn])")
_ASS_ESCAPES = str.maketrans({"\\": f"\\{_JOINER}", "{": r"\{", "}": r"\}"})
_COLORS = "&H00FFFFFF,&H00B4B4B4,&H00000000,&H80000000"  # text, not yet spoken, outline, shadow
_ALIGNMENTS = {"bottom": 2, "middle": 5, "top": 8}


class Writer:
    def __init__(self, options: DocumentOptions, bold: tuple[str, str]) -> None:
        """`bold` goes around what the author had made bold."""
        self._options, self._kind, self._bold = options, options.output_type, bold

    def write(self, captions: Sequence[Caption]) -> Generator[float, None, str]:
        written = [self._header()]
        for number, caption in enumerate(captions, 1):
            written.append(self._cue(number, caption, 0)[0])
            yield 1.0
        return "".join(written)

    def cues(self, captions: Sequence[Caption]) -> Iterator[Cue]:
        """The written file as a reader would give it, but with each word as it was spoken."""
        offset, previous = len(self._header()), None
        for number, caption in enumerate(captions, 1):
            source, text = self._cue(number, caption, offset)
            offset += len(source)
            cue = Cue(number, caption.start, caption.end, text, source, "", caption.words[0].track)
            for line, words in zip(cue.lines, caption.lines, strict=True):
                line.turn = words[0].speaker
                cue.hide(" ".join(word.mask for word in words), line.start)
            yield (previous := cue.follow(previous))

    def _header(self) -> str:
        options = self._options
        if self._kind != "ass":
            return "WEBVTT\n\n" if self._kind == "vtt" else ""
        # On a phone, the apps' own buttons and text cover the edges and the lowest quarter.
        width, height, size, side, margin = (
            (1080, 1920, 112, 130, 540) if options.cue_words else (1920, 1080, 64, 80, 70)
        )
        size, position = options.font_size or size, options.position or "bottom"
        bold, border = {
            "plain": (0, f"1,{size / 18:.1f},0"),
            "outline": (-1, f"1,{size / 12:.1f},{size / 30:.1f}"),
            "box": (-1, f"3,{size / 6:.1f},0"),
        }[options.chosen_look]
        if options.cue_words and position == "top":
            margin = 300
        return (
            f"[Script Info]\nScriptType: v4.00+\nPlayResX: {width}\nPlayResY: {height}\n"
            f"ScaledBorderAndShadow: yes\nYCbCr Matrix: None\n\n[V4+ Styles]\n"
            f"Format: {STYLE_FIELDS}\nStyle: Default,{options.font or 'Arial'},{size},{_COLORS},"
            f"{bold},0,0,0,100,100,0,0,{border},{_ALIGNMENTS[position]},{side},{side},{margin},1\n"
            f"\n[Events]\nFormat: {EVENT_FIELDS}\n"
        )

    def _cue(self, number: int, caption: Caption, offset: int) -> tuple[str, Segment]:
        """The cue as it is written at `offset`, and its text."""
        is_ass, karaoke = self._kind == "ass", self._karaoke(caption)
        italic = (r"{\i1}", r"{\i0}") if is_ass else ("<i>", "</i>")
        source, text, gap = self._timing(number, caption), Segment(), ""
        for line in caption.lines:
            for style, words in groupby(line, key=lambda word: word.style):
                tags = [italic] * style.italic + [self._bold] * style.bold
                opening = "".join(tag for tag, _ in tags)
                for word in words:
                    text.add(gap, offset + len(source))
                    source += (r"\N" if is_ass and gap == "\n" else gap) + opening + next(karaoke)
                    start, shown = offset + len(source), self._shown(word.text)
                    # A tag inside a karaoke syllable would change its timing.
                    if len(shown) != len(word.text) or (is_ass and self._options.karaoke):
                        text.add_whole(word.text, start, start + len(shown), style)
                    else:
                        text.add(word.text, start, style)
                    source, gap, opening = source + shown, " ", ""
                source += "".join(tag for _, tag in reversed(tags))
            gap = "\n"
        return source + ("\n" if is_ass else "\n\n"), text

    def _timing(self, number: int, caption: Caption) -> str:
        if self._kind == "ass":
            start, end = (_clock(round(time, 2)).removeprefix("0")[:-1] for time in caption[:2])
            return f"Dialogue: 0,{start},{end},Default,,0,0,0,,"
        timing = f"{_clock(caption.start)} --> {_clock(caption.end)}\n"
        return timing if self._kind == "vtt" else f"{number}\n{timing.replace('.', ',')}"

    def _karaoke(self, caption: Caption) -> Iterator[str]:
        """What stands before each word."""
        times = [caption.start]
        for word in caption.words[1:]:
            times.append(min(max(word.start, times[-1]), caption.end))
        for index, (start, end) in enumerate(pairwise([*times, caption.end])):
            if not self._options.karaoke:
                yield ""
            elif self._kind == "ass":
                yield rf"{{\k{round(round(end, 2) * 100) - round(round(start, 2) * 100)}}}"
            else:  # WebVTT's timestamps must grow, and lie inside the cue
                is_valid = index and times[index - 1] + 0.002 < start < caption.end - 0.002
                yield f"<{_clock(start)}>" if is_valid else ""

    def _shown(self, text: str) -> str:
        text = text.upper() if self._options.uppercase else text
        if self._kind == "ass":
            return text.translate(_ASS_ESCAPES)
        if self._kind == "vtt":
            return html.escape(text, quote=False)
        return _SRT_SYNTAX.sub(rf"\g<0>{_JOINER}", text)


def _clock(time: float) -> str:
    minutes, milliseconds = divmod(round(time * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
