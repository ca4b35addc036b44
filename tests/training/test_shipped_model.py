import pytest

from emplite_training.data.splits import load_splits
from emplite_training.evaluation import match
from emplite_training.evaluation.scores import evaluate, evaluation_data
from emplite_training.recipe import Recipe
from emplite_training.recipe_reading import load_recipe


def test_the_checked_in_recipe_is_the_one_that_made_the_model(emphasizer):
    assert Recipe(**emphasizer.bundle.manifest.training["recipe"]) == load_recipe("shipped")


def test_the_dev_score_through_http_is_the_manifests(client, real_data):
    dev = load_splits(real_data, load_recipe("paper").data).dev
    answers = [client.post("/emphasize", json={"words": text.items}).json() for text in dev]
    predicted = [[word["probability"] for word in answer["words"]] for answer in answers]
    score = match.score([text.probabilities for text in dev], predicted)
    assert score == pytest.approx(client.get("/info").json()["model"]["scores"]["dev"], abs=1e-3)


def test_every_other_score_is_the_manifests(emphasizer, real_data):
    manifest = emphasizer.bundle.manifest
    measured = evaluate(emphasizer, *evaluation_data(manifest, real_data))
    claimed = {name: manifest.scores[name] for name in measured}
    assert measured == pytest.approx(claimed, abs=5e-3), "run `emplite-train card`"
