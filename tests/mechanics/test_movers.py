import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pyfield.mechanics import Scene

G = 9.80665
SPRING = [("-0.1*x", "0", "0")]


@pytest.mark.parametrize("mode", ["dynamic", "kinematic"])
def test_projectile_follows_the_parabola(mode):
    scene = Scene()
    ball = scene.add_mover(mode=mode, position=(0, 0, 10), velocity=(5, 1, 3), mass=7)
    scene.step(250)
    assert scene.time == 2.5
    assert_allclose(ball.position, (12.5, 2.5, 17.5 - G * 2.5**2 / 2), atol=1e-10)
    assert_allclose(ball.velocity, (5, 1, 3 - G * 2.5), atol=1e-10)


def test_path_is_a_displacement_and_forces_play_no_part():
    scene = Scene()
    path = ("2*cos(t)", "0", "2*sin(t)")
    b = scene.add_kinematic(position=(0, 0, 10), velocity=(5, 0, 0), path=path, forces=SPRING)
    assert_allclose(b.position, (2, 0, 10))
    scene.step(100)
    assert_allclose(b.position, (5 + 2 * math.cos(1), 0, 10 + 2 * math.sin(1) - G / 2), atol=1e-10)
    assert_allclose(b.velocity, (5 - 2 * math.sin(1), 0, 2 * math.cos(1) - G), atol=1e-8)


def test_path_reads_the_previous_position():
    scene = Scene(gravity=0)
    mover = scene.add_kinematic(velocity=(1, 0, 0), path=("0", "3x", "0"))
    scene.step(10)
    assert_allclose(mover.position, (0.1, 3 * 0.09, 0))
    assert_allclose(mover.velocity, (1, 3, 0))


def test_a_jump_in_a_path_is_not_a_velocity():
    scene = Scene(gravity=0)
    mover = scene.add_kinematic(path=("(t + 0.999995) % 1", "0", "0"))
    assert_allclose(mover.velocity, (1, 0, 0), atol=1e-6)


def test_formulas_count_time_from_the_launch():
    scene = Scene(gravity=0)
    scene.add_dynamic()
    scene.step(100)
    late = scene.add_kinematic(path=("3t", "0", "0"))
    scene.step(50)
    assert late.position[0] == pytest.approx(1.5)


def test_oscillator_period():
    scene = Scene(gravity=0)
    scene.add_dynamic(position=(1, 0, 0), mass=2.5, forces=SPRING)
    scene.when("x < 0", once=False)
    scene.step(4000)
    first, second = (crossing.time for crossing in scene.take_crossings())
    assert second - first == pytest.approx(2 * math.pi * 5, rel=1e-6)


@pytest.mark.long
def test_oscillator_keeps_its_energy_for_a_hundred_periods():
    scene = Scene(gravity=0, dt=0.025)  # The error grows with dt squared, so 0.01 does better.
    mover = scene.add_dynamic(position=(1, 0, 0), mass=2.5, forces=SPRING)
    scene.step(math.ceil(100 * 2 * math.pi * 5 / scene.dt))
    run = scene.series(mover)
    assert_allclose(run["kinetic"] + 0.05 * run["x"] ** 2, 0.05, rtol=1e-5)
    assert_allclose(run["energy"] - run["work"], 0, atol=1e-6)


@pytest.mark.parametrize(
    ("force", "exact"),
    [
        ("-x", math.cos(2) + math.sin(2)),
        ("-0.8vx", 1 + (1 - math.exp(-1.6)) / 0.8),
        ("-vx^2", 1 + math.log(3)),
        ("sin(t)", 5 - math.sin(2)),
    ],
)
def test_halving_dt_quarters_the_error(force, exact):
    def error(dt):
        scene = Scene(gravity=0, dt=dt)
        mover = scene.add_dynamic(position=(1, 0, 0), velocity=(1, 0, 0), forces=[(force, 0, 0)])
        scene.step(round(2 / dt))
        return abs(mover.position[0] - exact)

    assert error(0.02) / error(0.01) == pytest.approx(4, rel=0.03)


def test_a_close_orbit_stays_bound_and_keeps_its_period():
    scene = Scene(gravity=0)
    sun = [("-100x/hypot(x,y)^3", "-100y/hypot(x,y)^3", 0)]
    comet = scene.add_dynamic(position=(4, 0, 0), velocity=(0, 1.5, 0), forces=sun)
    scene.when("y > 0", once=False)
    scene.step(1000)
    energy = 1.5**2 / 2 - 25
    run, period = scene.series(comet), math.tau * math.sqrt((-50 / energy) ** 3 / 100)
    assert_allclose(run["kinetic"] - 100 / np.hypot(run["x"], run["y"]), energy, rtol=2e-4)
    assert_allclose(run["total"], energy, rtol=1e-3)
    times = [crossing.time for crossing in scene.take_crossings()]
    assert_allclose(times[1:], period * np.arange(1, 6), rtol=2e-4)
    assert scene.take_problems() == []


@pytest.mark.parametrize(("k", "mass"), [(500, 0.1), (30, 1), (1e4, 0.1)])
def test_a_stiff_spring_keeps_its_energy_and_its_phase_in_fast_flight(k, mass):
    scene = Scene(gravity=0)
    launch = {"position": (0.001, 0, 0), "velocity": (0, 100, 0), "mass": mass}
    bob = scene.add_dynamic(**launch, forces=[(f"-{k}x", 0, 0)])
    scene.add_kinematic(velocity=(1, 0, 0), path=("0", "3x", "0"))
    scene.step(100)
    run, omega = scene.series(bob), math.sqrt(k / mass)
    assert_allclose(run["x"], 0.001 * np.cos(omega * run["t"]), atol=1e-7)
    assert_allclose(scene.movers[1].position, (1, 3 * 0.99, 0))
    assert scene.take_problems() == []


def test_a_light_mover_under_strong_drag_falls_at_its_terminal_speed():
    scene = Scene()
    speck = scene.add_dynamic(mass="1 g", forces=[(0, 0, "-vz")])
    scene.step(30)
    assert_allclose(scene.series(speck)["vz"][2:], -G / 1000, rtol=1e-5)


def test_a_stiff_spring_bounces_on_the_ground_at_the_right_time():
    scene = Scene(gravity=0, ground=True, restitution=1)
    bob = scene.add_dynamic(position=(0, 0, 1), mass=0.1, forces=[(0, 0, "-500z")])
    scene.when("z <= 0", once=False, pause=True)
    omega = math.sqrt(5000)
    for bounce in range(5):
        scene.step(100)
        assert scene.time == pytest.approx((bounce + 0.5) * math.pi / omega, rel=1e-4)
        assert bob.velocity[2] == pytest.approx(-omega, rel=1e-3)
        scene.resume()


@pytest.mark.parametrize("force", ["-1e12x", "-1/x^2"])
def test_what_cannot_be_followed_is_reported(force):
    scene = Scene(gravity=0)
    scene.add_dynamic(name="wild", position=(0.1, 0, 0), forces=[(force, 0, 0)])
    scene.step(5)
    assert any('"wild" change too quickly' in p.message for p in scene.take_problems())


@pytest.mark.parametrize("force", ["t^8", "sqrt(t)", "sign(t - 0.055) + 1", "-50(x - 5) - 14vx"])
def test_a_sudden_force_or_a_rest_is_followed_without_complaint(force):
    scene = Scene(gravity=0, dt=0.05)
    scene.add_dynamic(forces=[(force, 0, 0)])
    scene.step(130)
    assert scene.take_problems() == []


def test_reversing_the_velocity_retraces_the_path():
    scene = Scene()
    forces = [("-x^3", "-y + z", "-2z"), ("sin(y)", "0", "0")]
    mover = scene.add_dynamic(position=(1, 2, 3), velocity=(0.5, -1, 2), forces=forces)
    scene.step(500)
    mover.velocity = -mover.velocity
    scene.step(500)
    assert_allclose(mover.position, (1, 2, 3), atol=1e-9)


def test_terminal_speed_under_linear_drag():
    scene = Scene()
    mover = scene.add_dynamic(mass=2, forces=[("-3vx", "-3vy", "-3vz")])
    scene.step(1500)
    assert mover.speed == pytest.approx(2 * G / 3, rel=1e-8)


def test_shared_formulas_reach_the_right_movers():
    scene = Scene(gravity=0)
    push = ("6", "0", "0")
    cases = [(1, [push]), (1, []), (2, [push]), (3, [push, push, ("-3", "0", "0")])]
    movers = [scene.add_dynamic(mass=mass, forces=forces) for mass, forces in cases]
    scene.remove(scene.add_dynamic())
    scene.step(100)
    assert_allclose([mover.velocity[0] for mover in movers], [6, 0, 3, 3])
    scene.remove(movers[1])
    scene.step(100)
    assert movers[3].velocity[0] == pytest.approx(6)
    with pytest.raises(ValueError, match="no longer in its scene"):
        movers[1].set(mass=2)


@pytest.mark.parametrize(("old", "new"), [("kinematic", "dynamic"), ("dynamic", "kinematic")])
def test_switching_mode_makes_no_jump(old, new):
    scene = Scene(dt=0.001)
    path = ("2cos(3t)", "t^2", "sin(t)")
    mover = scene.add_mover(mode=old, velocity=(1, 2, 3), path=path, forces=SPRING)
    scene.step(700)
    position, velocity = mover.position, mover.velocity
    mover.mode = new
    assert_allclose([mover.position, mover.velocity], [position, velocity], atol=1e-12)
    scene.step()
    assert_allclose(mover.position, position + velocity * 0.001, atol=2e-5)
    assert_allclose(mover.velocity, velocity, atol=0.03)


def test_reset_repeats_the_run():
    scene = Scene()
    mover = scene.add_dynamic(position=(1, 0, 0), forces=SPRING)
    scene.step(50)
    first = mover.position
    mover.velocity = (9, 9, 9)
    scene.reset()
    scene.step(50)
    assert mover.position.tolist() == first.tolist()


def test_not_finite_force_counts_as_zero_and_is_reported_once():
    scene = Scene(gravity=0)
    mover = scene.add_dynamic(forces=[("1/y", "0", "2")])
    scene.step(100)
    assert_allclose(mover.position, (0, 0, 1))
    assert ['"1/y"' in problem.message for problem in scene.take_problems()] == [True]
    scene.step()
    assert scene.take_problems() == []


def test_runaway_is_held_and_the_rest_go_on():
    scene = Scene(gravity=0)
    wild = scene.add_dynamic(name="wild", position=(9, 0, 0), forces=[("99x^2", "0", "0")])
    calm = scene.add_dynamic(velocity=(1, 0, 0))
    scene.step(100)
    assert np.isfinite(wild.position).all()
    assert calm.position[0] == pytest.approx(1)
    assert any('"wild"' in problem.message for problem in scene.take_problems())


@pytest.mark.parametrize("typed", ["1 2,5 -3", "(1, 2.5, \u22123)", "1;2,5;-3", "1,2.5,-3"])
def test_vectors_as_people_type_them(typed):
    assert Scene().add_dynamic(position=typed).position.tolist() == [1, 2.5, -3]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"mass": 0}, "mass: "),
        ({"mas": 1}, 'did you mean "mass"'),
        ({"position": (1, 2)}, "position: .* not 3 numbers"),
        ({"velocity": (1, 2, math.nan)}, "velocity: "),
        ({"forces": ("-x", "0", "0")}, "not a list of forces"),
        ({"forces": [("0", "2 +", "0")]}, r"forces\[0\]\[1\], column 4: expected"),
        ({"name": "first"}, "already a mover"),
    ],
)
def test_mistake_names_its_key_and_changes_nothing(settings, words):
    scene = Scene()
    scene.add_dynamic(name="first")
    second = scene.add_dynamic()
    before = scene.to_json()
    for attempt in (scene.add_dynamic, second.set):
        with pytest.raises(ValueError, match=words):
            attempt(trail=1, **settings)
    assert scene.to_json() == before


def test_at_most_a_thousand_movers():
    scene = Scene()
    for _ in range(1000):
        scene.add_dynamic(forces=SPRING)
    with pytest.raises(ValueError, match="limit of 1,000"):
        scene.add_dynamic()
    scene.step(3)
    assert len(Scene.from_json(scene.to_json()).movers) == 1000
