import pytest
import torch

from emplite_training.student.layers import _as_product


@pytest.mark.parametrize("width", [1, 3, 5, 7])
def test_the_gpu_form_of_a_convolution_equals_the_layer(width):
    torch.manual_seed(0)
    layer, channels = torch.nn.Conv1d(4, 6, width, padding=width // 2), torch.randn(3, 4, 9)
    torch.testing.assert_close(_as_product(layer, channels), layer(channels))
