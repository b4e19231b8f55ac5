"""Kernels against numpy, in the browser's Python."""

import base64
import io
import json
import textwrap
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from pyfield import catalog
from tests.engine import reference
from tests.hosting import ROOT

pytestmark = [pytest.mark.firefox, pytest.mark.webkit, pytest.mark.optimized]
PAGE = '<!doctype html><script src="pyfield/pyfield.js" data-count="0" data-paused></script>'
REFERENCE = reference.load()

UNARY = """sin cos tan arcsin arccos arctan sinh cosh tanh exp exp2 expm1 log log2 log10 log1p sqrt
cbrt square reciprocal abs fabs sign signbit floor ceil trunc rint round negative isnan isinf
isfinite radians degrees nan_to_num logical_not"""
BINARY = """add subtract multiply divide floor_divide remainder fmod power arctan2 hypot maximum
minimum fmax fmin copysign heaviside less less_equal greater greater_equal equal not_equal
logical_and logical_or logical_xor"""
OTHERS = [
    *(f"a ** {power}" for power in (0, 1, 2, 3, -1, -2, 0.5, 1.4, -0.7, "k")),
    "np.where(a > b, a, k)",
    "np.where(a, b, 0)",
    "np.clip(a, -1, k)",
    "a.clip(min=b)",
    "np.round(a, 1)",
    "(a > 0) & ~(b > 0) | (a == b)",
    "(a > 0) * b + (a < b)",
    "2 % a",
    "k * k",
    "noise(a, k)",
]

# Smooth where they are finite, so that rounding cannot grow into a different answer.
SMOOTH = ["np.sin({})", "np.cos({})", "np.tanh({})", "np.arctan({})", "abs({})", "(-{})"]
SMOOTH += ["np.exp(-abs({}))", "np.log(1 + abs({}))", "np.sqrt(1 + {} ** 2)", "np.clip({}, -2, 3)"]
JOINED = ["({} + {})", "({} - {})", "({} * {})", "({} / (2 + abs({})))", "np.hypot({}, {})"]
JOINED += ["np.maximum({}, {})", "np.minimum({}, {})", "np.where(a > b, {}, {})"]
graphs = st.recursive(
    st.sampled_from(["a", "b", "k", "np.floor(a)", "np.rint(b)", "(0.25 * a)"]),
    lambda inner: (
        st.builds(str.format, st.sampled_from(SMOOTH), inner)
        | st.builds(str.format, st.sampled_from(JOINED), inner, inner)
    ),
    max_leaves=8,
)


@pytest.fixture(scope="module")
def python(open_shared_page):
    tab = open_shared_page(PAGE, allow_errors=["is turned off"])
    for path in ("tests/browser/kernel_checks.py", "tests/engine/reference.py"):
        tab.run_python((ROOT / path).read_text("utf-8"))
    return lambda source: tab.run_python(textwrap.dedent(source))


def pytest_archive():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments", "py"):
            origin = Path(find_spec(name).origin)
            top = origin.parent if origin.stem == "__init__" else origin
            for path in top.rglob("*.py") if top.is_dir() else [top]:
                if "lexers" not in path.parts or path.stem in (
                    "__init__",
                    "_mapping",
                    "diff",
                    "python",
                ):
                    archive.write(path, path.relative_to(top.parent))
    return base64.b64encode(packed.getvalue()).decode()


def test_every_operation_agrees_with_numpy(python):
    texts = [f"np.{name}(a)" for name in UNARY.split()]
    texts += [f"np.{name}(a, b)" for name in BINARY.split()]
    assert python(f"disagreements({texts + OTHERS}, 1e-5)") == {}


@settings(max_examples=12, phases=[Phase.generate])
@given(texts=st.lists(graphs, min_size=15, max_size=15, unique=True))
def test_random_graphs_agree_with_numpy(python, texts):
    assert python(f"disagreements({texts}, 2e-4)") == {}


@pytest.mark.parametrize("general", [{}, {"active": "", "shaped": "", "when": "fast"}], ids=str)
def test_every_law_is_a_kernel_that_agrees_with_numpy(python, general):
    names = list(catalog())
    found = python(f"{{name: law_errors(pyfield.catalog()[name], {general}) for name in {names}}}")
    assert {name: error for name, (error, _) in found.items() if error > 2e-4} == {}
    assert [name for name, (_, path) in found.items() if path != "kernel"] == []


def test_the_recorded_scenes_are_matched_by_kernels(python):
    found = python(f"""
        import json
        recorded, found = json.loads({json.dumps(REFERENCE)!r}), {{}}
        for case in recorded["cases"]:
            replayed, errors = replay(recorded, case)
            paths = {{entry["path"] for entry in replayed.kernel_report().values()}}
            found[case["name"]] = [errors, list(paths)]
        found
    """)
    assert found == {case["name"]: [{}, ["kernel"]] for case in REFERENCE["cases"]}


@pytest.mark.parametrize("kernels", [True, False])
def test_skipping_blocks_changes_nothing(python, kernels):
    """Fields too small to be sorted or skipped, stepped one by one, are the reference."""
    difference, moved = python(f"""
        random = Random(5).uniform
        x, y = random(20_001, 0, 1440), random(20_001, 0, 900)
        def ends(x, y):
            some = pyfield.Field(count=0, formation="none", kernels={kernels} and len(x) > 4000)
            for place, name in enumerate(["attract", "repel", "swirl", "stream", "tether"]):
                some.add_body(name, (300 * place, 200 * place, 80, 40), range=150)
            some.add_particles(x, y)
            some.step(6)
            return some.particles.x.copy()
        parts = [ends(x[at : at + 4000], y[at : at + 4000]) for at in range(0, len(x), 4000)]
        whole = ends(x, y)
        [abs(whole - np.concatenate(parts)).max(), (abs(whole - x) > 0.1).mean()]
    """)
    assert difference < 1e-3
    assert moved > 0.05


def test_colliding_in_a_crowd_keeps_momentum_and_energy_and_removes_overlap(python):
    before, after, gap = python("""
        crowd, random = pyfield.Field(count=0, formation="none"), Random(1).uniform
        crowd.add_body("collide", strength=1)
        spots = random(2000, 570, 870), random(2000, 300, 600)
        speeds = random(2000, -1, 2), random(2000, -1, 1)
        crowd.add_particles(*spots, *speeds, size=2, mass=random(2000, 1, 3))
        p = crowd.particles
        def totals(damped):
            return [p.mass @ p.vx / damped, p.mass @ (p.vx**2 + p.vy**2) / damped**2]
        before = totals(1)
        crowd.step()
        after = totals(0.95)
        crowd.step(200)
        spots = p.x + 1j * p.y
        [before, after, np.sort(abs(spots[:300, None] - spots))[:, 1].min()]
    """)
    assert after == pytest.approx(before, rel=1e-4)
    assert gap > 3.9


def test_a_slider_compiles_nothing_and_memory_growth_breaks_nothing(python):
    compiled, grew, speed = python("""
        from pyfield.browser.wasm import memory
        from pyfield.engine.runner import compiler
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


def test_a_users_law_is_compiled_or_says_why_not(python):
    report, speeds = python("""
        @force
        def smooth(p, body):
            return np.where(p.dx > 0, p.w, 0), 0

        @force
        def indexed(p, body):
            push = np.zeros(len(p.x))
            push[p.dx > 0] = p.w[p.dx > 0]
            return push, 0

        report, speeds = {}, []
        for name in ("smooth", "indexed"):
            own = pyfield.Field(count=0, formation="none")
            own.add_body(name)
            own.add_particles([580, 860], 450)
            own.step()
            report |= own.kernel_report()
            speeds += own.particles.vx.tolist()
        [report, speeds]
    """)
    assert report["smooth"]["path"] == "kernel"
    assert report["indexed"]["path"] == "numpy"
    assert "whole array" in report["indexed"]["reason"]
    assert speeds == pytest.approx([0.475, 0] * 2)


def test_a_law_follows_a_global_that_changes(python):
    paths, speed = python("""
        gust = {"speed": 1}

        @force
        def gusty(p, body):
            return pyfield.Effect(velocity=(gust["speed"] + 0 * p.x, 0))

        windy, paths = pyfield.Field(count=0, formation="none"), []
        windy.add_body("gusty", range=0)
        windy.add_particles(10, 10)
        for gust["speed"] in (1, 1, 3):
            windy.step(8)
            paths.append(windy.kernel_report()["gusty"]["path"])
        [paths, windy.particles.vx[0]]
    """)
    assert paths == ["kernel", "kernel", "numpy"]
    assert speed == pytest.approx(3 * 0.95)


def test_without_simd_every_force_runs_in_numpy_and_says_so(python):
    report, speed = python("""
        from pyfield.browser import wasm
        from pyfield.engine.runner import compiler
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


@pytest.mark.parametrize(
    ("name", "in_numpy"),
    [
        ("primitives", ["counting", "homing", "plain"]),
        ("mistakes", ["by_index", "masked", "mistaken"]),
    ],
)
def test_these_tests_hold_in_kernels_too(python, browser_name, name, in_numpy):
    """pytest itself is pure Python, so the same tests run here."""
    if browser_name != "chromium":
        pytest.skip("one browser is enough for the seconds that this takes")
    source = (ROOT / f"tests/engine/test_{name}.py").read_text("utf-8")
    found = python(f"run_tests({name!r}, {source!r}, {pytest_archive()!r})")
    assert found["status"] == 0, found["output"]
    assert found["in_numpy"] == in_numpy


@pytest.mark.parametrize("name", ["particle-life", "lennard-jones", "wind-field", "embers"])
def test_an_example_of_the_gallery_is_compiled(python, name):
    source = (ROOT / f"web/playground/stage/laws/{name}.py").read_text("utf-8")
    (path,) = python(f"""
        exec({source!r}, names := {{}})
        (law,) = (one for one in names.values() if isinstance(one, pyfield.laws.Declaration))
        shown = pyfield.Field(count=100)
        shown.add_body(law.name)
        shown.step()
        list(shown.kernel_report().values())
    """)
    assert path == {"path": "kernel", "reason": "traced"}
