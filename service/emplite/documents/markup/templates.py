"""What site generators and mail tools add to Markdown and HTML alike. None of it is marked."""

import re

from emplite.documents.segment import PLACEHOLDER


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
        between(r"<\?(?:php|=|\s)", r"(?:\?>|\Z)"),
        r"%%[^%<]++%%",  # Salesforce; a comment in Obsidian
        r"\*\|[^|<]++\|\*",  # Mailchimp
        r"\[\[[^\[\]<]++\]\]",  # wiki links too
        r"[$#]?\{[^{}<`]*+\}",
    ]
)
_SHOWS_NOTHING = re.compile(r"\{[%#]|\{\{[-~\s]*(?:[#/^!]|else\b|if\b|end\b)|<%[^=-]")
_FRONT_MATTER = re.compile(
    r"""
    \s*+(---|\+\+\+)[ \t]*+(?>\r\n?|\n)(?=\S|\s*+[\w-]++\s*+[:=])          # YAML or TOML
      .*?(?<=[\r\n])(?:\1|\.\.\.)[ \t]*+(?![^\r\n])
  | \{\s*+".*?[\r\n]\}                                                     # JSON
  | (?>[\w-]++:[ \t][^\r\n]*+(?>\r\n?|\n)){2,}+                            # as in Pelican
    """,
    re.VERBOSE | re.DOTALL,
)


def stand_in(tag: str) -> str:
    """What the model reads in a tag's place: a value is a word, but an "if" or a comment is not."""
    return " " if _SHOWS_NOTHING.match(tag) else PLACEHOLDER


def front_matter_end(source: str) -> int:
    match = _FRONT_MATTER.match(source)
    return match.end() if match else 0
