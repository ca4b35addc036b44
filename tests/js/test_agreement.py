"""JavaScript and Python, given the same texts."""

import gzip
import os
import random
from itertools import cycle
from typing import get_args

import pytest
from tests.js.generated import generated_requests
from tests.js.node import JS, answers_in_node
from tests.reference.cases import write_cases
from tests.reference.inputs import BAD_REQUESTS
from tests.support import close_to, run, tool

from emplite import Emphasizer
from emplite.options import Format

pytestmark = pytest.mark.full

STORED_BUNDLE = JS.parent / "tests/service/model/stored_bundles/format-2"
POOL_LINES = 4000


def without_probabilities(result):
    lists = {
        name: [{**entry, "probability": None} for entry in result[name]]
        for name in ("words", "top", "spans")
    }
    return result | lists


def assert_scored_alike(ours, theirs):
    """Runtimes may differ in the last decimal, and so in selection, but in nothing before it."""
    fixed, probabilities = [], []
    for result in ours, theirs:
        words = [(w["text"], w["start"], w["end"], w["pos"]) for w in result["words"]]
        fixed.append((result["text"], result["model"], words))
        probabilities.append([word["probability"] for word in result["words"]])
    assert fixed[0] == fixed[1]
    assert probabilities[0] == close_to(probabilities[1]), ours["text"]


def test_the_same_scores_give_exactly_the_same_results(built, emphasizer, tmp_path):
    requests = generated_requests(1500, seed=1)
    write_cases(tmp_path, emphasizer, requests=requests, bad_requests=BAD_REQUESTS)
    environment = os.environ | {"EMPLITE_TEST_CASES": str(tmp_path)}
    run(tool("npx"), "tsx", "test/reference.test.ts", cwd=built, env=environment)


@pytest.mark.parametrize("model", [None, STORED_BUNDLE], ids=lambda p: p.name if p else "shipped")
def test_generated_text_is_scored_alike(project, model):
    requests = [
        {"text" if isinstance(given, str) else "words": given, **options[-1], "offsets": "utf8"}
        for given, options in generated_requests(300, seed=2)
    ]
    emphasizer, same = Emphasizer(model), 0
    for request, theirs in zip(requests, answers_in_node(project, requests, model), strict=True):
        ours = emphasizer.emphasize(**request).to_dict()
        assert_scored_alike(ours, theirs)
        assert ours["warnings"] == theirs["warnings"], request
        same += without_probabilities(ours) == without_probabilities(theirs)
    assert same >= 0.97 * len(requests)


def test_real_lines_get_the_answers_of_the_service(project, client, real_data):
    with gzip.open(real_data / "pool" / "pool.tsv.gz", "rt", encoding="utf-8") as pool:
        lines = [line.rstrip("\n").split("\t")[-1] for line in pool]
    texts = random.Random(0).sample(lines, POOL_LINES)
    requests = [{"text": t, "format": f} for t, f in zip(texts, cycle(get_args(Format)))]
    same = identical = 0
    for request, theirs in zip(requests, answers_in_node(project, requests), strict=True):
        ours = client.post("/emphasize", json={**request, "offsets": "utf16"}).json()
        assert_scored_alike(ours, theirs)
        same += without_probabilities(ours) == without_probabilities(theirs)
        identical += ours == theirs
    print(f"\nOf {POOL_LINES} lines, {same} agree, and {identical} to the last decimal too")
    assert same >= 0.995 * POOL_LINES
