"""New lines in the manner of a recipe's sources, less those too close to an evaluation text."""

from collections.abc import Iterable, Iterator, Sequence

from emplite_training.cache import Cache
from emplite_training.data.corpus import fingerprint
from emplite_training.data.model_labelled import WRITTEN_PREFIX
from emplite_training.data.spelling import ordinary_text
from emplite_training.data.splits import Splits
from emplite_training.data.unlabelled import Source, token_windows
from emplite_training.recipe import Recipe
from emplite_training.teacher.writer import Writer

# About six words. A language model can recite a famous quotation, and get a word or two wrong.
_COPIED_LETTERS = 25
_SHORT_REPEATS = 2  # they are few beside the other sources


def written_sources(
    recipe: Recipe, splits: Splits, gathered: Sequence[Source], cache: Cache
) -> list[Source]:
    """`gathered` holds a source for each entry of `data.unlabelled`."""
    short = Source("short", [text.tokens for text in splits.train] * _SHORT_REPEATS)
    counts = [recipe.data.imitations, *(entry.imitations for entry in recipe.data.unlabelled)]
    wanted = [(s, n) for s, n in zip([short, *gathered], counts, strict=True) if n and s.texts]
    styles = [[ordinary_text(tokens)[0] for tokens in source.texts] for source, _ in wanted]
    writer = Writer(recipe.writer, styles, cache)
    return [
        Source(
            WRITTEN_PREFIX + source.kind,
            original_texts(writer.write(style, count), splits.reserved),
            editor_share=source.editor_share,
        )
        for style, (source, count) in enumerate(wanted)
    ]


def original_texts(lines: Iterable[str], reserved: frozenset[str]) -> list[list[str]]:
    """The lines' distinct texts that share no long stretch with a reserved fingerprint."""
    copied = {stretch for key in reserved for stretch in _stretches(key)}
    texts: dict[str, list[str]] = {}
    for line in lines:
        for tokens in token_windows(line):
            if copied.isdisjoint(_stretches(key := fingerprint(tokens))):
                texts.setdefault(key, tokens)
    return list(texts.values())


def _stretches(key: str) -> Iterator[str]:
    """A key that is shorter than a stretch is its own only one."""
    starts = range(max(1, len(key) - _COPIED_LETTERS + 1))
    return (key[start : start + _COPIED_LETTERS] for start in starts)
