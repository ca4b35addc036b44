"""Mark a column of a Parquet data set with Dask, on this machine or on a cluster.

It adds two columns: COLUMN_marked, and COLUMN_error for a text that was refused.
Needs: pip install "dask[dataframe,distributed]"
"""

import argparse

import dask.dataframe as dd
import pandas as pd
from dask.distributed import Client
from fsspec.core import url_to_fs

from emplite import Emphasizer, InputError, Result


def mark_partition(rows: pd.DataFrame, column: str, emphasizer: Emphasizer) -> pd.DataFrame:
    results = emphasizer.emphasize_batch(rows[column].fillna(""), format="html")
    marked = [result.formatted if isinstance(result, Result) else None for result in results]
    errors = [str(result) if isinstance(result, InputError) else None for result in results]
    rows = rows.copy()
    for suffix, values in (("marked", marked), ("error", errors)):
        added = pd.Series(values, index=rows.index, dtype="string[pyarrow]")
        rows[f"{column}_{suffix}"] = added.mask(rows[column].isna())
    return rows


def mark_column(source: str, target: str, column: str, emphasizer: Emphasizer) -> None:
    # Arrow's types carry the other columns through as they are. Small blocks spread the work.
    rows = dd.read_parquet(source, dtype_backend="pyarrow", blocksize="4MiB")
    if column not in rows or not pd.api.types.is_string_dtype(rows[column].dtype):
        raise SystemExit(f"{source} has no text column {column!r}; it has {list(rows.columns)}")
    # An Emphasizer travels as its folder and hashes, and each worker loads the model once.
    rows.map_partitions(mark_partition, column, emphasizer).to_parquet(target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="a Parquet file or folder that every worker can read")
    parser.add_argument("target", help="the folder to create")
    parser.add_argument("column")
    parser.add_argument("--scheduler", help="a cluster's address; default: a worker for each core")
    parser.add_argument("--model", help="a bundle's folder, at the same path on every worker")
    arguments = parser.parse_args()
    files, path = url_to_fs(arguments.target)
    if files.exists(path):
        parser.error(f"{arguments.target} exists; name a new folder")
    # Python runs one thread at a time, so it is processes that add speed.
    local = {"threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with Client(arguments.scheduler) if arguments.scheduler else Client(**local):
        mark_column(
            arguments.source, arguments.target, arguments.column, Emphasizer(arguments.model)
        )


if __name__ == "__main__":
    main()
