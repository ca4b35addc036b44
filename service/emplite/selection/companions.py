"""Work out which other phrases each phrase must bring with it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from emplite.model.scored import ScoredText
from emplite.selection.lists import find_listed_lines, find_lists
from emplite.selection.negation import find_scopes
from emplite.selection.phrases import Phrase


class Companions:
    def __init__(self, scored: ScoredText, phrases: Sequence[Phrase]) -> None:
        self._phrase_at = {index: p for p in phrases for index in range(p.first, p.stop)}
        self.negation: dict[Phrase, Phrase] = {}
        """The phrase with the negation that bears on a phrase."""
        self._peers: dict[Phrase, list[Phrase]] = defaultdict(list)
        for sentence in scored.sentences:
            for index, scope in find_scopes(scored.words, sentence):
                if negation := self._phrase_at.get(index):
                    self.negation.update(dict.fromkeys(self._phrases_in(scope), negation))
            for items in find_lists(scored.words, sentence):
                self._add_list(items)
        if len(scored.sentences) > 1:
            for lines in find_listed_lines(scored):
                self._add_list(lines)

    def group(self, phrase: Phrase) -> list[Phrase]:
        """The phrase, with its negation and its peers in a list, and theirs in turn."""
        group = {phrase: None}
        waiting = [phrase]
        while waiting:
            member = waiting.pop()
            # The caller who requires one item of a list wants it to stand out from the others.
            peers = () if member.is_required else self._peers.get(member, ())
            for other in (self.negation.get(member), *peers):
                if other and other not in group:
                    group[other] = None
                    waiting.append(other)
        return list(group)

    def _add_list(self, items: Iterable[range]) -> None:
        members = [[p for p in self._phrases_in(item) if not p.is_weak] for item in items]
        best = [max(some, key=lambda phrase: phrase.probability) for some in members if some]
        for some in members:
            for phrase in some:
                self._peers[phrase] += best

    def _phrases_in(self, indices: range) -> list[Phrase]:
        return [self._phrase_at[index] for index in indices if index in self._phrase_at]
