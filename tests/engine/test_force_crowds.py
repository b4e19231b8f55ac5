"""What makes each neighbour and grid force that force, exactly and in a crowd."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from pyfield import Field
from tests.engine.scenes import DAMPING, X, Y, bare, cloud, distances, pushed

few_and_many = pytest.mark.parametrize("count", [100, 3000])


def nearest_gaps(field):
    spots = field.particles.x + 1j * field.particles.y
    gaps = abs(spots[:200, None] - spots)
    return np.sort(gaps, axis=1)[:, 1]


def spread(field):
    return np.hypot(field.particles.x.std(), field.particles.y.std())


@few_and_many
def test_collide_keeps_momentum_and_energy(count):
    field, before = bare("collide", strength=1), cloud(count, 3 * count**0.5, 2)
    mass = np.random.default_rng(1).uniform(1, 3, count)
    field.add_particles(**before, mass=mass)
    field.step()
    vx, vy = field.particles.vx / DAMPING, field.particles.vy / DAMPING
    assert (abs(vx - before["vx"]) > 1e-3).mean() > 0.1
    assert (mass @ vx, mass @ vy) == approx((mass @ before["vx"], mass @ before["vy"]), abs=1e-2)
    assert mass @ (vx**2 + vy**2) == approx(
        mass @ (before["vx"] ** 2 + before["vy"] ** 2), rel=1e-5
    )


@few_and_many
def test_collide_removes_overlap(count):
    field = bare("collide")
    field.add_particles(**cloud(count, 3.5 * count**0.5), size=2)
    assert nearest_gaps(field).min() < 2
    field.step(60)
    assert nearest_gaps(field).min() > 3.9


@few_and_many
def test_align_makes_a_flock(count):
    field = bare("align", strength=0.3)
    field.add_particles(**cloud(count, 100, 2))
    field.step(40)
    velocity = field.particles.vx + 1j * field.particles.vy
    assert abs(velocity.sum()) > 0.95 * abs(velocity).sum()


def test_cohesion_rests_at_half_its_range():
    vx, _ = pushed(bare("cohesion", strength=1), [-105, 105], [0, 0])
    assert vx == approx([0.5, -0.5])


@few_and_many
@pytest.mark.parametrize("radius", [20, 200])
def test_cohesion_finds_one_droplet_from_any_start(count, radius):
    field = bare("cohesion")
    field.add_particles(**cloud(count, radius))
    field.step(200)
    # The law balances on a ring whose mean chord, weighted toward the centre, is r/2.
    assert spread(field) == approx(140 * 2 / np.pi, rel=0.12)


@few_and_many
def test_pressure_evens_out_a_clump(count):
    field = bare("pressure")
    field.add_particles(**cloud(count, 40))
    before = spread(field)
    field.step(100)
    assert spread(field) > 4 * before
    assert (field.particles.x.mean(), field.particles.y.mean()) == approx((X, Y), abs=15)


def test_link_is_a_spring():
    field = bare("link")
    field.add_particles([X - 80, X + 80], Y)
    field.step(300)
    assert np.diff(field.particles.x) == approx([0.35 * 280], abs=0.1)


def test_link_evens_out_a_crowd_into_cloth():
    field = bare("link")
    field.set(formation="ambient")
    field.add_particles(**cloud(400, 250))
    field.add_particles(np.full(1600, 10.0), 10)
    before = nearest_gaps(field)
    field.step(200)
    after = nearest_gaps(field)
    assert after.std() / after.mean() < 0.6 * before.std() / before.mean()


@pytest.mark.parametrize("height", [120, 240, 300])
def test_link_is_calm_in_a_small_field(height):
    field = Field(390, height)
    field.add_body("link")
    field.step(300)
    assert np.median(np.hypot(field.particles.vx, field.particles.vy)) < 0.5


def by_the_formula(name, x, y, vx, vy, species, which, r=280):
    """Each law's push at a strength of 1, summed over all pairs in float64."""
    offsets, q = (x + 1j * y) - (x + 1j * y)[which, None], min(1, 130 / len(x))
    s, velocity = abs(offsets), vx + 1j * vy
    near = (s < r) & (which[:, None] != np.arange(len(x)))
    n = offsets / np.maximum(s, 1e-12) * near
    if name == "align":
        common = (near * (velocity / abs(velocity))).sum(axis=1)
        return common / abs(common) * abs(velocity[which]) - velocity[which]
    if name == "pressure":
        density = q * (near * (1 - s / r) ** 2).sum(axis=1)
        return -q * np.maximum(density - 0.5, 0) * (n * (1 - s / r)).sum(axis=1)
    if name == "hunt":
        nearest = np.where(near & (species != species[which, None]), s, np.inf).argmin(axis=1)
        return np.where(species[which] == 0, 1, -1) * n[np.arange(len(which)), nearest]
    return q * (n * (2 * s / r - 1 if name == "cohesion" else (s / (0.35 * r) - 1) / 2)).sum(axis=1)


@pytest.mark.parametrize("name", ["align", "cohesion", "pressure", "link", "hunt"])
@pytest.mark.parametrize(
    ("count", "radius"),
    [(130, 200), (131, 200), (1620, 0), (1900, 150), (6000, 0), (8000, 30), (30_000, 0)],
)
@pytest.mark.usefixtures("each_path")
def test_a_neighbour_force_is_one_law_at_every_count(name, count, radius):
    """A radius of 0 fills the field. The last particle is far from the rest."""
    given, random = cloud(count, radius or 1, 2), np.random.default_rng(2)
    if not radius:
        given["x"], given["y"] = random.uniform(0, 2 * X, count), random.uniform(0, 2 * Y, count)
    given["x"][-1], given["species"] = 5, random.integers(0, 2, count)
    # With no common heading at all, the direction of their sum would be that of its noise.
    given["vx"] += 0.3
    strength = 1e-4 if name == "pressure" else 0.01
    field = bare(name, strength=strength)
    field.add_particles(**given)
    which = np.flatnonzero(distances(field) < 279)[:100]
    field.step()
    pushes = [getattr(field.particles, v) / DAMPING - given[v] for v in ("vx", "vy")]
    expected = strength * by_the_formula(name, **given, which=which)
    error = (pushes[0] + 1j * pushes[1])[which] - expected
    assert np.linalg.norm(error) < 0.1 * np.linalg.norm(expected)


def test_hunt_chases_and_flees():
    vx, _ = pushed(bare("hunt", strength=1), [-50, 0, 200], 0, species=[0, 1, 1])
    assert vx == approx([1, 1, 1])


def test_hunt_chases_in_a_crowd():
    field, hunters, prey = bare("hunt", strength=1), cloud(300, 30), cloud(300, 30, seed=1)
    field.add_particles(hunters["x"] - 90, hunters["y"], species=0)
    field.add_particles(prey["x"] + 90, prey["y"], species=1)
    field.step()
    assert field.particles.vx.min() > 0.8


def test_hunt_splits_a_field_of_one_species():
    field = bare("hunt")
    field.add_particles(**cloud(50, 200))
    field.step()
    assert np.bincount(field.particles.species.astype(int)).tolist() == [25, 25]


def test_diffuse_draws_a_stray_to_the_crowds_scent():
    field = bare("diffuse")
    field.add_particles([X + 110] + [X] * 30, Y)
    field.step(300)
    assert np.ptp(field.particles.x) < 30


def test_propagate_sends_a_front_outward():
    field = bare("propagate", active=True, range=0)
    field.add_particles(X + np.array([100, 250, 400]), Y)
    arrivals = np.full(3, np.inf)
    for step in range(60):
        field.step()
        arrivals[(field.particles.vx > 2e-3) & np.isinf(arrivals)] = step
    # The grid's waves go half a cell, 16 px, a step.
    assert np.diff(arrivals) == approx([150 / 16] * 2, abs=2.5)


def test_propagate_is_silent_until_engaged():
    field = bare("propagate")
    field.add_particles(X + 100, Y)
    field.step(30)
    assert field.particles.vx[0] == 0


def test_memory_pulls_harder_where_particles_have_been():
    pulls = []
    for wear in (0, 60):
        field = bare("memory", strength=1)
        field.add_particles(X + 140, Y)
        for _ in range(wear + 1):
            field.particles.x, field.particles.vx = X + 140, 0
            field.step()
        pulls.append(-field.particles.vx[0] / DAMPING)
    assert pulls[0] == approx(0.125)
    assert pulls[1] > 1.3 * pulls[0]


def test_a_grid_lasts_only_while_a_body_uses_it():
    field = bare("propagate", active=True)
    field.step()
    assert len(field.world.grids) == 1
    field.remove_body(field.bodies[0])
    field.step()
    assert not field.world.grids


def test_a_neighbour_force_leaves_alone_what_is_out_of_range():
    field = bare("cohesion align pressure link hunt collide", range=100)
    field.add_particles(**cloud(2000, 300))
    outside = distances(field) > 100
    field.step()
    assert not field.particles.vx[outside].any()
    assert field.particles.vx[~outside].all()
