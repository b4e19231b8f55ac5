"""Typed numbers, constants, and changes to a scene that is running."""

import json
import math

import pytest
from numpy.testing import assert_allclose

from pyfield.mechanics import Scene


@pytest.mark.parametrize(
    ("typed", "metres"),
    [
        ("10 m", 10),
        ("10m", 10),
        ("2,5 KM", 2500),
        ("1 000", 1000),
        ("1/2", 0.5),
        ("1/2 cm", 0.005),
        ("10²", 100),
        ("6.5\u00d710⁻³ m", 0.0065),
        ("20cos(pi/4)", 200**0.5),
        ("L sin(30°)", 4),
        ("L/m", 4),
        ("2*m", 4),
        ("L + 2 cm", 8.02),
        ("1 km + 20 m", 1020),
        ("L/2 cm", 0.04),
        ("6 371 km", 6371000),
        ("2cos(60 deg)", 1),
    ],
)
def test_number_as_people_type_it(typed, metres):
    scene = Scene(constants={"L": 8, "m": 2})
    for position in ((typed, 0, 0), f"{typed}, 0, 0"):
        assert scene.add_dynamic(position=position).position[0] == pytest.approx(metres)


KMG = {"k": 100, "m": 2, "g": 9.8}


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        *[("2 kg", 2), ("2kg", 2), ("3 km", 3000), ("20 cm", 0.2), ("5 N", 5), ("50 N/m", 50)],
        *[("45 deg", math.pi / 4), ("9.8 m/s²", 9.8), ("36 km/h", 10), ("0.2 N s/m", 0.2)],
        *[
            ("2 g/cm³", 2000),
            ("1/2 cm", 0.005),
            ("6.4e3 km", 6.4e6),
            ("2 min", 120),
            ("24 h", 86400),
        ],
        *[("0.5m", 1), ("0.5*m", 1), ("2mg", 39.2), ("0.5 m g", 9.8), ("2 min(m, g)", 4)],
    ],
)
def test_a_constant_takes_any_unit(typed, value):
    assert Scene(constants=KMG | {"A": typed}).constants["A"] == pytest.approx(value)


@pytest.mark.parametrize(
    "attempt",
    [
        lambda scene: scene.set(constants=KMG | {"A": "0.5 m"}),
        lambda scene: scene.set(constants=KMG | {"M": "500 g"}),
        lambda scene: scene.set(constants=KMG | {"M": "5 mg"}),
        lambda scene: scene.when("x > 0.05 m"),
        lambda scene: scene.when("x > 2π m"),
        lambda scene: scene.when("x > 3 km and t > 1"),
        lambda scene: scene.add_dynamic(mass="3 m"),
        lambda scene: scene.add_kinematic(path=("0.1 m sin(t)", 0, 0)),
    ],
)
def test_a_unit_that_is_also_a_constant_is_refused(attempt):
    with pytest.raises(ValueError, match="may be a unit or your constant"):
        attempt(Scene(constants=KMG))


def test_a_capital_is_not_the_constant_of_its_small_letter():
    with pytest.raises(ValueError, match='"G" is not the constant "g"'):
        Scene(constants=KMG).add_dynamic(forces=[("-G M x/r^3", 0, 0)])


def test_a_box_refuses_the_unit_of_another():
    with pytest.raises(ValueError, match='has the unit "kg"; use m or'):
        Scene(constants=KMG).add_dynamic(position=("2 kg", 0, 0))


def test_formulas_and_conditions_take_units():
    scene = Scene(gravity=0)
    scene.add_dynamic(mass="500 g", forces=[("5 N", 0, 0)])
    scene.when("x > 20 cm and t > 100 ms")
    scene.step(50)
    assert scene.take_crossings()[0].time == pytest.approx(0.2)
    scene.when("x > 5 m")
    with pytest.raises(ValueError, match='in "x > 5 m", "m" may be a unit'):
        scene.constants = {"m": 2}


def test_saved_text_in_which_a_unit_was_a_constant_opens_as_it_ran_and_says_so():
    file = {"format": "pyfield-scene", "version": 1, "gravity": 0, "constants": KMG}
    file |= {"movers": [{"forces": [["0.5 m + 0 kg", 0, 0]]}], "events": [{"when": "x > 0.25M"}]}
    scene = Scene.from_json(json.dumps(file))
    scene.step(150)
    assert scene.take_crossings()[0].time == pytest.approx(1)
    assert '"0.5*m + 0*kg"' in scene.take_problems()[0].message


def test_constants_may_come_in_any_order_but_not_in_a_circle():
    assert Scene(constants="w = sqrt(k/m); k = 2m; m = 3").constants["w"] == math.sqrt(2)
    with pytest.raises(ValueError, match=r"depends on itself: . uses . uses ."):
        Scene(constants="a = 2b; b = a")


def test_each_setting_has_its_units():
    scene = Scene(gravity="10² m/s²", dt="5 ms")
    mover = scene.add_dynamic(mass="250 g", velocity=("36 km/h", "1 m/s", 0))
    assert (scene.gravity, scene.dt, mover.mass) == (100, 0.005, 0.25)
    assert mover.velocity.tolist() == [10, 1, 0]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("3 m", 'has the unit "m"; use kg or g'),
        ("1,000", "ambiguous"),
        ("1/0", "no finite value"),
        ("2(t", '"t" is not a known name'),
        ("heavy", "not a number"),
        ("1-2", "not between"),
    ],
)
def test_bad_number_names_its_cause(typed, words):
    with pytest.raises(ValueError, match=words):
        Scene().add_dynamic(mass=typed)


def test_constant_acts_in_flight_on_formulas_and_conditions_and_is_saved():
    scene = Scene(gravity=0, constants="F = 2; goal = 50F")
    mover = scene.add_dynamic(forces=[("F", 0, 0)])
    scene.when("x > goal", pause=True)
    scene.step(100)
    scene.constants = {"F": 0, "goal": 4}
    scene = Scene.from_json(scene.to_json())
    scene.step(1000)
    assert (scene.time, scene.mover(mover.name).speed) == pytest.approx((2.5, 2))


@pytest.mark.parametrize(
    ("constants", "words"),
    [
        ({}, '"1/T" uses T'),
        ({"T": 1, "x": 1}, "already has a meaning"),
        ({"T": 1, "2k": 1}, "not a name"),
        ("T = 1; T = 2", "given twice"),
        ({"T": "T + 1"}, r"constants\.T"),
    ],
)
def test_bad_constants_change_nothing(constants, words):
    scene = Scene(constants={"T": 2})
    scene.add_dynamic(forces=[("1/T", 0, 0)])
    before = scene.to_json()
    with pytest.raises(ValueError, match=words):
        scene.set(constants=constants, gravity=1)
    assert scene.to_json() == before


def test_old_file_with_a_letter_in_both_cases_opens_as_it_ran_and_says_so():
    movers = [{"mode": "kinematic", "path": ["t + T", 0, 0]}]
    file = {"format": "pyfield-scene", "version": 1, "movers": movers, "events": [{"when": "X>x"}]}
    scene = Scene.from_json(json.dumps(file))
    scene.step(100)
    assert scene.movers[0].position[0] == pytest.approx(2)
    assert "T is read as t" in scene.take_problems()[0].message


def test_revising_keeps_movers_in_flight_and_brings_back_what_was_removed():
    scene = Scene(gravity=0)
    first = scene.add_dynamic(name="first")
    second = scene.add_dynamic(velocity=(1, 0, 0))
    scene.when("x > 9", mover=first)
    before = scene.to_json()
    scene.remove(first)
    second.forces = [(2, 0, 0)]
    scene.step(100)
    scene.revise(before)
    scene.step(100)
    assert (scene.movers[1], scene.events[0].mover.name) == (second, "first")
    assert_allclose(scene.state.seen[[0, 3]], [[0, 5], [0, 3]])
    assert scene.series(second, 10)["t"][0] == 0


@pytest.mark.parametrize("mode", ["dynamic", "kinematic"])
def test_ground_does_not_lift_a_fallen_mover_and_says_so(mode):
    scene = Scene(gravity=10)
    fallen, high = (scene.add_mover(mode=mode, position=(0, 0, z)) for z in (0, 10))
    scene.step(100)
    scene.ground = True
    scene.step(100)
    assert (fallen.position[2], high.position[2]) == pytest.approx((-20, 0))
    (problem,) = scene.take_problems()
    assert '"mover 1" is below the ground' in problem.message


@pytest.mark.parametrize(
    ("condition", "never"),
    [
        ("z < 0", True),
        ("0 > z and vz < 0", True),
        ("z = -1", True),
        ("speed < 0", True),
        ("z <= 0", False),
        ("z = 0", False),
        ("z = 1.23", False),
        ("z < 0 or t > 1", False),
        ("abs(z - 4) < 0.001", False),
    ],
)
def test_event_that_can_never_act_says_why(condition, never):
    scene = Scene(ground=True)
    scene.when(condition)
    scene.step()
    assert ["never turns true" in p.message for p in scene.take_problems()] == [True] * never


def test_runaway_warns_in_each_run():
    scene = Scene(gravity=0)
    mover = scene.add_dynamic(position=(9, 0, 0), forces=[("99x^2", 0, 0)])
    for again in (scene.reset, lambda: mover.set(position=(8, 0, 0)), scene.reset):
        again()
        scene.step(100)
        assert any("ran off" in problem.message for problem in scene.take_problems())
        assert math.isfinite(mover.speed)
