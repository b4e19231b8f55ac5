"""A law means the same compiled or not."""

from tests.compiler.both_paths import compared
from tests.compiler.idioms import COMPILED, EXACT, IN_NUMPY
from tests.compiler.random_laws import random_law

TOLERANCE = 2e-5


def agrees(found):
    kernel_left, numpy_left = found["left"]
    return found["works"] and found["error"] < TOLERANCE and kernel_left == numpy_left


def test_these_idioms_are_compiled_and_mean_the_same():
    found = {name: compared(script) for name, script in COMPILED.items()}
    assert {name: f for name, f in found.items() if not agrees(f) or f["path"] != "kernel"} == {}
    assert [name for name, f in found.items() if f["size"] < 0.01] == []
    assert [fact for fact in EXACT if found[fact]["least"] < 0] == []


def test_these_idioms_run_in_numpy_and_say_why():
    found = {name: compared(script) for name, (script, _) in IN_NUMPY.items()}
    assert {name: f for name, f in found.items() if not agrees(f) or f["path"] != "numpy"} == {}
    assert {n: f["reason"] for n, f in found.items() if IN_NUMPY[n][1] not in f["reason"]} == {}
    assert [name for name, f in found.items() if f["size"] < 0.01] == []


def test_random_laws_mean_the_same():
    scripts = [random_law(seed) for seed in range(120)]
    found = {script: compared(script) for script in scripts}
    assert {script: f for script, f in found.items() if not agrees(f)} == {}
    assert sum(f["path"] == "kernel" for f in found.values()) > len(scripts) / 3
