"""From request bodies to response bodies. Synchronous, so that it can run on any thread."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from emplite.api.bodies import BodyType, body_warnings, read_fields
from emplite.api.problems import problem_json
from emplite.api.settings import Limits
from emplite.emphasizer import Emphasizer
from emplite.errors import InputError
from emplite.model.scorer import Measurement
from emplite.options import Query, make_query, parse_options


class Job(NamedTuple):
    body: bytes
    body_type: BodyType
    query_string: bytes
    is_batch: bool


class Answerer:
    def __init__(
        self, emphasizer: Emphasizer, limits: Limits, observe: Callable[[Measurement], None]
    ) -> None:
        self._emphasizer, self._limits, self._observe = emphasizer, limits, observe

    def answer(self, jobs: Sequence[Job]) -> list[bytes | InputError]:
        """Score the texts of all the jobs together."""
        parsed = [self._parse(job) for job in jobs]
        queries = [
            item
            for items in parsed
            if isinstance(items, list)
            for item in items
            if isinstance(item, Query)
        ]
        results = iter(self._emphasizer.run(queries, self._observe) if queries else ())
        answers: list[bytes | InputError] = []
        for job, items in zip(jobs, parsed, strict=True):
            if isinstance(items, InputError):
                answers.append(items)
            elif job.is_batch:
                parts = [
                    next(results).to_json()
                    if isinstance(item, Query)
                    else b'{"error":%b}' % problem_json(item.code, str(item))
                    for item in items
                ]
                answers.append(b'{"results":[%b]}' % b",".join(parts))
            else:
                answers.append(next(results).to_json())
        return answers

    def _parse(self, job: Job) -> list[Query | InputError] | InputError:
        try:
            fields = read_fields(job.body, job.body_type, job.query_string, batch=job.is_batch)
            if job.is_batch:
                texts = self._batch_texts(fields.pop("texts", None))
                return self._emphasizer.check_batch(texts, parse_options(fields))
            if "texts" in fields:
                raise InputError("`texts` belongs to /emphasize/batch; give `text` or `words`")
            text, words = fields.pop("text", None), fields.pop("words", None)
            query = make_query(text, words, parse_options(fields), self._limits.max_text_chars)
            return [query._replace(warnings=body_warnings(job.body_type, query.text))]
        except InputError as error:
            # A fresh error, because the traceback would keep the body alive in a cycle.
            return InputError(str(error), error.code)

    def _batch_texts(self, texts: object) -> list[object]:
        if not isinstance(texts, list):
            raise InputError("give `texts`, a list of strings")
        _check_size(len(texts), self._limits.max_batch_texts, "texts")
        characters = sum(len(text) for text in texts if isinstance(text, str))
        _check_size(characters, self._limits.max_batch_chars, "characters")
        return texts


def _check_size(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise InputError(
            f"the batch has {size:,} {unit}; the limit is {limit:,}", "batch_too_large"
        )
