"""Kernels in the browser's engines and Python. tests/compiler has the rest."""

import textwrap

import pytest

from tests.compiler.idioms import COMPILED, IN_NUMPY
from tests.hosting import ROOT

pytestmark = [pytest.mark.firefox, pytest.mark.webkit]
PAGE = '<!doctype html><script src="pyfield/pyfield.js" data-count="0" data-paused></script>'


@pytest.fixture(scope="module")
def python(open_shared_page):
    tab = open_shared_page(PAGE)
    for name in ("kernel_checks", "both_paths"):
        tab.run_python((ROOT / f"tests/compiler/{name}.py").read_text("utf-8"))
    return lambda source: tab.run_python(textwrap.dedent(source))


def test_every_operation_agrees_with_numpy(python):
    assert python("disagreements(OPERATIONS, 1e-5)") == {}


def test_this_pythons_bytecode_is_searched_alike(python, browser_name):
    if browser_name != "chromium":
        pytest.skip("every browser has the same Python")
    scripts = [*COMPILED.values(), *(script for script, _ in IN_NUMPY.values())]
    paths = python(f"[outcome(script, True)[2]['path'] for script in {scripts!r}]")
    assert paths == ["kernel"] * len(COMPILED) + ["numpy"] * len(IN_NUMPY)


def test_a_slider_compiles_nothing_and_memory_growth_breaks_nothing(python):
    compiled, grew, speed = python("""
        from pyfield.browser.wasm import memory
        from pyfield.engine.machine import compiler
        slid = pyfield.Field(count=0, formation="none")
        body = slid.add_body("stream", range=0)
        slid.add_particles(10, 10)
        slid.step()
        compiled, size = compiler.compiled, memory().buffer.byteLength
        ballast = np.ones(size, np.uint8)
        del ballast
        for strength in (1, 2, 4):
            body.set(strength=strength, angle=strength)
            slid.particles.vx = 0
            slid.step()
        [compiler.compiled - compiled, memory().buffer.byteLength > size, slid.particles.vx[0]]
    """)
    assert (compiled, grew) == (0, True)
    assert speed == pytest.approx(0.95 * 2 * 0.9975641)  # cos 4°


def test_without_simd_every_force_runs_in_numpy_and_says_so(python):
    report, speed = python("""
        from pyfield.browser import wasm
        from pyfield.engine.machine import compiler
        host, driver = compiler.machine, wasm.driver_module
        try:
            # A browser with no SIMD refuses our modules as it does a broken one.
            compiler.machine, wasm.driver_module = None, lambda: driver()[:-1]
            wasm.enable()
            plain = pyfield.Field(count=0, formation="none")
            plain.add_body("stream", range=0, strength=2)
            plain.add_particles(10, 10)
            plain.step()
            found = [plain.kernel_report()["stream"], plain.particles.vx[0]]
        finally:
            compiler.machine, wasm.driver_module = host, driver
        found
    """)
    assert report["path"] == "numpy"
    assert "SIMD" in report["reason"]
    assert speed == pytest.approx(0.95)
