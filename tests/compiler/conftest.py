import pytest

from pyfield import catalog
from pyfield.laws.declarations import registry


@pytest.fixture(autouse=True)
def _forget_declared_forces():
    before = set(catalog())
    yield
    for name in registry.declarations.keys() - before:
        del registry.declarations[name]
