import itertools
import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from pyfield.mechanics import Rig
from pyfield.mechanics.nodes import CORE


def distance(a, b):
    return math.dist(a.position, b.position)


def deepest_overlap(rig):
    return max(
        a.radius + b.radius - distance(a, b) for a, b in itertools.combinations(rig.nodes, 2)
    )


def test_one_step_of_a_spring_with_a_rest_length():
    rig = Rig()
    node = rig.add_node(0, 0, vx=1)
    rig.add_spring(node, (300, 400), length=100)
    rig.step()
    velocity = (0.85 * (1 + 0.12 * 240), 0.85 * 0.12 * 320)
    assert_allclose([node.velocity, node.position], [velocity, velocity])
    rig.step(300)
    assert math.dist(node.position, (300, 400)) == pytest.approx(100)


def test_damping_applies_once_however_many_springs_meet():
    rig = Rig()
    node = rig.add_node(0, 0, vy=10, damping=0.5)
    for x in (-50, 20, 30):
        rig.add_spring(node, (x, 0))
    rig.step()
    assert node.velocity == pytest.approx((0, 5))


@pytest.mark.parametrize(("direction", "rest"), [("live", (0, 100)), ("fixed", (100, 0))])
def test_direction_is_live_or_fixed_at_its_first_angle(direction, rest):
    rig = Rig()
    node = rig.add_node(100, 0)
    spring = rig.add_spring(node, (0, 0), length=100, direction=direction)
    rig.step()
    node.set(x=0, y=160)
    spring.stiffness = 0.2
    rig.step(300)
    assert node.position == pytest.approx(rest, abs=1e-6)


def test_spring_to_the_pointer_is_slack_while_it_is_away():
    rig = Rig()
    node = rig.add_node(0, 0)
    rig.add_spring(node, "Pointer", length=40, direction="fixed")
    rig.step(5)
    assert node.position == (0, 0)
    rig.pointer = (200, 0)
    rig.step(300)
    assert node.position == pytest.approx((160, 0))


@pytest.mark.parametrize("points", [[(0, 0), (20, 5), (300, 90)], [(5, 5)] * 3])
def test_ring_of_three_settles_into_an_equilateral_triangle(points):
    rig = Rig()
    nodes = [rig.add_node(*point, damping=0.8) for point in points]
    rig.ring(nodes, stiffness=0.1, length=150)
    rig.step(400)
    assert_allclose([distance(*pair) for pair in itertools.combinations(nodes, 2)], 150)
    assert_allclose(rig.positions.mean(axis=0), np.mean(points, axis=0))


def test_dragged_node_leads_the_chain_and_flies_on_release():
    rig = Rig()
    head, middle, tail = (rig.add_node(-50 * i, 0) for i in range(3))
    rig.chain([head, middle, tail], length=50)
    for x in range(0, 300, 10):
        head.drag(x, 0)
        rig.step()
        assert head.position == (x, 0)
    assert tail.x > 100
    rig.remove(middle)
    head.release()
    rig.step()
    assert (head.vx, rig.springs) == (pytest.approx(8.5), [])


def test_nodes_bounce_off_the_bounds():
    rig = Rig(bounds=(0, 0, 100, 100))
    ball = rig.add_ball(85, 50, vx=10, vy=1, radius=10)
    rig.step()
    assert (ball.position, ball.velocity) == ((90, 51), (-10, 1))


def test_head_on_collision_is_weighted_by_mass():
    rig = Rig()
    light, heavy = rig.add_ball(0, 0, vx=4, mass=1), rig.add_ball(30, 0, mass=3)
    rig.step(5)
    assert (light.vx, heavy.vx) == pytest.approx((-2, 2))


def test_overlapping_balls_that_are_parting_exchange_nothing():
    rig = Rig()
    a, b = rig.add_ball(0, 0, vx=-1), rig.add_ball(5, 0, vx=1)
    rig.step()
    assert (a.vx, b.vx, distance(a, b)) == pytest.approx((-1, 1, 24))


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.integers(0, 10_000), st.sampled_from([0, 60, 300]))
def test_balls_keep_momentum_and_energy_and_do_not_stay_sunk(seed, spread):
    rng, rig = random.Random(seed), Rig()
    mass = np.array([rng.uniform(0.5, 5) for _ in range(25)])
    for each in mass:
        x, y = rng.uniform(0, spread), rng.uniform(0, spread)
        vx, vy = rng.uniform(-3, 3), rng.uniform(-3, 3)
        rig.add_ball(x, y, vx=vx, vy=vy, mass=each, radius=rng.uniform(5, 20))
    before = rig.velocities
    rig.step(40)
    assert_allclose(mass @ rig.velocities, mass @ before, atol=1e-9)
    assert (mass @ rig.velocities**2).sum() == pytest.approx((mass @ before**2).sum())
    assert deepest_overlap(rig) < 0.2


def test_crowded_box_keeps_its_energy():
    rng, rig = random.Random(2), Rig(bounds=(0, 0, 300, 300))
    for i in range(64):
        rig.add_ball(20 + 37 * (i % 8), 20 + 37 * (i // 8), vx=rng.uniform(-4, 4), radius=14)
    energy = (rig.velocities**2).sum()
    rig.step(300)
    assert (rig.velocities**2).sum() == pytest.approx(energy)
    assert deepest_overlap(rig) < 0.5
    assert rig.positions.min() >= 14
    assert rig.positions.max() <= 286


def pill(rig, x, y, **settings):
    node = rig.add_ball(x, y, radius=15, **settings)
    node.cells[CORE] = 45, 0
    return node


def test_pills_come_to_rest_on_one_another_with_no_gap():
    rig = Rig(bounds=(0, 0, 130, 300))
    pills = [pill(rig, 62 + 2 * n, 40 + 70 * n, gravity=0.4, restitution=0.2) for n in range(3)]
    rig.step(200)
    assert [node.y for node in pills] == pytest.approx([225, 255, 285], abs=1)


def test_pills_pass_each_other_and_meet_only_end_to_end():
    rig = Rig()
    above, moving, ahead = pill(rig, 100, -31), pill(rig, 0, 0, vx=2), pill(rig, 301, 0)
    rig.step(90)
    assert (above.velocity, moving.velocity, moving.x) == ((0, 0), (2, 0), 180)
    rig.step()
    assert (moving.velocity, ahead.velocity) == ((0, 0), (2, 0))


def test_pile_under_gravity_comes_to_rest_without_sinking():
    rig = Rig(bounds=(0, 0, 200, 400))
    for i in range(40):
        rig.add_ball(20 + 37 * (i % 5) + i / 9, 30 * (i // 5), gravity=0.3, restitution=0.4)
    rig.step(400)
    assert deepest_overlap(rig) < 0.3
    assert abs(rig.velocities).max() < 1


def test_springs_too_stiff_to_settle_stay_finite():
    rig = Rig()
    hub = rig.add_node(1, 1, damping=1)
    for _ in range(20):
        rig.add_spring(hub, (0, 0), stiffness=1)
    rig.step(500)
    assert np.isfinite(rig.positions).all()


def test_mistake_changes_nothing():
    rig = Rig()
    a, b = rig.add_node(), rig.add_node()
    with pytest.raises(ValueError, match="radius: "):
        rig.add_ball(radius=-1)
    with pytest.raises(ValueError, match="another node of the same rig"):
        rig.chain([a, b, Rig().add_node()])
    assert (rig.nodes, rig.springs) == ([a, b], [])


@pytest.mark.parametrize("stray", [False, True])
def test_small_balls_are_kept_out_of_a_large_one_and_of_each_other(stray):
    rng, rig = random.Random(1), Rig(bounds=(0, 0, 800, 600))
    rig.add_ball(400, 300, radius=150, pinned=True)
    for _ in range(1000):
        x, y, vx, vy = rng.uniform(0, 800), rng.uniform(0, 600), rng.gauss(0, 1), rng.gauss(0, 1)
        rig.add_ball(x, y, vx=vx, vy=vy, radius=5)
    if stray:
        rig.add_ball(900_000, 900_000, radius=5, pinned=True)
    rig.step(60)
    small = rig.positions[1:1001] @ [1, 1j]
    assert abs(small - (400 + 300j)).min() > 154.5
    assert (abs(small[:, None] - small) + 99 * np.eye(1000)).min() > 9


@settings(max_examples=25)
@given(st.lists(st.sampled_from([0, 0.5, 2, 7, 30, 200]), min_size=2, max_size=2), st.floats(0, 7))
def test_balls_of_any_two_sizes_are_parted(radii, angle):
    rig, reach = Rig(), sum(radii)
    rig.add_ball(5000, 0, radius=1000)
    a = rig.add_ball(0, 0, radius=radii[0])
    b = rig.add_ball(0.9 * reach * math.cos(angle), 0.9 * reach * math.sin(angle), radius=radii[1])
    rig.step()
    assert distance(a, b) == pytest.approx(reach)


def test_rig_rests_once_it_has_settled_and_any_change_wakes_it():
    rig = Rig()
    node = rig.add_node(0, 0)
    spring = rig.add_spring(node, (50, 0))
    changes = [
        lambda: node.set(gravity=1),
        lambda: spring.set(to="pointer"),
        lambda: setattr(rig, "pointer", (9, 9)),
    ]
    for change in changes:
        node.gravity = 0
        rig.step(300)
        assert rig.resting
        change()
        assert not rig.resting
