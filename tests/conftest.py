import os
from pathlib import Path

import pytest
from benchmarks.processes import emplite
from hypothesis import settings

from emplite import Emphasizer
from tests.support import unavailable

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def emphasizer():
    return Emphasizer()


@pytest.fixture(scope="session")
def server():
    with emplite("--drain-seconds", "0") as running:
        yield running


@pytest.fixture(scope="session")
def client(server):
    return server.client


@pytest.fixture(scope="session")
def real_data():
    folder = Path(os.environ.get("EMPLITE_TEST_DATA", "data"))
    if not (folder / "semeval2020" / "dev.txt").is_file():
        unavailable("the SemEval data (set EMPLITE_TEST_DATA)")
    return folder
