"""Find what a program will read later: template fields, format codes, mentions and tags."""

import re

from emplite.text.folding import Replacement
from emplite.text.tables import STAND_INS

# Folding leaves neither character in a text, so both are free to stand for a placeholder.
OPAQUE = "ª"
"""Stands for one that is read but never marked. It is a letter, so `<@U1>'s` stays one word."""
SILENT = "\x01"
"""Stands for one that no reader will see as words. The model is not shown it."""
UNKNOWN_VALUE = "x"
"""What the model reads where nothing tells the value. It has no letter case, and fits anywhere."""

_NAME = r"[A-Za-z_]\w{0,63}"
_MARKUP = (
    r"</?[A-Za-z][\w.-]{0,31}(?: [^<>=\n]{1,99}=[^<>\n]{1,999})? ?/?>",  # an HTML tag
    r"</?\d{1,2}/?>|<!--[^<>\n]{0,299}>",
    r"(?<![A-Za-z0-9]):[\w+-]{1,63}:|:[a-z][a-z0-9_+-]{1,63}:(?!\w)",  # :tada:, but not 9:30:00
)
_FIELDS = (
    # Braces nest three deep in {{{raw}}} and in {n, plural, one {{n} day} other {{n} days}}.
    r"[$#%]?\{(?:[^{}\n]|\{(?:[^{}\n]|\{[^{}\n]{0,299}\}){0,299}\}){0,299}\}",
    r"<%(?:[^<\n]|<(?!%)){1,299}?%>|<\?[^<\n]{1,299}?\?>|<<[\w .-]{1,64}>>",
    r"\[\[[^\[\]\n]{1,99}\]\]|\*\|[^|\n]{1,99}\|\*",
    r"\[[A-Za-z]\w{1,63}(?: \w{1,32}){0,2}\](?!\()",  # [Your Name], and a caption's [Music]
    rf"(?<![\w$#@])\${_NAME}(?:\.{_NAME}){{0,4}}",  # $name, but not Ke$ha or f#$king
    r"[$\\]\([A-Za-z_][\w.]{0,63}\)",  # $(name), \(name)
    r"(?<!\S):[a-z]\w{2,63}",  # :name
    # After a digit, % means per cent.
    r"(?<![\d%])%%?[A-Za-z_]\w{1,63}%%?",  # %NAME%
    r"(?<![\d%])%(?:\d{1,2}\$|\([\w.]{1,64}\))?[-+#,]?\d{0,3}(?:\.\d{1,2})?l{0,2}[sdifuxXcegr@]",
    r"(?<![\d%])%\d{1,2}",
)
# Mentions, links, dates and emoji as Slack and Discord write them.
_CHAT_CODE = r"<(?:[@#!]|[at]?:|https?:|mailto:)[^\s<>][^<>\n]{0,999}>"
_OPENING = r"[{<\[%$#*:\\]"
_ANY_OPENING = re.compile(_OPENING)
_PLACEHOLDER = re.compile(
    f"(?={_OPENING})(?:(?P<markup>{'|'.join(_MARKUP)})|{'|'.join(_FIELDS)}|(?P<chat>{_CHAT_CODE}))",
    re.ASCII,
)
# A template's logic and comments: {% if %}, {{#each}}, {{else}}, <% end %>, *|END:IF|*.
_LOGIC = re.compile(
    r"\{+[%#/^!<>\\]|<%[^=-]|<\?[^=]|\W+(?:if|else|elseif|end)\b", re.ASCII | re.IGNORECASE
)
_NAME_PARTS = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_NUMBER_FORMAT = re.compile(r"%[^a-zA-Z(]*(?:\(.*\)[^a-zA-Z]*)?l*[dfiu]|\{.*:[,.0-9]*[df]\}")


def placeholders(text: str) -> list[Replacement]:
    """Each placeholder's range, with what the model reads in its place."""
    opening = _ANY_OPENING.search(text)
    return [
        Replacement(*match.span(), _stand_in(match))
        for match in (_PLACEHOLDER.finditer(text, opening.start()) if opening else ())
    ]


def _stand_in(match: re.Match[str]) -> str:
    """A value that fits the field's name, as "$20" fits `{{ order.total }}`, or else its code."""
    field = match[0]
    if match["markup"] or _LOGIC.match(field):
        return SILENT
    if match["chat"]:
        return OPAQUE
    for part in reversed(_NAME_PARTS.findall(field)):
        if value := STAND_INS.get(part.lower()):
            has_currency = match.string.endswith(("£", "€", "¥", "₹", "$"), 0, match.start())
            return value.removeprefix("$") if has_currency else value
    if _NUMBER_FORMAT.fullmatch(field):
        return STAND_INS["number"]
    return OPAQUE if field[0] == "[" else UNKNOWN_VALUE  # a caption's [Music] is no value
