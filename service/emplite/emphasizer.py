"""Join the stages: text, tokens, tags, network, selection, markup."""

import gc
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from time import perf_counter
from typing import NamedTuple

from emplite.errors import InputError
from emplite.formats import render as markup
from emplite.model.bundle import load_bundle
from emplite.model.features import TokenFeatures
from emplite.model.windows import windows
from emplite.options import (
    MAX_TEXT_CHARS,
    Format,
    OffsetUnit,
    Options,
    Query,
    make_query,
    parse_options,
    text_query,
)
from emplite.results import Result, Span, TopWord, Word
from emplite.selection import ranking as selection
from emplite.text import offsets
from emplite.text.language import language_warnings
from emplite.text.tokens import Tokenized, tokenize, tokenize_items

_TEXTS_AT_ONCE = 256


class Measurement(NamedTuple):
    """What one call of `Emphasizer.run` did. It holds no text."""

    tokenize_seconds: float
    tag_seconds: float
    infer_seconds: float
    words_per_text: list[int]
    unknown_words: int


class Emphasizer:
    """Scores texts with one model bundle. Safe to share between threads."""

    def __init__(
        self, model: str | os.PathLike[str] | None = None, *, max_text_chars: int = MAX_TEXT_CHARS
    ) -> None:
        self.bundle = load_bundle(model)
        self.max_text_chars = max_text_chars

    def emphasize(
        self,
        text: str | None = None,
        *,
        words: Sequence[str] | None = None,
        top_m: int | None = None,
        threshold: float | None = None,
        format: Format | None = None,
        markers: Sequence[str] | None = None,
        offsets: OffsetUnit | None = None,
    ) -> Result:
        """Score `text`, or the same already split into `words`."""
        options = _options(top_m, threshold, format, markers, offsets)
        return self.run([make_query(text, words, options, self.max_text_chars)])[0]

    def emphasize_batch(
        self,
        texts: Iterable[str],
        *,
        top_m: int | None = None,
        threshold: float | None = None,
        format: Format | None = None,
        markers: Sequence[str] | None = None,
        offsets: OffsetUnit | None = None,
    ) -> list[Result | InputError]:
        """Score many texts. A bad one's error is returned in its place, not raised."""
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            raise InputError("`texts` must be a list of strings")
        options = _options(top_m, threshold, format, markers, offsets)
        remaining = iter(texts)
        results: list[Result | InputError] = []
        while checked := self.check_batch(islice(remaining, _TEXTS_AT_ONCE), options):
            with _collector_paused():
                scored = iter(self.run([item for item in checked if isinstance(item, Query)]))
            results += [next(scored) if isinstance(item, Query) else item for item in checked]
        return results

    def check_batch(self, texts: Iterable[object], options: Options) -> list[Query | InputError]:
        checked: list[Query | InputError] = []
        for text in texts:
            try:
                checked.append(text_query(text, options, self.max_text_chars))
            except InputError as error:
                checked.append(error)
        return checked

    def run(
        self, queries: Sequence[Query], observe: Callable[[Measurement], None] | None = None
    ) -> list[Result]:
        """Score checked queries, each with its own options, in as few network calls as pays."""
        bundle = self.bundle
        started = perf_counter()
        texts = [tokenize(q.text) if q.items is None else tokenize_items(q.items) for q in queries]
        features = [bundle.featurizer.describe(text.tokens) for text in texts]
        owners, pieces = [], []
        for owner, text in enumerate(texts):
            for start, stop in windows(text):
                owners.append(owner)
                pieces.append(features[owner][start:stop])
        tokenized = perf_counter()
        piece_tags = bundle.tagger.tag([[token.key for token in piece] for piece in pieces])
        tagged = perf_counter()
        piece_scores = bundle.runtime.score(pieces, piece_tags)
        inferred = perf_counter()

        tags: list[list[str]] = [[] for _ in queries]
        scores: list[list[float]] = [[] for _ in queries]
        for owner, some_tags, some_scores in zip(owners, piece_tags, piece_scores, strict=True):
            tags[owner] += some_tags
            scores[owner] += some_scores
        if observe:
            stages = tokenized - started, tagged - tokenized, inferred - tagged
            unknown = sum(map(_unknown_words, texts, features))
            observe(Measurement(*stages, [len(text.words) for text in texts], unknown))
        return list(map(self._result, queries, texts, features, tags, scores))

    def _result(
        self,
        query: Query,
        tokenized: Tokenized,
        features: Sequence[TokenFeatures],
        tags: Sequence[str],
        scores: Sequence[float],
    ) -> Result:
        text, _, options = query
        probabilities = [
            scores[first] if stop - first == 1 else max(scores[first:stop], default=0.0)
            for _, _, first, stop, _ in tokenized.words
        ]
        words = [
            Word(text[start:end], start, end, tags[first] if first < stop else None, score, False)
            for (start, end, first, stop, _), score in zip(
                tokenized.words, probabilities, strict=True
            )
        ]
        selected = selection.select(tokenized, probabilities, options)
        for index in selected:
            words[index].selected = True
        marks = selection.merge(text, tokenized.words, probabilities, selected)
        spans = [Span(text[start:end], start, end) for start, end, _ in marks]
        offsets.convert(text, words, options.offsets)
        offsets.convert(text, spans, options.offsets)
        return Result(
            text,
            words,
            [TopWord(index, words[index].text, probabilities[index]) for index in selected],
            spans,
            language_warnings(features) + markup.format_warnings(text, options),
            self.bundle.manifest.name,
            markup.render(text, marks, options),
        )


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A batch's thousands of objects hold no cycles, but set off scans of the caller's heap."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _options(*values: object) -> Options:
    return parse_options(dict(zip(Options.model_fields, values, strict=True)))


def _unknown_words(text: Tokenized, features: Sequence[TokenFeatures]) -> int:
    return sum([not features[first].known for _, _, first, stop, _ in text.words if first < stop])
