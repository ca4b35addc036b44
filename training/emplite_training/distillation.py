"""Where teacher and student meet: all the kinds of label become the student's examples."""

import logging
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from emplite_training.data.augment import augmented
from emplite_training.data.labels import LabelledLine
from emplite_training.data.marked import MarkedText
from emplite_training.data.splits import Splits
from emplite_training.data.tables import repeats_by_kind
from emplite_training.data.unlabelled import Source
from emplite_training.recipe import Recipe
from emplite_training.student.dataset import Examples
from emplite_training.student.encoding import TextEncoder
from emplite_training.teacher.labelling import Labeller

log = logging.getLogger(__name__)


def people_examples(
    recipe: Recipe, splits: Splits, labeller: Labeller, encoder: TextEncoder
) -> Examples:
    data, short = recipe.data, augmented(splits.train, recipe.augment, recipe.fit.seed)
    lines = [text.line for text in short + splits.slides]
    repeats = [data.labelled_repeats] * len(short) + [data.slide_repeats] * len(splits.slides)
    lines, states = _taught(recipe, lines, labeller, share=data.teacher_share, editor_share=0)
    return encoder.labelled(lines, repeats=repeats, states=states)


def marked_examples(
    recipe: Recipe, texts: Sequence[MarkedText], labeller: Labeller, encoder: TextEncoder
) -> Examples:
    data, lines = recipe.data, [text.line for text in texts]
    by_kind = repeats_by_kind(data.marked_repeats, {text.kind for text in texts})
    repeats = [by_kind[text.kind] for text in texts]
    lines, states = _taught(
        recipe, lines, labeller, share=data.marked_teacher_share, editor_share=1
    )
    return encoder.labelled(lines, repeats=repeats, editor_share=1, states=states)


def teacher_examples(
    recipe: Recipe, sources: Sequence[Source], labeller: Labeller, encoder: TextEncoder
) -> Iterator[Examples]:
    with_states = bool(recipe.objective.state_weight)
    for source in sources:
        log.info("labelling %s lines of %s", f"{len(source.texts):,}", source.kind)
        for shard in labeller.shards(source.texts, source.editor_share, with_states=with_states):
            yield encoder.labelled(
                shard.lines,
                repeats=source.repeats,
                editor_share=source.editor_share,
                states=shard.states,
            )


def _taught(
    recipe: Recipe,
    lines: list[LabelledLine],
    labeller: Labeller,
    *,
    share: float,
    editor_share: float,
) -> tuple[list[LabelledLine], NDArray[np.float16] | None]:
    """The lines with that share of the teachers' view, and their states if the recipe wants any."""
    if not share:
        return lines, None
    texts, with_states = [line.tokens for line in lines], bool(recipe.objective.state_weight)
    shards = list(labeller.shards(texts, editor_share, with_states=with_states))
    taught = [line for shard in shards for line in shard.lines]
    mixed = [_mixed(*pair, share=share) for pair in zip(lines, taught, strict=True)]
    states = [shard.states for shard in shards if shard.states is not None]
    return mixed, np.concatenate(states) if states else None


def _mixed(people: LabelledLine, teachers: LabelledLine, *, share: float) -> LabelledLine:
    """A label that only one side knows is taken whole."""

    def mix(ours: Sequence[float], theirs: Sequence[float]) -> list[float]:
        mean = (1 - share) * np.array(ours) + share * np.array(theirs)
        return list(np.where(np.isnan(mean), np.fmax(ours, theirs), mean))

    emphasis, joins = mix(people.emphasis, teachers.emphasis), mix(people.joins, teachers.joins)
    return LabelledLine(people.tokens, emphasis, joins)
