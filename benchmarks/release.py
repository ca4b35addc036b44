"""Measure this checkout or a past commit, each in a process of its own."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.processes import ROOT, emplite

Timer = Callable[[list[str]], float]
"""Scores each text by itself, and gives the seconds that all of them took."""

_PACKAGES = ("service", "model_artifacts")
_PROGRAM = """
import json, sys, time
import emplite

assert emplite.__file__.startswith(sys.argv[1])
emphasize = emplite.Emphasizer().emphasize
for line in sys.stdin:
    texts, started = json.loads(line), time.perf_counter()
    for text in texts:
        emphasize(text)
    print(time.perf_counter() - started, flush=True)
"""


@contextmanager
def checkout(commit: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit, *_PACKAGES], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        yield Path(folder)


@contextmanager
def timer(root: Path) -> Iterator[Timer]:
    """A timer for the code and the model under `root`."""
    core = str(min(os.sched_getaffinity(0)))  # the same for every version
    with subprocess.Popen(
        ["taskset", "-c", core, sys.executable, "-c", _PROGRAM, str(root)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": import_path(root)},
    ) as process:

        def seconds(texts: list[str]) -> float:
            assert process.stdout
            print(json.dumps(texts), file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield seconds


class Start(NamedTuple):
    seconds: float
    mib: float


def start(root: Path) -> Start:
    """Start the service under `root`, and stop it again."""
    with emplite("--drain-seconds", "0", PYTHONPATH=import_path(root)) as server:
        return Start(server.seconds_to_ready, server.resident_mib())


def import_path(root: Path) -> str:
    return os.pathsep.join(str(root / package) for package in _PACKAGES)
