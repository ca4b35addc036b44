"""The EmpLite paper's four augmentations. Each adds altered copies of a share of the texts."""

import random
from collections.abc import Sequence

from emplite_training.data.corpus import LabelledText, Row
from emplite_training.recipe import AugmentSettings


def remove_one(rows: list[Row], rng: random.Random) -> list[Row]:
    if len(rows) > 1:
        del rows[rng.randrange(len(rows))]
    return rows


def remove_many(rows: list[Row], rng: random.Random) -> list[Row]:
    """Remove from one word up to a third of them."""
    for _ in range(rng.randint(1, max(1, len(rows) // 3))):
        remove_one(rows, rng)
    return rows


def upper_one(rows: list[Row], rng: random.Random) -> list[Row]:
    index = rng.randrange(len(rows))
    rows[index] = rows[index]._replace(item=rows[index].item.upper())
    return rows


def reverse(rows: list[Row], _: random.Random) -> list[Row]:
    return rows[::-1]


def augmented(
    texts: Sequence[LabelledText], settings: AugmentSettings, seed: int
) -> list[LabelledText]:
    rng = random.Random(seed)
    result = list(texts)
    for alter, share in (
        (remove_one, settings.remove_one),
        (remove_many, settings.remove_many),
        (upper_one, settings.upper_one),
        (reverse, settings.reverse),
    ):
        chosen = rng.sample(texts, round(share * len(texts)))
        result += [LabelledText(tuple(alter(list(text.rows), rng))) for text in chosen]
    return result
