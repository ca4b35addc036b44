"""The commands of `emplite-train` and their flags."""

import re
import sys
from pathlib import Path

import pytest
from tests.support import close_to, probabilities, run

from emplite import Emphasizer

TRAIN = Path(sys.executable).with_name("emplite-train")
STAGE = "--data --cache --set --threads"


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        ("download", "--data --source"),
        ("train", f"--recipe --output {STAGE}"),
        ("teacher", f"--recipe {STAGE}"),
        ("label", f"FILE OUTPUT --recipe {STAGE}"),
        ("evaluate", "--data --model --plot"),
        ("predict", "FILE OUTPUT --model"),
        ("reproduce", f"--table --row --seeds --results {STAGE}"),
        ("report", "--data --results --docs"),
    ],
)
def test_a_command_has_its_arguments(command, arguments):
    usage = run(TRAIN, command, "--help").partition("\n\n")[0]
    flags = re.findall(r"\[(--[\w-]+)", usage)
    positional = re.findall(r"[A-Z]+", re.sub(r"\[-.*?\]", "", usage, flags=re.DOTALL))
    expected = arguments.split()
    assert {name for name in expected if name.startswith("--")} <= set(flags)
    assert positional == [name for name in expected if name.isupper()]


def test_predict_writes_the_submission_format(stored_bundle, tmp_path):
    task, submission = tmp_path / "task.txt", tmp_path / "submission.txt"
    task.write_text("S_1_0\tBig\nS_1_1\tsale\n\n")
    run(TRAIN, "predict", task, submission, "--model", stored_bundle)
    written = submission.read_text()
    rows = [line.split("\t") for line in written.splitlines() if line]
    assert [row[:2] for row in rows] == [["S_1_0", "Big"], ["S_1_1", "sale"]]
    expected = probabilities(Emphasizer(stored_bundle).emphasize(words=["Big", "sale"]))
    assert [float(row[2]) for row in rows] == close_to(expected)
    assert written.endswith("\n\n")
