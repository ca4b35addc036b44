import numpy as np
import onnx
import pytest
import torch

from emplite.model.runtime import Runtime
from emplite_training.errors import TrainingError
from emplite_training.export import graph
from emplite_training.export.bundle import export
from emplite_training.export.check import checked_model
from emplite_training.export.stored import load_weights
from emplite_training.pipeline import Pipeline
from emplite_training.student.network import Network
from emplite_training.student.objectives import Objective

JOINS = {"network.join_size": 4}
SHAPES = [
    {},
    JOINS | {"network.lstm_layers": 2, "network.self_attention_size": 4, "network.repeat_size": 2},
    JOINS | {"network.characters": "lstm", "network.dense_size": 0, "network.attention": False},
    JOINS | {"network.editor_head": True, "network.gate_bias": -1},
    {"network.characters": "none", "network.tag_size": 0, "objective.labels": "rank"},
]


def untrained(paper, changes, seed=0):
    recipe = paper.recipe.changed(changes)
    objective = Objective(recipe.objective)
    torch.manual_seed(seed)
    return Network(recipe.network, objective.outputs, len(paper.vocabulary)), objective


@pytest.mark.parametrize("changes", SHAPES)
def test_a_files_weights_load_back_and_give_the_same_file(paper, changes):
    network, objective = untrained(paper, changes)
    model = checked_model(network, objective, paper.vocabulary, paper.validation.encoded)
    other, _ = untrained(paper, changes, seed=1)
    load_weights(other, onnx.load_from_string(model))
    assert graph.build_model(other, objective, paper.vocabulary) == model


def test_a_join_does_not_depend_on_the_other_texts_in_the_batch(paper):
    runtime = Runtime(graph.build_model(*untrained(paper, JOINS), paper.vocabulary))

    def joins(*texts):
        (batch,) = paper.encoder.encode([text.split() for text in texts]).in_order()
        return runtime.run({name: values.int().numpy() for name, values in batch.items()}).joins

    assert joins("sale").shape == (1, 1)
    padded = joins("the big sale", "the quiet garden needs a party")
    np.testing.assert_allclose(padded[0, :2], joins("the big sale")[0, :2], atol=1e-6)


def test_a_file_that_is_too_large_is_refused(paper, tmp_path):
    recipe = paper.recipe.changed({"fit.epochs": 1, "network.lstm_size": 640})
    with pytest.raises(TrainingError, match="under 3,000,000"):
        export(Pipeline(recipe, paper.data, paper.cache), tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_graph_that_differs_from_pytorch_is_refused(paper, tmp_path, monkeypatch):
    monkeypatch.setattr(graph, "ONNX_GATE_ORDER", (0, 1, 2, 3))
    with pytest.raises(TrainingError, match="differs from PyTorch"):
        export(paper, tmp_path)


def test_a_network_that_rounding_would_spoil_is_refused(paper):
    network, objective = untrained(paper, JOINS)
    # One huge weight, on a unit that is never on, rounds the rest of its row to zero.
    network.dense.bias.data[0], network.dense.bias.data[1:] = -100, 1
    network.output.weight.data[:], network.output.weight.data[0, 0] = 0.1, 100
    with pytest.raises(TrainingError, match=r"where 0\.02 is allowed"):
        checked_model(network, objective, paper.vocabulary, paper.validation.encoded)


def test_a_graph_whose_joins_alone_differ_is_refused(paper, monkeypatch):
    network, objective = untrained(paper, JOINS)
    other_head, joins = untrained(paper, JOINS, seed=1)[0].join_head, graph._joins
    monkeypatch.setattr(graph, "_joins", lambda nodes, _, values: joins(nodes, other_head, values))
    with pytest.raises(TrainingError, match="differs from PyTorch"):
        checked_model(network, objective, paper.vocabulary, paper.validation.encoded)
