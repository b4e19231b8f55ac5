import pytest

from pyfield import catalog
from pyfield.laws.declarations import registry
from pyfield.render import LOOKS


@pytest.fixture(autouse=True)
def _forget_declarations():
    catalog()
    known = [(names, dict(names)) for names in (registry.declarations, registry.columns, LOOKS)]
    yield
    for names, before in known:
        names.clear()
        names.update(before)
