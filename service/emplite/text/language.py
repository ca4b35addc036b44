"""Notice when a text is not English, so that its scores mean little."""

from collections.abc import Sequence

import regex

from emplite.model.features import TokenFeatures
from emplite.results import Notice

_OTHER_SCRIPT = regex.compile(r"[^\P{L}\p{Latin}]")
_MIN_UNKNOWN_WORDS = 3  # a name or two is no sign of another language


def language_warnings(tokens: Sequence[TokenFeatures]) -> list[Notice]:
    unknown = [token for token in tokens if not token.known]
    if _is_mostly_another_script("".join([token.key for token in tokens])):
        cause = "in another script"
    elif len(unknown) >= _MIN_UNKNOWN_WORDS and _is_mostly_unknown(unknown, tokens):
        cause = "words that the model does not know"
    else:
        return []
    return [Notice("not_english", f"The text is mostly {cause}, so the scores mean little.")]


def _is_mostly_unknown(unknown: Sequence[TokenFeatures], tokens: Sequence[TokenFeatures]) -> bool:
    """Numbers, tags and links belong to no language, so only plain words count."""
    strange, words = (
        sum(token.key.replace("'", "").isalpha() for token in group) for group in (unknown, tokens)
    )
    return strange >= max(_MIN_UNKNOWN_WORDS, words / 2)


def _is_mostly_another_script(text: str) -> bool:
    if text.isascii():
        return False
    return 2 * len(_OTHER_SCRIPT.findall(text)) > sum(map(str.isalpha, text))
