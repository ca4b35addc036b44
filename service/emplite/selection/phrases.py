"""Cut a text into phrases. The model's joins decide, but for what the rules tie."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from emplite.model.scored import ScoredText, ScoredWord
from emplite.options import Options
from emplite.selection.lexicon import DAYS, DETERMINERS, FUNCTION_WORDS, has_tag
from emplite.selection.names import WEAK_JOIN
from emplite.selection.structure import Structure, indices

WEAK, ORDINARY, PREFERRED, REQUIRED = range(4)
LIKELY = 0.6
"""From this probability even a function word is stressed, and a sentence gets a second phrase."""
LEAST_LINE_WORDS = 4  # from this length, a line that is all emphasis has nothing to stand out from

# A word's bond to the next is the model's join, from 0 to 1, or one of these.
_APART, _TIED = 0.0, 2.0
_LEAST_JOIN = 0.5
_MOST_WORDS = 5


@dataclass(slots=True, eq=False)
class Phrase:
    """What is selected whole or not at all: the words from `first` to just before `stop`."""

    first: int
    stop: int
    probability: float
    """Its best word's."""
    priority: int
    """What puts it before others, whatever their probabilities. `WEAK` is for function words."""
    negations: tuple["Phrase", ...] = ()
    peers: tuple["Phrase", ...] = ()
    """A phrase of each other item of the list in which it stands."""

    @property
    def is_required(self) -> bool:
        return self.priority == REQUIRED


def single_words(scored: ScoredText, structure: Structure, options: Options) -> list[Phrase]:
    """Each word that may be selected. Only the caller's terms stay whole."""
    return _build(scored, [_APART] * len(scored.words), structure, options)


def whole_phrases(
    scored: ScoredText, structure: Structure, options: Options, *, short: bool = False
) -> list[Phrase]:
    """The same words in phrases. `short` ones keep to names, figures and compounds."""
    words = scored.words
    bonds = [_bond(word, following, short) for word, following in pairwise(words)] + [_APART]
    # Two words with "and" between them can be a fixed phrase: "salt and pepper".
    pairs = [range(items[0][-1], items[-1].stop) for items in structure.lists]
    pairs = [pair for pair in pairs if len(pair) == 3 and words[pair[1]].key == "and"]
    _tie(bonds, pairs + [n.core for n in structure.negations] + structure.figures + structure.names)
    for sentence in scored.sentences:
        bonds[sentence[-1]], first = _APART, sentence.start
        for last in sentence:
            size = last + 1 - first
            is_whole = size == len(sentence) >= LEAST_LINE_WORDS
            if size > _MOST_WORDS or is_whole:
                cut = min(range(first, last), key=lambda i: (bonds[i], words[i].join or 0))
                # Only a count of highlights, or a run too long for any name, cuts what is tied.
                must_cut = size > 2 * _MOST_WORDS or (is_whole and options.top_m and options.unit)
                if bonds[cut] < _TIED or must_cut:
                    bonds[cut], first = _APART, cut + 1
            first = first if bonds[last] else last + 1
    for index in range(1, len(words)):  # a determiner would dangle at the end: "feed the"
        if words[index].key in DETERMINERS and not bonds[index] and bonds[index - 1] < _TIED:
            bonds[index - 1] = _APART
    phrases = _build(scored, bonds, structure, options)
    if structure.negations or structure.lists:
        _link(phrases, structure)
    return phrases


def _bond(word: ScoredWord, following: ScoredWord, short: bool) -> float:
    if word.punctuation or not (word.selectable and following.selectable):
        return _APART
    if following.key[0] == "'" or following.key == "n't":  # an ending that the caller split off
        return _TIED
    if word.join is not None and word.join >= _LEAST_JOIN and not short:
        return word.join
    # Where the model is unsure or has no joins, the tags decide: "wet paint", "pick up".
    join = _LEAST_JOIN if word.join is None else word.join
    is_compound = word.tag in ("NN", "NNP", "JJ") and has_tag(following, "NN")
    return join if join >= WEAK_JOIN and (is_compound or following.tag == "RP") else _APART


def _tie(bonds: list[float], wholes: Iterable[range]) -> None:
    for whole in wholes:
        bonds[whole.start : whole.stop - 1] = [_TIED] * (len(whole) - 1)


def _build(
    scored: ScoredText, bonds: list[float], structure: Structure, options: Options
) -> list[Phrase]:
    words = scored.words
    for whole in structure.required:
        bonds[whole.start - 1] = bonds[whole.stop - 1] = _APART
    _tie(bonds, structure.required + structure.keep_together)
    for index in structure.barred:
        bonds[index - 1] = bonds[index] = _APART
    preferred = indices(structure.names) if "names" in options.prefer else set()
    if "figures" in options.prefer:
        preferred |= indices(structure.figures) | {i for i, w in enumerate(words) if w.key in DAYS}
    given = dict.fromkeys(preferred, PREFERRED)
    given |= dict.fromkeys(indices(structure.required), REQUIRED)
    weak = FUNCTION_WORDS if options.selects_phrases else frozenset()
    phrases: list[Phrase] = []
    phrase = None
    for index, word in enumerate(words):
        if word.selectable and index not in structure.barred:
            is_weak = word.key in weak and word.probability < LIKELY
            priority = given.get(index, WEAK if is_weak else ORDINARY)
            if phrase:
                phrase.stop, phrase.priority = index + 1, max(phrase.priority, priority)
                phrase.probability = max(phrase.probability, word.probability)
            else:
                phrases.append(phrase := Phrase(index, index + 1, word.probability, priority))
        phrase = phrase if bonds[index] else None
    return phrases


def _link(phrases: Sequence[Phrase], structure: Structure) -> None:
    at = {index: phrase for phrase in phrases for index in range(phrase.first, phrase.stop)}
    figures = {at.get(index) for index in indices(structure.figures)}
    for place, _, scope in structure.negations:
        for phrase in {at[index] for index in scope if index in at and place in at}:
            phrase.negations += (at[place],)
    for items in structure.lists:
        members = [[at[i] for i in item if i in at and at[i].priority > WEAK] for item in items]
        members = [list(dict.fromkeys(some)) for some in members if some]
        for kind in (True, False):  # a figure brings the other items' figures, if they have any
            best = [max(m, key=lambda p: ((p in figures) == kind, p.probability)) for m in members]
            for number, some in enumerate(members):
                for phrase in (p for p in some if (p in figures) == kind):
                    phrase.peers += (*best[:number], *best[number + 1 :])
