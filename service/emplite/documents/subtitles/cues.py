"""Find the English speech in cues. Sounds, speakers' names and translations are hidden."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from emplite.documents.segment import Segment
from emplite.model.features import TokenFeatures
from emplite.model.language import language_warnings
from emplite.model.scorer import Scorer
from emplite.selection.lexicon import FUNCTION_WORDS
from emplite.text.tables import ENGLISH_WORDS, FOREIGN_WORDS, NAME_PARTICLES
from emplite.text.tokens import tokenize

HIDDEN = "\0"
"""In a mask, it stands for each character that is not speech."""

_CHARS_AT_ONCE = 3000
_LINES_TO_JUDGE_BY = 100
_SOUND = re.compile(
    r"\[[^\[\]]{0,300}+\]|[(（][^(（)）]{0,300}+[)）]|^\*[^*\n]++\*|\*[^*\n]++\*$", re.MULTILINE
)
_HALF_SOUND = re.compile(r"\[[^\[\]]*+\Z|\A[^\[\]]*+\]")
_TITLE, _NAME_WORD = r"(?:[A-Z][A-Za-z]{0,3}|dr|mrs?|ms)\.[ ]", r"[^\s\0:：.!?]++(?:\.\w++)*+"
_TURN = re.compile(
    rf"(?:^|(?<=[.!?…]) |(?<= [-–—]) )[ \0]*+(?P<dash>[-–—]++|>>++)?[ \0]*+"
    rf"(?:(?P<name>(?:{_TITLE})?{_NAME_WORD}(?: {_NAME_WORD}){{0,5}}\.?)[ \0]*+[:：](?![\d/]))?"
)
_BEFORE_COLON = re.compile(r"(?<!\S)(?=((?:[^\s:]++ ){0,2}[^\s:]++):)")
# A name anywhere in a line, and a sound before or after the speech on its line.
_CAPITALS = re.compile(
    r"\b[A-Z]{2,}+(?: [A-Z\d#]++){0,2}:(?!\S)|^(?:[A-Z]{2,}+ ){2,}(?=[A-Z][a-z])"
    r"|(?<=[a-z][.!?])(?: [A-Z]{2,}+){2,}+$"
)
_OTHER_LETTER = re.compile(r"[^\W\0-\x7f]")
_SHOUT = re.compile(r"[!?]|\b(?:I|ME|MY|WE|YOU|NOT?)\b|^\S++(?<=[.,])$")


@dataclass(slots=True)
class Line:
    start: int
    """Its offset in the cue's text."""
    shown: str
    """Its text with nothing hidden."""
    turn: str = ""
    """Who starts to speak here, or a dash for someone who is not named."""
    is_foreign: bool = False
    repeated: int = 0
    """How much of it the cue before showed: rolling captions repeat a line, or grow it."""


@dataclass(slots=True)
class Cue:
    number: int
    start: float
    """In seconds, or NaN if the cue's timing is broken."""
    end: float
    text: Segment
    """With a line feed between its lines."""
    source: str
    """Its text with the tags."""
    speaker: str = ""
    track: str = ""
    """Cues of different tracks, such as a song and its translation, are never one text."""
    times: dict[int, float] = field(default_factory=dict)
    """When the text at an offset is spoken, where the file says so."""
    lines: list[Line] = field(init=False)

    def __post_init__(self) -> None:
        self.lines = [Line(m.start(), m[0]) for m in re.finditer(r"\S(?:.*\S)?", self.text.text)]

    def follow(self, previous: "Cue | None") -> "Cue":
        """Note what it repeats of the cue before, and whether the two are shown together."""
        if not previous:
            return self
        if self.start == previous.start < previous.end and previous.track.startswith(self.track):
            self.track = previous.track[:100] + "+"
        for line in self.lines:
            olds = (old.shown for old in previous.lines[-4:])
            starts = [old for old in olds if f"{line.shown} ".startswith(f"{old} ")]
            line.repeated = max(map(len, starts), default=0)
        return self

    def hide(self, mask: str, offset: int = 0) -> None:
        for run in re.finditer(f"{HIDDEN}+", mask):
            self.text.hide(offset + run.start(), offset + run.end())


def mask_transcript(text: str) -> str:
    return _CAPITALS.sub(_blank, _SOUND.sub(_blank, text))


class SpeechFinder:
    """What a line is depends on the rest of the file, so it judges a minute or two at once."""

    def __init__(self, scorer: Scorer) -> None:
        self._describe = scorer.bundle.featurizer.describe
        self._names: Counter[str] = Counter()
        self._lines = self._named_lines = self._lower_case_lines = 0
        self._sides: dict[tuple[str, int], deque[list[TokenFeatures]]] = defaultdict(
            lambda: deque(maxlen=_LINES_TO_JUDGE_BY)
        )

    def read(self, cues: Iterable[Cue | None]) -> Iterator[Cue | None]:
        """The cues, with all but their speech hidden. None stands for a place to pause."""
        block: list[Cue] = []
        chars, previous = 0, None
        for cue in cues:
            yield None
            if cue and cue.lines:
                block.append(previous := cue.follow(previous))
                chars += len(cue.text.text) + 10
            if chars >= _CHARS_AT_ONCE:
                yield from self._hide(block)
                block, chars = [], 0
        yield from self._hide(block)

    def _hide(self, block: Sequence[Cue]) -> Sequence[Cue]:
        lines = [(cue, line) for cue in block for line in cue.lines]
        # A bracket can close in a later cue. One that never does hides the rest of its own.
        masked = iter(_SOUND.sub(_blank, "\n".join(line.shown for _, line in lines)).split("\n"))
        masks: list[str] = []
        for cue in block:
            masks += _HALF_SOUND.sub(_blank, "\n".join(next(masked) for _ in cue.lines)).split("\n")
        names = [name for mask in masks if (turn := _TURN.match(mask)) and (name := turn["name"])]
        self._names.update(names)
        self._named_lines += len(names)
        self._lines += len(lines)
        masks = [self._mask_names(line, mask) for (_, line), mask in zip(lines, masks, strict=True)]
        self._lower_case_lines += sum(mask != mask.upper() for mask in masks)
        # In a file that is not all capitals, a line of them is a sound, unless it is shouted.
        before = ""
        for (cue, line), mask in zip(lines, masks, strict=True):
            runs_on = line is not cue.lines[0] and before[-1:].islower()
            before = mask.replace(HIDDEN, "").strip()
            is_sound = before.isupper() and not runs_on and not _SHOUT.search(before)
            if is_sound and 4 * self._lower_case_lines >= self._lines:
                mask = HIDDEN * len(mask)
            cue.hide(mask, line.start)
        self._hide_translations(block)
        return block

    def _mask_names(self, line: Line, mask: str) -> str:
        def blank_turn(turn: re.Match[str]) -> str:
            name = turn["name"] if turn["name"] and self._is_name(turn["name"]) else ""
            if not turn.start() and (name or turn["dash"]):
                line.turn = name or "-"
            end = len(turn[0]) if name else max(0, turn.end("dash") - turn.start())
            return HIDDEN * end + turn[0][end:]

        mask = _CAPITALS.sub(_blank, _TURN.sub(blank_turn, mask))
        for name in _BEFORE_COLON.findall(mask)[:9]:  # someone who has a line elsewhere
            if name in self._names and self._is_name(name):
                mask = mask.replace(f"{name}:", HIDDEN * (len(name) + 1))
        return mask

    def _is_name(self, text: str) -> bool:
        """Whether the words before a colon name a speaker: by their looks, or as the file's way."""
        words = text.split()
        if self._names[text] > 1 or self._named_lines > max(2, self._lines / 4):
            return True
        is_short = len(words) <= 2 and FUNCTION_WORDS.isdisjoint(text.lower().split())
        return is_short or all(not word.islower() or word in NAME_PARTICLES for word in words)

    def _hide_translations(self, block: Sequence[Cue]) -> None:
        """A line says little of its language, but a translation keeps to one side of its cues."""
        lines = []
        for cue in block:
            for index, line in enumerate(cue.lines):
                text = cue.text.text[line.start : line.start + len(line.shown)]
                side = cue.track, max(-1, min(1, 2 * index + 1 - len(cue.lines)))
                if tokens := self._describe(tokenize(text[:200]).tokens):
                    self._sides[side].append(tokens)
                    lines.append((cue, line, side, tokens))
        foreign = set(filter(self._is_foreign, {side for _, _, side, _ in lines}))
        for cue, line, side, tokens in lines:
            if language_warnings(tokens) or (side in foreign and not _is_plain_english(tokens)):
                line.is_foreign = True
                cue.text.hide(line.start, line.start + len(line.shown))

    def _is_foreign(self, side: tuple[str, int]) -> bool:
        lines = self._sides[side]
        if side[1] and sum(map(_has_foreign_word, lines)) > max(1, len(lines) / 2):
            return True
        return bool(language_warnings([token for tokens in lines for token in tokens]))


def _has_foreign_word(tokens: Sequence[TokenFeatures]) -> bool:
    return any(token.key in FOREIGN_WORDS or _OTHER_LETTER.search(token.key) for token in tokens)


def _is_plain_english(tokens: Sequence[TokenFeatures]) -> bool:
    is_known = 4 * sum(not token.known for token in tokens) <= len(tokens)
    has_english = any(token.key in ENGLISH_WORDS for token in tokens)
    return is_known and has_english and not _has_foreign_word(tokens)


def _blank(match: re.Match[str]) -> str:
    return re.sub(".", HIDDEN, match[0])
