import onnx
import pytest

from emplite_training.adapt.architecture import read_architecture, read_score_range
from emplite_training.export.graph import build_model
from emplite_training.export.stored import load_weights
from emplite_training.recipe import NetworkSettings, ObjectiveSettings
from emplite_training.student.network import Network
from emplite_training.student.objectives import Objective


@pytest.mark.parametrize("labels", [{}, {"labels": "rank", "classes": [2, 5]}])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"characters": "lstm", "attention": False},
        {"characters": "none", "dense_size": 0, "case_size": 0, "tag_size": 0},
        {"character_widths": [7, 1, 1], "dense_size": 0, "attention": False, "join_size": 3},
        {"lstm_layers": 3, "self_attention_size": 6, "repeat_size": 2, "join_size": 5},
    ],
)
def test_a_network_is_rebuilt_from_its_file_alone(settings, labels):
    objective, vocabulary = Objective(ObjectiveSettings(**labels)), ["one", "two"]
    network = Network(NetworkSettings(**settings), objective.outputs, len(vocabulary))
    file = build_model(network, objective, vocabulary)

    model = onnx.load_from_string(file)
    rebuilt = Network(*read_architecture(model), len(vocabulary))
    load_weights(rebuilt, model)
    assert build_model(rebuilt, objective, vocabulary) == file
    assert read_score_range(model) == pytest.approx((0.1, 0.6) if labels else (0, 1))
