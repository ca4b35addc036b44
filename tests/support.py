import os
import subprocess

import pytest
from benchmarks.processes import EMPLITE, find_tool
from hypothesis import strategies as st

_FRAGMENTS = [
    *"sale Big don't 50% $9.99 #tag U.S. 1. 2) a_b www.example.org hi@example.org".split(),  # noqa: SIM905
    *"*_`~[]()<>&#\\!|=+-.,:'\"",
    *[
        "**",
        "&amp;",
        "&#10;",
        "<b>",
        "]]>",
        "---",
        "```",
        "🔥",
        "👨‍👩‍👧",
        "e\u0301",
        "€",
        "今",
        "½",
        "İ",
    ],
    *[" ", " ", " ", "    ", "\t", "\n", "\n\n", "\r\n", "\r", "\xa0", "\u200b", "\u2028", "\x0b"],
]
awkward_texts = st.lists(
    st.sampled_from(_FRAGMENTS) | st.characters(codec="utf-8"), max_size=14
).map("".join)


def unavailable(what):
    if os.environ.get("CI"):
        pytest.fail(f"CI must provide {what}")
    pytest.skip(f"needs {what}")


def tool(name):
    return find_tool(name) or unavailable(name)


def run(*command, timeout=900, **options):
    """Run a command that must succeed, and return what it printed."""
    done = subprocess.run(command, capture_output=True, text=True, timeout=timeout, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def run_emplite(*arguments, stdin=b"", **options):
    return subprocess.run(
        [*EMPLITE, *map(str, arguments)], input=stdin, capture_output=True, timeout=120, **options
    )


def probabilities(result):
    return [word.probability for word in result.words]


def close_to(expected):
    """Within one in the last decimal."""
    return pytest.approx(expected, abs=1.01e-4)


def assert_problem(response, status, code):
    assert response.headers["content-type"] == "application/problem+json"
    problem = response.json()
    assert (response.status_code, problem["status"], problem["code"]) == (status, status, code)
    return problem["detail"]
