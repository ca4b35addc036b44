"""What holds for every type: options, refusals, limits and progress."""

import io
import sys
from zipfile import ZipFile

import pytest
from tests.service.documents import samples
from tests.support import run

from emplite.documents import mark_document, parse_document_options

OFFICE = "application/vnd.openxmlformats-officedocument.presentationml"
WITH_MACROS = "application/vnd.ms-powerpoint.presentation.macroEnabled"
CUE = "1\n00:00:01,000 --> 00:00:02,000\nsecret\n\n"


@pytest.mark.parametrize(
    ("kind", "content", "cause"),
    [
        ("srt", "", "the file is empty"),
        ("markdown", "\ufeff \n", "the file is empty"),
        ("srt", "secret", "the file has no cues"),
        ("srt", "\n1\n00:00:0x --> 00:00:04,000\nsecret", "line 3: the timing is damaged"),
        ("srt", "WEBVTT\n\n" + CUE, "the file is vtt, not srt"),
        ("srt", CUE.replace("secret", "secret café").encode("cp1252"), "line 3 is not valid"),
        ("srt", CUE.encode("utf-16")[:-1], "is not valid"),
        ("srt", CUE.encode("utf-16-le"), "encoding"),
        ("vtt", CUE, "the file is srt, not vtt"),
        ("vtt", "00:01.000 --> 00:02.000\nsecret", "must start with WEBVTT"),
        ("ass", "[Script Info]\nTitle: secret", "no [Events] section"),
        ("ass", "[Events]\nDialogue: 0,secret", "line 2: the timing is damaged"),
        ("markdown", b"PK\x03\x04secret", "it is a zip archive"),
        ("markdown", "<!DOCTYPE html>secret", "the file is html, not markdown"),
        ("html", b"%PDF-1.7 secret", "it is a PDF"),
        ("html", "# secret", "it has no tags"),
        ("pptx", b"\xd0\xcf\x11\xe0secret", "encrypted or in the old binary format"),
        ("pptx", "secret", "it is no zip archive"),
        ("whisper", '{\n"text": "secret', "line 2: the file is not valid JSON"),
        ("whisper", '{"secret": 1}', "the JSON is no transcript"),
        ("whisper", '{"segments": []}', "has no words"),
        ("whisper", '{"words": ["secret"]}', "must be a list of objects"),
        ("whisper", '[{"word": 1}]', "must have a string"),
        ("whisper", '[{"word": "secret"}]', "has no times"),
        ("whisper", '[{"word": "a", "start": "secret"}]', "must be a number of seconds"),
        ("whisper", '[{"word": "a", "start": 100, "end": 400}]', "seem to be milliseconds"),
        ("whisper", "[" * 9999, "nested too deeply"),
        ("csv", 'a,b\n1,"secret\n2,"x"\n', "line 2: a cell's quotes are not closed"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_file_is_refused_with_its_cause(refusal, kind, content, cause):
    message = refusal(content, kind, column="a" if kind == "csv" else None)
    assert message.startswith("malformed_document: ")
    assert cause in message
    assert "secret" not in message


@pytest.mark.parametrize(
    ("kind", "options", "cause"),
    [
        ("odt", {}, "`type`"),
        ("srt", {"offsets": "utf16"}, "unknown field `offsets`"),
        ("html", {"to": "vtt"}, "`to` is only for the types srt, vtt, ass, whisper"),
        ("srt", {"format": "html"}, "`format` is only for the types csv, text"),
        ("srt", {"color": "gold"}, "`color`: must be a hexadecimal colour"),
        ("srt", {"color": "#fff", "markers": ["<", ">"]}, "not both"),
        ("srt", {"encoding": "zlib"}, "`encoding`: must name a text encoding"),
        ("srt", {"top_m": 0}, "`top_m`"),
        ("srt", {"encoding": "cp1252", "markers": ["→", "←"], "top_m": 1}, "cannot be written"),
        ("pptx", {"markers": ["<", ">"]}, "`markers` is only for the types srt"),
        ("csv", {}, "needs `column`"),
    ],
)
def test_a_wrong_option_is_named(refusal, kind, options, cause):
    message = refusal(CUE, kind, **options)
    assert message.startswith("invalid_request: ")
    assert cause in message


@pytest.mark.parametrize(
    ("kind", "content", "options", "limit"),
    [
        ("srt", CUE * 3, {"limits": {"max_document_text_bytes": 99}}, "max_document_text_bytes"),
        ("srt", CUE * 3, {"limits": {"max_document_bytes": 99}}, "max_document_bytes"),
        (
            "srt",
            CUE,
            {"limits": {"max_document_text_bytes": 99}, "markers": ["<" * 99, ">"], "top_m": 1},
            "the marks would add more",
        ),
        ("html", "<p>" + "a " * 50_001, {}, "100,000 characters"),
        ("markdown", "```\n" + "\n" * 16_001, {}, "16,000 lines"),
        ("csv", "a\n" + "," * 9 + "\n" + "a" * 100_001, {"column": "a"}, "100,000 characters"),
        (
            "whisper",
            "[" + "0," * 750_000 + "0]",
            {"limits": {"max_document_text_bytes": 6_000_000}},
            "750,000 JSON values",
        ),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_limit_is_named(refusal, kind, content, options, limit):
    message = refusal(content, kind, **options)
    assert message.startswith("document_too_large: ")
    assert limit in message


def test_a_paragraph_longer_than_is_scored_at_once_is_marked_to_its_end(marked):
    result = marked("A sale is on. " * 700, "markdown", only=["sale"])
    assert result == "A **sale** is on. " * 700


@pytest.mark.parametrize(
    ("kind", "frame", "markers"),
    [("srt", CUE, ("<b>", "</b>")), ("html", "<p>secret", ("<strong>", "</strong>"))],
)
def test_a_file_of_one_short_text_is_marked_as_that_text(marked, emphasizer, kind, frame, markers):
    text = "See you in Los Angeles"
    expected = emphasizer.emphasize(text, markers=markers).formatted
    assert marked(frame.replace("secret", text), kind) == frame.replace("secret", expected)


def test_progress_only_grows(emphasizer, monkeypatch):
    monkeypatch.setattr("emplite.documents.job._STEP_SECONDS", 0)
    options = parse_document_options({"type": "whisper"})
    shares = list(mark_document(samples.transcript(3), options, emphasizer.scorer))
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


def test_no_format_is_imported_before_its_first_file():
    imported = run(sys.executable, "-c", "import sys, emplite.documents; print(*sys.modules)")
    assert "emplite.documents.job" in imported
    for module in ("markdown_it", "documents.office", "documents.markup", "subtitles.srt"):
        assert module not in imported


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ("    code\n", {}, "the file has no prose."),
        ("It was on the way.\n", {"threshold": 1}, "no word reached the threshold of 1."),
        ("It was **on** the way.\n", {}, "the file has its emphasis already"),
    ],
)
def test_the_warning_says_why_nothing_was_marked(mark, source, options, cause):
    [warning] = mark(source, "markdown", **options).warnings
    assert warning.code == "nothing_marked"
    assert cause in warning.message


@pytest.mark.parametrize(
    ("main_part", "extension", "media_type"),
    [
        (f"{OFFICE}.presentation", ".pptx", f"{OFFICE}.presentation"),
        (f"{OFFICE}.slideshow", ".ppsx", f"{OFFICE}.slideshow"),
        (f"{OFFICE}.template", ".potx", f"{OFFICE}.template"),
        (WITH_MACROS, ".pptm", f"{WITH_MACROS}.12"),
    ],
)
def test_a_deck_keeps_its_kind(mark, main_part, extension, media_type):
    with ZipFile(io.BytesIO(samples.deck(1))) as old, ZipFile(saved := io.BytesIO(), "w") as new:
        for name in old.namelist():
            usual = f"{OFFICE}.presentation.main".encode()
            new.writestr(name, old.read(name).replace(usual, f"{main_part}.main".encode()))
    result = mark(saved.getvalue(), "pptx")
    assert (result.extension, result.media_type) == (extension, media_type)


def test_a_commented_out_charset_is_not_obeyed(mark):
    source = '<!-- <meta charset="latin1"> --><p>A café is open'
    assert mark(source, "html", only=["café"]).content.decode().count("<strong>café</strong>") == 1
