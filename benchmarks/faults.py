"""Put the service under faults, print what happened, and exit 1 if a promise broke.

Needs Linux, nginx and wrk.
"""

import argparse
import http.client
import json
import random
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import islice
from statistics import median
from threading import Event

import httpx

from benchmarks.processes import Server, emplite, nginx, wait_until
from benchmarks.wrk import post_texts
from emplite import Emphasizer
from emplite.api.settings import Limits

Verdict = tuple[bool, str]

_LIMITS = Limits()
_SMALL = json.dumps({"text": "Don't miss our winter sale!"}).encode()
_MAX_LOAD_SECONDS = 60
_BROKEN = 0
_JSON = {"Content-Type": "application/json"}


def distinct_texts() -> Iterator[str]:
    """Each has a new word as well, which is what would fill an unbounded cache."""
    rng = random.Random(0)
    words = Emphasizer().bundle.runtime.vocabulary[:8000]
    while True:
        made_up = "".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=9))
        yield " ".join([*rng.choices(words, k=rng.randint(5, 15)), made_up])


def exchange(connection: http.client.HTTPConnection, path: str, body: bytes | None) -> int:
    try:
        connection.request("POST" if body else "GET", path, body, _JSON)
        response = connection.getresponse()
        response.read()
    except (OSError, http.client.HTTPException):
        connection.close()
        return _BROKEN
    return response.status


def timed(port: int, path: str, body: bytes | None = None) -> tuple[int, float]:
    """The status and the milliseconds of a request on a new connection."""
    started = time.perf_counter()
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        return exchange(connection, path, body), (time.perf_counter() - started) * 1000


def probe(port: int, seconds: float) -> tuple[list[tuple[int, float]], list[tuple[int, float]]]:
    """Timings of /healthz and of a small request, in turns."""
    health, small = [], []
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        health.append(timed(port, "/healthz"))
        small.append(timed(port, "/emphasize", _SMALL))
        time.sleep(0.02)
    return health, small


@contextmanager
def load(server: Server, connections: int, path: str, body: bytes) -> Iterator[Counter[int]]:
    """Clients that post without a pause. The counter is filled when the block ends."""
    stop, deadline = Event(), time.monotonic() + _MAX_LOAD_SECONDS

    def client() -> Counter[int]:
        seen: Counter[int] = Counter()
        with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)) as line:
            while not stop.is_set() and time.monotonic() < deadline:
                seen[exchange(line, path, body)] += 1
        return seen

    statuses: Counter[int] = Counter()
    with ThreadPoolExecutor(connections) as pool:
        clients = [pool.submit(client) for _ in range(connections)]
        try:
            yield statuses
        finally:
            stop.set()
    for finished in clients:
        statuses += finished.result()


def overload() -> Verdict:
    source, length = distinct_texts(), _LIMITS.max_batch_chars // _LIMITS.max_batch_texts
    texts = [
        " ".join(next(source) for _ in range(12))[:length] for _ in range(_LIMITS.max_batch_texts)
    ]
    # The probes get a process of their own, or they would time this one's 64 threads.
    with emplite() as server, ProcessPoolExecutor(1) as prober:
        idle = median(elapsed for _, elapsed in prober.submit(probe, server.port, 1).result()[1])
        with load(server, 64, "/emphasize/batch", json.dumps({"texts": texts}).encode()) as seen:
            probes, small = prober.submit(probe, server.port, 10).result()
            memory = server.resident_mib()
        after = probe(server.port, 1)[1]
    slowest = max(elapsed for _, elapsed in probes)
    all_served = {status for status, _ in probes + small + after} == {200}
    return set(seen) == {200, 429} and all_served and slowest < 250, (
        f"{seen[200]} batches got 200, {seen[429]:,} got 429 and "
        f"{seen.total() - seen[200] - seen[429]} anything else. Slowest `/healthz` {slowest:.0f} "
        f"ms, slowest small request {max(t for _, t in small):.0f} ms, {memory:.0f} MiB. "
        f"A small request's median straight afterwards: {median(t for _, t in after):.1f} ms, "
        f"against {idle:.1f} ms before."
    )


def rolling_restart() -> Verdict:
    with ExitStack() as stack:
        replicas = [stack.enter_context(emplite()) for _ in range(2)]
        gateway = stack.enter_context(nginx([replica.port for replica in replicas]))
        exit_codes = []
        with load(gateway, 16, "/emphasize", _SMALL) as seen:
            for replica in replicas:
                time.sleep(1)
                exit_codes.append(replica.stop())
                stack.enter_context(emplite(port=replica.port))
            time.sleep(1)
    lost = seen.total() - seen[200]
    return not lost and exit_codes == [0, 0], (
        f"{lost} of {seen.total():,} requests through nginx were lost. Exit codes {exit_codes}."
    )


def killed_worker() -> Verdict:
    with emplite("--workers", "2") as server:

        def started(workers: int) -> bool:
            return server.log().count("Application startup complete") == workers

        wait_until(partial(started, 2))
        with load(server, 16, "/emphasize", _SMALL) as seen:
            time.sleep(2)
            victim = max(server.workers(), key=lambda worker: len(worker.net_connections()))
            held = sum(line.status == "ESTABLISHED" for line in victim.net_connections())
            victim.kill()
            wait_until(partial(started, 3))
            time.sleep(1)
        counted = server.metric("emplite_requests_total", route="/emphasize", status="200")
    failed = seen.total() - seen[200]
    return failed <= held and abs(counted - seen[200]) <= held, (
        f"It held {held} of 16 connections, and {failed} of {seen.total():,} requests failed. "
        f"It was replaced. Clients saw {seen[200]:,} successes, and the metrics {counted:,.0f}."
    )


def memory_growth() -> Verdict:
    source = distinct_texts()
    readings: list[float] = []
    sent = failed = 0
    with emplite() as server:
        while sent < 200_000 and len(readings) < 40:
            seconds = 5 if readings else 15
            run = post_texts(server, islice(source, 12_000 * seconds), 32, seconds)
            sent += run.requests if readings else 0  # the first run is the warm-up
            failed += run.failed
            readings.append(server.resident_mib())
    return sent >= 200_000 and not failed and max(readings) - readings[0] < 3, (
        f"{readings[0]:.1f} MiB after a 15 s warm-up, and at most {max(readings):.1f} MiB over the "
        f"next {sent:,} requests, of which {failed} failed."
    )


def oversized() -> Verdict:
    def encoded(**fields: object) -> bytes:
        return json.dumps(fields).encode()

    ten_bodies = b"a " * 5 * _LIMITS.max_body_bytes
    cases: list[tuple[str, bytes | Iterator[bytes], str]] = [
        ("/emphasize", ten_bodies, "body_too_large"),
        ("/emphasize", iter([b"a " * 32_768] * 160), "body_too_large"),  # sent in chunks
        ("/emphasize", encoded(text="a " * 5 * _LIMITS.max_text_chars), "text_too_long"),
        ("/emphasize", encoded(words=["a"] * 5 * _LIMITS.max_text_chars), "text_too_long"),
        (
            "/emphasize/batch",
            encoded(texts=["a"] * 10 * _LIMITS.max_batch_texts),
            "batch_too_large",
        ),
        ("/emphasize/batch", encoded(texts=["a " * 5000] * 100), "batch_too_large"),
    ]
    cap_mib, times, right = 384, [], 0
    # OpenBLAS reserves a buffer for every core, which would count against the cap.
    with emplite(prefix=["prlimit", f"--data={cap_mib << 20}"], OPENBLAS_NUM_THREADS="1") as server:
        for path, body, code in cases:
            response: httpx.Response = server.client.post(path, content=body, headers=_JSON)
            right += response.json().get("code") == code
            times.append(response.elapsed.total_seconds() * 1000)
        healthy, memory = timed(server.port, "/emphasize", _SMALL)[0] == 200, server.resident_mib()
    return right == len(cases) and healthy and max(times) < 250, (
        f"{right} of {len(cases)} kinds were refused with the right code, the slowest in "
        f"{max(times):.0f} ms with its upload. {memory:.0f} MiB resident, under a cap of "
        f"{cap_mib} MiB."
    )


_DRILLS: dict[Callable[[], Verdict], str] = {
    overload: "64 connections send the largest batches",
    rolling_restart: "Two replicas restart in turn under load",
    killed_worker: "One of two workers is killed under load",
    memory_growth: "200,000 distinct texts",
    oversized: "Ten times each limit",
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=[drill.__name__ for drill in _DRILLS])
    only = parser.parse_args().only
    print("| Fault | Result |\n|---|---|")
    verdicts = []
    for drill, title in _DRILLS.items():
        if only in (None, drill.__name__):
            held, account = drill()
            verdicts.append(held)
            print(f"| {title} | {'' if held else '**FAILED.** '}{account} |", flush=True)
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
