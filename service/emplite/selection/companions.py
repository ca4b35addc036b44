"""Work out which other phrases a phrase must bring with it."""

from collections.abc import Container, Iterable, Sequence

from emplite.selection.negation import Negation
from emplite.selection.phrase import Phrase


def link(
    phrases: Iterable[Phrase], negations: Iterable[Negation], lists: Iterable[Sequence[range]]
) -> None:
    """Give each phrase the negation that bears on it, and its peers in a list."""
    phrase_at = {index: p for p in phrases for index in range(p.first, p.stop)}

    def within(indices: range) -> list[Phrase]:
        return [phrase_at[index] for index in indices if index in phrase_at]

    for core, scope in negations:
        negation = phrase_at.get(core.start)
        for phrase in within(scope):
            if phrase is not negation:
                phrase.negation = negation
    for items in lists:
        members = [[phrase for phrase in within(item) if not phrase.is_weak] for item in items]
        best = [max(some, key=lambda phrase: phrase.probability) for some in members if some]
        for some in members:
            for phrase in some:
                phrase.peers += tuple(best)


def negations_first(ranked: Iterable[Phrase]) -> list[Phrase]:
    """Move each negation up to just before the best phrase that it bears on."""
    return list({p: None for phrase in ranked for p in (phrase.negation, phrase) if p})


def predicates_first(ranked: Iterable[Phrase]) -> list[Phrase]:
    """Move a negated verb up before its subject, for it says more: "Smoking is [not allowed]"."""
    ordered: dict[Phrase, None] = {}
    for phrase in ranked:
        if phrase.negation and phrase.negation.first > phrase.first and not phrase.is_required:
            ordered[phrase.negation] = None
        ordered[phrase] = None
    return list(ordered)


def with_companions(phrase: Phrase, taken: Container[Phrase]) -> list[Phrase]:
    """The phrase, with its negation and its peers and theirs in turn, but for those `taken`."""
    group, seen = [phrase], {phrase}
    for member in group:
        # A caller who requires one item of a list wants it to stand out from the others.
        for other in (member.negation, *(() if member.is_required else member.peers)):
            if other and other not in seen and other not in taken:
                group.append(other)
                seen.add(other)
    return group
