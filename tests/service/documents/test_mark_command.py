import os
import resource
import stat
import subprocess

import pytest
from benchmarks.processes import EMPLITE
from tests.service.documents import samples
from tests.support import run_emplite

from emplite.cli import main
from emplite.documents import ServerLimits

SOURCE = samples.subtitles(1)[0]
ONLY_SALE = ["--always", "sale", "--threshold", "1"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "talk.SRT").write_bytes(SOURCE)
    return tmp_path


def test_the_command_writes_what_the_library_returns(folder, emphasizer):
    assert main(["mark", "talk.SRT", "-o", "out.srt", "--never", "storm", "--color", "#fd6"]) == 0
    expected = emphasizer.emphasize_document(SOURCE, type="srt", never=["storm"], color="#fd6")
    assert (folder / "out.srt").read_bytes() == expected.content != SOURCE
    assert sorted(path.name for path in folder.iterdir()) == ["out.srt", "talk.SRT"]


def test_standard_input_and_output(mark):
    done = run_emplite("mark", "-", "--type", "csv", "--column", "Headline", stdin=samples.csv(3))
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout == mark(samples.csv(3), "csv", column="Headline").content


def test_the_output_s_name_chooses_the_captions(folder):
    (folder / "talk.json").write_bytes(samples.transcript(1))
    assert main(["mark", "talk.json", "-o", "talk.vtt"]) == 0
    assert (folder / "talk.vtt").read_text().startswith("WEBVTT")


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("talk.SRT -o ./talk.SRT", 2, "the output is the input file"),
        ("talk.SRT -o out.md", 2, "the output will be srt, but its name says markdown"),
        ("talk.odt -o out", 2, "give --type"),
        ("lost.srt -o out", 2, "cannot read lost.srt"),
        ("talk.SRT -o no/out", 2, "cannot write no/out"),
        ("talk.SRT -o out --max-xml-depth 0", 2, "--max-xml-depth must be"),
        ("talk.SRT -o out --type vtt", 1, "talk.SRT: the file is srt, not vtt"),
        ("talk.SRT -o out --max-document-bytes 9", 1, "(raise it with --max-document-bytes)"),
        ("talk.SRT --list talk.SRT", 2, "the output is the input file"),
        ("talk.SRT --to vtt --in-place", 2, "cannot be marked in place"),
        (". --skip 2 -o out", 2, "--skip is for one file"),
        (".", 2, "give -o FOLDER"),
        (". -o talk.SRT/out", 2, "cannot write"),
        ("show.ppsx -o deck.pptx", 2, "Office would not open"),
    ],
)
def test_a_failed_run_says_why_and_changes_nothing(folder, capsys, arguments, status, cause):
    assert main(["mark", *arguments.split()]) == status
    assert cause in capsys.readouterr().err
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {"talk.SRT": SOURCE}


def test_warnings_go_to_standard_error(folder, capsys):
    (folder / "code.md").write_text("    code\n")
    assert main(["mark", "code.md", "-o", "out.md"]) == 0
    assert "code.md: Nothing was marked" in capsys.readouterr().err


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def contents(folder):
    return {str(p.relative_to(folder)): p.read_text() for p in folder.rglob("*") if p.is_file()}


def test_a_folder_keeps_its_shape_and_a_failure_stops_nothing(folder, capsys):
    write(
        folder / "site",
        {
            "a.srt": "no cues",
            "deep/er/b.md": "A sale is on",
            "c.txt": "One sale today",
            "ads.csv": "Text\nsale\n",
            "package.json": '{"name": "site"}',
            "logo.png": "sale",
            ".git/d.md": "A sale is on",
        },
    )
    for _ in range(2):  # the second run must not take its own output for input
        assert main(["mark", "site", "-o", "site/out", *ONLY_SALE]) == 1
    assert contents(folder / "site/out") == {
        "deep/er/b.md": "A **sale** is on",
        "c.txt": "One **sale** today",
    }
    said = capsys.readouterr().err
    assert "a.srt: the file has no cues" in said
    assert "ads.csv: passed over" in said
    assert "package.json: passed over" in said


def test_each_of_several_files_takes_the_options_of_its_type(folder):
    write(folder, {"ads.csv": "Text\nsale\n", "talk.json": samples.transcript(1)})
    flags = ["--column", "Text", "--cue-words", "2", *ONLY_SALE]
    assert main(["mark", "ads.csv", "talk.json", "talk.SRT", "-o", "out", *flags]) == 0
    written = contents(folder / "out")
    assert sorted(written) == ["ads.csv", "talk.SRT", "talk.srt"]
    assert written["ads.csv"] == "Text\n**sale**\n"


def test_in_place_keeps_links_and_modes_and_leaves_unchanged_files_alone(folder):
    write(folder, {"a.md": "A sale is on", "b.md": "Nothing is on"})
    (folder / "link.md").symlink_to("a.md")
    (folder / "a.md").chmod(0o664)
    untouched = (folder / "b.md").stat().st_ino
    assert main(["mark", "link.md", "b.md", "--in-place", *ONLY_SALE]) == 0
    assert (folder / "link.md").is_symlink()
    assert (folder / "a.md").read_text() == "A **sale** is on"
    assert stat.S_IMODE((folder / "a.md").stat().st_mode) == 0o664
    assert (folder / "b.md").stat().st_ino == untouched


@pytest.mark.parametrize("flags", ["-o new.srt", "-o old.srt", "--list list.csv"])
def test_a_private_input_gives_a_private_output(folder, flags):
    write(folder, {"old.srt": "public"})
    (folder / "talk.SRT").chmod(0o600)
    assert main(["mark", "talk.SRT", *flags.split()]) == 0
    assert stat.S_IMODE((folder / flags.split()[1]).stat().st_mode) == 0o600


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError(28, "No space left")])
def test_a_write_that_is_cut_short_leaves_the_old_file(folder, monkeypatch, failure):
    def fail(_):
        raise failure

    monkeypatch.setattr("os.fsync", fail)
    assert main(["mark", "talk.SRT", "--in-place"]) in (2, 130)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {"talk.SRT": SOURCE}


def test_a_full_disk_is_a_failure_when_output_is_unbuffered(folder):
    with (folder / "out").open("wb") as output:
        done = subprocess.run(
            [*EMPLITE, "mark", "talk.SRT"],
            stdout=output,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
    assert (done.returncode, done.stderr) == (1, b"emplite: File too large\n")


def test_the_command_takes_more_than_a_server_does(folder):
    wide = "x" * ServerLimits().max_bytes("csv")
    write(folder, {"big.csv": f"Text,Notes\n{'sale,x' + chr(10) * 9}sale,{wide}\n"})
    assert main(["mark", "big.csv", "--column", "Text", "--in-place", *ONLY_SALE]) == 0
    assert (folder / "big.csv").read_text().endswith(f"**sale**,{wide}\n")
