import shutil

import pytest
from tests.js.node import JS, npm
from tests.support import tool


@pytest.fixture(scope="session")
def built():
    """js/, with its tools installed."""
    tool("node")
    if not (JS / "node_modules").is_dir():
        npm("ci", cwd=JS)
    return JS


@pytest.fixture(scope="session")
def tarball(built, tmp_path_factory):
    folder = tmp_path_factory.mktemp("packed")
    npm("pack", "--pack-destination", folder, cwd=built)
    return next(folder.glob("*.tgz"))


@pytest.fixture(scope="session")
def project(tarball, tmp_path_factory):
    """An empty project in which a user has installed the package."""
    folder = tmp_path_factory.mktemp("project")
    (folder / "package.json").write_text('{"type": "module"}')
    npm("install", "--ignore-scripts", "--prefer-offline", tarball, cwd=folder)
    shutil.copy(JS.parent / "tests" / "js" / "answer.js", folder)
    yield folder
    shutil.rmtree(folder / "node_modules")  # pytest would keep these hundreds of megabytes
