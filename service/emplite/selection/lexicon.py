"""The closed classes of English words that the rules need. JavaScript reads the same file."""

import json
from importlib.resources import files
from itertools import product

from emplite.model.scored import ScoredWord

_CLASSES = json.loads(files(__package__).joinpath("lexicon.json").read_bytes())


def _words(name: str, endings: str = "") -> frozenset[str]:
    return frozenset(map("".join, product(_CLASSES[name].split(), ["", *endings.split()])))


DETERMINERS = _words("determiners")
PRONOUNS = _words("pronouns", endings="'s 're 've 'll 'm 'd")
AUXILIARIES = _words("auxiliaries")
CLAUSE_STARTS = _words("clause_starts")
LIST_LINKS = _words("list_links")
FUNCTION_WORDS = _words("other_function_words", endings="'s").union(
    DETERMINERS, PRONOUNS, AUXILIARIES, CLAUSE_STARTS, LIST_LINKS
)
NEGATIONS = _words("negations") | _words("auxiliaries", endings="n't") - AUXILIARIES
NEGATIONS_BEFORE_TO = _words("negations_before_to")
NAME_LINKS = _words("name_links")
NUMBER_WORDS = _words("number_words")
UNITS = _words("units", endings="s es . s.")
MONTHS = _words("months", endings=".")
DAYS = _words("days", endings="s")


def has_tag(word: ScoredWord, prefix: str) -> bool:
    return word.tag is not None and word.tag.startswith(prefix)
