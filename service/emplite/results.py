"""What scoring returns. The fields are those of the HTTP response."""

from dataclasses import dataclass
from typing import Any, Literal

import orjson

Reason = Literal["model", "always", "preferred", "negation", "list"]

# No slots: orjson writes a dataclass several times faster from its __dict__.


@dataclass
class Word:
    """A word of the text. Punctuation and emoji are not words."""

    text: str
    """The word as it stands in the text."""
    start: int
    """Where it starts, in the unit that `offsets` names."""
    end: int
    """Where it ends, exclusive."""
    pos: str | None
    """Its Penn Treebank tag. A blank item of `words` has none."""
    probability: float
    """How likely it is to be emphasised. No option changes it."""
    selected: bool
    """Whether it is emphasised."""


@dataclass
class TopWord:
    """A chosen word."""

    index: int
    """Its place in `Result.words`."""
    text: str
    """The word as it stands in the text."""
    probability: float
    """The same as in `Result.words`."""


@dataclass
class Span:
    """A stretch of the text to emphasise."""

    text: str
    """The stretch as it stands in the text."""
    start: int
    """Where it starts, in the unit that `offsets` names."""
    end: int
    """Where it ends, exclusive."""
    probability: float
    """Its best word's probability."""
    level: int
    """How strongly to emphasise it, from 1 to 3, where 3 is the strongest."""
    reason: Reason
    """Why: the `model` chose it, it is in `always`, it is `preferred`, it is a `negation` that came
    with what it negates, or it came with another item of a `list`."""


@dataclass
class Notice:
    """A warning about a text that was scored all the same."""

    code: str
    """A stable name for programs, such as `not_english`."""
    message: str
    """The cause, for people. It never quotes the text."""


@dataclass
class Result:
    """A text with its words' probabilities and what to emphasise."""

    text: str
    """The text, unchanged; for `words`, the items joined by single spaces."""
    words: list[Word]
    """Every word, in text order."""
    top: list[TopWord]
    """The chosen words, best first. A tie goes to the earlier word. `spans` shows them whole."""
    spans: list[Span]
    """What to emphasise, in text order."""
    warnings: list[Notice]
    """What the caller should know about this result."""
    model: str
    """The name of the model that scored it."""
    formatted: str | None = None
    """The text with its spans marked, if `format` or `markers` was given."""

    def to_json(self) -> bytes:
        """The HTTP response's body, in UTF-8."""
        fields = vars(self).copy()
        if self.formatted is None:
            del fields["formatted"]
        return orjson.dumps(fields)

    def to_dict(self) -> dict[str, Any]:
        """The HTTP response as plain dictionaries and lists."""
        fields: dict[str, Any] = orjson.loads(self.to_json())
        return fields
