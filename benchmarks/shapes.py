"""Show that awkward shapes of text take linear time: python -m benchmarks.shapes

Each shape is repeated to two lengths, and goes through tokens, windows, the language warning and
each format, as a text and as a list of words.
"""

from time import process_time
from typing import get_args

from emplite.formats.render import format_warnings, render
from emplite.model.features import Featurizer
from emplite.model.language import language_warnings
from emplite.model.windows import windows
from emplite.options import Format, Options
from emplite.selection.spans import Mark
from emplite.text.tokens import tokenize, tokenize_items

SHORT, LONG = 10_000, 80_000
PROSE = "We walk on and on until the sun goes down. "
SHAPES = (
    *["a", "a ", "a\n", "a\r\n", "\n", " ", " \n", "the\n", "a.", "go.", "A. ", "1. ", "1.1."],
    *["- a\n", "🔥a\n", "a-", "a_", "_", "a'", "a*", "*a ", "`", "```a", "\\", "1–", "$1-", "A–"],
    *["{", "{{", "{{{a}", "{a}", "{%", "{{}{}", "<", "<a ", "<a b=", "<%", "<?", "<@a", "<!--"],
    *["%", "%a", "%(", "$a.", ":", ":a", "[[", "[a_", "*|", "&", "&amp;", "&#1", "a@", "@a."],
    *["a@a.", "www.", "http://", "http://a*", "http://a(", "a.com/.", "a.b-", "é", "\u0301"],
    *["a\u200b", "ﷺ", "🔥", "De la ", "le "],
)
_FEATURIZER = Featurizer([])
_FORMATS = [Options(format=name) for name in get_args(Format)]


def seconds(shape: str, length: int) -> float:
    text = (shape * length)[:length]
    started = process_time()
    for tokenized in (tokenize_items(text.split(" ")), tokenize(text)):
        windows(tokenized)
    language_warnings(_FEATURIZER.describe(tokenized.tokens))
    marks = [Mark(word.start, word.end, 0.5) for word in tokenized.words[::2] if word.selectable]
    for options in _FORMATS:
        render(text, marks, options)
        format_warnings(text, options)
    return process_time() - started


def main() -> None:
    prose = min(seconds(PROSE, SHORT) for _ in range(3))
    rows = []
    for shape in SHAPES:
        short = min(seconds(shape, SHORT) for _ in range(2))
        rows.append((seconds(shape, LONG) / short, short / prose, shape))
    print(f"Time for {LONG // SHORT} times the length | Time against prose | Shape")
    for growth, cost, shape in sorted(rows, reverse=True):
        print(f"{growth:5.1f} | {cost:5.1f} | {shape!a}")
    print(f"{SHORT:,} characters of prose: {prose * 1000:.0f} ms")


if __name__ == "__main__":
    main()
