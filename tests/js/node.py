"""Run npm, and the packed library in Node."""

import json
from pathlib import Path

from tests.support import run, tool

JS = Path(__file__).parents[2] / "js"


def npm(*arguments, cwd):
    return run(tool("npm"), *arguments, "--no-audit", "--no-fund", cwd=cwd)


def answers_in_node(project, requests, model=None):
    """The library's result for each body of POST /emphasize."""
    folder = [model] if model else []
    printed = run(
        tool("node"),
        "answer.js",
        *folder,
        cwd=project,
        input=json.dumps(requests),
        encoding="utf-8",
    )
    return json.loads(printed)
