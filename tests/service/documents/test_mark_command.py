import pytest
from tests.service.documents import samples
from tests.support import run_emplite

from emplite.cli import main

SOURCE = samples.subtitles(1)[0]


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
        ("talk.SRT -o out.vtt", 2, "the output will be srt, but its name says vtt"),
        ("talk.txt -o out", 2, "give --type"),
        ("lost.srt -o out", 2, "cannot read lost.srt"),
        ("talk.SRT -o no/out", 2, "cannot write no/out"),
        ("talk.SRT -o out --max-xml-depth 0", 2, "--max-xml-depth must be"),
        ("talk.SRT -o out --type vtt", 1, "talk.SRT: the file is srt, not vtt"),
        ("talk.SRT -o out --max-document-bytes 9", 1, "over the limit of 9 bytes"),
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
