"""Run the programs in examples/, which the docs point to."""

import os
import shutil
import subprocess
import sys
import wave
from contextlib import ExitStack
from pathlib import Path

import pytest
from benchmarks.processes import ROOT

from emplite.model.bundle import MODEL_FILE, default_folder
from emplite.model.features import network_inputs
from tests.support import run, tool

pytestmark = pytest.mark.full

EXAMPLES = ROOT / "examples"


def test_python_client(server):
    texts = "Sale!", "x" * 10_001
    printed = run(sys.executable, EXAMPLES / "python_client.py", server.url, *texts)
    assert printed == "**Sale**!\ntext_too_long\n"


def test_javascript_with_utf16_offsets(server):
    assert run(tool("node"), EXAMPLES / "utf16_offsets.mjs", server.url, "🔥🔥 Sale!") == "Sale\n"


@pytest.mark.parametrize("by_address", [False, True])
def test_dask_gives_the_marks_of_the_library(emphasizer, tmp_path, by_address):
    import pyarrow as pa  # not installed for the core tests
    import pyarrow.parquet as pq
    from dask.distributed import Client, LocalCluster

    def count_loads():
        from emplite.model.bundle import _reload

        return _reload.cache_info().misses

    texts = ["Fresh bread every morning", None, "Fish & chips for $5", "", "x" * 10_001]
    others = {"id": [2**60 + 1, None, 3, 4, 5], "tags": [["a"], [], None, ["b", "c"], []]}
    table = pa.table({"title": texts, **others})
    source, target = tmp_path / "source", tmp_path / "target"
    source.mkdir()
    for row in range(len(table)):
        pq.write_table(table[row : row + 1], source / f"{row}.parquet")
    command = [sys.executable, EXAMPLES / "parquet_column.py", source, target, "title"]
    with ExitStack() as stack:
        if by_address:
            cluster = LocalCluster(n_workers=2, dashboard_address="127.0.0.1:0")
            command += ["--scheduler", stack.enter_context(cluster).scheduler_address]
        run(*command)
        if by_address:
            with Client(cluster) as client:
                assert max(client.run(count_loads).values()) == 1

    written = pq.read_table(target).to_pydict()
    assert {name: written[name] for name in table.column_names} == table.to_pydict()
    first, second = (emphasizer.emphasize(text, format="html").formatted for text in texts[:3:2])
    assert "<strong" in first
    assert written["title_marked"] == [first, None, second, "", None]
    assert written["title_error"][:4] == [None] * 4
    assert "10,000" in written["title_error"][4]
    again = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert "exists; name a new folder" in again.stderr


@pytest.mark.parametrize("script", ["speech.sh", "prosody.sh"])
def test_espeak_speaks_the_emphasis_and_not_the_markup(tmp_path, script):
    text, stressed, plain = "Fish & chips are wonderful", tmp_path / "a.wav", tmp_path / "b.wav"
    run(tool("espeak-ng"), "-w", plain, text)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    run("sh", EXAMPLES / script, text, stressed, env=os.environ | {"PATH": path})
    with wave.open(str(stressed)) as longer, wave.open(str(plain)) as shorter:
        assert 1 < longer.getnframes() / shorter.getnframes() < 1.8


@pytest.fixture(scope="module")
def on_device(tmp_path_factory):
    folder = tmp_path_factory.mktemp("device") / "example"
    shutil.copytree(EXAMPLES / "on_device", folder, ignore=shutil.ignore_patterns("node_modules"))
    run(tool("npm"), "ci", "--ignore-scripts", "--no-audit", "--no-fund", cwd=folder)
    return folder / "score.js"


@pytest.mark.parametrize(
    "tokens",
    [
        "Do n't miss OUR Café ’ zzyzx internationalisation 50 % 🔥 !",
        "DREAM ON , I SAY , DREAM OF DREAMS",
    ],
)
def test_onnxruntime_web_gives_the_same_outputs(on_device, emphasizer, tokens):
    bundle, tokens = emphasizer.bundle, tokens.split()
    inputs = network_inputs([bundle.featurizer.describe(tokens)], [["NN"] * len(tokens)])
    inputs["tag_ids"][:] = 0
    printed = run(tool("node"), on_device, default_folder() / MODEL_FILE, *tokens)
    scores = [float(line.split("\t")[1]) for line in printed.splitlines()]
    assert scores == pytest.approx(bundle.runtime.run(inputs).probabilities[0].tolist(), abs=1e-4)
