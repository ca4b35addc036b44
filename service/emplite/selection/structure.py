"""What the rules find in a text, whatever its probabilities."""

import re
from collections.abc import Iterable
from itertools import chain

from emplite.model.scored import ScoredText
from emplite.options import Options
from emplite.selection import lists
from emplite.selection.figures import find_figures
from emplite.selection.names import find_names
from emplite.selection.negation import find_negations
from emplite.selection.terms import find_terms

# SSML allows no tag inside these.
_TEXT_ONLY = re.compile(r"<(?:say-as|sub|phoneme)\b[^<>]*(?<!/)>[^<]*")


class Structure:
    """Names, figures, lists, negations and the caller's terms, all by the indices of words."""

    def __init__(self, scored: ScoredText, options: Options) -> None:
        words, sentences = scored.words, scored.sentences
        self.figures = [found for sentence in sentences for found in find_figures(words, sentence)]
        self.names = [found for sentence in sentences for found in find_names(words, sentence)]

        clauses = [lists.find_clauses(words, sentence) for sentence in sentences]
        inline = [items for some in clauses if some[1:] for items in lists.find_lists(words, some)]
        found = lists.find_parallels(words, chain(*clauses)) if len(self.figures) > 1 else []
        parallel = indices(chain(*found))
        found += [items for items in inline if items[0].start not in parallel]
        found += lists.find_listed_lines(scored) if len(sentences) > 1 else []
        self.lists = [items for items in found if 1 < len(items) <= lists.MOST_ITEMS]
        self.negations = list(find_negations(scored, inline))

        self.always, never, keep_together = find_terms(scored, options)
        self.keep_together = [whole for _, whole in keep_together]
        self.barred = barred = indices(whole for _, whole in never)
        if options.escape == "none":
            inside = indices(range(*match.span()) for match in _TEXT_ONLY.finditer(scored.text))
            barred |= {index for index, word in enumerate(words) if word.start in inside}
        if barred:  # half a name would look like a mistake, unless the caller asks for that half
            halves = indices(w for w in self.names + self.figures if not barred.isdisjoint(w))
            halves -= indices(whole for _, whole in self.always if barred.isdisjoint(whole))
            barred |= halves | indices(w for w in self.keep_together if not barred.isdisjoint(w))
        for place, _, scope in self.negations if options.unit != "word" else ():
            if place in barred or not words[place].selectable:
                barred.update(scope)
        allowed = [whole for _, whole in self.always if barred.isdisjoint(whole)]
        self.required = [w for w in allowed if words[w[0]].selectable and words[w[-1]].selectable]


def indices(ranges: Iterable[range]) -> set[int]:
    return set().union(*ranges)
