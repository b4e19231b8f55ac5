"""In a formation, the example of a force or a preset shows what its text says."""

import numpy as np
import pytest

from pyfield import Field, catalog
from tests.engine.scenes import BESIDE, X, Y, distances, example_field


def run(name, steps, count=2000):
    field = example_field(name, count)
    field.step(steps)
    return field, field.particles


def densities(field, edges):
    """In each ring about the middle, as a multiple of the field's mean."""
    counts, _ = np.histogram(distances(field), edges)
    return counts / (np.pi * np.diff(np.square(edges))) * field.width * field.height / field.count


def test_propagate_shows_rings_that_travel_outward_and_leave_no_hole():
    field, p = run("propagate", 600, 4000)

    def ring():
        radii = distances(field)[(p.heat > 0.6) & (distances(field) > 60)]
        assert len(radii) > 30
        assert radii.std() < 20
        return radii.mean()

    field.step(20)
    before = ring()
    field.step(15)
    assert ring() - before == pytest.approx(30, abs=10)
    assert densities(field, [0, 200]) > 0.7


def test_propagate_lets_its_last_ring_run_out():
    field, p = run("propagate", 100)
    field.bodies[0].active = False
    field.step(40)
    assert distances(field)[p.heat > 0.5].min() > 60
    field.step(250)
    assert p.heat.max() < 0.1


@pytest.mark.parametrize("count", [1500, 8000])
def test_pressure_fills_evenly_and_leaves_no_rim(count):
    field, _ = run("pressure", 500, count)
    fill = densities(field, [0, 60, 100, 140])
    assert 1.2 < fill.min() <= fill.max() < 2 * fill.min()
    assert densities(field, [260, 280, 300, 320]).max() < 1.2


def test_hunt_runs_in_packs_of_one_species():
    field, p = run("hunt", 400)
    inside = distances(field) < 240
    places, species = (p.x + 1j * p.y)[inside], p.species[inside]
    gaps = abs(places - places[:, None]) + np.diag(np.full(len(places), np.inf))
    assert (species[gaps.argmin(axis=1)] == species).mean() > 0.8
    # An even scatter of n in an area has a median gap of √(ln 2 · area / πn).
    assert np.median(gaps.min(axis=1)) < 0.6 * 240 * np.sqrt(np.log(2) / len(places))
    assert np.median(np.hypot(p.vx, p.vy)[inside]) > 1


def test_collide_flashes_where_its_beads_meet():
    field = Field(600, 375, **catalog()["collide"].options)
    field.add_body("collide", strength=1, range=0)
    field.step(200)
    p = field.particles
    assert p.size.min() >= 5
    assert (p.heat > 0.1).mean() > 0.2


def test_warp_keeps_being_fed_and_what_comes_out_glows():
    _, p = run("warp", 900)
    lane = abs(p.y - Y) < 45
    upstream, downstream = (lane & (abs(p.x - X - side) < 100) for side in (-200, 200))
    assert upstream.sum() > max(15, 2.5 * downstream.sum())
    assert np.hypot(p.x - BESIDE[0], p.y - BESIDE[1])[p.heat > 0.5].max() < 220


def test_pigment_dyes_a_lane_and_not_the_field():
    _, p = run("pigment", 1200)
    dyed = np.isfinite(p.color[:, 0])
    assert 0.03 < dyed.mean() < 0.15
    assert p.x[dyed].min() > X - 65


def test_gate_lets_one_lane_through_and_stops_the_other():
    _, p = run("gate", 500, 4000)
    in_box = (abs(p.x - X) < 80) & (abs(p.y - Y) < 32)
    assert (in_box & (p.vx > 1) & (p.heat > 0.9)).sum() >= 5
    assert not (in_box & (p.vx < -1)).any()


def test_nebula_is_a_warm_cloud_in_a_calm_field():
    field, p = run("nebula", 600)
    inside, outside = distances(field) < 150, distances(field) > 420
    assert densities(field, [0, 150]) > 2.5
    assert p.heat[inside].mean() > 0.5
    assert np.hypot(p.vx, p.vy)[outside].mean() < 0.5
    large = p.size[distances(field) < 240] > 1.5
    heights = p.y[distances(field) < 240]
    assert heights[large].mean() < heights[~large].mean()


@pytest.mark.long
@pytest.mark.parametrize("size", [(1440, 900), (390, 700)])
def test_blackhole_throws_everything_out_about_every_ten_seconds(size):
    field = Field(*size)
    field.add_body(preset="blackhole")
    releases = []
    while field.steps < 1500:
        field.step(20)
        if any(event.name == "released" for event in field.take_events()):
            releases.append(field.steps)
            field.step(15)
            p = field.particles
            assert (np.hypot(p.x - size[0] / 2, p.y - size[1] / 2) < 90).mean() < 0.01
    assert len(releases) == 2


def test_blackhole_waits_for_a_max_that_is_given():
    field = Field(390, 700)
    field.add_body(preset="blackhole", max=5000)
    field.step(700)
    assert "released" not in {event.name for event in field.take_events()}


@pytest.mark.parametrize("name", ["attract", "swirl", "gravity"])
@pytest.mark.parametrize("place", [(0, 0), (1000, 700), (500, 5), (990, 350)])
def test_a_body_at_an_edge_or_in_a_corner_keeps_its_cloud(name, place):
    field = Field(1000, 700, count=1500)
    field.add_body(name, (*place, 0, 0))
    p = field.particles

    def seen_near():
        seen = (p.x > 0) & (p.x < 1000) & (p.y > 0) & (p.y < 700)
        return (seen & (np.hypot(p.x - place[0], p.y - place[1]) < 150)).sum()

    before = seen_near()
    field.step(700)
    assert seen_near() > 1.8 * before
