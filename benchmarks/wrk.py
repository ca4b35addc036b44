"""Send bounded load to a loopback server with wrk."""

import json
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from benchmarks.processes import CLIENT_CORE, Server


class Load(NamedTuple):
    requests: int
    rate: float
    p50: float
    p99: float
    failed: int
    cpu: float
    """The server's microseconds for each request."""


def post_texts(server: Server, texts: Iterable[str], connections: int, seconds: int) -> Load:
    """Latencies are in milliseconds. Any answer but a 200 counts as failed."""
    with tempfile.NamedTemporaryFile("w") as bodies:
        bodies.writelines(json.dumps({"text": text}) + "\n" for text in texts)
        bodies.flush()
        script = str(Path(__file__).with_name("post.lua"))
        options = ["-t1", f"-c{connections}", f"-d{seconds}s", "-s", script]
        command = [*CLIENT_CORE, "wrk", *options, f"{server.url}/emphasize", "--", bodies.name]
        before = server.cpu_seconds()
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    totals = json.loads(output.splitlines()[-1])
    return Load(**totals, cpu=(server.cpu_seconds() - before) / totals["requests"] * 1e6)
