"""A law means the same compiled or not."""

import pytest

from tests.compiler.idioms import COMPILED, EXACT, IN_NUMPY
from tests.compiler.random_laws import random_law
from tests.hosting import ROOT

pytestmark = pytest.mark.optimized

PAGE = '<!doctype html><script src="pyfield/pyfield.js" data-count="0" data-paused></script>'
TOLERANCE = 2e-5


@pytest.fixture(scope="module")
def compared(open_shared_page):
    tab = open_shared_page(PAGE)
    tab.run_python((ROOT / "tests/compiler/both_paths.py").read_text("utf-8"))
    return lambda scripts: tab.run_python(f"[compared(script) for script in {scripts!r}]")


def agrees(found):
    kernel_left, numpy_left = found["left"]
    return found["works"] and found["error"] < TOLERANCE and kernel_left == numpy_left


def test_these_idioms_are_compiled_and_mean_the_same(compared):
    found = dict(zip(COMPILED, compared([*COMPILED.values()]), strict=True))
    assert {name: f for name, f in found.items() if not agrees(f) or f["path"] != "kernel"} == {}
    assert [name for name, f in found.items() if f["size"] < 0.01] == []
    assert [fact for fact in EXACT if found[fact]["least"] < 0] == []


def test_these_idioms_run_in_numpy_and_say_why(compared):
    found = dict(zip(IN_NUMPY, compared([script for script, _ in IN_NUMPY.values()]), strict=True))
    assert {name: f for name, f in found.items() if not agrees(f) or f["path"] != "numpy"} == {}
    assert {n: f["reason"] for n, f in found.items() if IN_NUMPY[n][1] not in f["reason"]} == {}
    assert [name for name, f in found.items() if f["size"] < 0.01] == []


def test_random_laws_mean_the_same(compared):
    scripts = [random_law(seed) for seed in range(120)]
    found = dict(zip(scripts, compared(scripts), strict=True))
    assert {script: f for script, f in found.items() if not agrees(f)} == {}
    assert sum(f["path"] == "kernel" for f in found.values()) > len(scripts) / 3
