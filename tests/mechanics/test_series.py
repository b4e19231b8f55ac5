"""What the plots are drawn from."""

import json
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pyfield import Field
from pyfield.mechanics import Scene, history, scene_file

OMEGA = math.sqrt(300 / 0.1)


def quick_spring():
    scene = Scene(gravity=0)
    return scene, scene.add_kinematic(path=(f"cos({OMEGA}t)", 0, 0))


def assert_full_swing(run, window):
    t, x = run["t"], run["x"]
    for start in np.arange(t[0], t[-1] - window, window):
        within = x[(t >= start) & (t <= start + window)]
        assert within.min() < -0.95 < 0.95 < within.max()


def test_thinning_keeps_every_swing_and_only_real_steps():
    scene, mover = quick_spring()
    scene.step(6000)
    run, whole = scene.series(mover, 600, 60), scene.series(mover)
    assert_full_swing(run, 0.25)
    swings = np.sum((run["x"][:-1] < 0) & (run["x"][1:] >= 0))
    assert 60 / swings == pytest.approx(math.tau / OMEGA, rel=0.02)
    assert run["x"].tolist() == whole["x"][np.rint(run["t"] * 100).astype(int)].tolist()


def test_plots_stay_true_after_the_record_has_been_thinned(monkeypatch):
    monkeypatch.setattr(history, "MAX_SAMPLES", 500)
    scene, mover = quick_spring()
    spike = scene.add_kinematic(path=("exp(-(100(t - 3.33))^2)", 0, 0))
    scene.step(4000)
    assert_full_swing(scene.series(mover, 100), 4)
    assert_full_swing(scene.series(mover, 600, 4), 0.12)
    assert scene.series(spike, 20)["x"].max() == pytest.approx(1)
    assert len(scene.series(mover, 10_000)["t"]) < 2000


def test_crowd_is_plotted_in_full_once_it_has_been_asked_for(monkeypatch):
    monkeypatch.setattr(history, "MAX_ROWS", 5000)
    scene, mover = quick_spring()
    others = [scene.add_dynamic(velocity=(1, 0, 0)) for _ in range(101)]
    scene.step(5)
    scene.series(mover, 600)
    scene.step(995)
    assert_full_swing(scene.series(mover, 600), 0.12)
    assert scene.series(others[-1], 600)["x"][[0, -1]] == pytest.approx([0, 10])


@pytest.mark.parametrize(
    ("force", "gravity", "total"),
    [
        (("-4x", 0, 0), 0, 1 + 2 * 9),
        ((0, 0, "-4(z - 1)"), 10, 1 + 2 * 10 * 4 + 2 * 9),
        ([f"-60{axis}/hypot(x, y, z)^3" for axis in "xyz"], 0, 1 - 60 / 5),
        (("-x^3", 0, 0), 0, 1 + 81 / 4),
        (("-9max(0, x - 1)", 0, 0), 0, 1 + 9 * 4 / 2),
        (("5", 0, 0), 0, 1),
        (("-4(x - 1)^3", 0, 0), 0, 1 + 16),
        ([f"-8(r - 2){axis}/r" for axis in "xyz"], 0, 1 + 4 * 9),
        (
            [
                "-60(x - 6)/hypot(x - 6, y, z - 8)^3",
                "-60y/hypot(x - 6, y, z - 8)^3",
                "-60(z - 8)/hypot(x - 6, y, z - 8)^3",
            ],
            0,
            1 - 12,
        ),
    ],
)
def test_total_energy_is_the_textbooks_and_holds(force, gravity, total):
    scene = Scene(gravity=gravity, dt=0.002)
    mover = scene.add_dynamic(position=(3, 0, 4), velocity=(0, 1, 0), mass=2, forces=[force])
    scene.step(700)
    for run in (scene.series(mover), scene.series(mover, 50)):
        assert_allclose(run["total"], total, rtol=1e-3)


@pytest.mark.parametrize(
    "force", ["-4x - 0.5vx + cos(3t)", "-(8x + vx)/2", "-vx abs(vx) - 4x", "-4x - (vx - 1)/2"]
)
def test_drag_and_driving_store_nothing(force):
    scene = Scene(gravity=0)
    mover = scene.add_dynamic(position=(3, 0, 0), forces=[(force, 0, 0)])
    scene.step(600)
    run = scene.series(mover, 100)
    assert_allclose(run["stored"], 2 * run["x"] ** 2, atol=1e-9)
    assert run["total"][-1] < run["total"][0] / 2


@pytest.mark.parametrize("force", ["-0.5(vx-5)", "2.5 - 0.5vx", "0.5(5 - vx)", "3 + sin(t)"])
def test_a_wind_stores_nothing(force):
    scene = Scene(gravity=0)
    mover = scene.add_dynamic(position=(2, 0, 0), forces=[(force, 0, 0)])
    scene.step(100)
    assert not scene.series(mover)["stored"].any()


def test_a_block_at_rest_under_a_push_stores_nothing_beside_its_spring():
    scene = Scene(ground=True, friction=1)
    pushed = scene.add_dynamic(position=(3, 0, 0), forces=[(2, 0, 0)])
    tied = scene.add_dynamic(position=(3, 0, 0), forces=[(2, 0, 0), ("-4(x - 2)", 0, 0)])
    scene.step(10)
    assert_allclose(scene.series(pushed)["stored"], 0)
    assert_allclose(scene.series(tied)["stored"], 2)


@pytest.mark.parametrize("sun", [(5, 0), (12, 0), (-3, 4), (1e4, 0)])
@pytest.mark.parametrize("side", [-4, 4])
def test_an_orbit_has_its_energy_wherever_the_sun_is(sun, side):
    scene = Scene(gravity=0, constants={"a": sun[0], "b": sun[1]})
    fx, fy = (f"-100({arm})/hypot(x - a, y - b)^3" for arm in ("x - a", "y - b"))
    launch = {"position": (sun[0] + side, sun[1], 0), "velocity": (0, 5, 0)}
    for forces in ([(fx, fy, 0)], [(fx, 0, 0), (0, fy, 0)]):
        mover = scene.add_dynamic(**launch, forces=forces)
        assert scene.series(mover)["total"][0] == pytest.approx(-12.5)


def test_force_that_works_round_a_loop_stores_nothing():
    scene = Scene(gravity=0)
    mover = scene.add_dynamic(position=(1, 0, 0), forces=[("-y", "x", 0)])
    scene.step(100)
    assert not scene.series(mover)["stored"].any()


def test_csv_of_a_scene_that_repeats_is_a_whole_run_until_an_edit():
    scene, field = Scene(), Field(count=0)
    mover = scene.add_dynamic()
    scene.show(field, loop=1)
    field.step(66)
    assert (scene.time, len(scene.to_csv().splitlines())) == (pytest.approx(0.1), 102)
    mover.mass = 2
    assert len(scene.to_csv().splitlines()) == 12


def test_a_planet_has_a_trail_and_a_reset_frames_it_afresh():
    scene, field = Scene(gravity=0, dt=3600), Field(count=0)
    sun = [f"-1.327e20{axis}/r^3" for axis in "xyz"]
    earth = scene.add_dynamic(position=(1.496e11, 0, 0), velocity=(0, 29780, 0), forces=[sun])
    view = scene.show(field, view="above", speed=1e6)
    field.step(60)
    times, _ = scene.history.trails(scene.sample(), 400)
    assert (times[0], len(times) > 50) == (0, True)
    earth.velocity = (0, 3e7, 0)
    field.step(60)
    field.draw()
    scale = view.camera.scale
    scene.reset()
    field.step(30)
    field.draw()
    assert view.camera.scale > 100 * scale


def test_file_of_the_lab_holds_the_plots():
    scene, _ = quick_spring()
    scene.step(500)
    text = scene_file.write(scene, {"view": {"loop": 3}})
    loaded = Scene.from_json(text)
    loaded.step(100)
    run = loaded.series(loaded.movers[0], 600)
    assert (run["t"][0], run["t"][-1]) == pytest.approx((0, 6))
    assert_full_swing(run, 0.25)
    times = [float(row.split(",")[1]) for row in loaded.to_csv().splitlines()[1:]]
    assert (times[0], times[-1], times) == (0, 6, sorted(set(times)))
    assert len(times) > 300
    data = json.loads(text)
    data["movers"][0]["now"]["run"].reverse()
    with pytest.raises(ValueError, match=r"movers\[0\].now.run: expected times in order"):
        Scene.from_json(json.dumps(data))
