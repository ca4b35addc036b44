"""Find names: by their capitals where those mean something, and otherwise by their tags."""

from collections.abc import Sequence

import regex

from emplite.model.scored import ScoredWord
from emplite.selection.lexicon import DAYS, FUNCTION_WORDS, MONTHS, NAME_LINKS, NEGATIONS, has_tag

WEAK_JOIN = 0.2  # enough for two words that look as if they belong together
_CAPITAL = regex.compile(r"\p{Ll}*\p{Lu}")
_COMMON_WORDS = FUNCTION_WORDS | NEGATIONS | DAYS
_SELDOM_NAMES = _COMMON_WORDS | MONTHS


def find_names(words: Sequence[ScoredWord], sentence: range) -> list[range]:
    lower_case = {index: words[index].key for index in sentence if words[index].form.islower()}
    capitals = {i for i in sentence if i not in lower_case and _CAPITAL.match(words[i].form)}
    # In a headline every content word has a capital, which then says little.
    is_prose = bool(capitals) and not FUNCTION_WORDS.issuperset(lower_case.values())
    proper = {i for i in sentence if words[i].tag in ("NNP", "NNPS") or not words[i].known}
    if not proper and len(lower_case) + (sentence.start not in lower_case) == len(sentence):
        return []  # as most sentences: no capital but the first, and no word tagged as a name
    parts = capitals if is_prose else capitals | {i for i in proper if words[i].key.isalpha()}
    parts = {i for i in parts if _may_name(words[i], bool(lower_case) and i > sentence.start)}
    names, stop = [], 0
    for first in sorted(parts):
        if first < stop:
            continue
        stop = first + 1
        # Within a sentence, a full stop ends an initial or a title.
        while stop < sentence.stop and (word := words[stop - 1]).punctuation in ("", "&", "."):
            last, keys = stop - 1, [ahead.key for ahead in words[stop : stop + 2]]
            links = 2 if keys == ["of", "the"] else keys[0] in NAME_LINKS  # "Bank of America"
            following = stop + links * (stop + links in parts)
            is_noun, opens = not has_tag(word, "VB"), last == sentence.start
            if following not in parts:  # "iPhone 16"
                goes_on = words[stop].key.isdigit() and (not opens or (word.join or 0) >= WEAK_JOIN)
            elif is_prose:  # any first word has a capital
                goes_on = not opens or last in proper or (is_noun and following == stop)
            else:
                goes_on = (last in proper or following in proper) and is_noun
                goes_on = goes_on and not has_tag(words[following], "VB")
            if not goes_on:
                break
            stop = following + 1
        names.append(range(first, stop))
    names = [name for name in names if len(name) > 1 or words[name[0]].key not in _SELDOM_NAMES]
    # The tagger takes many first words for names, so one counts only if there is no other.
    telling = (parts if is_prose else proper) - {sentence.start}
    sure = [name for name in names if not telling.isdisjoint(name)]
    return sure or [name for name in names if name.start in proper]


def _may_name(word: ScoredWord, capital_tells: bool) -> bool:
    """Even a function word counts where only a name explains its capital: "Theresa May"."""
    is_content = word.key not in _COMMON_WORDS and word.tag != "DT"
    return is_content or (capital_tells and word.form.istitle() and word.key != "i")
