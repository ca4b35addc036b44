"""Put the service under faults, print what happened, and exit 1 if a promise broke.

Needs Linux, nginx and wrk.
"""

import argparse
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import islice
from statistics import median

import httpx

from benchmarks import greedy
from benchmarks.clients import (
    JSON,
    LIMITS,
    SMALL,
    Verdict,
    distinct_texts,
    encoded,
    largest_batch,
    load,
    long_texts,
    probe,
    timed,
)
from benchmarks.processes import emplite, nginx, wait_until
from benchmarks.samples import samples
from benchmarks.wrk import post_texts


def overload() -> Verdict:
    batch = largest_batch()
    # The probes get a process of their own, or they would time this one's 64 threads.
    with emplite() as server, ProcessPoolExecutor(1) as prober:
        idle = median(elapsed for _, elapsed in prober.submit(probe, server.port, 1).result()[1])
        with load(server, 64, "/emphasize/batch", batch) as seen:
            probes, small = prober.submit(probe, server.port, 10).result()
            memory = server.peak_mib()
        after = probe(server.port, 1)[1]
    slowest = max(elapsed for _, elapsed in probes)
    all_served = {status for status, _ in probes + small + after} == {200}
    return set(seen) == {200, 429} and all_served and slowest < 250, (
        f"{seen[200]} batches got 200, {seen[429]:,} got 429 and "
        f"{seen.total() - seen[200] - seen[429]} anything else. Slowest `/healthz` {slowest:.0f} "
        f"ms, slowest small request {max(t for _, t in small):.0f} ms, peak {memory:.0f} MiB. "
        f"A small request's median straight afterwards: {median(t for _, t in after):.1f} ms, "
        f"against {idle:.1f} ms before."
    )


def fair_turns(path: str, make_body: Callable[[], bytes]) -> Verdict:
    """Time a 2.5 kB text beside four heavy clients, against one of their requests alone."""
    heavy, text = make_body(), encoded(text=long_texts(1, 2500)[0])
    with emplite() as server:
        alone = median(timed(server.port, path, heavy)[1] for _ in range(3))
        with load(server, 4, path, heavy) as seen:
            time.sleep(1)
            runs = [
                (timed(server.port, "/emphasize", text), timed(server.port, "/emphasize", SMALL))
                for _ in range(30)
            ]
    middling, small = ([elapsed for _, elapsed in some] for some in zip(*runs, strict=True))
    statuses = {status for run in runs for status, _ in run} | set(seen)
    return statuses == {200} and max(middling) < alone / 2, (
        f"One alone takes {alone:,.0f} ms. Beside them a 2.5 kB text takes "
        f"{median(middling) / alone:.2f} of that, and {max(middling) / alone:.2f} at worst in 30. "
        f"A short text takes {median(small):.0f} ms."
    )


def rolling_restart() -> Verdict:
    with ExitStack() as stack:
        replicas = [stack.enter_context(emplite()) for _ in range(2)]
        gateway = stack.enter_context(nginx([replica.port for replica in replicas]))
        exit_codes = []
        with load(gateway, 16, "/emphasize", SMALL) as seen:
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
        with load(server, 16, "/emphasize", SMALL) as seen:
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
    ten_bodies = b"a " * 5 * LIMITS.max_body_bytes
    cases: list[tuple[str, bytes | Iterator[bytes], str]] = [
        ("/emphasize", ten_bodies, "body_too_large"),
        ("/emphasize", iter([b"a " * 32_768] * 160), "body_too_large"),  # sent in chunks
        ("/emphasize", encoded(text="a " * 5 * LIMITS.max_text_chars), "text_too_long"),
        ("/emphasize", encoded(words=["a"] * 5 * LIMITS.max_text_chars), "text_too_long"),
        (
            "/emphasize/batch",
            encoded(texts=["a"] * 10 * LIMITS.max_batch_texts),
            "batch_too_large",
        ),
        ("/emphasize/batch", encoded(texts=["a " * 5000] * 100), "batch_too_large"),
        (
            "/emphasize/document?type=srt",
            iter([bytes(LIMITS.max_document_text_bytes // 16)] * 160),
            "document_too_large",
        ),
    ]
    cap_mib, times, right = 384, [], 0
    # OpenBLAS reserves a buffer for every core, which would count against the cap.
    with emplite(prefix=["prlimit", f"--data={cap_mib << 20}"], OPENBLAS_NUM_THREADS="1") as server:
        for path, body, code in cases:
            response: httpx.Response = server.client.post(path, content=body, headers=JSON)
            right += response.json().get("code") == code
            times.append(response.elapsed.total_seconds() * 1000)
        healthy, memory = timed(server.port, "/emphasize", SMALL)[0] == 200, server.peak_mib()
    return right == len(cases) and healthy and max(times) < 250, (
        f"{right} of {len(cases)} kinds were refused with the right code, the slowest in "
        f"{max(times):.0f} ms with its upload. Peak {memory:.0f} MiB, under a cap of "
        f"{cap_mib} MiB."
    )


_GREEDY_CLIENTS = {
    greedy.huge_answer: "One batch of short lines with 200-character markers",
    greedy.unread_answers: "Nine such batches whose answers nobody reads",
    greedy.pipelining: "150,000 requests pipelined on one connection",
    greedy.many_headers: "600 connections send 4,500 header lines and stop",
    greedy.stalled_uploads: "300 uploads of 1 MiB stop a byte short",
    greedy.large_decks: "Four clients send 30 MiB decks",
}
_DRILLS: dict[str, tuple[str, Callable[[], Verdict]]] = {
    **{
        client.__name__: (title, partial(greedy.peak_memory, client))
        for client, title in _GREEDY_CLIENTS.items()
    },
    "first_four": (
        "The first four of those at once",
        partial(greedy.peak_memory, *islice(_GREEDY_CLIENTS, 4)),
    ),
    "all_six": ("All six at once", partial(greedy.peak_memory, *_GREEDY_CLIENTS)),
    "unread_behind_nginx": (
        "The unread answers, behind nginx",
        partial(greedy.peak_memory, greedy.unread_answers, behind_nginx=True),
    ),
    "beside_batches": (
        "Four clients send the largest batches, of ten texts",
        partial(fair_turns, "/emphasize/batch", partial(largest_batch, 10)),
    ),
    "beside_documents": (
        "Four clients send two hours of subtitles",
        partial(fair_turns, "/emphasize/document?type=srt", lambda: samples.subtitles(120)[0]),
    ),
    "overload": ("64 connections send the largest batches", overload),
    "rolling_restart": ("Two replicas restart in turn under load", rolling_restart),
    "killed_worker": ("One of two workers is killed under load", killed_worker),
    "memory_growth": ("200,000 distinct texts", memory_growth),
    "oversized": ("Ten times each limit", oversized),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=_DRILLS, nargs="+")
    only = parser.parse_args().only
    print("| Fault | Result |\n|---|---|")
    verdicts = []
    for title, drill in map(_DRILLS.__getitem__, only or _DRILLS):
        held, account = drill()
        verdicts.append(held)
        print(f"| {title} | {'' if held else '**FAILED.** '}{account} |", flush=True)
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
