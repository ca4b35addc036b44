"""The exceptions that EmpLite raises."""


class EmpLiteError(Exception):
    """Base of every EmpLite error."""


class InputError(EmpLiteError, ValueError):
    """The caller's input is wrong. `code` is stable, and the message never quotes the text."""

    def __init__(self, message: str, code: str = "invalid_request") -> None:
        super().__init__(message)
        self.code = code


class BundleError(EmpLiteError):
    """A model bundle is missing, damaged or of an unknown format."""
