"""Send bounded load to a loopback server with wrk."""

import json
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.processes import Server


class Load(NamedTuple):
    requests: int
    rate: float
    p50: float
    p99: float
    failed: int


def post_texts(
    server: Server, texts: Iterable[str], connections: int, seconds: int, prefix: Sequence[str] = ()
) -> Load:
    """Latencies are in milliseconds. Any answer but a 200 counts as failed."""
    with tempfile.NamedTemporaryFile("w") as bodies:
        bodies.writelines(json.dumps({"text": text}) + "\n" for text in texts)
        bodies.flush()
        script = str(Path(__file__).with_name("post.lua"))
        options = ["-t1", f"-c{connections}", f"-d{seconds}s", "-s", script]
        command = [*prefix, "wrk", *options, f"{server.url}/emphasize", "--", bodies.name]
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return Load(**json.loads(output.splitlines()[-1]))
