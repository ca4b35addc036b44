import pytest

from emplite import InputError
from emplite.documents import DocumentLimits, mark_document, parse_document_options, run_to_end


@pytest.fixture(scope="session")
def mark(emphasizer):
    """Mark bytes or text. With `only`, just those words are selected, whatever the model says."""

    def mark(content, type, *, only=None, limits=None, **options):
        if only:
            options |= {"always": only, "threshold": 1}
        content = content.encode() if isinstance(content, str) else content
        options = parse_document_options({"type": type, **options})
        limits = DocumentLimits(**limits or {})
        return run_to_end(mark_document(content, options, emphasizer.scorer, limits))

    return mark


@pytest.fixture(scope="session")
def marked(mark):
    """The marked text, after checking that a second run adds nothing."""

    def marked(content, type, **options):
        once = mark(content, type, **options).content
        assert mark(once, type, **options).content == once
        return once.decode()

    return marked


@pytest.fixture(scope="session")
def refusal(mark):
    """The code and message that a file is refused with."""

    def refusal(content, type, **options):
        with pytest.raises(InputError) as caught:
            mark(content, type, **options)
        return f"{caught.value.code}: {caught.value}"

    return refusal
