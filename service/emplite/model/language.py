"""Notice when a text is not English, so that its scores mean little."""

import re
from collections.abc import Sequence, Set

import regex

from emplite.model.features import CAPITALISED, LOWER, UPPER, TokenFeatures
from emplite.results import Notice
from emplite.text.tables import ENGLISH_WORDS, FOREIGN_WORDS, NAME_PARTICLES

_OTHER_SCRIPT = regex.compile(r"[^\P{L}\p{Latin}]")
_ELISION = re.compile(r"(?:[cdjlmnst]|qu|jusqu|un|[dn]ell|[ds]?[au]ll)'[aehiouy][a-z]")  # l'hiver
_STRETCHED = re.compile(r"(.)\1\1")  # nooooo


def language_warnings(tokens: Sequence[TokenFeatures]) -> list[Notice]:
    """A `not_english` warning, or none."""
    keys = [token.key for token in tokens]
    if _is_mostly_another_script("".join(keys)):
        cause = "is mostly in another script"
    elif _reads_as_another_language(tokens, keys):
        cause = "does not seem to be English"
    else:
        return []
    return [Notice("not_english", f"The text {cause}, so the scores mean little.")]


def _reads_as_another_language(tokens: Sequence[TokenFeatures], keys: Sequence[str]) -> bool:
    """Weigh other languages' commonest words, and unknown words, against English ones."""
    if sum([not token.known or token.key in FOREIGN_WORDS for token in tokens]) < 2:
        return False
    # Numbers, tags and links belong to no language, and nor do names.
    words = [token for token in tokens if token.key.replace("'", "").isalpha()]
    cases = {word.case_id for word in words}
    if not _is_more_than_names(words):
        words = _without_names(words, {CAPITALISED, UPPER} if LOWER in cases else {CAPITALISED})
    english = sum(key in ENGLISH_WORDS for key in keys)
    foreign = unknown = known = 0
    for word in words:
        if word.key in FOREIGN_WORDS or _ELISION.match(word.key):
            foreign += 1
        elif word.known:
            known += 1
        elif not _STRETCHED.search(word.key):
            unknown += 1
    # Unknown words alone say less, and least where no capitals set the names apart.
    enough = 2 if foreign else 3 if CAPITALISED in cases else 5
    return foreign + unknown >= enough and 2 * foreign + unknown > 2 * english + known


def _is_more_than_names(words: Sequence[TokenFeatures]) -> bool:
    """Whether foreign words stand where no name explains them, so capitals may mark mere nouns."""
    foreign = [word for word in words if word.key in FOREIGN_WORDS]
    return any(
        word.key not in NAME_PARTICLES and (word.case_id == LOWER or len(foreign) >= 3)
        for word in foreign
    )


def _without_names(words: Sequence[TokenFeatures], cases: Set[int]) -> list[TokenFeatures]:
    """Leave out the words that letter case singles out, and the "de la" between two of them."""
    kept: list[TokenFeatures] = []
    after_name = None
    for index, word in enumerate(words):
        if word.case_id not in cases:
            kept.append(word)
            after_name = after_name if word.key in NAME_PARTICLES else None
            continue
        if after_name is not None:
            del kept[after_name:]
        elif index == 0 and not any(following.case_id in cases for following in words[1:2]):
            kept.append(word)  # any first word has a capital
        after_name = len(kept)
    return kept


def _is_mostly_another_script(text: str) -> bool:
    if text.isascii():
        return False
    return 2 * len(_OTHER_SCRIPT.findall(text)) > sum(map(str.isalpha, text))
