"""Template tags, which Markdown and HTML files hold alike, and which must never be marked."""

import re

from emplite.documents.segment import PLACEHOLDER

_SHOWS_NOTHING = re.compile(r"\{[%#]|\{\{[-~\s]*(?:[#/^!]|else\b|if\b|end\b)|<%[^=-]")


def stand_in(tag: str) -> str:
    """What the model reads in a tag's place: a value is a word, but an "if" or a comment is not."""
    return " " if _SHOWS_NOTHING.match(tag) else PLACEHOLDER


def between(opening: str, closing: str) -> str:
    """A pattern that gives up at the next opening, so that an unclosed one costs no rescans."""
    return rf"{opening}(?>(?!{opening}|{closing})[\s\S])*+{closing}"


TEMPLATE_TAG = "|".join(
    [
        between(r"\{\{!--", r"--\}\}"),  # Handlebars
        between(r"\{%-?\s*comment\b", r"endcomment\s*-?%\}"),  # Liquid, Django
        between(r"\{\{\{?+", r"\}\}\}?"),
        between(r"\{%", r"%\}"),
        between("<%", "%>"),  # ERB, EJS, JSP
        between(r"<\?", r"(?:\?>|\Z)"),  # PHP
        between("%%", "%%"),  # Salesforce; a comment in Obsidian
        between(r"\*\|", r"\|\*"),  # Mailchimp
        between(r"\[\[", r"\]\]"),  # wiki links too
        r"[$#]?\{[^{}]*+\}",
    ]
)
