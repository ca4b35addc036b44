"""Run the programs in examples/, which the docs point to."""

import json
import os
import shutil
import sys
import wave
from pathlib import Path

import pytest
from benchmarks.processes import ROOT

from emplite.model.bundle import MODEL_FILE, default_folder
from emplite.model.features import network_inputs
from tests.support import run, tool

EXAMPLES = ROOT / "examples"


def test_python_client(server):
    texts = "Sale!", "x" * 10_001
    printed = run(sys.executable, EXAMPLES / "python_client.py", server.url, *texts)
    assert printed == "**Sale**!\ntext_too_long\n"


def test_javascript_with_utf16_offsets(server):
    assert run(tool("node"), EXAMPLES / "utf16_offsets.mjs", server.url, "🔥🔥 Sale!") == "Sale\n"


def test_timed_captions(server):
    timed = [{"word": " the", "start": 1, "end": 1.2}, {"word": " R&D!", "start": 1.2, "end": 62}]
    printed = run(sys.executable, EXAMPLES / "captions.py", server.url, input=json.dumps(timed))
    assert printed == "WEBVTT\n\n00:00:01.000 --> 00:01:02.000\nthe <b>R&amp;D!</b>\n"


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
