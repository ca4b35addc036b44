"""The closed classes of English words that the rules need. JavaScript reads the same file."""

from importlib.resources import files

import orjson

from emplite.model.scored import ScoredWord

_CLASSES = orjson.loads(files("emplite.selection").joinpath("lexicon.json").read_bytes())


def _words(*classes: str, endings: str = "") -> frozenset[str]:
    stems = [word for name in classes for word in _CLASSES[name].split()]
    return frozenset(stem + ending for stem in stems for ending in ["", *endings.split()])


_CONTRACTIONS = "'s 're 've 'll 'm 'd"

AUXILIARIES = _words("auxiliaries")
DETERMINERS = _words("articles", "determiners")
CONNECTIVES = _words("articles", "prepositions", "conjunctions")
PRONOUNS = _words("pronouns")
FUNCTION_WORDS = (
    CONNECTIVES
    | _words("auxiliaries", "determiners", "hedges")
    | _words("pronouns", "conjunctions", endings=_CONTRACTIONS)
    | frozenset(_CONTRACTIONS.split())
)
CLAUSE_STARTS = _words("clause_starts")
LIST_LINKS = _words("list_links")
OPEN_ENDS = _words("open_ends")
PARTICLES = _words("particles")
NAME_LINKS = _words("name_links")
FIGURE_LINKS = _words("figure_links")
NUMBER_LABELS = _words("number_labels")
NUMBER_WORDS = _words("number_words")
PERIODS = _words("periods", endings="s . s.")
UNITS = _words("units", endings="s es . s.") - _words("articles", "pronouns") | PERIODS
MONTHS = _words("months", endings=".")
DAYS = _words("days", endings="s")

NEGATIONS = _words("negations") | _words("auxiliaries", endings="n't") - AUXILIARIES
# Fillers are often drawn out: "ummm", "ohhh".
FILLERS = frozenset(word + word[-1] * more for word in _words("fillers") for more in range(8))
SUBORDINATORS = _words("subordinators")


def has_tag(word: ScoredWord, *prefixes: str) -> bool:
    return word.tag is not None and word.tag.startswith(prefixes)
