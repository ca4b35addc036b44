"""The GitHub Actions workflow, as far as it can be checked without GitHub."""

import re

import pytest
from benchmarks.processes import ROOT

from tests.support import run, tool

WORKFLOW = ROOT / ".github" / "workflows" / "checks.yml"


@pytest.mark.full
def test_actionlint_finds_no_fault():
    run(tool("actionlint"), WORKFLOW)


def test_it_calls_the_same_make_targets_as_the_local_script():
    def targets(path):
        return set(re.findall(r"\bmake ([\w-]+)$", path.read_text(), re.MULTILINE))

    assert targets(WORKFLOW) == targets(ROOT / ".ci" / "run") == {"lint", "test", "test-all"}
