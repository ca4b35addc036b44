import pytest
from benchmarks.processes import emplite


@pytest.fixture(scope="session")
def guarded():
    """A server with a key, CORS origins and short timeouts."""
    flags = "--body-timeout 1 --header-timeout 1 --keep-alive-timeout 2 --drain-seconds 0"
    settings = {"EMPLITE_API_KEY": "s3cret\n", "EMPLITE_CORS_ORIGINS": "https://a.example, null"}
    with emplite(*flags.split(), **settings) as server:
        server.client.headers["Connection"] = "close"  # idle connections are soon cut here
        yield server
