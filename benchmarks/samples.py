"""The tests' generators of documents. They have no annotations, so mypy is kept away from them."""

from importlib import import_module

samples = import_module("tests.service.documents.samples")
