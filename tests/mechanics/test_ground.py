import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from pyfield.mechanics import Scene

G = 9.80665


@pytest.mark.parametrize("mode", ["dynamic", "kinematic"])
def test_slide_stops_after_the_known_distance_and_never_reverses(mode):
    scene = Scene(ground=True)
    puck = scene.add_mover(mode=mode, velocity=(3, 4, 0), mass=3)
    scene.step(400)
    assert_allclose(puck.position, [c * 25 / (2 * 0.2 * G) for c in (0.6, 0.8, 0)], atol=1e-9)
    assert puck.speed == 0
    assert scene.series(puck)["vx"].min() == 0


@pytest.mark.parametrize(
    ("push", "lift", "acceleration"),
    [(3.9, 0, 0), (5, 0, (5 - 0.4 * G) / 2), (3.9, 10, (3.9 - 0.2 * (2 * G - 10)) / 2)],
)
def test_push_against_friction(push, lift, acceleration):
    scene = Scene(ground=True)
    crate = scene.add_dynamic(mass=2, forces=[(push, 0, lift)])
    scene.step(100)
    assert_allclose(crate.position, (acceleration / 2, 0, 0), atol=1e-12)


def test_lift_above_the_weight_takes_off_without_friction():
    scene = Scene(ground=True)
    rocket = scene.add_dynamic(forces=[(1, 0, G + 2)])
    scene.step(100)
    assert_allclose(rocket.position, (0.5, 0, 1))


def test_spring_loses_the_same_reach_in_each_swing_then_sticks():
    scene = Scene(ground=True, gravity=10, friction=0.1)
    block = scene.add_dynamic(position=(6.5, 0, 0), forces=[("-x", 0, 0)])
    scene.step(1200)
    assert scene.series(block)["x"].min() == pytest.approx(-4.5, abs=1e-3)
    assert (block.position[0], block.speed) == (pytest.approx(-0.5, abs=1e-3), 0)


@pytest.mark.parametrize("restitution", [0.5, 1])
def test_each_bounce_keeps_the_square_of_the_restitution(restitution):
    scene = Scene(ground=True, restitution=restitution)
    scene.add_dynamic(position=(0, 0, 2))
    scene.when("vz < 0 and z > 0", once=False)
    scene.step(500)
    heights = [crossing.position[2] for crossing in scene.take_crossings()[:4]]
    assert_allclose(heights, [2 * restitution ** (2 * n) for n in range(4)], rtol=1e-9)


@pytest.mark.parametrize("restitution", [0, 0.7])
def test_bounces_come_to_rest(restitution):
    scene = Scene(ground=True, restitution=restitution)
    ball = scene.add_dynamic(position=(0, 0, 1), velocity=(1, 0, 0))
    scene.step(400)
    assert (ball.position[2], ball.speed) == (0, 0)


def test_path_is_exact_until_it_meets_the_ground():
    scene = Scene(ground=True)
    mover = scene.add_kinematic(path=("sin(t)", "0", "10t"))
    scene.step(100)
    assert_allclose(mover.position, (math.sin(1), 0, 10 - G / 2), atol=1e-9)
    assert_allclose(mover.velocity, (math.cos(1), 0, 10 - G), atol=1e-8)
    scene.step(200)
    assert_allclose(mover.position, (math.sin(3), 0, 0), atol=1e-9)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.floats(0, 1), st.floats(0, 2), st.floats(0, 1), st.tuples(*[st.floats(-5, 5)] * 3))
def test_ground_holds_and_never_adds_energy(restitution, friction, height, velocity):
    scene = Scene(ground=True, restitution=restitution, friction=friction, dt=0.03)
    ball = scene.add_dynamic(position=(0, 0, height), velocity=velocity)
    scene.step(60)
    run = scene.series(ball)
    assert run["z"].min() >= 0
    assert (run["energy"][1:] <= run["energy"][:-1] + 1e-9).all()
    assert scene.take_problems() == []
