"""Say how well a model follows examples, going by what the service selects by default."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from emplite import Emphasizer
from emplite_training.adapt.example import Example

ENOUGH_HELD_OUT = 10
_MOST_LINES_NAMED = 12


@dataclass
class Agreement:
    """Counts over some examples."""

    examples: int = 0
    marked_words: int = 0
    selected_words: int = 0
    shared_words: int = 0
    """Both marked by the user and selected by the model."""
    missed_lines: list[int] = field(default_factory=list)
    """Those of the examples in which the selection is not exactly the user's marks."""

    @property
    def exact(self) -> int:
        return self.examples - len(self.missed_lines)


@dataclass(frozen=True)
class Outcome:
    held_out: tuple[Agreement, Agreement]
    """The old model's and the new one's, before the new one had learnt from those examples."""
    tested: tuple[Agreement, Agreement]
    """The old model's and the finished one's, on the test lines, of which there may be none."""
    final: Agreement
    """The finished model's, on all the examples."""
    is_limited: bool
    """Whether the style was kept from lines unlike the examples."""


def agreement(emphasizer: Emphasizer, examples: Sequence[Example]) -> Agreement:
    counts = Agreement(examples=len(examples))
    for example in examples:
        words = emphasizer.emphasize(example.text).words
        marked = {word.start for word in words if example.is_marked(word.start, word.end)}
        selected = {word.start for word in words if word.selected}
        counts.marked_words += len(marked)
        counts.selected_words += len(selected)
        counts.shared_words += len(marked & selected)
        if marked != selected:
            counts.missed_lines.append(example.line)
    return counts


def describe(outcome: Outcome) -> str:
    """Markdown that also reads well in a terminal. It quotes no example."""
    (old, new), final = outcome.held_out, outcome.final
    paragraphs = []
    if new.examples:
        paragraphs.append(_table("On the held-out examples", old, new))
    if new.examples < ENOUGH_HELD_OUT:
        paragraphs.append(
            f"Warning: {new.examples} held out is too few to tell how the model does on new lines."
            "\nGive it 40 examples or more."
        )
    elif new.exact <= old.exact:
        paragraphs.append(
            "Warning: the new model did no better than the old one. Check that the examples all"
            "\nfollow one rule, and add more."
        )
    paragraphs.append(
        f"Having learnt from all the examples, it marks {final.exact} of {final.examples} exactly "
        "as you did."
    )
    if final.missed_lines:
        paragraphs[-1] += f"\nIt differs on {name_lines(final.missed_lines)}."
    if outcome.tested[1].examples:
        paragraphs.append(_table("On the test lines", *outcome.tested))
    if outcome.is_limited:
        paragraphs.append(
            "This style would change most texts, so it applies to those that resemble the examples."
            "\nUse --everywhere to apply it to all."
        )
    return "\n\n".join(paragraphs)


def name_lines(numbers: Iterable[int]) -> str:
    distinct = sorted(set(numbers))
    listed = ", ".join(map(str, distinct[:_MOST_LINES_NAMED]))
    if (more := len(distinct) - _MOST_LINES_NAMED) > 0:
        listed += f" and {more:,} more"
    return f"line {listed}" if len(distinct) == 1 else f"lines {listed}"


def _table(heading: str, old: Agreement, new: Agreement) -> str:
    def column(title: str, counts: Agreement) -> list[str]:
        shares = (
            (counts.exact, counts.examples),
            (counts.shared_words, counts.marked_words),
            (counts.shared_words, counts.selected_words),
        )
        return _padded([title, *(f"{part} of {whole}" for part, whole in shares)])

    titles = [
        heading,
        "Lines marked exactly as you did",
        "Your bold words that it selects",
        "Its selected words that you made bold",
    ]
    rows = zip(_padded(titles), column("Old model", old), column("New model", new), strict=True)
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _padded(cells: Sequence[str]) -> list[str]:
    """A column of a Markdown table, with the rule under its title."""
    width = max(map(len, cells))
    title, *rest = (cell.ljust(width) for cell in cells)
    return [title, "-" * width, *rest]
