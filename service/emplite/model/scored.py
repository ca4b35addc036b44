"""A scored text: what the model hands to selection."""

from dataclasses import dataclass

from emplite.results import Notice


@dataclass(slots=True)
class ScoredWord:
    start: int
    """Where the word starts in the text, in code points."""
    end: int
    form: str
    """The word as the model read it: folded, with its letter case. Empty if it was hidden."""
    key: str
    """`form` in lower case, without accents."""
    tag: str | None
    """The Penn Treebank tag of its first token. A blank item of `words` has none."""
    known: bool
    """False if its first token is missing from the model's vocabulary."""
    probability: float
    join: float | None
    """How likely this word and the next are to be marked together, if either is marked.

    None where the model cannot say: it has no such output, or scored the two words apart.
    """
    punctuation: str
    """The marks between this word and the next."""
    selectable: bool


@dataclass(slots=True)
class ScoredText:
    text: str
    words: list[ScoredWord]
    sentences: list[range]
    """The word indices of each sentence or separate line. None is empty."""
    warnings: list[Notice]
