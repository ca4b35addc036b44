"""Put the service under faults, print what happened, and exit 1 if a promise broke.

Needs Linux, nginx and wrk.
"""

import argparse
import subprocess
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
    batch,
    connect,
    distinct_texts,
    encoded,
    load,
    probe,
    timed,
)
from benchmarks.processes import EMPLITE, SERVER_CORE, emplite, free_port, nginx, wait_until
from benchmarks.samples import samples
from benchmarks.wrk import post_texts

_CSV = "/emphasize/document?type=csv&column=Headline"


def flood(texts: int, chars: int) -> Verdict:
    """Batches done for each second, by 64 clients that retry a 429 at once and by two clients."""
    body, rates = batch(texts, chars), []
    # The probes get a process of their own, or they would time this one's 64 threads.
    with (
        emplite("--drain-seconds", "0", prefix=SERVER_CORE) as server,
        ProcessPoolExecutor(1) as prober,
    ):
        for clients in (2, 64):
            started = time.monotonic()
            with load(server, clients, "/emphasize/batch", body) as seen:
                health, small = prober.submit(probe, server.port, 6).result()
            rates.append(seen[200] / (time.monotonic() - started))
        peak = server.peak_mib()
    share, slowest = rates[1] / rates[0], max(elapsed for _, elapsed in health)
    served = {status for status, _ in health + small} == {200} and set(seen) <= {200, 429}
    return served and share >= 0.5 and slowest < 1000 and peak < greedy.PEAK_MIB, (
        f"{share:.2f} of two clients' work; statuses {dict(seen)}. A short text took "
        f"{median(elapsed for _, elapsed in small):.0f} ms, and /healthz at most {slowest:.0f} ms. "
        f"Peak {peak:.0f} MiB."
    )


def beside_a_large_document() -> Verdict:
    """Small requests do not wait for it, and its work stops when its client leaves."""
    cue = b"1\n00:00:01,000 --> 00:00:03,000\nDon't miss our winter sale!\n"
    requests = ("/emphasize/document?type=srt", cue), ("/emphasize", SMALL)
    with emplite("--drain-seconds", "0") as server:
        with connect(server.port) as large:
            large.request("POST", _CSV, samples.csv(50_000))
            time.sleep(2)
            runs = [[timed(server.port, *request) for _ in range(10)] for request in requests]
        time.sleep(0.5)
        before = server.cpu_seconds()
        time.sleep(1)
        busy = server.cpu_seconds() - before
    file, text = (median(elapsed for _, elapsed in run) for run in runs)
    served = {status for run in runs for status, _ in run} == {200}
    return served and file < 1000 and busy < 0.05, (
        f"A small SRT took {file:.0f} ms, and a short text {text:.0f} ms. Half a second after the "
        f"CSV's client left, the worker used {busy:.0%} of a core."
    )


def early_sigterm() -> Verdict:
    started = time.monotonic()
    with emplite("--drain-seconds", "0"):
        seconds_to_start = time.monotonic() - started
    lost, tries = 0, 12
    for number in range(1, tries + 1):
        command = [*EMPLITE, "serve", f"--port={free_port()}", "--drain-seconds=0"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            time.sleep(seconds_to_start * number / tries)
            process.terminate()
            try:
                process.wait(10 + seconds_to_start)
            except subprocess.TimeoutExpired:
                lost += 1
                process.kill()
    return not lost, f"{lost} of {tries} signals were lost."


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
        server.client.headers["Connection"] = "close"
        with load(server, 16, "/emphasize", SMALL) as seen:
            time.sleep(2)
            victim = max(server.workers(), key=lambda worker: len(worker.net_connections()))
            held = sum(line.status == "ESTABLISHED" for line in victim.net_connections())
            cpu = server.metric("process_cpu_seconds_total")
            victim.kill()
            wait_until(partial(started, 3))
            cpu_rose = server.metric("process_cpu_seconds_total") > cpu
            time.sleep(1)
        counted = server.metric("emplite_requests_total", route="/emphasize", status="200")
    failed = seen.total() - seen[200]
    return failed <= held and abs(counted - seen[200]) <= held and cpu_rose, (
        f"It held {held} of 16 connections, and {failed} of {seen.total():,} requests failed. "
        f"It was replaced. Clients saw {seen[200]:,} successes, and the metrics {counted:,.0f}."
    )


def memory_growth() -> Verdict:
    source = distinct_texts()
    readings: list[float] = []
    sent = failed = 0
    with emplite() as server:
        while sent < 50_000 and len(readings) < 30:
            seconds = 5 if readings else 15
            run = post_texts(server, islice(source, 12_000 * seconds), 32, seconds)
            sent += run.requests if readings else 0  # the first run is the warm-up
            failed += run.failed
            readings.append(server.resident_mib())
    return sent >= 50_000 and not failed and max(readings) - readings[0] < 3, (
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
_FAULTS: dict[str, tuple[str, Callable[[], Verdict]]] = {
    **{
        client.__name__: (title, partial(greedy.peak_memory, client))
        for client, title in _GREEDY_CLIENTS.items()
    },
    "all_six": ("All six at once", partial(greedy.peak_memory, *_GREEDY_CLIENTS)),
    "flood": ("64 clients send 15 kB batches", partial(flood, 256, 14_000)),
    "flood_of_large": ("64 clients send 84 kB batches", partial(flood, 256, 83_000)),
    "large_document": ("A CSV of 50,000 rows is being marked", beside_a_large_document),
    "early_sigterm": ("SIGTERM comes during start-up", early_sigterm),
    "rolling_restart": ("Two replicas restart in turn under load", rolling_restart),
    "killed_worker": ("One of two workers is killed under load", killed_worker),
    "memory_growth": ("50,000 distinct texts", memory_growth),
    "oversized": ("Ten times each limit", oversized),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=_FAULTS, nargs="+")
    only = parser.parse_args().only
    print("| Fault | Result |\n|---|---|")
    verdicts = []
    for title, test in map(_FAULTS.__getitem__, only or _FAULTS):
        held, report = test()
        verdicts.append(held)
        print(f"| {title} | {'' if held else '**FAILED.** '}{report} |", flush=True)
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
