"""Where teacher and student meet: all the kinds of label become the student's examples."""

import logging
from collections.abc import Iterator, Sequence

import numpy as np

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
    """The texts that people labelled, with as much of the teachers' view as the recipe wants."""
    data, with_states = recipe.data, bool(recipe.objective.state_weight)
    short = augmented(splits.train, recipe.augment, recipe.fit.seed)
    lines = [text.line for text in short + splits.slides]
    repeats = [data.labelled_repeats] * len(short) + [data.slide_repeats] * len(splits.slides)
    if not (data.teacher_share or with_states):
        return encoder.labelled(lines, repeats=repeats)

    shards = list(labeller.shards([line.tokens for line in lines], with_states=with_states))
    taught = [line for shard in shards for line in shard.lines]
    mixed = [_mixed(*pair, share=data.teacher_share) for pair in zip(lines, taught, strict=True)]
    states = [shard.states for shard in shards if shard.states is not None]
    return encoder.labelled(
        mixed, repeats=repeats, states=np.concatenate(states) if states else None
    )


def marked_examples(
    recipe: Recipe, texts: Sequence[MarkedText], labeller: Labeller, encoder: TextEncoder
) -> Examples:
    lines = [text.line for text in texts]
    if share := recipe.data.marked_teacher_share:
        taught = labeller.label([line.tokens for line in lines], editor_share=1)
        lines = [_mixed(*pair, share=share) for pair in zip(lines, taught, strict=True)]
    by_kind = repeats_by_kind(recipe.data.marked_repeats, {text.kind for text in texts})
    return encoder.labelled(lines, repeats=[by_kind[text.kind] for text in texts])


def teacher_examples(
    recipe: Recipe, sources: Sequence[Source], labeller: Labeller, encoder: TextEncoder
) -> Iterator[Examples]:
    with_states = bool(recipe.objective.state_weight)
    for source in sources:
        log.info("labelling %s lines of %s", f"{len(source.texts):,}", source.kind)
        for shard in labeller.shards(source.texts, source.editor_share, with_states=with_states):
            yield encoder.labelled(shard.lines, repeats=source.repeats, states=shard.states)


def _mixed(people: LabelledLine, teachers: LabelledLine, *, share: float) -> LabelledLine:
    """A label that only one side knows is taken whole."""

    def mix(ours: Sequence[float], theirs: Sequence[float]) -> list[float]:
        mean = (1 - share) * np.array(ours) + share * np.array(theirs)
        return list(np.where(np.isnan(mean), np.fmax(ours, theirs), mean))

    emphasis, joins = mix(people.emphasis, teachers.emphasis), mix(people.joins, teachers.joins)
    return LabelledLine(people.tokens, emphasis, joins)
