"""Kernels against numpy."""

import runpy

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import pyfield
from pyfield import catalog, force
from pyfield.engine.machine import compiler
from tests.compiler.kernel_checks import OPERATIONS, disagreements, law_errors
from tests.engine.test_examples import CLASSICS, NAMES
from tests.hosting import ROOT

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


def test_every_operation_agrees_with_numpy():
    assert disagreements(OPERATIONS, 1e-5) == {}


@settings(max_examples=12, phases=[Phase.generate])
@given(texts=st.lists(graphs, min_size=15, max_size=15, unique=True))
def test_random_graphs_agree_with_numpy(texts):
    assert disagreements(texts, 2e-4) == {}


@pytest.mark.parametrize("general", [{}, {"active": "", "shaped": "", "when": "fast"}], ids=str)
def test_every_law_is_a_kernel_that_agrees_with_numpy(general):
    found = {name: law_errors(declaration, general) for name, declaration in catalog().items()}
    assert {name: error for name, (error, _) in found.items() if error > 2e-4} == {}
    assert [name for name, (_, path) in found.items() if path != "kernel"] == []


@pytest.mark.parametrize("kernels", [True, False])
def test_skipping_blocks_changes_nothing(kernels):
    """Fields too small to be sorted or skipped, stepped one by one, are the reference."""
    random = np.random.default_rng(5).uniform
    x, y = random(0, 1440, 20_001), random(0, 900, 20_001)

    def ends(x, y):
        some = pyfield.Field(count=0, formation="none", kernels=kernels and len(x) > 4000)
        for place, name in enumerate(["attract", "repel", "swirl", "stream", "tether"]):
            some.add_body(name, (300 * place, 200 * place, 80, 40), range=150)
        some.add_particles(x, y)
        some.step(6)
        return some.particles.x.copy()

    parts = [ends(x[at : at + 4000], y[at : at + 4000]) for at in range(0, len(x), 4000)]
    whole = ends(x, y)
    difference, moved = abs(whole - np.concatenate(parts)).max(), (abs(whole - x) > 0.1).mean()
    assert difference < 1e-3
    assert moved > 0.05


def test_colliding_in_a_crowd_keeps_momentum_and_energy_and_removes_overlap():
    crowd, random = pyfield.Field(count=0, formation="none"), np.random.default_rng(1).uniform
    crowd.add_body("collide", strength=1)
    spots = random(570, 870, 2000), random(300, 600, 2000)
    speeds = random(-1, 2, 2000), random(-1, 1, 2000)
    crowd.add_particles(*spots, *speeds, size=2, mass=random(1, 3, 2000))
    p = crowd.particles

    def totals(damped):
        return [p.mass @ p.vx / damped, p.mass @ (p.vx**2 + p.vy**2) / damped**2]

    before = totals(1)
    crowd.step()
    after = totals(0.95)
    crowd.step(200)
    spots = p.x + 1j * p.y
    gap = np.sort(abs(spots[:300, None] - spots))[:, 1].min()
    assert after == pytest.approx(before, rel=1e-4)
    assert gap > 3.9


def test_a_slider_compiles_nothing():
    slid = pyfield.Field(count=0, formation="none")
    body = slid.add_body("stream", range=0)
    slid.add_particles(10, 10)
    slid.step()
    compiled = compiler.compiled
    for strength in (1, 2, 4):
        body.set(strength=strength, angle=strength)
        slid.particles.vx = 0
        slid.step()
    assert compiler.compiled == compiled
    assert slid.particles.vx[0] == pytest.approx(0.95 * 2 * 0.9975641)  # cos 4°


def test_a_users_law_is_compiled_or_says_why_not():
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
    assert report["smooth"]["path"] == "kernel"
    assert report["indexed"]["path"] == "numpy"
    assert "whole array" in report["indexed"]["reason"]
    assert speeds == pytest.approx([0.475, 0] * 2)


def test_a_law_follows_a_global_that_changes():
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
    speed = windy.particles.vx[0]
    assert paths == ["kernel", "kernel", "numpy"]
    assert speed == pytest.approx(3 * 0.95)


@pytest.mark.parametrize("name", [*NAMES, *CLASSICS])
def test_an_example_of_the_gallery_is_compiled(name):
    names = runpy.run_path(str(ROOT / f"web/playground/stage/laws/{name}.py"))
    (law,) = (one for one in names.values() if isinstance(one, pyfield.laws.Declaration))
    shown = pyfield.Field(count=100)
    shown.add_body(law.name)
    shown.step()
    assert shown.kernel_report() == {law.name: {"path": "kernel", "reason": "traced"}}
