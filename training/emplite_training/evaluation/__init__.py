"""Measure a model against people's labels."""
