"""Speed and memory beside the alternatives, measured in turns. Needs Linux, two cores and wrk."""

import argparse
import gc
import os
import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from benchmarks import rivals
from benchmarks.processes import Server, emplite, find_tool, free_port
from benchmarks.wrk import Load, post_texts
from emplite import Emphasizer
from emplite.model.scorer import Measurement
from emplite.options import Options, Query
from emplite_training.data.unlabelled import read_plain_lines
from emplite_training.errors import TrainingError

_BATCH = 256
_TEXTS_PER_TURN = 4 * _BATCH
_TURNS_PER_ROUND = 5  # short turns, so that all contestants meet the same noise
_HOSTILE_UNITS = (
    "go.",
    "a,",
    "a@",
    "a-",
    "www.",
    "e\u0301",
    "\u0301",
    "🔥a",
    "ﬃ ",
    "a\n",
    "*_",
    "1",
)


def take(texts: Iterator[str], count: int) -> list[str]:
    return list(islice(texts, count))


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def table(*rows: Sequence[object]) -> None:
    for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]):
        print(f"| {' | '.join(map(str, row))} |")
    print(flush=True)


def http(texts: Iterator[str], rounds: int, duration: int) -> None:
    server_core, client_core = (
        ("taskset", "-c", str(c)) for c in sorted(os.sched_getaffinity(0))[:2]
    )
    port = free_port()
    uvicorn = [sys.executable, "-m", "uvicorn", "benchmarks.bare:app", "--no-access-log"]
    loads: dict[tuple[int, str], list[Load]] = defaultdict(list)
    with (
        Server([*server_core, *uvicorn, "--port", str(port)], port, "/openapi.json") as bare,
        emplite(prefix=server_core) as service,
    ):
        for _ in range(rounds):
            for connections in (1, 32):
                sample = take(texts, 10_000 * duration)
                for name, server in (("bare route", bare), ("EmpLite", service)):
                    load = post_texts(server, sample, connections, duration, client_core)
                    loads[connections, name].append(load)
        footprints = [
            (name, f"{server.resident_mib():.0f}", f"{server.seconds_to_ready:.2f}")
            for name, server in (("bare route", bare), ("EmpLite", service))
        ]
    rows = []
    for (connections, name), runs in loads.items():
        _, rate, p50, p99, _ = map(median, zip(*runs, strict=True))
        yardsticks = loads[connections, "bare route"]
        ratio = median(run.rate / other.rate for run, other in zip(runs, yardsticks, strict=True))
        failed = sum(run.failed for run in runs)
        rows.append((connections, name, f"{rate:,.0f}", f"{ratio:.2f}", p50, p99, failed))
    table(("Connections", "Server", "Requests/s", "Ratio", "p50, ms", "p99, ms", "Failed"), *rows)
    table(("Server", "Resident after the load, MiB", "Start to ready, s"), *footprints)


def library(texts: Iterator[str], rounds: int, cache: Path) -> None:
    emphasizer = Emphasizer()

    def singly(score: Callable[[str], object]) -> Callable[[list[str]], object]:
        return lambda sample: all(score(text) is not None for text in sample)

    def batched(sample: list[str]) -> None:
        for start in range(0, len(sample), _BATCH):
            emphasizer.emphasize_batch(sample[start : start + _BATCH])

    contestants = {
        "EmpLite, single": (singly(emphasizer.emphasize), _TEXTS_PER_TURN),
        f"EmpLite, batches of {_BATCH}": (batched, _TEXTS_PER_TURN),
        "YAKE": (singly(rivals.keyword_extractor()), _TEXTS_PER_TURN // 2),
        "RoBERTa-base, float32": (singly(rivals.roberta(cache)), 12),
    }
    gc.freeze()  # or the contestants would pay for scans of PyTorch's objects and of the texts
    times = defaultdict(list)
    for _ in range((rounds + 1) * _TURNS_PER_ROUND):
        for name, (work, count) in contestants.items():
            times[name].append(seconds(partial(work, take(texts, count))) / count * 1e6)
    # The first round warms up.
    each = {name: median(values[_TURNS_PER_ROUND:]) for name, values in times.items()}
    single = each["EmpLite, single"]
    table(
        ("One thread", "µs a text", "Texts/s", "Time against a single call"),
        *((name, f"{t:,.0f}", f"{1e6 / t:,.0f}", f"{t / single:.2f}") for name, t in each.items()),
    )
    table(
        ("Texts a call", "tokenize, µs a text", "tag", "infer", "select and build"),
        *((size, *stage_times(emphasizer, texts, size)) for size in (1, _BATCH)),
    )


def stage_times(emphasizer: Emphasizer, texts: Iterator[str], size: int) -> list[str]:
    queries = [Query(text, None, Options()) for text in take(texts, 8 * _TEXTS_PER_TURN)]
    measured: list[Measurement] = []
    total = sum(
        seconds(partial(emphasizer.run, queries[start : start + size], measured.append))
        for start in range(0, len(queries), size)
    )
    stages = [sum(column) for column in zip(*(entry[:3] for entry in measured), strict=True)]
    return [f"{elapsed / len(queries) * 1e6:.0f}" for elapsed in (*stages, total - sum(stages))]


def lengths(texts: Iterator[str], rounds: int) -> None:
    score = partial(Emphasizer().emphasize, format="markdown", offsets="utf16")
    sizes = (55, 500, 2500, 5000, 10_000)

    def milliseconds(text: str) -> float:
        return median(seconds(partial(score, text)) for _ in range(rounds)) * 1000

    prose = " ".join(take(texts, 500))
    hostile = {
        unit: [milliseconds((unit * size)[:size]) for size in sizes] for unit in _HOSTILE_UNITS
    }
    slowest = max(hostile, key=lambda unit: hostile[unit][-1])
    steepest = max(hostile, key=lambda unit: hostile[unit][-1] / hostile[unit][-3])
    rows = {
        "Prose (55 is ten words)": [milliseconds(prose[:size]) for size in sizes],
        f"Slowest of {len(hostile)} hostile shapes, `{slowest!a}` repeated": hostile[slowest],
        f"Steepest of them, `{steepest!a}` repeated": hostile[steepest],
    }
    table(
        ("ms, by characters", *(f"{size:,}" for size in sizes)),
        *((name, *(f"{value:.1f}" for value in values)) for name, values in rows.items()),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=Path, required=True, help="a file with a text on each line")
    parser.add_argument("--only", choices=["http", "library", "lengths"])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=3, help="length of each wrk run")
    parser.add_argument("--cache", type=Path, default=Path(".cache/benchmarks"))
    arguments = parser.parse_args()
    try:
        lines = read_plain_lines(arguments.texts)
    except TrainingError as error:
        parser.error(f"{error}; name a file of real English lines with --texts")
    distinct = sorted({line for line in lines if 6 <= len(line.split()) <= 16})
    if not distinct or (arguments.only in (None, "http") and not find_tool("wrk")):
        parser.error("this needs wrk on the PATH, and texts of 6 to 16 words")
    random.Random(0).shuffle(distinct)
    print(f"{len(distinct):,} distinct texts; medians of {arguments.rounds} rounds\n")
    texts = cycle(distinct)
    parts = {
        "http": partial(http, texts, arguments.rounds, arguments.seconds),
        "library": partial(library, texts, arguments.rounds, arguments.cache),
        "lengths": partial(lengths, texts, arguments.rounds),
    }
    for name, part in parts.items():
        if arguments.only in (None, name):
            part()


if __name__ == "__main__":
    main()
