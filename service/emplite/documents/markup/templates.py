"""What site generators and mail tools add to Markdown and HTML alike. Only values are marked."""

import re

from emplite.documents.segment import PLACEHOLDER, Segment, Style


def between(opening: str, closing: str) -> str:
    """A pattern that gives up at the next opening, so that an unclosed one costs no rescans."""
    return rf"{opening}(?>(?!{opening}|{closing})[\s\S])*+(?:{closing})"


MATH = "|".join(
    [
        r"\$\$[^$]++\$\$|(?<!\w)\$[^\s$][^$\n]*+(?<!\s)\$(?!\d)",
        between(r"\\\\?\(", r"\\\)"),
        between(r"\\\\?\[", r"\\\]"),
        between(r"\\begin\b", r"\\end\b"),
    ]
)
NOTATIONS = (
    "code|codeblock|code-block|code-cell|sourcecode|highlight|comment|math|latex|katex|mermaid|"
    "plantuml|uml|graphviz|toctree|eval-rst|schema|stylesheet|embed|php|sql|js|javascript|css|xml|"
    "python|bash|shell|java|ruby|cpp|csharp"
)
# A pair of tags around another language: [code]…[/code], {% highlight %}…{% endhighlight %},
# {{< mermaid >}}…{{< /mermaid >}}, @php…@endphp, and any pair with a `lang`.
VERBATIM = between(
    rf"(?:\[|\{{[{{%][-<%\s]{{0,9}}|(?<!\w)@(?:start)?)(?:{NOTATIONS}|\w{{1,30}}(?=\slang\w*=))\b",
    rf"(?:\[/\w++|[<%{{]-?\s?(?:/|end)(?:{NOTATIONS})\b[-\s>%]*+\}}?)[\]}}]|@end(?:{NOTATIONS})",
)
_SWITCH = re.compile(r"(?i)(?:<!--|\{/\*)\s*+emplite\s*+:\s*+(?:(?P<off>off)|on)\b")
TEMPLATE_TAG = "|".join(
    [
        between(r"\{\{!--", r"--\}\}"),  # Handlebars
        VERBATIM,
        between(r"\{\{\{?+", r"\}\}\}?"),
        between(r"\{%", r"%\}"),
        between("<%", "%>"),  # ERB, EJS, JSP
        between(r"<\?(?:php|=|\s)", r"(?:\?>|\Z)"),
        between(r"@\*", r"\*@"),  # Razor
        between(r"\{/\*", r"\*/\}"),  # MDX
        r"%%[^%<]++%%",  # Salesforce; a comment in Obsidian
        r"\*\|[^|<]++\|\*",  # Mailchimp
        r"\[\[[^\[\]<]++\]\]",  # wiki links too
        r"[$#]?\{[^{}<`]*+\}",
    ]
)
# Only a name in braces, perhaps with filters. A role such as {code}`x` has its text right behind.
VALUE = r"\$?\{(?:\{ *+[A-Za-z_][\w.]*+ *+(?:\|[^{}<>\r\n]{1,99}+)?\}|[A-Za-z_][\w.]*+)\}"
_VALUE_IN_PROSE = re.compile(rf"(?<![\w\\:`)\]}}]){VALUE}(?![`(\[{{}}])")
_SHOWS_NOTHING = re.compile(r"\[/|\{[%#/]|\{\{[-~\s]*(?:[#/^!]|else\b|if\b|end\b)|<%[^=-]")
_FRONT_MATTER = re.compile(
    r"""
    \s*+(---|\+\+\+)[ \t]*+(?>\r\n?|\n)(?=\S|\s*+[\w-]++\s*+[:=])          # YAML or TOML
      .*?(?<=[\r\n])(?:\1|\.\.\.)[ \t]*+(?![^\r\n])
  | \{\s*+".*?[\r\n]\}                                                     # JSON
  | (?=[a-z]|(?:[^\r\n]++\r?\n){0,20}?(?:Title|Authors?|Tags|Slug):)       # as in Pelican
      (?>[\w-]++:[ \t][^\r\n]*+(?>\r\n?|\n)){2,}+
    """,
    re.VERBOSE | re.DOTALL,
)


def add_tag(segment: Segment, tag: re.Match[str], style: Style) -> None:
    """A value can be marked whole. Other code is read as a word, but not an "if" or a comment."""
    if _SHOWS_NOTHING.match(tag[0]):
        segment.add_context(" ")
    elif (value := _VALUE_IN_PROSE.match(tag.string, tag.start())) and value[0] == tag[0]:
        segment.add_whole(tag[0].replace(" ", ""), *tag.span(), style)
    else:
        segment.add_context(PLACEHOLDER, style)


def front_matter_end(source: str) -> int:
    match = _FRONT_MATTER.match(source)
    return match.end() if match else 0


def is_off_after(markup: str, was_off: bool) -> bool:
    """Follow the comments that switch marking off and on."""
    for switch in _SWITCH.finditer(markup):
        was_off = bool(switch["off"])
    return was_off
