import os
from pathlib import Path

import pytest
from hypothesis import settings

from pyfield import catalog
from pyfield.engine.machine import compiler
from pyfield.laws.declarations import registry
from pyfield.render.looks import LOOKS, OTHER_LOOKS
from tests.hosting import build

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


def pytest_configure(config):
    config.addinivalue_line("markers", "webkit: a browser test that also runs in WebKit")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The files with the slowest tests go first, so that no worker is left alone at the end."""
    slow = ("installed", "npm", "notebook", "playground", "hosting", "browser")
    places = {
        item: [word not in str(item.nodeid).partition("::")[0] for word in slow] for item in items
    }
    items.sort(key=places.get)


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    """The built site. Parallel workers share the work of building, and each get a copy."""
    chosen = None if "PYTEST_XDIST_WORKER" in os.environ else os.environ.get("PYFIELD_DIST")
    return build(Path(chosen or tmp_path_factory.mktemp("dist")), "--quick")


@pytest.fixture(params=["numpy", "kernels"])
def each_path(request, monkeypatch):
    """Fields have kernels by default. This runs a test without wasmtime too."""
    monkeypatch.setattr(compiler, "uses_wasmtime", request.param == "kernels")
    return request.param


@pytest.fixture(autouse=True)
def _forget_declarations():
    catalog()
    tables = registry.declarations, registry.first, registry.columns, LOOKS, OTHER_LOOKS
    known = [(names, dict(names)) for names in tables]
    yield
    for names, before in known:
        names.clear()
        names.update(before)
