"""Build and start the wheel and the image. Slow, so they run only where they are asked for."""

import json
import os
import re
import shlex
import sys
from pathlib import Path

import psutil
import pytest
from benchmarks.processes import ROOT, Server, free_port
from tests.service.documents import samples
from tests.support import run, tool, unavailable

pytestmark = pytest.mark.full

BUILDAH = ("buildah", "--storage-driver", "vfs")


def assert_serves(server):
    result = server.client.post("/emphasize?always=sale&never=The", content="The sale").json()
    assert [span["text"] for span in result["spans"]] == ["sale"]
    assert server.metric("emplite_requests_total", route="/emphasize", status="200") == 1
    for path in ("/", "/docs", "/static/swagger-ui-bundle.js"):
        assert server.client.get(path).status_code == 200
    for query, content in {
        "srt": samples.subtitles(1)[0],
        "whisper&to=vtt": samples.transcript(1),
        "whisper&to=ass": samples.transcript(1),
        "pptx": samples.deck(1),
        "text": b"Don't miss our winter sale!",
        "markdown": samples.markdown(1),
        "html": samples.html(1),
        "csv&column=Headline": samples.csv(1),
    }.items():
        marked = server.client.post(
            f"/emphasize/document?density=0.3&type={query}", content=content
        )
        assert int(marked.raise_for_status().headers["emplite-marks"]) > 0


def test_the_wheel_serves_outside_the_checkout(tmp_path):
    if not os.environ.get("EMPLITE_TEST_WHEEL"):
        unavailable("EMPLITE_TEST_WHEEL=1")
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    programs = tmp_path / "venv" / "bin"
    run(programs / "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    run(programs / "pip", "install", *tmp_path.glob("*.whl"))
    installed = {
        each["name"] for each in json.loads(run(programs / "pip", "list", "--format=json"))
    }
    assert not installed & {"torch", "scipy", "transformers"}
    port = free_port()
    command = ["env", "-C", str(tmp_path), str(programs / "emplite"), "serve", f"--port={port}"]
    with Server(command, port, "/readyz") as server:
        assert_serves(server)


@pytest.fixture
def container():
    base = os.environ.get("EMPLITE_TEST_BASE_IMAGE") or unavailable("EMPLITE_TEST_BASE_IMAGE")
    tool("buildah")
    flags = shlex.split(os.environ.get("EMPLITE_TEST_BUILD_FLAGS", ""))
    flags += ["--isolation=chroot", "--pull-never", "--format=docker", "--tag=emplite-test"]
    run(*BUILDAH, "build", *flags, f"--build-arg=BASE_IMAGE={base}", ROOT)
    name = run(*BUILDAH, "from", "--pull-never", "emplite-test").strip()
    yield name
    run(*BUILDAH, "rm", name)
    run(*BUILDAH, "rmi", "emplite-test")


def test_the_image_serves_without_root_or_writes_and_stops_cleanly(container):
    config = json.loads(run(*BUILDAH, "inspect", container))["Docker"]["config"]
    root, port = Path(run(*BUILDAH, "mount", container).strip()), free_port()
    settings = [f"--env=EMPLITE_PORT={port}", "--env=EMPLITE_HOST=127.0.0.1"]
    inside = [*BUILDAH, "run", "--isolation=chroot", *settings, container, "--"]

    with Server([*inside, *config["Entrypoint"], *config["Cmd"]], port, "/readyz") as server:
        assert_serves(server)
        run(*inside, *config["Healthcheck"]["Test"][1:])
        process = psutil.Process(server.process.pid).children(recursive=True)[-1]
        assert process.uids().real == 10001
        process.terminate()
        assert server.process.wait(30) == 0

    assert run("find", root, "-uid", "10001") == ""  # so a read-only root file system will do
    assert not [*root.glob("usr/bin/gcc*"), *root.glob("opt/emplite/lib/*/site-packages/torch")]
    megabytes = int(run("du", "-sb", root / "opt" / "emplite").split()[0]) / 1e6
    promised = re.search(r"adds under (\d+) MB", (ROOT / "docs" / "operations.md").read_text())
    assert megabytes < int(promised[1])
