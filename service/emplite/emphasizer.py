"""The library's front door: check a call, then score, select and mark up."""

import inspect
import os
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any, TypeVar

from emplite.documents import (
    DocumentLimits,
    DocumentType,
    MarkedDocument,
    mark_document,
    parse_document_options,
    run_to_end,
)
from emplite.errors import InputError
from emplite.formats.render import format_warnings, render
from emplite.model.bundle import load_bundle
from emplite.model.scored import ScoredText
from emplite.model.scorer import Measurement, Scorer
from emplite.options import MAX_TEXT_CHARS, Options, Query, make_query, parse_options, text_queries
from emplite.results import Result, Span, TopWord, Word
from emplite.selection import select
from emplite.text.offsets import offset_table

_TEXTS_AT_ONCE = 256
_Method = TypeVar("_Method", bound=Callable[..., object])


def _takes_options(method: _Method) -> _Method:
    """Show each option in place of `**options`, for `help` and for completion in a shell."""
    signature = inspect.signature(method)
    *own, _ = signature.parameters.values()
    options = inspect.signature(Options).parameters.values()
    vars(method)["__signature__"] = signature.replace(parameters=[*own, *options])
    return method


class Emphasizer:
    """Scores texts with one model bundle. Threads may share it, and it can be pickled."""

    def __init__(
        self, model: str | os.PathLike[str] | None = None, *, max_text_chars: int = MAX_TEXT_CHARS
    ) -> None:
        """Load a model.

        Args:
            model: The folder of a bundle. Default: the model that comes with the package.
            max_text_chars: A longer text is refused.

        Raises:
            BundleError: The bundle is missing, damaged or of a later format.
        """
        self.bundle = load_bundle(model)
        self.scorer = Scorer(self.bundle)
        self.max_text_chars = max_text_chars

    @_takes_options
    def emphasize(
        self, text: str | None = None, *, words: Sequence[str] | None = None, **options: Any
    ) -> Result:
        """Score a text, and select what to emphasise.

        Args:
            text: The text. Give either this or `words`.
            words: The text, already split. Each item gets exactly one entry in the result.
            **options: What to select and how to mark it up; see `Options`.

        Raises:
            InputError: The text or an option is wrong.
        """
        checked = parse_options(options)
        return self.run([make_query(text, words, checked, self.max_text_chars)])[0]

    @_takes_options
    def emphasize_batch(self, texts: Iterable[str], **options: Any) -> list[Result | InputError]:
        """Score many texts, faster than one by one. A bad one's error is returned in its place.

        Args:
            texts: Any number of texts.
            **options: The same for every text; see `Options`.

        Raises:
            InputError: An option is wrong.
        """
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            raise InputError("`texts` must be a list of strings")
        shared = parse_options(options)
        remaining, limit = iter(texts), self.max_text_chars
        results: list[Result | InputError] = []
        while checked := text_queries(islice(remaining, _TEXTS_AT_ONCE), shared, limit):
            scored = iter(self.run([item for item in checked if isinstance(item, Query)]))
            results += [next(scored) if isinstance(item, Query) else item for item in checked]
        return results

    def emphasize_document(
        self,
        content: bytes,
        *,
        type: DocumentType,
        limits: DocumentLimits | None = None,
        **options: Any,
    ) -> MarkedDocument:
        """Add emphasis to a whole file, and change nothing else in it.

        Args:
            content: The file's bytes.
            type: What kind of file it is, such as `srt`, `pptx` or `markdown`.
            limits: How large the file may be.
            **options: What to select and how to mark it; see `DocumentOptions`.

        Raises:
            InputError: An option is wrong, or the file is damaged or too large.
        """
        checked = parse_document_options({"type": type, **options})
        return run_to_end(mark_document(content, checked, self.scorer, limits))

    def run(
        self, queries: Sequence[Query], observe: Callable[[Measurement], None] | None = None
    ) -> list[Result]:
        """Answer checked queries together, each with its own options, as a server does."""
        texts = [query.text if query.items is None else query.items for query in queries]
        return list(map(self._result, queries, self.scorer.score(texts, observe=observe)))

    def _result(self, query: Query, scored: ScoredText) -> Result:
        text, options = query.text, query.options
        top, chosen, marks, warnings = select(scored, options)
        selected, at = set(chosen), offset_table(text, options.offsets)
        words = [
            Word(text[w.start : w.end], at[w.start], at[w.end], w.tag, w.probability, i in selected)
            for i, w in enumerate(scored.words)
        ]
        spans = [
            Span(text[m.start : m.end], at[m.start], at[m.end], m.probability, m.level, m.reason)
            for m in marks
        ]
        losses = format_warnings(text, options, marks)
        return Result(
            text=text,
            words=words,
            top=[TopWord(i, words[i].text, words[i].probability) for i in top],
            spans=spans,
            warnings=[*scored.warnings, *warnings, *losses, *query.warnings],
            model=self.bundle.manifest.name,
            formatted=render(text, marks, options),
        )
