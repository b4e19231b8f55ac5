import math

import pytest

from pyfield.mechanics import Scene

G = 9.80665


def times(scene):
    return [crossing.time for crossing in scene.take_crossings()]


@pytest.mark.parametrize("mode", ["dynamic", "kinematic"])
@pytest.mark.parametrize(("ground", "restitution"), [(False, 0), (True, 0), (True, 0.8)])
def test_pause_stops_at_the_moment_of_landing(mode, ground, restitution):
    scene = Scene(ground=ground, restitution=restitution)
    ball = scene.add_mover(mode=mode, position=(0, 0, 10), velocity=(5, 0, 0))
    scene.when("z <= 0", pause=True, once=False)
    scene.step(500)
    landing = math.sqrt(20 / G)
    assert scene.paused
    assert scene.time == pytest.approx(landing, abs=1e-9)
    assert ball.position.tolist() == pytest.approx([5 * landing, 0, 0], abs=1e-8)
    assert ball.velocity[2] == pytest.approx(-G * landing)
    scene.resume()
    scene.step(10)
    assert scene.time == pytest.approx(landing + 0.1)
    assert len(times(scene)) == 1


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("x > 0.555", [0.2775]),
        ("t >= 0.07", [0.07]),
        ("t = 1", [1]),
        ("vz == 0", [5 / G]),
        ("1.001 < x < 1.002", [0.5005]),
        ("x > 1 and t > 0.5", [0.5]),
        ("x > 1 and z < 0", [10 / G]),
        ("x > 1 or x > 1.5", [0.5]),
        ("speed >= hypot(2, 6)", [11 / G]),
        ("sin(10t) < 0", [math.pi / 10, 3 * math.pi / 10]),
        ("x > -1", []),
    ],
)
def test_crossing_time_is_refined_within_the_step(condition, expected):
    scene = Scene()
    scene.add_dynamic(velocity=(2, 0, 5))
    scene.when(condition, once=False)
    scene.step(150)
    assert times(scene) == pytest.approx(expected, abs=1e-8)


def test_once_recolours_and_calls_back_for_each_mover_it_watches():
    scene = Scene(gravity=0)
    a, b = (scene.add_kinematic(path=(f"sin({k}t)", 0, 0), color="blue") for k in (5, 10))
    calls = []
    scene.when("x < 0", call=lambda crossing: calls.append(crossing.mover))
    scene.when("x > 0.5", mover=a, color="red")
    scene.step(300)
    assert calls == [b, a]
    assert (a.color, b.color) == ((255, 0, 0), (0, 0, 255))
    scene.reset()
    assert a.color == (0, 0, 255)
    scene.step(300)
    assert calls == [b, a, b, a]


def test_crossing_gives_the_time_since_the_movers_own_launch():
    scene = Scene(gravity=10)
    scene.step(300)
    scene.add_dynamic(position=(0, 0, 5))
    scene.when("z <= 0")
    scene.step(150)
    (crossing,) = scene.take_crossings()
    assert (crossing.time, crossing.age) == pytest.approx((4, 1))


def test_event_later_in_the_step_waits_for_the_pause_to_end():
    scene = Scene(gravity=0)
    scene.add_dynamic(velocity=(1, 0, 0))
    scene.when("x > 0.007")
    scene.when("x > 0.003", pause=True)
    scene.step(5)
    assert times(scene) == pytest.approx([0.003])
    scene.resume()
    scene.step(5)
    assert times(scene) == pytest.approx([0.007])


def test_event_changes_in_place_or_not_at_all():
    scene = Scene(gravity=0)
    scene.add_dynamic(velocity=(1, 0, 0))
    event = scene.when("x > 0.5")
    scene.step(60)
    with pytest.raises(ValueError, match="when, column 4"):
        event.set(pause=True, when="x >")
    assert (event.pause, event.condition.text) == (False, "x > 0.5")
    event.set(when="x > 0.755", pause=True)
    scene.step(60)
    assert times(scene) == pytest.approx([0.5, 0.755])
    assert scene.paused
