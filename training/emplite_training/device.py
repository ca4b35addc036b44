"""Where training runs: on a CUDA GPU if PyTorch sees one, or else on the CPU."""

import torch

ON_GPU = torch.cuda.is_available()
DEVICE = torch.device("cuda" if ON_GPU else "cpu")

# With cuDNN's attention kernel, some runs of RoBERTa-large collapse to a random score.
torch.backends.cuda.enable_cudnn_sdp(False)
