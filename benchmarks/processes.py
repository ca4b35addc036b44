"""Start servers on loopback, for the benchmarks and the tests, and stop them by their ids."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

import httpx
import psutil
from prometheus_client.parser import text_string_to_metric_families

ROOT = Path(__file__).parent.parent
EMPLITE = (sys.executable, "-m", "emplite")
# Prefixes that give a server and its load a core each. Linux only.
_CORES = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else [0]
SERVER_CORE, CLIENT_CORE = (("taskset", "-c", str(_CORES[at])) for at in (0, -1))


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def find_tool(name: str) -> str | None:
    return shutil.which(name) or shutil.which(name, path="/usr/sbin")


def wait_until(condition: Callable[[], object], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting after {seconds} s")
        time.sleep(0.02)


class Server:
    """A process that is ready once `probe` gives a 200."""

    def __init__(
        self,
        command: Sequence[str],
        port: int,
        probe: str,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self.port, self.url = port, f"http://127.0.0.1:{port}"
        self.client = httpx.Client(base_url=self.url, timeout=60, trust_env=False)
        self._log = tempfile.NamedTemporaryFile("a")  # noqa: SIM115
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("EMPLITE_")}
        self.process = subprocess.Popen(
            command,
            stdout=self._log,
            stderr=self._log,
            cwd=ROOT,
            env=inherited | dict(environment or {}),
        )
        try:
            wait_until(lambda: self._answers(probe))
        except BaseException:
            self.__exit__()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.client.close()
        self.stop()
        self._log.close()

    def stop(self) -> int:
        self.process.terminate()
        try:
            return self.process.wait(40)
        except subprocess.TimeoutExpired:
            self.process.kill()
            return self.process.wait()

    def log(self) -> str:
        return Path(self._log.name).read_text(encoding="utf-8")

    def metric(self, name: str, **labels: str) -> float:
        """The sum of the samples of that name that have those labels."""
        return sum(
            sample.value
            for family in text_string_to_metric_families(self.client.get("/metrics").text)
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )

    def cpu_seconds(self) -> float:
        return sum(psutil.Process(self.process.pid).cpu_times()[:2])

    def resident_mib(self) -> float:
        return psutil.Process(self.process.pid).memory_info().rss / 2**20

    def peak_mib(self) -> float:
        """The most that has been resident at any moment. Linux only."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024

    def workers(self) -> list[psutil.Process]:
        living = []
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.Error):
                if "spawn_main" in " ".join(child.cmdline()):
                    living.append(child)
        return living

    def _answers(self, probe: str) -> bool:
        if self.process.poll() is not None:
            raise RuntimeError(f"the server stopped as it started:\n{self.log()}")
        try:
            return self.client.get(probe).status_code == 200
        except httpx.TransportError:
            return False


def emplite(
    *flags: str, port: int | None = None, prefix: Sequence[str] = (), **environment: str
) -> Server:
    port = port or free_port()
    return Server(
        [*prefix, *EMPLITE, "serve", "--port", str(port), *flags], port, "/readyz", environment
    )


@contextmanager
def nginx(replica_ports: Sequence[int]) -> Iterator[Server]:
    """nginx with deploy/nginx/proxy.conf in front of the replicas."""
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        replicas = " ".join(f"server 127.0.0.1:{each} max_fails=0;" for each in replica_ports)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        config = Path(folder, "nginx.conf")
        config.write_text(f"""
            daemon off; pid {folder}/pid; error_log stderr; events {{}}
            http {{
                access_log off; {" ".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)}
                upstream emplite {{ {replicas} keepalive 32; }}
                server {{ listen 127.0.0.1:{port}; include "{ROOT}/deploy/nginx/proxy.conf"; }}
            }}""")
        command = [find_tool("nginx") or "nginx", "-e", "stderr", "-c", str(config)]
        with Server(command, port, "/healthz") as server:
            yield server
