"""The adapted bundle's model card, and its manifest's record of how it was made."""

from typing import Any

from emplite_training.adapt.report import Outcome, describe
from emplite_training.adapt.start import Start
from emplite_training.recipe import Recipe

_CARD = """\
# {name}

This is `{start}`, taught a house style from {examples:,} marked examples by `emplite-train adapt`.
It also practised on made-up lines, which are model-labelled: by `{start}`, and by a rule fitted to
the examples. The card of `{start}` credits the data that it was first trained on, and those terms
still apply.

In a text that the style applies to, a probability says whether the style marks the word.
The scores of `{start}` do not carry over; `emplite-train evaluate
--model FOLDER` measures this bundle's.

The bundle holds none of the examples. Words that its vocabulary took from them: {new_words}.

## How it follows the examples

By the service's default selection. A quarter of the examples were held out at first, to test on.

{outcome}
"""


def model_card(name: str, start: Start, outcome: Outcome) -> str:
    return _CARD.format(
        name=name,
        start=start.bundle.manifest.name,
        examples=outcome.final.examples,
        new_words=len(start.new_words),
        outcome=describe(outcome),
    )


def provenance(name: str, start: Start, *, examples: int, everywhere: bool) -> dict[str, Any]:
    """`recipe` gives the network's shape, so that `fit.start_from` can name this bundle."""
    manifest = start.bundle.manifest
    recipe = Recipe(name=name, network=start.settings)
    return {
        "adapted_from": {"name": manifest.name, "files": manifest.files},
        "examples": examples,
        "everywhere": everywhere,
        "recipe": recipe.model_dump(include={"name", "network"}),
    }
