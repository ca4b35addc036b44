"""A phrase: the unit that is selected whole or not at all."""

from dataclasses import dataclass


@dataclass(slots=True, eq=False)
class Phrase:
    first: int
    """The index of its first word."""
    stop: int
    """The index after its last word."""
    sentence: range
    """The sentence in which it starts."""
    probability: float
    """Its best word's."""
    is_weak: bool
    """It has only function words."""
    is_figure: bool = False
    is_name: bool = False
    is_required: bool = False
    """It holds an entry of `always`."""
    negation: "Phrase | None" = None
    """The phrase with the negation that bears on this one."""
    peers: tuple["Phrase", ...] = ()
    """The best phrase of each item of the list in which it stands."""
