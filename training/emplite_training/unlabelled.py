"""Moved to `emplite_training.data.unlabelled`."""

from emplite_training.data.unlabelled import read_plain_lines

__all__ = ["read_plain_lines"]
