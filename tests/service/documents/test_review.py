"""Listing marks, leaving some out, and making the rest."""

import csv
import io
import re
import shlex
from pathlib import Path

import pytest
from tests.service.documents import samples

from emplite.cli import main

NOTE = (
    "# Prices\n\nTea is 3.10 at the café,\nand -5% on Mondays.\n\n+Tea is free, and tea is hot.\n"
)
TERMS = ["tea", "3.10", "café", "-5%"]
ONLY_TERMS = ["--threshold", "1", *(f"--always={term}" for term in TERMS)]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("note.md").write_text(NOTE)


def listed(*arguments):
    assert main(["mark", *arguments, "--list", "marks.csv"]) == 0
    return list(csv.DictReader(io.StringIO(Path("marks.csv").read_text("utf-8-sig"))))


def save(rows, encoding="utf-8-sig", delimiter=","):
    with Path("marks.csv").open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def test_a_change_says_where_it_is(mark):
    result = mark(NOTE, "markdown", only=TERMS)
    assert [(c.number, c.place, c.text, c.reason) for c in result.changes[1:4]] == [
        (2, "line 3", "3.10", "always"),
        (3, "line 3", "café", "always"),
        (4, "line 4", "-5%", "always"),
    ]
    assert result.changes[0].context == "Tea is 3.10 at the café, and -5% on Mondays."
    assert [c.context[c.start : c.end] for c in result.changes] == [c.text for c in result.changes]
    assert result.marks == len(result.changes) == 6


def test_skipping_marks_leaves_the_others_as_they_were(mark):
    source = samples.markdown(9)
    every, some = (mark(source, "markdown", skip=skip) for skip in (None, "5, 1-3,2,900"))
    assert some.changes == [c for c in every.changes if c.number not in (1, 2, 3, 5)] != []
    assert some.content.count(b"**") == 2 * some.marks == 2 * (every.marks - 4)


def test_the_list_is_all_that_is_written_and_holds_no_formula():
    rows = listed("note.md", *ONLY_TERMS)
    assert sorted(map(str, Path().iterdir())) == ["marks.csv", "note.md"]
    assert (rows[3]["text"], rows[4]["context"][:5]) == ("'-5%", "'+Tea")
    assert {"file": "note.md", "place": "line 6"}.items() <= rows[5].items()


@pytest.mark.parametrize(
    ("encoding", "delimiter"), [("utf-8-sig", ";"), ("cp1252", ","), ("utf-16", "\t")]
)
def test_a_list_that_a_spreadsheet_saved_again_applies_exactly(encoding, delimiter):
    rows = listed("note.md", *ONLY_TERMS)
    rows[1]["text"] = "3,1"
    rows[1]["probability"] = "0,5"
    left = [rows[5], rows[3], dict.fromkeys(rows[0], ""), rows[1], rows[2], rows[3]]
    save([{"my notes": "", **row} for row in left], encoding, delimiter)
    assert main(["mark", "note.md", "--apply", "marks.csv", "-o", "out.md"]) == 0
    assert Path("out.md").read_text() == (
        "# Prices\n\nTea is **3.10** at the **café**,\nand **-5%** on Mondays.\n\n"
        "+Tea is free, and **tea** is hot.\n"
    )


@pytest.mark.parametrize(
    ("name", "content", "flags"),
    [
        ("a.pptx", samples.deck(2), "--color #fc0"),
        ("a.html", samples.html(4), "--top-m 2 --always map"),
        ("a.srt", samples.subtitles(1)[0], "--every-cue"),
        ("a.json", samples.transcript(1), "--cue-words 1 --keep-together 'we are proud'"),
        ("a.csv", samples.csv(4), "--column Headline --format slack"),
        ("a.txt", "Our café opens on Monday.".encode("cp1252"), "--encoding cp1252 --markers < >"),
    ],
    ids=lambda value: str(value)[:9],
)
def test_a_whole_list_gives_what_its_options_would_have_given(name, content, flags):
    Path(name).write_bytes(content)
    assert listed(name, *shlex.split(flags))
    assert main(["mark", name, *shlex.split(flags), "-o", "direct"]) == 0
    assert main(["mark", name, "--apply", "marks.csv", "-o", "applied"]) == 0
    assert Path("applied").read_bytes() == Path("direct").read_bytes() != content


@pytest.mark.parametrize(
    ("note", "edit", "cause"),
    [
        (NOTE.replace("free", "cheap"), {}, "row 7 of the list does not fit the file: its words"),
        (NOTE.replace("tea is", "teas "), {}, "row 7 of the list does not fit the file: its words"),
        (
            NOTE.replace("café", "**café**"),
            {},
            "row 4 of the list does not fit the file: its words",
        ),
        (NOTE.split("+")[0], {}, "row 6 of the list does not fit the file: the file ends"),
        (NOTE, {"text": "coffee"}, "row 2 of the list does not fit the file: its `text`"),
        (NOTE, {"key": ""}, "row 2 of the list does not fit the file: its `key`"),
        (NOTE, {"file": "other.md"}, "row 2 of the list does not fit the file: it is for other.md"),
    ],
)
def test_a_list_that_does_not_fit_names_the_row_and_nothing_is_written(capsys, note, edit, cause):
    Path("a.md").write_text("Tea is served.")
    rows = listed("note.md", "a.md", *ONLY_TERMS)
    save([rows[0] | edit, *rows[1:]])
    Path("note.md").write_text(note)
    assert main(["mark", "a.md", "note.md", "--apply", "marks.csv", "-o", "out"]) != 0
    assert cause in capsys.readouterr().err
    assert not Path("out").exists()


def test_a_list_follows_a_folder_that_was_moved():
    Path("old/part").mkdir(parents=True)
    for name in ("old/a.md", "old/part/a.md"):
        Path(name).write_text("Tea is served.")
    save(listed("old", *ONLY_TERMS)[1:])
    Path("old").rename("new")
    assert main(["mark", "new", "--apply", "marks.csv", "--in-place"]) == 0
    assert Path("new/a.md").read_text() == "Tea is served."
    assert Path("new/part/a.md").read_text() == "**Tea** is served."


def test_a_diff_shows_lines_of_text_and_places_in_a_deck(capsys):
    Path("deck.pptx").write_bytes(samples.deck(1))
    only = ["--threshold", "1", "--always", "Mondays", "--always", "the"]
    assert main(["mark", "note.md", "deck.pptx", "--diff", *only]) == 0
    text, deck = capsys.readouterr().out.split("--- deck.pptx\n+++ deck.pptx\n")
    assert text.startswith("--- note.md\n+++ note.md\n")
    assert text.endswith("@@ -4 +4 @@\n-and -5% on Mondays.\n+and -5% on **Mondays**.\n")
    assert deck.startswith("@@ slide 1 @@\n-")
    assert "**the**" in deck
    assert Path("note.md").read_text() == NOTE


@pytest.mark.parametrize("flags", [[], ["--markers", "«", "»"]])
def test_a_list_cannot_be_applied_twice(capsys, flags):
    listed("note.md", *ONLY_TERMS, *flags)
    statuses = [main(["mark", "note.md", "--apply", "marks.csv", "--in-place"]) for _ in range(2)]
    assert statuses == [0, 1]
    assert "row 2 of the list does not fit" in capsys.readouterr().err


def test_a_list_fits_captions_that_are_cut_anew():
    Path("talk.json").write_bytes(samples.transcript(1))
    rows = listed("talk.json")
    assert main(["mark", "talk.json", "--apply", "marks.csv", "--cue-words", "1", "-o", "out"]) == 0
    bold = re.findall("<b>(.*?)</b>", Path("out").read_text())
    assert " ".join(bold) == " ".join(row["text"] for row in rows) != ""
