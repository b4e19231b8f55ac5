"""Fields on the GPU, which here is Chromium's software adapter."""

import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from pyfield.compiler.emitter import HEADER_BYTES, emit
from pyfield.compiler.kernel import Kernel, Results
from pyfield.compiler.noise import noise
from pyfield.compiler.wgsl import shader
from pyfield.engine.gpu import CONSTANTS
from pyfield.engine.linker import module_of
from tests.browser.gpu_support import LOSE, POSE, SMALL, page_with, picture_of, reasons_in
from tests.compiler.kernel_checks import OPERATIONS, inputs
from tests.compiler.random_laws import random_law
from tests.host.test_loaders import (
    SCENES,
    assert_alike,
    assert_close,
    bodies,
    in_python,
    job,
    opening,
    run,
    told,
)
from tests.hosting import ROOT, Host, program_files


@pytest.fixture(scope="module")
def double(open_on_gpu, server):
    for file in program_files().iterdir():
        server.add(f"program/{file.name}", file.read_bytes())
    entry = Path(__file__).with_name("gpu_double.js")
    command = [ROOT / "node_modules/.bin/esbuild", entry, "--bundle", "--format=esm"]
    server.add("gpu_double.js", subprocess.run(command, capture_output=True, check=True).stdout)
    page = open_on_gpu('<link rel="icon" href="data:,">').page
    call = "async ([name, given]) => (await import('./gpu_double.js'))[name](given)"
    return lambda name, given: page.evaluate(call, [name, given])


def computed(source, functions):
    a, b, k = source.column("a"), source.column("b"), source.number("u.k")
    return Results({f"out{i}": function(a, b, k) for i, function in enumerate(functions)})


def results_of(double, kernel, arrays, job):
    """Runs its shader over the column "a". Gives a function from a name to that array."""
    names, rows = emit(kernel).names, len(arrays["a"])
    record = [0] * (HEADER_BYTES // 4) + [arrays.get(name, np.zeros(rows)) for name in names]
    for name, value in {"WHEN": [1], "FIRST_ROW": [0], "END_ROW": [rows]}.items():
        record[CONSTANTS[name]] = value
    bits = [np.float32(w).view(np.uint32).tolist() if np.ndim(w) else w for w in record]
    after = double("runShader", [shader(kernel, "each", names), bits, job])[HEADER_BYTES // 4 :]
    return lambda name: np.uint32(after[names.index(name)]).view(np.float32)


def on_both(double, functions, a, b, k, job="once"):
    """What each function of two columns and a number gives in one shader, and in numpy."""
    kernel = Kernel(computed, (tuple(functions),))
    found = results_of(double, kernel, {"a": a, "b": b, "u.k": [k]}, job)
    for i, function in enumerate(functions):
        with np.errstate(all="ignore"):
            expected = np.broadcast_to(function(a, b, np.float32(k)), a.shape).astype(np.float32)
        yield found(f"out{i}"), expected


def test_each_numpy_function_means_the_same_in_a_shader(double):
    a, b = inputs(200, 0)
    # The square of 1e-20 is too small for a GPU, and a remainder by it needs float64.
    a, b = (column[(a != np.float32(1e-20)) & (b != np.float32(1e-20))] for column in (a, b))
    functions = [eval(f"lambda a, b, k: {text}", {"np": np, "noise": noise}) for text in OPERATIONS]
    results = dict(zip(OPERATIONS, on_both(double, functions, a, b, 1.5), strict=True))
    close = {text: np.isclose(*both, 1e-4, 1e-4, True) for text, both in results.items()}
    assert {text: [a[~ok], b[~ok]] for text, ok in close.items() if not ok.all()} == {}
    assert (np.equal(*results["noise(a, k)"])).all()


def test_random_laws_mean_the_same_in_a_shader(double):
    def as_function(seed):
        # WGSL promises a sine only near 0, so this compares the arguments of the last ones.
        exec(random_law(seed).replace("np.sin(", "("), names := {})
        law = names["law"]
        return lambda a, b, k: sum(law(SimpleNamespace(dx=a, dy=b), SimpleNamespace(mode=k)))

    functions = [
        function
        for function in map(as_function, range(120))
        if not isinstance(module_of(Kernel(computed, ((function,),)), "each"), str)
    ]
    assert len(functions) > 40
    a, b = np.random.default_rng(1).uniform(-100, 100, (2, 100)).astype(np.float32)
    for found, expected in on_both(double, functions, a, b, 1):
        np.testing.assert_allclose(found, expected, 1e-5, 1e-5)


@pytest.mark.parametrize(("b", "k"), [(0, 1), (1, 0), (-2.5, np.inf)])
def test_what_is_known_beforehand_is_worked_out_rightly(double, b, k):
    """The loader folds a column that is the same for all, and a number that is 0, 1 or infinite."""
    a = np.linspace(-3, 3, 14, dtype=np.float32)
    functions = [eval(f"lambda a, b, k: {text}", {"np": np, "noise": noise}) for text in OPERATIONS]
    functions += [lambda a, b, k, f=f: f(b, a, k) for f in functions]
    results = on_both(double, functions, a, np.full_like(a, b), k, "draw")
    # As WGSL allows, 0 times infinity may be 0.
    close = [np.isclose(found, wanted, 1e-4, 1e-4) | np.isnan(wanted) for found, wanted in results]
    assert [text for text, ok in zip([*OPERATIONS] * 2, close, strict=True) if not ok.all()] == []


ON_THE_CPU = {
    **dict.fromkeys(("force collide", "periodic"), 'the force "collide" cannot run on the GPU'),
    **dict.fromkeys(("force link", "bare link"), 'the look "cloth" cannot be drawn on the GPU'),
    "scenery network": 'the look "links" cannot be drawn on the GPU',
    **{
        f"look {name}": f'the look "{name}" cannot be drawn on the GPU'
        for name in ("links", "streamlines", "vectors")
    },
}
MORE = {
    "periodic pairs": run(
        job(**bodies({"body": "cohesion", "range": "120"})),
        edges="periodic",
        formation="none",
        steps=4,
    ),
    "deaths": run(job("burst", 200, 150, {"count": 300, "life": 12}), steps=11),
    "crowd of bodies": run(
        job(**bodies(*[{"body": "repel sink", "feedback": "", "when": "slow"}] * 30)), steps=3
    ),
    "more room": run(
        job(**bodies({"body": "swirl"}), steps=3),
        job("burst", 200, 150, {"count": 900, "life": 200}, steps=3),
        job("set", {"count": 3000}),
        steps=2,
    ),
    "dots": run(
        job("group", "group 1", "dots", {}, {"x": [10, 20], "y": 30}, [0, 0, 0, 0], {}, steps=2),
        job("group", "group 1", "dots", {}, {"x": [90, 50]}, [0, 0, 0, 0], {}),
    ),
    "there and back": run(
        job(**bodies({"body": "swirl"}), steps=4),
        job("set", {"engine": "cpu"}, steps=4),
        job("set", {"engine": "gpu"}),
    ),
}
ALL = {**SCENES, **MORE}


def is_quick(name):
    """Compiling shaders in software is slow, and these are compiled for other scenes too."""
    is_repeat = name.startswith(("preset", "scenery", "formation", "bare", "crowd"))
    return not is_repeat and name not in ("force morph", "mark")


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=() if is_quick(name) else pytest.mark.slow) for name in ALL]
)
def test_a_scene_runs_as_in_numpy(double, name):
    jobs = [{key: value for key, value in one.items() if key != "draw"} for one in ALL[name]]
    *answers, last = json.loads(double("doJobs", [*jobs, job("stats")]))
    expected, stats = in_python(jobs), last["result"]
    warnings = [text for _, text in told(answers, "problems") if "on the CPU" in text]
    if name in ON_THE_CPU:
        assert (stats["engine"], stats["engineReason"]) == ("cpu", ON_THE_CPU[name])
        assert warnings == [f"the field runs on the CPU, because {ON_THE_CPU[name]}"]
    else:
        assert (stats["engine"], warnings) == ("gpu", [])
    for report in (answer["report"] for answer in (*answers, *expected)):
        report["problems"] = [p for p in report.get("problems", ()) if "on the CPU" not in p[1]]
    assert_alike(answers, expected)


def frames(count, **update):
    return [job(steps=1, draw=True, now=0, **update) for _ in range(count)]


def test_frames_copy_no_particle_and_hold_up_no_thread(double):
    """A plan that changes between frames runs pass by pass, and then as one shader."""
    halo, sink = {"body": "attract", "feedback": ""}, {"body": "sink jet", "max": "20"}
    source = {"body": "spawn", "life": "5"}
    changes = [
        *frames(12, **bodies(halo, sink, source), pointer=[100, 100, True]),
        *frames(2, scrolled=[0, 9]),
        job("set", {"opacity": 0.5, "color-by": "size"}),
        *frames(12),
    ]
    jobs = [opening(count="20000", pointer="repel", anchor="page"), job(**bodies(halo))]
    jobs += [*frames(6), *changes, job("snapshot")]
    answers, expected = json.loads(double("doJobs", jobs)), in_python(jobs)
    for name in ("x", "y", "vx", "vy"):
        assert_close(answers[-1]["result"][name], expected[-1]["result"][name], 0.05, name, 0.98)
    events = [[event[:2] for event in told(one, "events")] for one in (answers, expected)]
    assert events[0] == events[1] != []
    values = [one[-2 - late]["feedback"]["values"] for late, one in enumerate((answers, expected))]
    assert_close(*values, 2e-3, "feedback, a frame late")
    # A force's own columns go up when it first acts, and `color-by` asks once for a range.
    later = [answer["counts"] for answer in answers[-len(changes) : -1]]
    assert sum(counts.get("getImageData", 0) for counts in later) == 1
    assert max(counts.get("mapAsync", 0) for counts in later) < 4 * 10_000
    assert np.median([counts.get("writeBuffer", 0) for counts in later]) < 10_000


MIXED = "attract repel swirl stream jet tether viscosity sink wall spawn resonate screen".split()  # noqa: SIM905
markups = st.fixed_dictionaries(
    {"body": st.lists(st.sampled_from(MIXED), min_size=1, max_size=3, unique=True).map(" ".join)},
    optional={
        "shaped": st.just(""),
        "when": st.sampled_from(["slow", "hot"]),
        "strength": st.sampled_from(["0", "1", "2"]),
        "range": st.sampled_from(["0", "60"]),
    },
)


@settings(max_examples=4, phases=[Phase.generate], deadline=None, derandomize=True)
@given(st.lists(markups, min_size=2, max_size=3), st.sampled_from(["none", "wells", "scatter"]))
def test_any_bodies_fuse_to_what_numpy_gives(double, markup, formation):
    jobs = [opening(formation=formation), job(**bodies(*markup), steps=8), job("snapshot")]
    assert_alike(json.loads(double("doJobs", jobs)), in_python(jobs))


def test_a_crowd_that_adds_to_one_entry_loses_nothing(double):
    def adding(source):
        return Results(deposits=[("total", 0 * source.column("a"), source.column("a"))])

    a = np.arange(20_000, dtype=np.float32) % 7
    assert results_of(double, Kernel(adding), {"a": a}, "once")("total")[0] == a.sum()


def test_ten_bodies_and_the_move_are_one_dispatch(double):
    pulls = bodies(*({"body": name, "range": "300"} for name in ("attract", "swirl") * 5))
    jobs = [opening(count="9000", formation="none"), job(**pulls), job(steps=8)]
    assert json.loads(double("doJobs", jobs))[-1]["counts"]["dispatchWorkgroups"] == 8


@pytest.mark.parametrize(
    "options",
    [
        'data-count="400" data-painter="webgl2" data-bloom="1.5"',
        'data-count="40" data-shape="star heart" data-size="9" data-depth="0.8"',
    ],
)
def test_the_picture_is_the_cpus(open_on_gpu, options):
    pictures = []
    for engine in ("cpu", "gpu"):
        tab = open_on_gpu(page_with(f'{options} data-engine="{engine}"'), **SMALL)
        tab.step(12)
        assert tab.stats()["engine"] == engine
        pictures.append(picture_of(tab))
        is_fetched = any("/gpu." in url or "/shaders." in url for url in tab.requests)
        assert is_fetched == (engine == "gpu")
        tab.close()
    ink = abs(pictures[0] - [11, 13, 20]).sum()
    assert abs(pictures[0] - pictures[1]).sum() < 0.1 * ink


def test_a_large_count_needs_the_gpu_and_outlives_it(open_on_gpu):
    tab = open_on_gpu(page_with('data-count="260000" data-render="none"', ""), **SMALL)

    def running():
        stats = tab.stats()
        return stats["engine"], stats["particles"], stats["engineReason"]

    assert running() == ("cpu", 200_000, "the GPU is simulated in software")
    assert not any("/shaders." in url for url in tab.requests)
    tab.set(engine="gpu")
    tab.step(1)
    assert running() == ("gpu", 260_000, 'engine is "gpu"')
    tab.page.workers[0].evaluate(LOSE)
    tab.step(1)
    steps = tab.stats()["steps"]
    tab.step(2)
    assert running() == ("cpu", 200_000, "the GPU was lost")
    assert tab.stats()["steps"] == steps + 2
    assert reasons_in(tab) == [
        "the GPU is simulated in software",
        "the GPU was lost",
    ]
    tab.close()


def test_auto_takes_hardware_only_above_100_000(open_on_gpu):
    tab = open_on_gpu(page_with('data-count="100000" data-render="none"', ""), **SMALL)
    assert tab.stats()["engine"] == "cpu"
    assert not any("/gpu." in url for url in tab.requests)
    tab.page.workers[0].evaluate(POSE)
    for count, engine in ((100_001, "gpu"), (500, "cpu")):
        tab.set(count=count)
        tab.step(1)
        assert (tab.stats()["engine"], tab.stats()["particles"]) == (engine, count)
    assert tab.warnings == []
    tab.close()


def test_with_no_gpu_the_field_says_so_once(open_page):
    tab = open_page(page_with('data-engine="gpu" data-count="50"'))
    tab.step(3)
    stats = tab.stats()
    assert (stats["engine"], stats["particles"], stats["steps"]) == ("cpu", 50, 3)
    assert reasons_in(tab) == [stats["engineReason"]]


BAKED = """import numpy as np
from pyfield import Effect, Table, force
WIND = Table([0.125, 0.25])

@force
def breeze(p, body):
    return WIND[p.x > 160], 0

@force(kind="pair", params={"radius": 1000})
def huddle(p, q, body):
    return 1e-9 * q.ux, 0
"""
# With this, a bake has kernels of its own for every force.
WITH_MASS = """
@force
def heavy(p, body):
    return Effect(state={"mass": 2})
"""


@pytest.mark.slow
@pytest.mark.parametrize("more", ["", WITH_MASS], ids=["plain", "with mass"])
def test_a_baked_law_runs_on_the_gpu_until_its_crowd_is_too_dense(
    open_on_gpu, dist, tmp_path, monkeypatch, more
):
    (tmp_path / "forces.py").write_text(BAKED + more)
    monkeypatch.setenv("PYFIELD_DIST", str(dist))
    command = [sys.executable, "-m", "pyfield", "bundle", "pyfield", "--bake", "forces.py"]
    subprocess.run(command, cwd=tmp_path, check=True)
    options = 'data-engine="gpu" data-count="50" data-formation="none" data-render="none"'
    with Host(tmp_path) as host:
        html = page_with(options, '<p data-body="breeze huddle" data-range="5000">Words</p>')
        tab = open_on_gpu(url=host.add("baked.html", html), **SMALL)
        before = tab.snapshot()
        tab.step(1)
        gain = np.divide(tab.snapshot()["vx"], 0.95) - before["vx"]
        expected = np.where(np.array(before["x"]) > 160, 0.25, 0.125)
        np.testing.assert_allclose(gain, expected, atol=1e-4)
        assert tab.stats()["engine"] == "gpu"
        tab.set(count=20_100)
        tab.step(1)
        assert "too many neighbours" in tab.stats()["engineReason"]
