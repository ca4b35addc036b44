from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def stored_bundle():
    """A bundle of format 1, whose model is named "tiny"."""
    return Path(__file__).parents[1] / "service" / "model" / "stored_bundles" / "format-1"
