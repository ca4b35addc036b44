"""Which parts of training may know of which."""

import ast
import sys
from pathlib import Path

import pytest
from tests.support import run

import emplite_training

PACKAGE = Path(emplite_training.__file__).parent
BASE = {"errors", "files", "cache", "recipe", "device", "batching"}
MAY_IMPORT = {
    "recipe": {"errors"},
    "data": {"errors", "files", "recipe", "recipe_reading", "data"},
    "student": BASE | {"data", "evaluation", "student"},
    "teacher": BASE | {"data", "evaluation", "student", "teacher"},
    "evaluation": {"errors", "files", "recipe", "data", "evaluation", "student"},
}


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                package, *parts = (prefix + alias.name).split(".")
                if package == PACKAGE.name:
                    yield parts[0]


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_a_part_imports_only_those_below_it(part):
    paths = [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/*.py")]
    imported = {name for path in paths for name in imported_parts(path)}
    assert "errors" in imported
    assert imported <= MAY_IMPORT[part]


def without_pytorch(*arguments):
    script = (
        "import sys; sys.modules['torch'] = sys.modules['transformers'] = None\n"
        "sys.stderr = sys.stdout\n"
        "from emplite_training.cli import main; print('status', main(sys.argv[1:]))"
    )
    return run(sys.executable, "-c", script, *map(str, arguments))


def test_predict_and_evaluate_run_without_pytorch(data, tmp_path):
    assert "status 0" in without_pytorch("predict", data / "dev.txt", tmp_path / "out.txt")
    assert "dev_high" in without_pytorch("evaluate", "--data", data)


def test_download_runs_without_pytorch(mirror, tmp_path):
    assert "has sha256" in without_pytorch("download", "--data", tmp_path, "--source", mirror)


def test_training_without_pytorch_gives_an_install_hint():
    printed = without_pytorch("train")
    assert "[train]" in printed
    assert "status 2" in printed
