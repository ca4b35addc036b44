import json

import pytest
from benchmarks.processes import ROOT

from emplite_training.cli import main
from emplite_training.papers.experiments import Experiments, all_rows, read_results, select_rows
from emplite_training.papers.report import reproduction_page
from emplite_training.recipe_reading import load_recipe


@pytest.mark.parametrize("row", all_rows(), ids=lambda row: f"{row.table}: {row.name}")
def test_every_row_trains_and_every_small_network_exports(row, data, cache, encoder):
    overrides = {"fit.epochs": 1, "fit.bfloat16": False}
    if "network.encoder" in row.changes:
        overrides |= {"network.encoder": encoder, "network.lstm_size": 8}
    record = Experiments(load_recipe("paper"), data, cache, overrides).measure(row, seeds=1)
    assert bool(record["parameters"]) == (row.table != "baseline")
    assert len(record["match"]) == 4
    assert bool(record["size_bytes"]) == (row.table not in ("ordinal", "baseline"))


def test_a_rows_score_is_the_mean_of_runs_with_different_seeds(data, cache):
    (row,) = select_rows("architecture", "word embedding + BiLSTM + dense")
    record = Experiments(load_recipe("paper"), data, cache, {"fit.epochs": 1}).measure(row, seeds=3)
    assert len(set(record["runs"])) == 3
    assert record["score"] == pytest.approx(sum(record["runs"]) / 3, abs=1e-4)
    assert record["score"] == pytest.approx(sum(record["match"]) / 4, abs=1e-4)


def test_rows_add_up_in_the_results_file_and_on_the_page(data, cache, tmp_path):
    results = tmp_path / "results.json"
    paths = ["--data", str(data), "--results", str(results)]
    for row in ("YAKE", "random", "YAKE"):
        assert main(["reproduce", *paths, "--cache", str(cache.folder), "--row", row]) == 0
    random, yake = json.loads(results.read_text())
    assert (random["name"], len(random["runs"]), yake["name"]) == ("random", 5, "YAKE")
    assert main(["report", *paths, "--docs", str(tmp_path)]) == 0
    assert f"| YAKE | {yake['score']:.3f} |" in (tmp_path / "reproduction.md").read_text()


def test_the_committed_results_are_complete_and_the_page_is_current():
    records = read_results(ROOT / "training" / "results.json")
    expected = [(row.table, row.name, row.seeds, row.paper) for row in all_rows()]
    assert [(r["table"], r["name"], len(r["runs"]), r["paper"]) for r in records] == expected
    page = (ROOT / "docs" / "reproduction.md").read_text(encoding="utf-8")
    assert page == reproduction_page(records)
    assert "not measured" not in page.lower()
