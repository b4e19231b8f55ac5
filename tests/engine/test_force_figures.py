"""The halo, the flows that fill a field, and the figures that sources hold."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyfield import Field, formula, noise
from pyfield.forces.earth import is_land


def around(field, rect):
    """For each particle, how far it is outside that box."""
    left, top, width, height = rect
    across = abs(field.particles.x - left - width / 2) - width / 2
    return np.maximum(across, abs(field.particles.y - top - height / 2) - height / 2)


@settings(max_examples=6)
@given(st.integers(40, 900), st.integers(20, 240), st.sampled_from(["attract", "attract swirl"]))
def test_a_halo_goes_all_round_the_words_and_keeps_off_them(width, height, forces):
    field, rect = Field(1440, 900), (720 - width / 2, 450 - height / 2, width, height)
    field.add_body(forces, rect, strength=1.2)
    field.step(200)
    gap, p = around(field, rect), field.particles
    assert not (gap < 0).any()
    near = gap < 250
    assert near.mean() > 0.35
    for side in (p.x < rect[0], p.x > rect[0] + width, p.y < rect[1], p.y > rect[1] + height):
        assert (near & side).sum() > 40


@pytest.mark.parametrize("spin", [1, -1])
def test_a_halo_turns_as_swirl_does(spin):
    turns = []
    for formation in ("ambient", "none"):
        field = Field(800, 600, formation=formation)
        field.add_body("attract swirl", (340, 280, 120, 40), spin=spin)
        field.step(60)
        p = field.particles
        turns.append(np.sign(((p.x - 400) * p.vy - (p.y - 300) * p.vx).sum()))
    assert turns == [spin, spin]


def test_a_halo_goes_with_its_element_and_gives_its_particles_back():
    field = Field(1440, 900)
    body = field.add_body("attract swirl", (200, 400, 200, 80))
    field.step(100)
    before = (around(field, body.rect) < 150).sum()
    body.rect = 1000, 400, 200, 80
    field.step()
    assert (around(field, body.rect) < 150).sum() > 0.9 * before
    field.remove_body(body)
    field.step(320)
    counts = np.histogram2d(field.particles.x, field.particles.y, 3, [(0, 1440), (0, 900)])[0]
    assert counts.min() > 0.6 * field.count / 9


def test_a_halo_leaves_snow_all_over_the_page():
    field = Field(1440, 900, scenery="snow")
    field.add_body("attract", (100, 100, 100, 40))
    field.step(100)
    assert (field.particles.x > 720).mean() > 0.4


@pytest.mark.parametrize("reach", [0, 300])
def test_curl_stirs_and_neither_gathers_nor_thins(reach):
    field = Field(800, 600, count=6000, formation="none")
    field.add_body("curl", range=reach, scale=200)
    field.step(500)
    p = field.particles
    assert 0.4 < np.hypot(p.vx, p.vy)[np.hypot(p.x - 400, p.y - 300) < 120].mean() < 1.6
    counts = np.histogram2d(p.x, p.y, (16, 12), [(0, 800), (0, 600)])[0]
    # That of particles placed at random is 1.
    assert counts.var() / counts.mean() < 1.5


def test_curl_moves_at_its_strength_whatever_the_damping():
    for damping in (0.8, 0.98):
        field = Field(count=500, formation="none", damping=damping)
        field.add_body("curl", strength=2)
        field.step(200)
        speed = np.hypot(field.particles.vx, field.particles.vy) / damping
        assert speed.mean() == pytest.approx(2, rel=0.25)


def test_ribbon_lays_its_threads_by_depth_and_runs_right():
    field = Field(1000, 600, count=2000, formation="none")
    field.add_body("ribbon", (0, 0, 1000, 600), strength=2)
    field.step(60)
    p = field.particles
    assert p.vx.mean() / 0.95 == pytest.approx(2, rel=0.05)
    for left in (100, 500, 800):
        strip = abs(p.x - left) < 15
        assert np.corrcoef(p.z[strip], p.y[strip])[0, 1] > 0.7


def test_rush_brings_particles_nearer_and_outward():
    field = Field(1000, 600, count=0, formation="none")
    field.add_body("rush")
    field.add_particles([550, 500], [300, 280], z=-1)
    field.step(50)
    p = field.particles
    assert p.z == pytest.approx([-1 + 50 * 0.006] * 2, abs=1e-4)
    assert (p.x[0] - 500) / 50 == pytest.approx((300 - p.y[1]) / 20, rel=1e-3)
    assert p.x[0] > 560


def test_plume_opens_on_a_whole_column_and_feeds_it_from_the_bottom():
    field = Field(1000, 600, count=0, formation="none")
    field.add_body("plume", (0, 0, 1000, 600), place=0.2, strength=3, life=500)
    field.step(2)
    p = field.particles
    assert np.ptp(p.y) > 300
    assert p.x.mean() == pytest.approx(200, abs=30)
    assert p.y[-3:] == pytest.approx([600] * 3, abs=5)


def test_noise_is_smooth_fills_its_range_and_differs_at_whole_numbers():
    x = np.linspace(-40, 40, 80_001)
    values = noise(x, 0.3 * x, 2)
    assert 0.8 < values.max() < 1
    assert -1 < values.min() < -0.8
    assert abs(np.diff(values, 2)).max() < 1e-3
    assert len({float(noise(i, j)) for i in range(3) for j in range(3)}) == 9
    assert formula("noise(x, y) + noise(1, 2, t)")(x=3, y=4, t=5) == noise(3, 4) + noise(1, 2, 5)


def test_spiral_has_its_arms_after_an_hour():
    field = Field(1000, 1000, count=0)
    field.add_body(preset="galaxy", tilt=0)
    field.step(2)
    field.world.numbers.bits[field.world.numbers.index["steps"]] = 216_000
    field.step(3)
    place = (field.particles.x - 500) + 1j * (field.particles.y - 500)
    assert np.median(abs(place)) > 100
    for radius in (100, 200, 300):
        ring = place[abs(abs(place) - radius) < 10]
        assert abs(np.mean((ring / abs(ring)) ** 2)) > 0.5


def test_sphere_fills_its_box_evenly():
    field = Field(800, 600, count=0)
    field.add_body(rect=(100, 50, 500, 500), preset="globe")
    field.step(40)
    p = field.particles
    assert np.hypot(p.x - 350, p.y - 300).max() == pytest.approx(245, abs=6)
    # Evenly spread on a sphere, depths are evenly spread from -1 to 1.
    assert np.sort(p.z) == pytest.approx(np.linspace(-1, 1, field.count), abs=0.01)


def test_the_globes_map_is_the_earths():
    sahara, siberia, pacific, atlantic = (10, 22), (100, 62), (-150, 0), (-30, 20)
    east, north = np.transpose([sahara, siberia, pacific, atlantic])
    assert list(is_land(0.5 + east / 360, 0.5 - north / 180)) == [True, True, False, False]
    east, height = np.random.default_rng(0).random((2, 20_000))
    assert is_land(east, np.arccos(2 * height - 1) / np.pi).mean() == pytest.approx(0.29, abs=0.03)
