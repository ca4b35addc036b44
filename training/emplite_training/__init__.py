"""Offline training of EmpLite models. Needs the `train` extra."""
