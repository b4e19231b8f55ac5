"""The JavaScript handle, and a user's Python behind it."""

import numpy as np
import pytest

from pyfield import Field, catalog
from tests.browser.page_stage import HEIGHT, WIDTH, Stage, box, ink, rect, share_near


@pytest.fixture(scope="module")
def stage(open_shared_page):
    return Stage(open_shared_page)


@pytest.mark.firefox
@pytest.mark.webkit
def test_a_page_runs_as_the_same_field_does_in_python(stage):
    html = (
        f'<h1 id="a" data-body="attract swirl" data-strength="1.2" {box(400, 300, 200, 50)}></h1>'
    )
    stage.show(html, "h1 { margin: 0 }", seed=3, count=50)
    field = Field(WIDTH, HEIGHT, count=50, seed=3, formation="none")
    field.add_body("attract swirl", rect=(400, 300, 200, 50), strength=1.2)
    field.step(10)
    stage.tab.step(10)
    state, stats = stage.tab.snapshot(), stage.tab.stats()
    assert state["x"] == pytest.approx(field.particles.x, abs=0.01)
    assert state["vy"] == pytest.approx(field.particles.vy, abs=0.01)
    (body,) = state["bodies"]
    assert (body["element"], body["forces"]) == ("a", ["attract", "swirl"])
    assert body["rect"] == rect(400, 300, 200, 50)
    assert (stats["particles"], stats["bodies"], stats["steps"], stats["frames"]) == (50, 1, 10, 2)
    assert stats["painter"] == "canvas2d"
    assert stats["kernels"]["attract"]["path"] == "kernel"


@pytest.mark.firefox
@pytest.mark.webkit
def test_step_paints_and_set_changes_a_field_in_place(stage):
    stage.show(count=0)
    stage.python("field.add_particles(x=[100], y=[100], vx=[10], size=[2.5])")
    stage.tab.step(1)
    assert share_near(ink(stage.pixels()), 110, 100, 2) > 0.5
    stage.tab.set(render="none", kernels=False)
    assert not ink(stage.pixels()).any()
    assert stage.particles()[0] == pytest.approx([110])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("field.set({ count: 5, render: 'trials' })", '"trails"'),
        ("field.set({ count: 5, pointer: 'repell' })", '"repel"'),
        ("field.set({ cuont: 5 })", '"count"'),
        ("field.set({ count: NaN })", "NaN"),
        ("field.set({ count: 4000001 })", "4,000,000"),
        ("field.set({ color: 'reed' })", '"red"'),
        ("field.set({ python: 'a.py' })", "script tag"),
        ("field.set('trails')", "needs an object"),
        ("field.step(-1)", "-1"),
        ("field.step(1e12)", "1,000,000"),
        ("field.burst(1, 2, { radios: 3 })", '"radius"'),
        ("field.burst(NaN, 2)", "NaN"),
        ("field.burst(null)", "x and y"),
        ("field.runPython()", "needs a string"),
        ("pyfield.mount(null)", "needs an element"),
        ("pyfield.mount('img')", "<img>"),
        ("pyfield.mount('div', { count: 1e9 })", "4,000,000"),
    ],
)
def test_a_mistake_is_refused_with_its_cause_and_changes_nothing(stage, call, cause):
    stage.show("<img><div></div>", count=40)
    assert cause in stage.failure(call)["message"]
    assert stage.tab.stats()["particles"] == 40
    assert stage.page.locator("canvas").count() == 1


@pytest.mark.firefox
@pytest.mark.webkit
def test_burst_at_a_point_or_an_element(stage):
    stage.show(f'<div id="a" {box(780, 480)}></div>', count=0)
    stage.python("field.add_particles(x=[150, 800], y=[100, 540])")
    stage.js("field.burst(100, 100, { radius: 100, power: 4 }); await field.burst(a)")
    _, _, vx, vy = stage.particles()
    assert np.allclose([vx, vy], [[4 * 0.5, 0], [0, 6 * 0.75]], atol=1e-5)
    stage.js("await field.burst(a, { count: 25, color: 'oklch(0.7 0.2 30)' })")
    assert stage.tab.stats()["particles"] == 27


def test_mounting_twice_as_strict_mode_does_leaves_one_working_field(stage):
    stage.show('<div id="a" style="height: 200px"></div>', mount=False)
    particles = stage.js("""
      pyfield.mount(a, { count: 9 }).then((first) => first.destroy());
      window.field = await pyfield.mount(a, { count: 9 });
      return (await field.stats()).particles;""")
    assert (particles, stage.page.locator("canvas").count()) == (9, 1)


def test_mounting_and_destroying_leaves_nothing_behind(stage):
    stage.show('<div id="a" style="height: 99px"><p data-body="sink" data-feedback>A</p></div>')
    count = "import gc; gc.collect(); sum(type(o) is type(field) for o in gc.get_objects())"
    before = (stage.python(count), stage.js("return spy.listeners.length"))
    stage.js("""for (let round = 0; round < 20; round++) {
      const other = await pyfield.mount(a, { count: 20 });
      await other.runPython("kept = field; field.step(2)");
      other.destroy();
    }""")
    assert (stage.python(count), stage.js("return spy.listeners.length")) == before


@pytest.mark.firefox
@pytest.mark.webkit
def test_run_python_gives_plain_values_keeps_names_and_awaits(stage):
    stage.show(count=3)
    assert stage.python("len(field.particles.x)") == 3
    assert stage.python("kept = 20") is None
    assert stage.python("\n    import asyncio\n    await asyncio.sleep(0.01)\n    kept + 1") == 21
    assert stage.python("\ufeffa = 1\rb = 2\r\na + b") == 3
    value = stage.python("{'a': np.arange(2), 1: (np.float32(0.5), None, {'b'}), 'c': range(2)}")
    assert value == {"a": [0, 1], "1": [0.5, None, ["b"]], "c": "range(0, 2)"}
    assert stage.python("list(pyfield.catalog())") == list(catalog())
    assert "attract" in str(stage.python("pyfield.describe()"))


@pytest.mark.firefox
@pytest.mark.webkit
def test_calls_run_in_order_without_being_awaited(stage):
    stage.show(count=0)
    found = stage.js("""
      field.runPython("import colorsys; field.add_particles(x=[100], y=[100], vx=[10])");
      const failed = field.runPython("1 +").catch((error) => error.name);
      const waiting = field.runPython("import asyncio; go = asyncio.Event(); await go.wait(); 7");
      field.step(1);
      const { x } = await field.snapshot();
      field.runPython("go.set()");
      return [x, await failed, await waiting];""")
    assert found == [[110], "PythonError", 7]


def test_run_python_reports_output_and_the_users_line(stage):
    stage.show()
    output = stage.js("""
      const heard = [[], []];
      const source = (name) =>
        `import asyncio, sys\\nprint("${name}", 1)\\nawait asyncio.sleep(0.02)\\n` +
        `print("${name}", file=sys.stderr, end="")`;
      await Promise.all(["a", "b"].map((name, index) =>
        field.runPython(source(name), { onOutput: (...line) => heard[index].push(line) })));
      return heard;""")
    assert output == [[[f"{name} 1\n", "stdout"], [name, "stderr"]] for name in "ab"]
    error = stage.failure(r"field.runPython('def f():\n    return 1 / 0\nf()', {filename: 'a.py'})")
    assert (error["name"], error["line"]) == ("PythonError", 2)
    assert error["message"] == "ZeroDivisionError: division by zero (line 2)"
    assert "return 1 / 0" in error["traceback"]
    assert "pyodide" not in error["traceback"]
    assert stage.failure(r"field.runPython('x = 1\n\nif x\n')")["line"] == 3
    assert "SystemExit" in stage.failure("field.runPython('raise SystemExit')")["message"]
    assert stage.python("1 + 1") == 2


@pytest.mark.firefox
@pytest.mark.webkit
def test_a_users_force_acts_at_once_and_a_broken_one_stops_only_itself(stage):
    stage.show(f'<div data-body="lift faulty" {box(480, 330)}></div>', count=0)
    stage.tab.warnings.clear()
    stage.python("""@force()
def lift(p, body):
    return 0.0, -0.5

@force()
def faulty(p, body):
    return p.nonsense, 0.0

field.add_particles(x=[450], y=[350])
field.step()
field.particles.vy[:] = 0""")
    stage.tab.step(2)
    kernels = stage.tab.stats()["kernels"]
    assert stage.particles()[3] == pytest.approx([-(0.5 * 0.95 + 0.5) * 0.95])
    assert (kernels["lift"]["path"], kernels["faulty"]["path"]) == ("kernel", "disabled")
    (warning,) = stage.tab.warnings
    assert "faulty" in warning
    assert "line 7" in warning
