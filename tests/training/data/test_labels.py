import csv
from math import nan

import pytest

from emplite_training.data.corpus import read_labelled
from emplite_training.data.labels import LabelledLine, on_tokens
from emplite_training.data.model_labelled import read_model_labelled, table_lines
from emplite_training.errors import TrainingError
from emplite_training.files import write_text

HEADER = "kind\ttokens\temphasis\tjoin\n"


def same(expected):
    return pytest.approx(expected, nan_ok=True)


def test_a_join_is_the_share_who_marked_both_of_those_who_marked_either(tmp_path):
    marks = {"Ice": "B|B|O|O", "cream": "I|O|B|O", "for": "O|O|O|O", "all": "O|O|O|O"}
    (path := tmp_path / "own.txt").write_text(
        "".join(f"S\t{word}\t{readers}\t0\t0.5\n" for word, readers in marks.items())
    )
    assert read_labelled(path)[0].line.joins == same([1 / 3, 0, 0, nan])


def test_joins_are_unknown_without_the_readers_own_marks(tmp_path):
    (path := tmp_path / "own.txt").write_text("Ice\t0.5\ncream\t0.5\n")
    assert read_labelled(path)[0].line.joins == same([nan, nan])


def test_labels_move_to_the_services_tokens():
    line = on_tokens(["Don't", "wait,", "come"], [0.2, 0.4, 0.6], [0.3, 0.1, nan])
    assert line.tokens == ["Do", "n't", "wait", ",", "come"]
    assert line.emphasis == [0.2, 0.2, 0.4, 0, 0.6]
    assert line.joins == same([1, 0.3, nan, nan, nan])


@pytest.mark.parametrize("name", ["part.tsv", "part.tsv.gz", "part.tsv.xz"])
def test_a_written_table_reads_back(tmp_path, name):
    lines = [
        LabelledLine(['"', "Big", "sale", '"'], [0, 0.57, 1, 0.01], [0.05, 0.9, 0, nan]),
        LabelledLine(["No", "joins"], [0.5, 0.25], [nan, nan]),
        LabelledLine(["Alone"], [0.75], [nan]),
    ]
    write_text(table_lines(("sign", line) for line in lines), tmp_path / name)
    for (kind, read), line in zip(read_model_labelled(tmp_path / name), lines, strict=True):
        assert (kind, read.tokens, read.emphasis) == ("sign", line.tokens, line.emphasis)
        assert read.joins == same(line.joins)


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_a_table_that_a_spreadsheet_saved_reads_the_same(tmp_path, quoting):
    rows = [HEADER.split(), ["Poster ", '" Hi "', "0 90 0", "5 5"], ["poster", "Yes", "80", ""]]
    with (path := tmp_path / "part.tsv").open("w", encoding="utf-16", newline="") as file:
        csv.writer(file, delimiter="\t", quoting=quoting).writerows(rows)
    read = [(kind, line.tokens) for kind, line in read_model_labelled(path)]
    assert read == [("poster", ['"', "Hi", '"']), ("poster", ["Yes"])]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "must start with"),
        ("Big\t0.5\n", "--format table"),
        (HEADER + "sign\tBig sale\n", ":2: found 2 columns"),
        (HEADER + "sign\tBig sale\t50\t5\n", ":2: found 2 tokens, 1 emphasis"),
        (HEADER + "sign\tBig sale\t50 50\t5 5\n", "2 joins"),
        (HEADER + "sign\tBig sale\t0.5 50\t5\n", "whole per cent from 0 to 100, not '0.5'"),
        (HEADER + "sign\tBig sale\t50 50\t101\n", "not '101'"),
    ],
)
def test_a_bad_table_is_reported(tmp_path, content, cause):
    (path := tmp_path / "part.tsv").write_text(content)
    with pytest.raises(TrainingError, match=cause):
        list(read_model_labelled(path))


@pytest.mark.parametrize("name", ["part.tsv.gz", "part.tsv.xz"])
@pytest.mark.parametrize("damage", [slice(None, -12), slice(3, None)])
def test_a_damaged_archive_is_reported(tmp_path, name, damage):
    write_text([HEADER, "sign\tBig\t50\t\n" * 99], path := tmp_path / name)
    path.write_bytes(path.read_bytes()[damage])
    with pytest.raises(TrainingError, match="cannot read"):
        list(read_model_labelled(path))
