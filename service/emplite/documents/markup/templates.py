"""Template tags, which Markdown and HTML files hold alike, and which must never be marked."""


def between(opening: str, closing: str) -> str:
    """A pattern that gives up at the next opening, so that an unclosed one costs no rescans."""
    return rf"{opening}(?:(?!{opening}|{closing})[\s\S])*+{closing}"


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
