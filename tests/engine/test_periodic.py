"""Periodic edges and laws over all pairs, against sums over every pair."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pyfield import Effect, Field, force

pytestmark = pytest.mark.usefixtures("each_path")


def torus(width=200, height=100, **options):
    return Field(width, height, count=0, formation="none", damping=1, edges="periodic", **options)


def offsets(field):
    """From each row's particle to each column's, the shortest way."""
    p, found = field.particles, []
    for along, side in ((p.x, field.width), (p.y, field.height)):
        offset = along.astype(float) - along[:, None]
        found.append(offset - side * np.rint(offset / side) * (field.options.edges == "periodic"))
    return found


def test_the_period_is_the_fields_size():
    field = torus()
    field.add_particles([199, 1, 0], [99.5, 0, 50], vx=[3, -3, -1e-6], vy=[1, -1, 1])
    field.step()
    assert field.particles.x.tolist() == [2, 198, 0]
    assert field.particles.y.tolist() == [0.5, 99, 51]


def test_a_gathering_meets_each_neighbour_once():
    @force(params={"radius": 1, "range": 0}, state={"met": 0, "lean": 0})
    def counting(p, body):
        return Effect(state={"met": p.near, "lean": p.off})

    counting.gather("near", "off")(lambda p, q, body: (1, q.dx + 2 * q.dy))

    @settings(max_examples=40, suppress_health_check=[HealthCheck.differing_executors])
    @given(
        st.tuples(st.integers(2, 150), st.integers(2, 150)),
        st.integers(0, 120),
        st.integers(1, 300),
        st.sampled_from(["periodic", "none"]),
    )
    def check(halves, radius, count, edges):
        # Whole places, odd sides and a radius between whole distances leave no ties.
        sides, random = 2 * np.array(halves) + 1, np.random.default_rng(count)
        field = torus(*sides)
        field.set(edges=edges)
        field.add_body("counting", radius=np.sqrt(radius**2 + 0.5))
        field.add_particles(*(random.integers(-side, 2 * side, count) for side in sides))
        dx, dy = offsets(field)
        near = (dx * dx + dy * dy <= radius**2) & ~np.eye(count, dtype=bool)
        field.step()
        assert field.particles.met.tolist() == near.sum(axis=1).tolist()
        assert field.particles.lean.tolist() == (near * (dx + 2 * dy)).sum(axis=1).tolist()

    check()


def test_a_body_with_a_range_has_neighbours_across_the_edge():
    @force(kind="pair", params={"radius": 10})
    def spring(p, q, body):
        return q.dx, q.dy

    field = torus()
    field.add_body("spring", (0, 50, 0, 0), range=20)
    field.add_particles([1, 198], 50)
    field.step()
    assert field.particles.vx.tolist() == [-3, 0]


@pytest.mark.parametrize("others", [0, 200])
def test_discs_collide_across_a_corner(others):
    field = torus(2000, 1000)
    field.add_body("collide", range=0, strength=1)
    field.add_particles([1, 1999], [1, 999], vx=[-1, 1], vy=[-1, 1], size=2)
    field.add_particles(100 + 9 * np.arange(others), 500)
    field.step()
    assert field.particles.vx[:2] == pytest.approx([1, -1])


def test_an_estimate_in_a_crowd_sees_across_the_edge():
    field, random = torus(400, 300), np.random.default_rng(1)
    field.add_body("cohesion", (0, 150, 0, 0), range=100, strength=0.02)
    field.add_particles(random.normal(-30, 40, 9000) % 400, random.normal(150, 40, 9000) % 300)
    p = field.particles
    inside = np.flatnonzero(np.hypot(p.x, p.y - 150) < 99)[:200]
    dx, dy = p.x - p.x[inside, None], p.y - p.y[inside, None]
    dx, dy = dx - 400 * np.rint(dx / 400), dy - 300 * np.rint(dy / 300)
    d = np.maximum(np.hypot(dx, dy), 1e-9)
    exact = 0.02 * 130 / 9000 * ((d < 100) * dx / d * (d / 50 - 1)).sum(axis=1)
    field.step()
    assert np.linalg.norm(field.particles.vx[inside] - exact) < 0.1 * np.linalg.norm(exact)


@pytest.mark.parametrize("edges", ["none", "periodic"])
def test_a_law_with_no_radius_is_over_all_pairs(edges):
    @force(kind="pair", params={"radius": None}, state={"others": 0})
    def everyone(p, q, body):
        return Effect(push=(1e-5 * q.dx * p.crowd, 0), state={"others": 1})

    everyone.gather("crowd", radius=None)(lambda p, q, body: 1)
    field, random = torus(201, 101, max_speed=1e6), np.random.default_rng(2)
    field.set(edges=edges)
    field.add_body("everyone")
    field.add_particles(*random.integers(-9000, 9000, (2, 50)))
    pulls = 49e-5 * offsets(field)[0].sum(axis=1)
    field.step()
    assert field.particles.others.tolist() == [49] * 50
    assert field.particles.vx == pytest.approx(pulls, abs=1e-3)
