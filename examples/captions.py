"""Turn a speech recogniser's timed words into WebVTT, with the emphasised words in bold.

Usage: python captions.py http://127.0.0.1:8000 < words.json
The input is a list such as [{"word": " We", "start": 0.0, "end": 0.2}, ...].
"""

import html
import json
import sys

import httpx

WORDS_PER_CUE = 6


def clock(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


timed = json.load(sys.stdin)
# With `words`, exactly one entry comes back for each item, so the timings stay aligned.
response = httpx.post(f"{sys.argv[1]}/emphasize", json={"words": [w["word"] for w in timed]})
for item, word in zip(timed, response.raise_for_status().json()["words"], strict=True):
    text = html.escape(word["text"].strip(), quote=False)
    item["shown"] = f"<b>{text}</b>" if word["selected"] else text

print("WEBVTT")
for first in range(0, len(timed), WORDS_PER_CUE):
    cue = timed[first : first + WORDS_PER_CUE]
    print(f"\n{clock(cue[0]['start'])} --> {clock(cue[-1]['end'])}")
    print(*(item["shown"] for item in cue))
