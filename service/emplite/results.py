"""What scoring returns. The fields are those of the HTTP response."""

from dataclasses import dataclass
from typing import Any

import orjson

# No slots: orjson writes a dataclass several times faster from its __dict__.


@dataclass
class Word:
    text: str
    start: int
    end: int
    pos: str | None
    probability: float
    selected: bool


@dataclass
class TopWord:
    index: int
    text: str
    probability: float


@dataclass
class Span:
    text: str
    start: int
    end: int


@dataclass
class Notice:
    code: str
    message: str


@dataclass
class Result:
    text: str
    words: list[Word]
    top: list[TopWord]
    spans: list[Span]
    warnings: list[Notice]
    model: str
    formatted: str | None = None

    def to_json(self) -> bytes:
        fields = vars(self).copy()
        if self.formatted is None:
            del fields["formatted"]
        return orjson.dumps(fields)

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = orjson.loads(self.to_json())
        return fields
