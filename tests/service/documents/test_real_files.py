"""Files as real tools saved them, from the folder that EMPLITE_TEST_DOCUMENTS names, if any."""

import os
import re
from pathlib import Path

import pytest
from tests.service.documents.readers import MARKS, added, assert_only_bold_was_added, ffmpeg_cues

from emplite.documents import DOCUMENT_TYPES

FOLDER = os.environ.get("EMPLITE_TEST_DOCUMENTS")
FILES = [
    pytest.param(path, kind, id=path.name)
    for path in (sorted(Path(FOLDER).iterdir()) if FOLDER else [])
    for kind, info in DOCUMENT_TYPES.items()
    if path.suffix == info.extensions[0] and kind != "docx"  # test_word.py has those
]


@pytest.mark.full
@pytest.mark.parametrize(("path", "kind"), FILES)
def test_only_marks_are_added_and_only_once(mark, tmp_path, path, kind):
    source, options = path.read_bytes(), {}
    if kind == "csv":
        options["column"] = re.split("[,;\t]", path.read_text("utf-8-sig").splitlines()[0])
    result = mark(source, kind, **options)
    assert mark(result.content, result.type, **options).content == result.content
    if kind == "pptx":
        assert_only_bold_was_added(source, result.content)
    elif kind != "whisper":
        added(source.decode(), result.content.decode(), MARKS[kind])
    if kind in ("srt", "vtt", "ass"):
        (output := tmp_path / path.name).write_bytes(result.content)
        assert ffmpeg_cues(output) == ffmpeg_cues(path)
