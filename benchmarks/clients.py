"""Well-behaved clients for the load tests."""

import http.client
import json
import random
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from threading import Event

from benchmarks.processes import Server
from emplite import Emphasizer
from emplite.api.settings import Limits

Verdict = tuple[bool, str]
"""Whether a promise held, and what happened."""

LIMITS = Limits()
JSON = {"Content-Type": "application/json"}
SMALL = json.dumps({"text": "Don't miss our winter sale!"}).encode()
BROKEN = 0
"""Stands for a status when the connection broke."""

_MAX_LOAD_SECONDS = 60


def encoded(**fields: object) -> bytes:
    return json.dumps(fields).encode()


def distinct_texts() -> Iterator[str]:
    """Each has a new word as well, which is what would fill an unbounded cache."""
    rng = random.Random(0)
    words = Emphasizer().bundle.runtime.vocabulary[:8000]
    while True:
        made_up = "".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=9))
        yield " ".join([*rng.choices(words, k=rng.randint(5, 15)), made_up])


def long_texts(count: int, length: int) -> list[str]:
    source = distinct_texts()
    return [". ".join(next(source) for _ in range(length // 30 + 1))[:length] for _ in range(count)]


def batch(count: int = LIMITS.max_batch_texts, chars: int = LIMITS.max_batch_chars) -> bytes:
    return encoded(texts=long_texts(count, chars // count))


def connect(port: int) -> closing[http.client.HTTPConnection]:
    return closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60))


def exchange(connection: http.client.HTTPConnection, path: str, body: bytes | None) -> int:
    try:
        connection.request("POST" if body else "GET", path, body, JSON)
        response = connection.getresponse()
        response.read()
    except (OSError, http.client.HTTPException):
        connection.close()
        return BROKEN
    return response.status


def timed(port: int, path: str, body: bytes | None = None) -> tuple[int, float]:
    """The status and the milliseconds of a request on a new connection."""
    started = time.perf_counter()
    with connect(port) as connection:
        return exchange(connection, path, body), (time.perf_counter() - started) * 1000


def probe(port: int, seconds: float) -> tuple[list[tuple[int, float]], list[tuple[int, float]]]:
    """Timings of /healthz and of a small request, in turns."""
    health, small = [], []
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        health.append(timed(port, "/healthz"))
        small.append(timed(port, "/emphasize", SMALL))
        time.sleep(0.02)
    return health, small


@contextmanager
def load(server: Server, connections: int, path: str, body: bytes) -> Iterator[Counter[int]]:
    """Clients that post without a pause, even after a 429. The counter is filled at the end."""
    stop, deadline = Event(), time.monotonic() + _MAX_LOAD_SECONDS

    def client() -> Counter[int]:
        seen: Counter[int] = Counter()
        with connect(server.port) as line:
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
