"""Clients that try to make a worker hold too much, and the test that reads its peak memory."""

import io
import random
import socket
import time
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

from benchmarks.clients import BROKEN, LIMITS, SMALL, Verdict, batch, encoded, timed
from benchmarks.processes import emplite
from benchmarks.samples import samples

Client = Callable[[int], str]
"""Takes a port, does its worst, and says what it got."""

PEAK_MIB = 300
_PIPELINING_SECONDS = 3
_HUGE_ANSWER = encoded(
    texts=["🔥Go\n" * (LIMITS.max_text_chars // 4)] * 10,
    threshold=0,
    unit="word",
    markers=["\x01" * 200] * 2,
)


def huge_answer(port: int) -> str:
    with _send(port, _post("/emphasize/batch", _HUGE_ANSWER, close=True)) as line:
        status = _status(line)
        size = sum(map(len, iter(lambda: line.recv(1 << 20), b"")))
    return f"The batch got {status}, with {size / 1e6:.0f} MB."


def unread_answers(port: int) -> str:
    with ExitStack() as stack:
        request = _post("/emphasize/batch", _HUGE_ANSWER)
        statuses = [_status(stack.enter_context(_send(port, request))) for _ in range(9)]
        time.sleep(2)
    return f"Of the unread batches, {_tally(statuses)}."


def pipelining(port: int) -> str:
    """All is sent as fast as the server takes it. The answers are read for a limited time."""
    line, received = _send(port, b""), bytearray()

    def send_all() -> None:
        with suppress(OSError):
            line.sendall(_post("/emphasize", SMALL) * 150_000)

    with line, ThreadPoolExecutor(1) as sender:
        sender.submit(send_all)
        deadline = time.monotonic() + _PIPELINING_SECONDS
        with suppress(OSError):
            while time.monotonic() < deadline and (data := line.recv(1 << 20)):
                received += data
            line.shutdown(socket.SHUT_RDWR)
    served = received.count(b"HTTP/1.1 200")
    return f"{served:,} pipelined requests got 200 in {_PIPELINING_SECONDS} s."


def many_headers(port: int) -> str:
    with ExitStack() as stack:
        head = b"POST /emphasize HTTP/1.1\r\n" + b"ab:cd\r\n" * 4500
        lines = [stack.enter_context(_send(port, head)) for _ in range(600)]
        return f"Of the heads, {_tally(map(_status, lines))}."


def stalled_uploads(port: int) -> str:
    with ExitStack() as stack:
        request = _post("/emphasize", b" " * LIMITS.max_body_bytes)[:-1]
        lines = [stack.enter_context(_send(port, request)) for _ in range(300)]
        return f"Of the uploads, {_tally(map(_status, lines))}."


def large_decks(port: int) -> str:
    with zipfile.ZipFile(deck := io.BytesIO(samples.deck(50)), "a") as archive:
        archive.writestr("ppt/media/film.bin", random.Random(0).randbytes(30 << 20))

    def client(_: int) -> list[int]:
        return [timed(port, "/emphasize/document?type=pptx", deck.getvalue())[0] for _ in range(3)]

    with ThreadPoolExecutor(4) as pool:
        statuses = [status for some in pool.map(client, range(4)) for status in some]
    return f"Of the decks, {_tally(statuses)}."


def peak_memory(*clients: Client) -> Verdict:
    """Run the clients at once against a new worker."""
    largest = batch()
    with emplite("--drain-seconds", "0") as server:
        port = server.port
        with ThreadPoolExecutor(len(clients)) as pool:
            reports = list(pool.map(lambda client: client(port), clients))
        time.sleep(1)
        after = timed(port, "/emphasize", SMALL)[0], timed(port, "/emphasize/batch", largest)[0]
        peak = server.peak_mib()
    normal = after == (200, 200)
    return peak < PEAK_MIB and normal, " ".join(
        [f"Peak {peak:.0f} MiB.", *reports, *([] if normal else [f"Afterwards: {after}."])]
    )


def _post(path: str, body: bytes, *, close: bool = False) -> bytes:
    head = f"POST {path} HTTP/1.1\r\nHost: x\r\nContent-Length: {len(body)}\r\n"
    return (head + "Connection: close\r\n" * close + "\r\n").encode() + body


def _send(port: int, data: bytes) -> socket.socket:
    line = socket.create_connection(("127.0.0.1", port), timeout=60)
    with suppress(ConnectionError):
        line.sendall(data)
    return line


def _status(line: socket.socket) -> int:
    try:
        return int(line.recv(len("HTTP/1.1 200"), socket.MSG_WAITALL)[-3:])
    except (OSError, ValueError):
        return BROKEN


def _tally(statuses: Iterable[int]) -> str:
    counts = sorted(Counter(statuses).items())
    return " and ".join(f"{count} got {status or 'no answer'}" for status, count in counts)
