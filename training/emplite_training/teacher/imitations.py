"""New lines in the manner of a recipe's sources, less those too close to an evaluation text."""

from collections.abc import Iterable, Iterator, Sequence

from emplite_training.cache import Cache
from emplite_training.data.corpus import fingerprint
from emplite_training.data.spelling import ordinary_text
from emplite_training.data.splits import Splits
from emplite_training.data.unlabelled import token_windows
from emplite_training.recipe import Recipe
from emplite_training.teacher.writer import Writer

# About six words. A language model can recite a famous quotation, and get a word or two wrong.
_COPIED_LETTERS = 25


def written_lines(
    recipe: Recipe, splits: Splits, sources: Sequence[Sequence[list[str]]], cache: Cache
) -> list[str]:
    """`sources` holds the texts of each entry of `data.unlabelled`."""
    labelled = [text.tokens for text in splits.train] * recipe.writer.labelled_repeats
    counts = [recipe.data.imitations, *(source.imitations for source in recipe.data.unlabelled)]
    wanted = [
        (n, texts) for n, texts in zip(counts, [labelled, *sources], strict=True) if n and texts
    ]
    styles = [[ordinary_text(tokens)[0] for tokens in texts] for _, texts in wanted]
    writer = Writer(recipe.writer, styles, cache)
    return [line for style, (count, _) in enumerate(wanted) for line in writer.write(style, count)]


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
