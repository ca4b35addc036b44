"""Open subtitles or a transcript as the document to mark, writing new captions if need be."""

import re
from collections.abc import Generator

from emplite.documents.document import Document
from emplite.documents.encoding import UTF_8, Encoding, read_text
from emplite.documents.limits import DocumentLimits
from emplite.documents.options import DocumentOptions
from emplite.documents.segment import PLAIN, Style
from emplite.documents.subtitles.ass import Ass
from emplite.documents.subtitles.layout import lay_out
from emplite.documents.subtitles.speech import Subtitles
from emplite.documents.subtitles.srt import SubRip
from emplite.documents.subtitles.transcripts import escape_split_letters, read_transcript
from emplite.documents.subtitles.vtt import WebVtt
from emplite.documents.subtitles.words import Caption, is_rolling, read_captions, time_words
from emplite.documents.subtitles.writing import Writer
from emplite.model.scorer import Scorer
from emplite.results import Notice

_FORMATS: dict[str, type[Subtitles]] = {"srt": SubRip, "vtt": WebVtt, "ass": Ass}
_HEAVY_LOOK_COLOR = "#FFD166"
_STYLING = re.compile(r"<(?:font|u>|c\.|v[ .])|\{\\|\b(?:align|line|position|region):|\[Events\]")
_ESTIMATED = Notice("estimated_times", "Words with no exact time in the file were given estimates.")
_DROPPED = Notice("styles_dropped", "Of the file's styling, only bold and italics were kept.")


def open_captions(
    content: bytes, options: DocumentOptions, scorer: Scorer, limits: DocumentLimits
) -> Generator[float, None, tuple[Document, Encoding]]:
    """Yield the share that is done. Return the document, and the encoding to write it in."""
    kind = _FORMATS[options.output_type]
    if not options.writes_new_captions:
        source, encoding = read_text(content, options)
        return kind(source, options, limits, scorer), encoding
    if options.type == "whisper":
        content = content if options.encoding else escape_split_letters(content)
        words = yield from read_transcript(read_text(content, options)[0], limits)
        captions, warnings = (yield from lay_out(words, options, scorer)), []
    else:
        old = _FORMATS[options.type](read_text(content, options)[0], options, limits, scorer)
        captions = yield from _convert(old, scorer)
        warnings = [warning for warning in old.warnings if warning.code != "already_bold"]
        del old
    if any(word.is_estimate for caption in captions for word in caption.words):
        warnings.append(_ESTIMATED)
    if options.chosen_look != "plain" and not (options.color or options.markers):
        options = options.model_copy(update={"color": _HEAVY_LOOK_COLOR})  # bold would not show
    writer = Writer(options, options.markers or kind.tags(PLAIN, options.color))
    document = kind((yield from writer.write(captions)), options, limits, scorer)
    document.written_cues, document.warnings = writer.cues(captions), warnings
    return document, UTF_8


def _convert(old: Subtitles, scorer: Scorer) -> Generator[float, None, list[Caption]]:
    """The cues stay as they are, unless shorter ones are wanted or they repeat each other."""
    options = old.options
    captions = yield from read_captions(old.spoken_cues(), old.limits)
    if rolls := is_rolling(captions):
        captions = [c._replace(lines=[[w for w in c.words if not w.is_repeat]]) for c in captions]
    words = [word for caption in captions for word in caption.words]
    keeps_bold = 2 * sum(word.style.bold for word in words) <= len(words)  # or it is their look
    for word in words:
        word.style = Style(bold=word.style.bold and keeps_bold, italic=word.style.italic)
    if _STYLING.search(old.source):
        old.warnings.append(_DROPPED)
    if rolls or options.cue_words or options.karaoke:
        yield from time_words(captions)
    if rolls or options.cue_words:
        captions = yield from lay_out(words, options, scorer)
    return captions
