"""The library's front door: check a call, then score, select and mark up."""

import os
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from emplite.errors import InputError
from emplite.formats.render import format_warnings, render
from emplite.model.bundle import load_bundle
from emplite.model.scored import ScoredText
from emplite.model.scorer import Measurement, Scorer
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
from emplite.selection import select
from emplite.text.offsets import offset_table

_TEXTS_AT_ONCE = 256


class Emphasizer:
    """Scores texts with one model bundle. Threads may share it, and it can be pickled."""

    def __init__(
        self, model: str | os.PathLike[str] | None = None, *, max_text_chars: int = MAX_TEXT_CHARS
    ) -> None:
        self.bundle = load_bundle(model)
        self.scorer = Scorer(self.bundle)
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
        options = parse_options(
            dict(top_m=top_m, threshold=threshold, format=format, markers=markers, offsets=offsets)  # noqa: C408
        )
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
        options = parse_options(
            dict(top_m=top_m, threshold=threshold, format=format, markers=markers, offsets=offsets)  # noqa: C408
        )
        remaining = iter(texts)
        results: list[Result | InputError] = []
        while checked := self.check_batch(islice(remaining, _TEXTS_AT_ONCE), options):
            scored = iter(self.run([item for item in checked if isinstance(item, Query)]))
            results += [next(scored) if isinstance(item, Query) else item for item in checked]
        return results

    def check_batch(self, texts: Iterable[object], options: Options) -> list[Query | InputError]:
        """Internal: each text as a query, or what is wrong with it."""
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
        """Internal: answer checked queries, each with its own options, sharing model runs."""
        texts = [query.text if query.items is None else query.items for query in queries]
        return list(map(self._result, queries, self.scorer.score(texts, observe=observe)))

    def _result(self, query: Query, scored: ScoredText) -> Result:
        text, options = query.text, query.options
        best_first, marks = select(scored, options)
        selected, at = set(best_first), offset_table(text, options.offsets)
        words = [
            Word(text[w.start : w.end], at[w.start], at[w.end], w.tag, w.probability, i in selected)
            for i, w in enumerate(scored.words)
        ]
        return Result(
            text=text,
            words=words,
            top=[TopWord(i, words[i].text, words[i].probability) for i in best_first],
            spans=[Span(text[start:end], at[start], at[end]) for start, end, _ in marks],
            warnings=[*scored.warnings, *format_warnings(text, options), *query.warnings],
            model=self.bundle.manifest.name,
            formatted=render(text, marks, options),
        )
