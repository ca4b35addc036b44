"""Time the Dask recipe with one worker and with two, in turns. Needs two free cores."""

import argparse
import gzip
import random
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import dask.dataframe as dd
import pandas as pd
from dask.distributed import Client
from examples.parquet_column import mark_column

from emplite import Emphasizer

FILES = 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=Path, required=True, help="the pool, as .tsv.gz")
    parser.add_argument("--rows", type=int, default=20_000)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with gzip.open(arguments.texts, "rt", encoding="utf-8") as pool:
        lines = [line.rstrip("\n").split("\t")[-1] for line in pool][1:]
    rows = pd.DataFrame({"text": random.Random(0).sample(lines, arguments.rows)})
    emphasizer = Emphasizer()

    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory())
        dd.from_pandas(rows, npartitions=FILES).to_parquet(f"{folder}/source")
        dd.from_pandas(rows[:100], npartitions=FILES).to_parquet(f"{folder}/few")
        seconds: dict[int, list[float]] = {1: [], 2: []}
        clients = {
            count: stack.enter_context(
                Client(n_workers=count, threads_per_worker=1, dashboard_address="127.0.0.1:0")
            )
            for count in seconds
        }
        for turn in range(arguments.rounds):
            for count, client in clients.items():
                with client.as_current():
                    if turn == 0:  # imports and loading the model are not timed
                        mark_column(f"{folder}/few", f"{folder}/{count}", "text", emphasizer)
                    started = time.perf_counter()
                    mark_column(f"{folder}/source", f"{folder}/{count}-{turn}", "text", emphasizer)
                    seconds[count].append(time.perf_counter() - started)

    one, two = (arguments.rows / median(times) for times in seconds.values())
    print(f"One worker: {one:,.0f} rows a second. Two: {two:,.0f}, or {two / one:.2f} times that.")


if __name__ == "__main__":
    main()
