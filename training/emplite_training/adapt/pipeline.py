"""The steps from examples to a new bundle."""

import logging
import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from emplite import Emphasizer
from emplite_training.adapt.card import model_card, provenance
from emplite_training.adapt.example import Example, MarkedTokens
from emplite_training.adapt.lessons import LessonMaker
from emplite_training.adapt.reading import MAX_CHARACTERS
from emplite_training.adapt.report import Outcome, agreement
from emplite_training.adapt.start import Start
from emplite_training.adapt.tuning import tune
from emplite_training.export.folder import CARD_FILE, drafting_bundle

log = logging.getLogger(__name__)

PRACTICE_LINES = 14_000

_open = partial(Emphasizer, max_text_chars=MAX_CHARACTERS)


def adapt(
    examples: Sequence[Example],
    *,
    model: Path,
    output: Path,
    name: str,
    tests: Sequence[Example] = (),
    everywhere: bool = False,
) -> Outcome:
    """Write to `output` the bundle in `model`, taught the examples' style.

    `tests` are only scored. With `everywhere`, even a broad style is applied to every text.
    """
    torch.manual_seed(0)
    taught, held_out = _split(examples)
    start = Start(model, [piece.tokens for piece in _pieces(examples)])
    output.mkdir(parents=True, exist_ok=True)  # so that a wrong path shows before the work is done
    drafting = partial(
        drafting_bundle,
        name=name,
        tagger=start.packed_tagger,
        scores={},
        training=provenance(name, start, examples=len(examples), everywhere=everywhere),
    )

    log.info("step 1 of 3: noting how %s marks other text", start.bundle.manifest.name)
    lesson_maker = LessonMaker(start, line_count=PRACTICE_LINES, everywhere=everywhere)
    old, network = _open(model), start.new_network()

    log.info("step 2 of 3: learning from %d examples, with %d held out", len(taught), len(held_out))
    tune(network, lesson_maker.make(_pieces(taught)).lines)
    with TemporaryDirectory() as trial, drafting(Path(trial), model=start.export(network)) as draft:
        on_held_out = agreement(old, held_out), agreement(_open(draft), held_out)

    log.info("step 3 of 3: learning from all the examples")
    lessons = lesson_maker.make(_pieces(examples))
    tune(network, lessons.lines)
    with drafting(output, model=start.export(network)) as draft:
        new = _open(draft)
        outcome = Outcome(
            held_out=on_held_out,
            tested=(agreement(old, tests), agreement(new, tests)),
            final=agreement(new, examples),
            is_limited=lessons.is_limited,
        )
        (draft / CARD_FILE).write_text(model_card(name, start, outcome), encoding="utf-8")
    return outcome


def _split(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """Hold out a quarter. Copies of a text stay together, or they would flatter the new model."""
    by_text = {example.text.casefold(): example for example in examples}
    chosen = random.Random(0).sample(sorted(by_text), len(by_text) // 4)
    held_out = {text: by_text[text] for text in chosen}
    taught = [example for example in examples if example.text.casefold() not in held_out]
    return taught, list(held_out.values())


def _pieces(examples: Sequence[Example]) -> list[MarkedTokens]:
    return [piece for example in examples for piece in example.pieces()]
