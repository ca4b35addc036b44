"""Files of any size, for tests and benchmarks. The same arguments give the same text."""

import io
import json
import random
from html import escape
from itertools import islice

_SUBJECTS = [
    "The new library", "Our smallest team", "Maria Lopez", "Nobody in the village",
    "The night train to Vienna", "A good breakfast", "This winter's storm", "The old harbour",
]  # fmt: skip
_PREDICATES = [
    "opens a quiet garden", "saves nearly 40% of the cost", "does not need a ticket",
    "brings fresh bread and coffee", "changed the whole plan", "found a brilliant answer",
    "never forgets a birthday", "needs three more volunteers",
]  # fmt: skip
_ENDINGS = [
    "before the summer ends.", "for every child in town.", "and we are proud of it.",
    "on Monday at 9 am.", "without any help from us.", "while the others are still asleep.",
]  # fmt: skip
_SENTENCES_PER_MINUTE = 11
_WORD_SECONDS = 0.36


def sentences(count):
    choose = random.Random(count).choice
    return [f"{choose(_SUBJECTS)} {choose(_PREDICATES)} {choose(_ENDINGS)}" for _ in range(count)]


def subtitles(minutes):
    """An SRT file with two cues of two lines to a sentence, and its sentences."""
    spoken = sentences(minutes * _SENTENCES_PER_MINUTE)
    cues, seconds = [], 30 / _SENTENCES_PER_MINUTE
    for sentence in spoken:
        words = sentence.split()
        for half in (words[:7], words[7:]):
            start, end = len(cues) * seconds, (len(cues) + 1) * seconds - 0.1
            text = f"{' '.join(half[:4])}\n{' '.join(half[4:])}".strip()
            cues.append(f"{len(cues) + 1}\n{_clock(start)} --> {_clock(end)}\n{text}\n\n")
    return "".join(cues).encode(), spoken


def transcript(minutes):
    """As OpenAI's Whisper writes it with `--word_timestamps True`."""
    segments, time = [], 0.0
    for sentence in sentences(minutes * _SENTENCES_PER_MINUTE):
        words = []
        for word in sentence.split():
            end = time + _WORD_SECONDS
            words.append({"word": f" {word}", "start": time, "end": end, "probability": 0.9})
            time = end
        start = words[0]["start"]
        segments.append({"start": start, "end": time, "text": f" {sentence}", "words": words})
        time += 0.5
    text = "".join(segment["text"] for segment in segments)
    return json.dumps({"text": text, "segments": segments, "language": "en"}).encode()


def deck(slides):
    """A title and five bullets on each slide."""
    from pptx import Presentation

    presentation, bullets = Presentation(), iter(sentences(5 * slides))
    for number in range(1, slides + 1):
        slide = presentation.slides.add_slide(presentation.slide_layouts[1])
        slide.shapes.title.text = f"Good news, part {number}"
        slide.placeholders[1].text = "\n".join(islice(bullets, 5))
    presentation.save(saved := io.BytesIO())
    return saved.getvalue()


def markdown(paragraphs):
    return "".join(
        f"## Part {number}\n\n{text} See [the map](map.md) or run `make`.\n\n"
        for number, text in enumerate(_paragraphs(paragraphs))
    ).encode()


def html(paragraphs):
    body = "".join(
        f'<div class="row"><p>{escape(text)} See <a href="/map">the map</a>.</p></div>\n'
        for text in _paragraphs(paragraphs)
    )
    return f"<!doctype html>\n<title>News</title>\n{body}".encode()


def csv(rows):
    """Its text is in the column Headline."""
    lines = (f"{number},{text},0.45\r\n" for number, text in enumerate(sentences(rows)))
    return f"Id,Headline,Bid\r\n{''.join(lines)}".encode()


def _paragraphs(count):
    remaining = iter(sentences(3 * count))
    return [" ".join(islice(remaining, 3)) for _ in range(count)]


def _clock(seconds):
    minutes, rest = divmod(seconds, 60)
    return f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{rest:06.3f}".replace(".", ",")
