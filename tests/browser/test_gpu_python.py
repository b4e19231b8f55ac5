"""Fields that Python has, on the GPU. They share one page, as Python is slow to start."""

import numpy as np
import pytest

from tests.browser.gpu_support import LOSE, SMALL, page_with, picture_of, reasons_in

LAWS = """import numpy as np
from pyfield import Effect, Grid, Table, force
WIND = Table([0.125, 0.25])
SCENT = Grid(lambda nodes: nodes.values, cell=20, colormap="magma", color_range=(0, 3))
gust = 0.5

@force(state={"age": 0})
def breeze(p, body):
    return Effect(push=(WIND[p.x > 160], 0), state={"age": p.age + 1})

@force(grids=[SCENT])
def sniff(p, body):
    return 0, p.sample(SCENT)

@force
def gusty(p, body):
    return gust, 0
"""
OPTIONS = 'data-engine="gpu" data-count="50" data-formation="none" data-python="gpu-laws.py"'
# The change in velocity over one step, before damping.
GAIN = """
def gain():
    before = field.particles.to_dict()
    field.step()
    return [field.particles.vx / 0.95 - before["vx"], field.particles.vy / 0.95 - before["vy"]]
"""


@pytest.fixture(scope="module")
def shared(open_on_gpu, server):
    server.add("gpu-laws.py", LAWS)
    tab = open_on_gpu(page_with(OPTIONS, '<p id="a" data-body="breeze" data-range="0">'), **SMALL)
    tab.run_python(GAIN)
    return tab


@pytest.fixture
def tab(shared):
    shared.page.evaluate("a.dataset.body = 'breeze'")
    shared.set(engine="gpu", count=50)
    shared.run_python("WIND[:] = 0.125, 0.25; field.particles.vx = field.particles.vy = 0")
    shared.warnings.clear()
    assert shared.stats()["engine"] == "gpu"
    return shared


def use(tab, forces):
    tab.page.evaluate("(forces) => (a.dataset.body = forces)", forces)
    tab.step(0)


def test_a_law_compiles_in_the_page_and_follows_its_table(tab):
    tab.run_python("field.particles.x = np.linspace(20, 300, 50); field.particles.age = 0")
    tab.step(1)
    expected = np.where(np.linspace(20, 300, 50) > 160, 0.25, 0.125)
    np.testing.assert_allclose(tab.snapshot()["vx"], 0.95 * expected, atol=1e-6)
    np.testing.assert_allclose(tab.run_python("WIND[:] = -1; gain()")[0], -1, atol=1e-5)
    assert tab.run_python("field.particles.age") == [2] * 50
    stats = tab.stats()
    assert (stats["engine"], stats["kernels"]["breeze"]["path"]) == ("gpu", "kernel")
    assert tab.warnings == []


def test_a_program_that_waits_reads_and_writes_the_state_as_it_is_then(tab):
    source = """import asyncio
field.particles.age, first = 0, field.steps
while field.steps < first + 3:
    await asyncio.sleep(0.01)
ages = field.particles.age - (field.steps - first)
field.particles.age[:] = 1000 + field.steps
ages"""
    tab.resume()
    assert tab.run_python(source) == [0] * 50
    tab.pause()
    tab.step(1)
    assert tab.run_python("field.particles.age - field.steps") == [1000] * 50


def test_particles_come_and_go_and_keep_their_order(tab):
    source = """ids = field.add_particles(np.arange(600) / 2, 9, life=np.tile([2, 50], 300), size=7)
field.step(3)
field.remove_particles(ids[1:2])
[field.particles.id[50:] - ids[0], field.particles.size[50:], field.remove_particles(ids)]"""
    assert tab.run_python(source) == [list(range(3, 600, 2)), [7] * 299, 299]
    assert tab.stats()["engine"] == "gpu"


def test_a_grid_and_a_formula_run_there(tab):
    use(tab, "sniff")
    source = "field.particles.x = field.particles.y = 99; field.grid(SCENT)[:] = 2; gain()[1]"
    np.testing.assert_allclose(tab.run_python(source), 2, atol=1e-5)
    tab.page.evaluate("a.dataset.fx = '0.5'")
    use(tab, "formula")
    np.testing.assert_allclose(tab.run_python("gain()")[0], 0.5, atol=1e-5)
    assert (tab.stats()["engine"], tab.warnings) == ("gpu", [])


def test_a_law_that_needs_numpy_moves_the_field_with_no_jump(tab):
    use(tab, "gusty")
    found = tab.run_python("first = gain()[0]; gust = -0.25; [first, gain()[0]]")
    np.testing.assert_allclose(found, [[0.5] * 50, [-0.25] * 50], atol=1e-5)
    assert tab.stats()["engine"] == "cpu"
    assert reasons_in(tab) == ['the force "gusty" cannot run on the GPU']


def test_pythons_picture_is_the_same_on_both(tab):
    use(tab, "sniff")
    tab.run_python("field.grid(SCENT)[:, 8:] = 0.5")
    tab.set(size=6, trail=0, inspect=True)
    on_gpu, marks = picture_of(tab), tab.run_python("field.draw().points[-1].x - field.particles.x")
    assert tab.stats()["engine"] == "gpu"
    tab.set(engine="cpu")
    on_cpu = picture_of(tab)
    tab.set(inspect=False)
    assert np.mean(abs(on_cpu - on_gpu).max(axis=2) > 30) < 0.005
    np.testing.assert_allclose(marks, 0, atol=1e-3)


def test_particles_of_your_own_stay_when_the_gpu_is_left(tab):
    tab.set(render="none")
    tab.run_python("own = field.add_particles(np.arange(260_000) / 1000, 9)")
    tab.set(engine="cpu")
    tab.step(1)
    found = "[field.particles.x[-1].round(), field.remove_particles(own), field.count]"
    assert tab.run_python(found) == [260, 260_000, 50]


def test_pythons_field_outlives_its_gpu(tab):
    (python,) = (worker for worker in tab.page.workers if "/python." in worker.url)
    python.evaluate(LOSE)
    tab.step(1)
    x, gain = tab.run_python("[field.particles.x.copy(), gain()[0]]")
    assert len(x) == 50
    np.testing.assert_allclose(gain, np.where(np.array(x) > 160, 0.25, 0.125), atol=1e-5)
    assert reasons_in(tab) == ["the GPU was lost"]


@pytest.mark.slow
def test_python_takes_a_large_field_over_as_it_is(open_on_gpu):
    options = 'data-engine="gpu" data-count="260000" data-render="none"'
    tab = open_on_gpu(page_with(options), **SMALL)
    tab.step(3)
    before = tab.page.evaluate("pyfield.ready.then((f) => f.snapshot()).then((s) => s.x.at(-1))")
    assert tab.run_python("[field.count, field.particles.x[-1]]") == [260_000, before]
    tab.step(1)
    assert (tab.stats()["engine"], tab.warnings) == ("gpu", [])
