"""The ways in which a document is refused. No message quotes the document."""

from emplite.errors import InputError


class NoTranscriptError(InputError):
    """The JSON is of some other kind, as most of a folder's is."""


def malformed(message: str) -> InputError:
    return InputError(message, "malformed_document")


def too_large(message: str) -> InputError:
    return InputError(message, "document_too_large")


def line_at(text: str, position: int, start: int = 0) -> int:
    """The number of the line that holds `position`, whichever line ends the text has."""
    feeds, returns, both = (text.count(end, start, position) for end in ("\n", "\r", "\r\n"))
    return 1 + feeds + returns - both
