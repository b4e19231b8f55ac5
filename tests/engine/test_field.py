"""The step, the population, formations and limits."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import pyfield
from pyfield import Field, LimitError, PyfieldError
from tests.engine.scenes import X, Y, bare, distances


def test_a_step_caps_moves_damps_and_cools():
    field = bare("")
    field.add_particles(100, 100, vx=30, vy=40, heat=1)
    field.step()
    p = field.particles
    assert (p.x[0], p.y[0], p.vx[0], p.heat[0]) == approx((107.2, 109.6, 7.2 * 0.95, 0.972))


def test_particles_wrap_ten_pixels_outside():
    field = bare("")
    field.add_particles([1445, 1445], 100, vx=[4, 6])
    field.step()
    assert field.particles.x == approx([1449, -9])


def test_a_burst_kicks_outward_even_from_the_centre():
    field = bare("")
    field.add_particles([X + 80, X + 200, X], Y)
    field.burst(X, Y, radius=160, power=6)
    assert field.particles.vx[:2] == approx([3, 0])
    assert np.hypot(field.particles.vx[2], field.particles.vy[2]) == approx(6)


def run(seed, *, watched=False):
    field = Field(count=5000, seed=seed)
    field.add_body("attract thermal sink collide")
    field.add_body(rect=(200, 200, 10, 10), preset="fountain")
    for _ in range(8):
        field.step(10)
        if watched:
            field.particles.x.sum()
            field.draw()
    return field.particles.x.tobytes()


def test_the_same_seed_gives_the_same_run_whether_or_not_it_is_watched():
    assert run(3) == run(3, watched=True) != run(4)


def test_ids_rise_in_order_of_creation_after_sorting_and_deaths():
    field = Field(count=5000)
    field.burst(X, Y, count=50, life=10)
    (marked,) = field.add_particles(5, 5, size=77)
    field.step(40)
    assert field.particles.id.tolist() == [*range(5000), marked]
    assert field.particles.size[-1] == 77


@pytest.mark.parametrize(("size", "count"), [((800, 600), 600), ((4000, 3000), 6000)])
def test_the_default_count_follows_the_area_up_to_a_cap(size, count):
    assert Field(*size).count == count


def test_resizing_keeps_the_density_and_the_survivors():
    field = Field(1000, 800, formation="none")
    before = field.particles.x.copy()
    field.resize(2000, 800)
    assert (field.particles.x[:1000] == before).all()
    assert (field.particles.x > 1000).sum() == 1000
    field.resize(0, 0)
    field.resize(1000, 800)
    assert field.count == 1000
    assert field.particles.x.mean() == approx(500, abs=30)


def test_lanes_drift_at_their_terminal_speed():
    field = Field(count=2000, formation="lanes")
    field.step(88)
    assert field.particles.vx.mean() == approx(0.55 * 0.02 / 0.05, rel=0.1)


def test_a_formation_eases_in():
    field = Field(count=2000, formation="none")
    field.step()
    field.set(formation="lanes")
    field.step()
    assert 0 < field.particles.vx.mean() < 0.2 * 0.55 * 0.02


def test_wells_orbit_and_accretion_feeds_the_sink():
    spins, held = {}, {}
    for formation in ("ambient", "wells", "accretion"):
        field = Field(count=1000, formation=formation)
        field.add_body("attract sink", max=10_000, absorb=30)
        field.step(30)
        p = field.particles
        spins[formation] = abs(((p.x - X) * p.vy - (p.y - Y) * p.vx)[distances(field) < 200].mean())
        field.bodies[0].set(strength=0)
        field.step(400)
        held[formation] = p.held.sum()
    assert spins["wells"] > 2 * spins["ambient"]
    assert held["accretion"] > 2 * held["ambient"]


def test_scatter_is_more_restless_than_ambient():
    speeds = []
    for formation in ("ambient", "scatter"):
        field = Field(count=500, formation=formation)
        field.step(60)
        speeds.append(np.hypot(field.particles.vx, field.particles.vy).mean())
    assert speeds[1] > 1.5 * speeds[0] > 0.1


@pytest.mark.long
def test_a_page_with_a_well_is_still_alive_after_five_minutes():
    field = Field(count=300, formation="wells")
    field.add_body("attract", strength=2)
    field.step(5 * 3600)
    assert (distances(field) > 280).mean() > 0.4
    assert (distances(field) < 15).mean() < 0.02


def test_nan_written_into_the_arrays_loses_no_particle():
    field = Field(count=10)
    field.add_body("attract collide align diffuse hunt link", range=0)
    field.particles.x[0] = field.particles.vy[1] = np.nan
    field.step(2)
    assert np.isfinite([field.particles.x, field.particles.y, field.particles.vy]).all()
    assert field.count == 10


def test_the_particle_limit_refuses_and_keeps_the_rest():
    field = Field(count=10)
    with pytest.raises(LimitError, match="250,000"):
        field.set(count=250_001, render="trails")
    with pytest.raises(LimitError, match="250,000"):
        field.add_particles(np.zeros(249_991), 0)
    assert (field.count, field.options.render) == (10, "dots")


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"x": [1, 2], "y": [1, 2, 3]}, "x has 2, y has 3"),
        ({"x": [np.nan], "y": 0}, "x must be"),
        ({"x": 0, "y": 0, "species": 0.5}, "whole"),
        ({"x": "left", "y": 0}, "x must be a number"),
    ],
)
def test_bad_particles_are_refused(columns, message):
    with pytest.raises(PyfieldError, match=message):
        Field(count=0).add_particles(**columns)


def test_only_the_browser_package_imports_the_browser():
    package = Path(pyfield.__file__).parent
    for path in package.rglob("*.py"):
        if path.relative_to(package).parts[0] != "browser":
            words = [line.split()[:2] for line in path.read_text("utf-8").splitlines()]
            roots = {w[1].split(".")[0] for w in words if w[:1] in (["import"], ["from"])}
            assert not roots & {"js", "pyodide", "pyodide_js"}, path


def test_the_engine_needs_only_numpys_core():
    program = """
import sys, pyfield
field = pyfield.Field(count=300)
for name in pyfield.catalog():
    field.add_body(name, active=True)
for look in pyfield.describe()["looks"]:
    field.set(render=look["name"], inspect=True), field.step(), field.draw()
print({"numpy.random", "numpy.ma", "numpy.fft"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
