"""Watching a law's inputs, in this version of Python, whose bytecode is not Pyodide's."""

import gc
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from pyfield.compiler.graph import NotTraceable
from pyfield.compiler.purity import Inputs
from pyfield.compiler.symbols import column, node_of, number
from tests.compiler.idioms import COMPILED, IN_NUMPY, law


def declared(script):
    names = {"__name__": "script"}
    exec(compile(script, "script.py", "exec"), names)
    return names


def arguments():
    p = SimpleNamespace(**{name: column(name) for name in ("x", "vx", "dx", "dy", "d", "w", "ux")})
    return p, SimpleNamespace(**{name: number(name) for name in ("mode", "k", "t", "strength")})


@pytest.mark.parametrize("name", COMPILED)
def test_a_pure_law_has_no_reason_against_it(name):
    inputs = Inputs(declared(COMPILED[name])["law"])
    assert (inputs.reason, inputs.changed()) == ("", False)


@pytest.mark.parametrize("name", IN_NUMPY)
def test_any_other_law_is_refused_and_leaves_nothing_behind(name):
    names = declared(IN_NUMPY[name][0])
    inputs, seen = Inputs(names["law"]), names.get("seen", str)
    names.get("between", int)(2)
    before = repr(seen())
    with pytest.raises(NotTraceable):
        inputs.trace(*arguments())
    assert repr(seen()) == before


def test_a_change_counts_even_after_it_is_taken_back():
    names = declared(law("gain", "gain = 0"))
    inputs, changes = Inputs(names["law"]), []
    for names["gain"] in (0, 1, 0):
        changes.append(inputs.changed())
    assert changes == [False, True, True]


@pytest.mark.parametrize("data", ["list(range(30_000))", "np.zeros(200_000)"])
def test_data_too_large_to_watch_is_a_reason(data):
    reason = Inputs(declared(law("data[0]", f"data = {data}"))["law"]).reason
    assert reason == 'it reads "data", which is too large to watch'


def test_a_garbage_collection_is_not_taken_for_one_of_the_laws_calls():
    inputs = Inputs(lambda: len([[] for _ in range(5000)]))
    gc.callbacks.append(lambda phase, info: None)
    try:
        assert inputs.trace() == 5000
    finally:
        gc.callbacks.pop()
    assert gc.isenabled()


def test_a_laws_own_error_comes_through_and_the_debugger_stays():
    debugger = sys.gettrace()
    with pytest.raises(ZeroDivisionError):
        Inputs(lambda: 1 / 0).trace()
    assert sys.gettrace() is debugger


def test_a_number_is_stored_as_a_float32():
    stored = [node_of(value).value for value in (True, 0.1, np.uint8(7), 1e300)]
    assert stored == [1, float(np.float32(0.1)), 7, np.inf]
