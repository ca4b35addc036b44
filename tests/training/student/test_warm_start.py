import pytest
import torch

from emplite_training.errors import TrainingError
from emplite_training.student.encoding import TextEncoder
from emplite_training.student.network import Network
from emplite_training.student.validation import predict
from emplite_training.student.warm_start import StoredNetwork, warm_start


@pytest.fixture
def stored(paper):
    return StoredNetwork(paper.network, paper.vocabulary, paper.recipe)


@pytest.mark.parametrize("pretrained_width", [50, 70])
def test_a_network_with_other_words_and_a_join_output_starts_with_the_same_scores(
    paper, stored, pretrained_width
):
    vocabulary, texts = ["novel", *reversed(paper.vocabulary)], [["The", "big", "sale", "qz"]]
    settings = paper.recipe.changed({"network.join_size": 4}).network
    network = Network(settings, 1, len(vocabulary), torch.randn(len(vocabulary), pretrained_width))
    warm_start(network, vocabulary, stored)
    examples = TextEncoder(vocabulary, paper.packed_tagger).encode(texts)
    (expected,) = predict(paper.network, paper.objective, paper.encoder.encode(texts))
    assert predict(network, paper.objective, examples)[0] == pytest.approx(expected, abs=1e-5)


def test_a_layer_of_another_size_is_named(paper, stored):
    network = Network(paper.recipe.changed({"network.lstm_size": 8}).network, 1, 1)
    with pytest.raises(TrainingError, match=r"fit\.start_from: the layer lstms"):
        warm_start(network, ["sale"], stored)
