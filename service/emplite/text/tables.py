"""The word lists in tables.json, which the JavaScript library reads too. Words are lower case."""

import json
from importlib.resources import files

_TABLES = json.loads(files(__package__).joinpath("tables.json").read_bytes())

CLITICS: frozenset[str] = frozenset(_TABLES["clitics"])
"""Endings that the Penn Treebank makes tokens of their own."""
FUSED_WORDS: frozenset[str] = frozenset(_TABLES["fused_words"])
"""Words that the Penn Treebank splits after their third letter."""
TREEBANK_BRACKETS: dict[str, str] = _TABLES["treebank_brackets"]
STAND_INS: dict[str, str] = {
    name: value for value, names in _TABLES["stand_ins"].items() for name in names
}
"""What the model reads for a placeholder that has this word in its name."""
DOMAINS: frozenset[str] = frozenset(_TABLES["domains"])
"""Endings that make a link with no path after them. None is a common word, as "it" or "shop" is."""
FILE_EXTENSIONS: frozenset[str] = frozenset(_TABLES["file_extensions"])
"""Only those with a vowel: the others are known by their shape."""
ABBREVIATIONS_WITH_STOP: frozenset[str] = frozenset(_TABLES["abbreviations_with_stop"])
"""Their full stop is part of their token. Models were trained that way, so this list is fixed."""
ABBREVIATIONS_BEFORE_NAMES: frozenset[str] = frozenset(_TABLES["abbreviations_before_names"])
"""Their full stop ends no sentence."""
ABBREVIATIONS: frozenset[str] = frozenset(_TABLES["abbreviations"])
"""Their full stop ends a sentence only before a capital. Those with no vowel need no entry."""
UNFINISHED_AFTER: frozenset[str] = frozenset(_TABLES["unfinished_after"])
"""A line that ends with one of these goes on in the next."""
OFTEN_UNFINISHED_AFTER: frozenset[str] = frozenset(_TABLES["often_unfinished_after"])
"""The same in prose, but not on a poster or in a menu: "Sign in"."""
ENGLISH_WORDS: frozenset[str] = frozenset(_TABLES["english_words"])
"""Very common in English, and rare in other languages."""
FOREIGN_WORDS: frozenset[str] = frozenset(_TABLES["foreign_words"])
"""Very common in another language of Latin script, and rare in English. Without accents."""
NAME_PARTICLES: frozenset[str] = frozenset(_TABLES["name_particles"])
"""Foreign words that stand inside names: "Oscar de la Renta"."""
