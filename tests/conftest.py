import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.hosting import build

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


def pytest_configure(config):
    config.addinivalue_line("markers", "webkit: a browser test that also runs in WebKit")


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    """A fresh build of the site. Parallel workers each get their own."""
    chosen = None if "PYTEST_XDIST_WORKER" in os.environ else os.environ.get("PYFIELD_DIST")
    return build(Path(chosen or tmp_path_factory.mktemp("dist")), "--quick")
