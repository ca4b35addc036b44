"""Speed and memory beside the alternatives, measured in turns. Needs Linux, two cores and wrk."""

import argparse
import gc
import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from benchmarks.processes import SERVER_CORE, Server, emplite, find_tool, free_port
from benchmarks.samples import samples
from benchmarks.wrk import Load, post_texts
from emplite import Emphasizer
from emplite.documents import mark_document, parse_document_options, run_to_end
from emplite.model.scorer import Measurement
from emplite.options import Options, Query
from emplite_training.data.unlabelled import read_plain_lines
from emplite_training.errors import TrainingError

_BATCH = 256
_TEXTS_PER_TURN = 4 * _BATCH
_TURNS_PER_ROUND = 2  # short turns, so that all contestants meet the same noise
_PARTS = ("http", "library", "lengths", "documents")
# Each is repeated to make a text that could slow a careless tokenizer or selection.
_AWKWARD_UNITS = (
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
    "not ",
    "{{",
)


def take(texts: Iterator[str], count: int) -> list[str]:
    return list(islice(texts, count))


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def ratio(pairs: Sequence[tuple[float, float]]) -> str:
    """The median of each pair's second against its first."""
    return f"{median(second / first for first, second in pairs):.2f}"


def table(*rows: Sequence[object]) -> None:
    for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]):
        print(f"| {' | '.join(map(str, row))} |")
    print(flush=True)


def http(texts: Iterator[str], rounds: int, duration: int) -> None:
    port = free_port()
    uvicorn = [sys.executable, "-m", "uvicorn", "benchmarks.bare:app", "--no-access-log"]
    loads: dict[tuple[int, str], list[Load]] = defaultdict(list)
    with (
        Server([*SERVER_CORE, *uvicorn, "--port", str(port)], port, "/openapi.json") as bare,
        emplite(prefix=SERVER_CORE) as service,
    ):
        servers = {"bare route": bare, "EmpLite": service}
        for _ in range(rounds):
            for connections in (1, 32):
                sample = take(texts, 10_000 * duration)
                for name, server in servers.items():
                    loads[connections, name].append(
                        post_texts(server, sample, connections, duration)
                    )
        footprints = [(name, f"{server.resident_mib():.0f}") for name, server in servers.items()]
    rows = []
    for (connections, name), runs in loads.items():
        _, rate, p50, p99, _, cpu = map(median, zip(*runs, strict=True))
        pairs = list(zip(loads[connections, "bare route"], runs, strict=True))
        share = ratio([(other.rate, run.rate) for other, run in pairs])
        failed = sum(run.failed for run in runs)
        rows.append((connections, name, f"{rate:,.0f}", share, f"{cpu:.0f}", p50, p99, failed))
    columns = "Requests/s", "Ratio", "CPU, µs a request", "p50, ms", "p99, ms", "Failed"
    table(("Connections", "Server", *columns), *rows)
    table(("Server", "Resident after the load, MiB"), *footprints)


def library(texts: Iterator[str], rounds: int, cache: Path) -> None:
    from benchmarks import rivals  # the other parts need not wait for PyTorch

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
    queries = [Query(text, None, Options()) for text in take(texts, 3 * _TEXTS_PER_TURN)]
    measured: list[Measurement] = []
    started = time.perf_counter()
    for start in range(0, len(queries), size):
        emphasizer.run(queries[start : start + size], measured.append)
    total = time.perf_counter() - started
    stages = [sum(column) for column in zip(*(entry[:3] for entry in measured), strict=True)]
    return [f"{elapsed / len(queries) * 1e6:.0f}" for elapsed in (*stages, total - sum(stages))]


def lengths(texts: Iterator[str]) -> None:
    score = partial(Emphasizer().emphasize, format="markdown", offsets="utf16")
    sizes = (55, 500, 2500, 10_000)

    def milliseconds(text: str) -> float:
        return median(seconds(partial(score, text)) for _ in range(3)) * 1000

    prose = " ".join(take(texts, 500))
    awkward = {
        unit: [milliseconds((unit * size)[:size]) for size in sizes] for unit in _AWKWARD_UNITS
    }
    slowest = max(awkward, key=lambda unit: awkward[unit][-1])
    steepest = max(awkward, key=lambda unit: awkward[unit][-1] / awkward[unit][-2])
    rows = {
        "Prose (55 is ten words)": [milliseconds(prose[:size]) for size in sizes],
        f"The slowest pattern: `{slowest!a}` repeated": awkward[slowest],
    }
    if steepest != slowest:
        rows[f"The one whose time grows most: `{steepest!a}` repeated"] = awkward[steepest]
    table(
        ("ms, by characters", *(f"{size:,}" for size in sizes)),
        *((name, *(f"{value:.1f}" for value in values)) for name, values in rows.items()),
    )


def documents(rounds: int) -> None:
    emphasizer = Emphasizer()

    def marking(content: bytes, **options: object) -> Callable[[], object]:
        parsed = parse_document_options(options)
        return lambda: run_to_end(mark_document(content, parsed, emphasizer.scorer))

    film, sentences = samples.subtitles(120)
    score, mark = partial(emphasizer.emphasize_batch, sentences), marking(film, type="srt")
    pairs = [(seconds(score), seconds(mark)) for _ in range(rounds + 1)][1:]
    plain, marked = map(median, zip(*pairs, strict=True))
    table(
        ("Two hours of speech", "ms", "Ratio"),
        (f"Its {len(sentences):,} sentences as one batch", f"{plain * 1000:.0f}", "1.00"),
        ("Its subtitles as SRT", f"{marked * 1000:.0f}", ratio(pairs)),
    )

    kinds: list[tuple[str, int, Callable[[int], bytes], dict[str, object]]] = [
        ("minutes of subtitles", 60, lambda size: samples.subtitles(size)[0], {"type": "srt"}),
        ("minutes of timed words", 20, samples.transcript, {"type": "whisper"}),
        ("slides", 30, samples.deck, {"type": "pptx"}),
        ("paragraphs of Markdown", 50, samples.markdown, {"type": "markdown"}),
        ("paragraphs of HTML", 50, samples.html, {"type": "html"}),
        ("rows of CSV", 300, samples.csv, {"type": "csv", "column": ["Headline"]}),
    ]
    rows = []
    for unit, size, make, options in kinds:
        jobs = [marking(make(count), **options) for count in (size, 10 * size)]
        usual, large = median(seconds(jobs[0]) for _ in range(3)), seconds(jobs[1])
        rows.append((f"{size} {unit}", f"{usual * 1000:.0f}", f"{large / usual:.1f}"))
    table(("Document", "ms", "Time at ten times the size"), *rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=Path, required=True, help="a file with a text on each line")
    parser.add_argument("--only", choices=_PARTS, nargs="+", default=_PARTS)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=2, help="length of each wrk run")
    parser.add_argument("--cache", type=Path, default=Path(".cache/benchmarks"))
    arguments = parser.parse_args()
    try:
        lines = read_plain_lines(arguments.texts)
    except TrainingError as error:
        parser.error(f"{error}; name a file of real English lines with --texts")
    distinct = sorted({line for line in lines if 6 <= len(line.split()) <= 16})
    if not distinct or ("http" in arguments.only and not find_tool("wrk")):
        parser.error("this needs wrk on the PATH, and texts of 6 to 16 words")
    random.Random(0).shuffle(distinct)
    print(f"{len(distinct):,} distinct texts; medians of {arguments.rounds} rounds\n")
    texts = cycle(distinct)
    parts = {
        "http": partial(http, texts, arguments.rounds, arguments.seconds),
        "documents": partial(documents, arguments.rounds),
        "library": partial(library, texts, arguments.rounds, arguments.cache),
        "lengths": partial(lengths, texts),
    }
    for name in arguments.only:
        parts[name]()


if __name__ == "__main__":
    main()
