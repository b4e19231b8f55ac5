import pytest

from pyfield import catalog
from pyfield.laws.declarations import registry
from pyfield.render.looks import LOOKS, OTHER_LOOKS


@pytest.fixture(autouse=True)
def _forget_declarations():
    catalog()
    tables = registry.declarations, registry.first, registry.columns, LOOKS, OTHER_LOOKS
    known = [(names, dict(names)) for names in tables]
    yield
    for names, before in known:
        names.clear()
        names.update(before)
