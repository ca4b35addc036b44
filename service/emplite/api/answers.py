"""From the body of a text or a batch to its answer. Synchronous, so that any thread can do it."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

import orjson

from emplite.api.bodies import BodyType, body_warnings, read_fields
from emplite.api.problems import HttpError, problem_json
from emplite.api.settings import Limits
from emplite.emphasizer import Emphasizer
from emplite.errors import InputError
from emplite.model.scorer import Measurement
from emplite.options import Query, make_query, parse_options

_Item = Query | bytes
"""A text to score, or the error that stands in its place."""

_MIN_JOB_BYTES = 64
_CHARS_PER_STEP = 4096
_CHARS_PER_TEXT = 16  # what a text costs in time and output, even if it is empty
_ANSWER_BYTES_PER_CHAR = 200  # one-letter words, all selected, need the most
_PARSED_BYTES_PER_BYTE = 48  # nested empty lists in JSON need the most
_BYTES_PER_OPTION_CHAR = 40  # the caller's lists, once they are ready for matching


class Job(NamedTuple):
    body: bytes
    body_type: BodyType
    query_string: bytes
    is_batch: bool

    @property
    def size(self) -> int:
        return max(len(self.body) + len(self.query_string), _MIN_JOB_BYTES)


class Answerer:
    def __init__(
        self, emphasizer: Emphasizer, limits: Limits, observe: Callable[[Measurement], None]
    ) -> None:
        self._emphasizer, self._limits, self._observe = emphasizer, limits, observe

    def answer(self, jobs: Sequence[Job]) -> list[bytes | Exception]:
        """Score the texts of all the jobs together. A refused job gets its error."""
        parsed: list[list[_Item] | Exception] = []
        for job in jobs:
            try:
                parsed.append(self.parse(job))
            except (InputError, HttpError) as error:
                parsed.append(error)
        accepted = [item for items in parsed if isinstance(items, list) for item in items]
        results = iter(self.score(accepted))
        answers: list[bytes | Exception] = []
        for job, items in zip(jobs, parsed, strict=True):
            if isinstance(items, Exception):
                answers.append(items)
            elif job.is_batch:
                answers.append(_batch_piece([next(results) for _ in items], first=True, last=True))
            else:
                answers.append(next(results))
        return answers

    def parse(self, job: Job) -> list[_Item]:
        fields = read_fields(job.body, job.body_type, job.query_string, batch=job.is_batch)
        if job.is_batch:
            if "text" in fields or "words" in fields:
                raise InputError("give `texts`, a list of strings; one text belongs to /emphasize")
            texts = self._batch_texts(fields.pop("texts", None))
            return [
                item if isinstance(item, Query) else _failed_item(item)
                for item in self._emphasizer.check_batch(texts, parse_options(fields))
            ]
        if "texts" in fields:
            raise InputError("`texts` belongs to /emphasize/batch; give `text` or `words`")
        text, words = fields.pop("text", None), fields.pop("words", None)
        query = make_query(text, words, parse_options(fields), self._limits.max_text_chars)
        warnings = body_warnings(job.body_type, query.text)
        return [query._replace(warnings=warnings) if warnings else query]

    def score(self, items: Sequence[_Item]) -> list[bytes]:
        """The JSON of each item."""
        queries = [item for item in items if isinstance(item, Query)]
        results = iter(self._emphasizer.run(queries, self._observe) if queries else ())
        return [next(results).to_json() if isinstance(item, Query) else item for item in items]

    def _batch_texts(self, texts: object) -> list[object]:
        if not isinstance(texts, list):
            raise InputError("give `texts`, a list of strings")
        _check_size(len(texts), self._limits.max_batch_texts, "texts")
        characters = sum(len(text) for text in texts if isinstance(text, str))
        _check_size(characters, self._limits.max_batch_chars, "characters")
        return texts


class TextWork:
    """A large job, scored a few texts at a time."""

    def __init__(self, answerer: Answerer, job: Job) -> None:
        self._answerer, self._job = answerer, job
        self._steps: deque[list[_Item]] = deque()
        self.done = False
        self.memory_needed = _PARSED_BYTES_PER_BYTE * job.size

    def step(self) -> bytes:
        if first := not self._steps:
            self._steps = _cut_into_steps(self._answerer.parse(self._job))
            self.memory_needed = _parsed_bytes(self._job, self._steps) + max(
                sum(map(_most_answer_bytes, items)) for items in self._steps
            )
        results = self._answerer.score(self._steps.popleft())
        self.done = not self._steps
        if self._job.is_batch:
            return _batch_piece(results, first=first, last=self.done)
        return results[0]


def _cut_into_steps(items: Sequence[_Item]) -> deque[list[_Item]]:
    steps: deque[list[_Item]] = deque([[]])
    size = 0
    for item in items:
        if size and size + _characters(item) > _CHARS_PER_STEP:
            steps.append([])
            size = 0
        steps[-1].append(item)
        size += _characters(item)
    return steps


def _characters(item: _Item) -> int:
    return _CHARS_PER_TEXT + (len(item.text) if isinstance(item, Query) else 0)


def _parsed_bytes(job: Job, steps: Sequence[Sequence[_Item]]) -> int:
    queries = [item for items in steps for item in items if isinstance(item, Query)]
    options = queries[0].options.model_dump_json() if queries else ""  # the texts share them
    characters = sum(len(query.text) for query in queries)
    return job.size + 4 * characters + _BYTES_PER_OPTION_CHAR * len(options)


def _most_answer_bytes(item: _Item) -> int:
    markers = item.options.markers if isinstance(item, Query) else None
    return _characters(item) * (_ANSWER_BYTES_PER_CHAR + len(orjson.dumps(markers)))


def _batch_piece(results: Sequence[bytes], *, first: bool, last: bool) -> bytes:
    return b"".join([b'{"results":[' if first else b",", b",".join(results), b"]}" * last])


def _failed_item(error: InputError) -> bytes:
    error.__traceback__ = None  # it would keep the whole batch alive in a cycle
    return b'{"error":%b}' % problem_json(error.code, str(error))


def _check_size(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise HttpError("batch_too_large", f"the batch has {size:,} {unit}; the limit is {limit:,}")
