import pytest

from pyfield.laws.declarations import registry


@pytest.fixture(autouse=True)
def _forget_declared_forces():
    before = dict(registry.declarations)
    yield
    for name in registry.declarations.keys() - before.keys():
        del registry.declarations[name]
