"""The small network that a bundle holds, and its training."""
