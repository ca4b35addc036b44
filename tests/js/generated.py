"""Seeded requests that mix real phrases with the characters that the two languages treat apart."""

import random
import sys
import unicodedata

from tests.reference.inputs import OPTIONS, TEXTS

_MARKS = [*"*_`~[](){}<>&#\\!?|=+-–—.,:;'’\"%$€@/°", "...", "**", "&amp;", "&#10;", "&#x1F525;"]
_GAPS = [*[" "] * 24, "", "", ", ", ". ", "  ", "\n", "\n", "\n\n", "\r\n", "\n- ", "\n2. "]
_ODD = [*"\t\r\0\x0b\x1f\x85\xa0\xad\u200b\u200d\u2028\ufe0f\ufeff\u0301\u0323\u20e3ΣςßİıǅᎠ²½٣🔥𝐀𐐀"]
_PHRASES = [text.split(" ") for text in TEXTS if text]
# Python's Unicode tables are older than Node's, so new and changed characters are left out. So is
# the mark U+0345, which the `regex` package sometimes takes for a letter. U+037A folds to it.
_LEFT_OUT = frozenset("\u0345\u037a\u0295\u10fc\ua7f2\ua7f3\ua7f4\uab69\U0001171e")
_ASSIGNED = [
    character
    for character in map(chr, range(sys.maxunicode))
    if unicodedata.category(character) not in ("Cn", "Co", "Cs", "Lo")
    or (unicodedata.category(character) == "Lo" and ord(character) % 50 == 0)
    if character not in _LEFT_OUT
]


def generated_requests(count, seed):
    """Pairs of a text or a list of words, and the options to answer it under."""
    rng = random.Random(seed)
    return [_request(rng) for _ in range(count)]


def _request(rng):
    noise = rng.choice([0, 0.1, 0.3, 0.8])
    parts = [part for _ in range(rng.choice([1, 2, 3, 5, 20])) for part in _parts(rng, noise)]
    gaps = _GAPS if rng.random() < 0.7 else ["", "", " "] if noise else [" "]
    text = "".join(part + rng.choice(gaps) for part in parts).removesuffix(" ")
    text = rng.choice([str, str, str, str, str.upper, str.lower, str.title])(text)
    words = text.split(" ")
    terms = {
        name: [term for term in (_run(rng, words), _run(rng, words)) if term.strip()]
        for name in rng.sample(["always", "never", "keep_together"], 2)
    }
    all_options = [{}, *rng.sample(OPTIONS, 2), rng.choice(OPTIONS) | terms]
    return words if rng.random() < 0.15 else text, all_options


def _parts(rng, noise):
    phrase = rng.choice(_PHRASES)
    start = rng.choice([0, rng.randrange(len(phrase))])
    for word in phrase[start : start + rng.randint(1, 10)]:
        yield word
        while rng.random() < noise * 0.7:
            yield rng.choice(rng.choice([_MARKS, _MARKS, _ODD, _ASSIGNED, "0123456789abxAB"]))


def _run(rng, words):
    start = rng.randrange(len(words))
    return " ".join(words[start : start + rng.randint(1, 3)])[:200]
