import csv
import io
import json
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

from pyfield.errors import PyfieldError
from pyfield.mechanics import Scene, history


@pytest.fixture
def scene():
    scene = Scene(gravity=3.7, ground=True, restitution=0.5)
    scene.add_dynamic(name="bob é", position=(1, 0, 2), mass=2.5, forces=[("-0.1*x", "0", "0")])
    scene.add_dynamic(name="kite", position=(0, 0, 9), path=("2cos(t)", "0", "2sin(t)"))
    scene.when("z < 1.9", mover="bob é", color="red")
    scene.when("t > 1.2", pause=True)
    scene.step(30)
    scene.mover("kite").mode = "kinematic"
    scene.step(10)
    return scene


def test_loaded_scene_carries_on_and_resets_like_the_original(scene):
    loaded = Scene.from_json(scene.to_json())
    assert loaded.to_json() == scene.to_json()
    assert loaded.mover("bob é").color == (255, 0, 0)
    for act in (lambda each: each.step(200), Scene.reset):
        act(scene)
        act(loaded)
        assert (loaded.time, loaded.paused) == (pytest.approx(scene.time), scene.paused)
        assert_allclose(loaded.state.seen, scene.state.seen, atol=1e-8)


def test_version_1_file_opens_and_carries_on():
    scene = Scene.from_json((Path(__file__).parent / "scene-v1.json").read_bytes())
    ball, kite = scene.movers
    assert (scene.time, ball.color, kite.mode) == (1, (255, 0, 0), "kinematic")
    scene.step(500)
    # Dropped from 20 m under a gravity of 10, the ball lands at t = 2 and its event pauses.
    assert (scene.time, scene.paused) == (pytest.approx(2), True)
    assert_allclose(ball.position, (4, 0, 0), atol=1e-6)
    assert_allclose(kite.position, (0, 6, 30), atol=1e-6)


def test_whatever_is_saved_opens_again():
    scene = Scene()
    scene.add_kinematic(path=("1e308", 0.0, 0))
    scene.step(2)
    (mover,) = Scene.from_json(scene.to_json()).movers
    assert [formula.text for formula in mover.path] == ["1e308", "0", "0"]


def test_load_replaces_the_scene_in_place(scene):
    scene.load('{"format": "pyfield-scene", "version": 1, "movers": [{"velocity": [1, 0, 0]}]}')
    scene.step(100)
    assert_allclose(scene.movers[0].position, (1, 0, -9.80665 / 2))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace('"mass"', '"Mass"').replace("kinematic", "KINEMATIC"),
    ],
)
def test_file_as_people_save_it(scene, saved):
    assert Scene.from_json(saved(scene.to_json())).to_json() == scene.to_json()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"version": 1', '"version": 2, "wind": 3', "version: 2 is newer"),
        ('"version": 1', '"version": "1"', "version: expected a number"),
        ("pyfield-scene", "other", "format: "),
        ("2.5", '"heavy"', r'movers\[0\].mass: expected a number, found "heavy"'),
        ("2.5", "true", r"movers\[0\].mass: expected a number"),
        ("2.5", "NaN", r"movers\[0\].mass: "),
        ("2.5", "2,5", "mass: the scene file is not valid JSON at line 12"),
        ("2.5", '2.5, "mass": 3', r"movers\[0\].mass: this key is given twice"),
        ('"ground": true', '"ground": 1', "ground: expected true or false"),
        ('"gravity"', '"gravty"', 'gravty: .*did you mean "gravity"'),
        ("-0.1*x", "-0.1*", r"movers\[0\].forces\[0\]\[0\], column 6"),
        ('"mover": "bob', '"mover": "rob', r"events\[0\].mover: the scene has no mover"),
        ('"seen": [', '"seen": [1, ', r"movers\[0\].now.seen: expected 6"),
        ("3.7", "[" * 100_000, "nested too deeply|not valid"),
        ("3.7", "3.7" + " " * 1_000_000, "limit of 1,000,000"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_file_names_the_key_and_leaves_the_scene(scene, old, new, words):
    text = scene.to_json()
    with pytest.raises(PyfieldError, match=words):
        scene.load(text.replace(old, new, 1))
    assert scene.to_json() == text


def test_file_cut_anywhere_is_refused(scene):
    text = scene.to_json().rstrip()
    with pytest.raises(PyfieldError, match="is empty"):
        scene.load(" \n")
    for length in range(1, len(text)):
        with pytest.raises(PyfieldError, match="cut short"):
            scene.load(text[:length])
    with pytest.raises(PyfieldError, match=r"^mass: "):
        scene.load(text[: text.index("2.5")])


def test_any_value_of_any_type_loads_or_gives_our_error(scene):
    data, refused = json.loads(scene.to_json()), 0
    for owner in (data, *data["movers"], data["movers"][1]["now"], *data["events"]):
        for key, original in owner.items():
            for owner[key] in (None, True, -1, 1e308, "", "x", [], [[]], [None], {}, {"a": 1}):
                try:
                    Scene.from_json(json.dumps(data)).step()
                except PyfieldError:
                    refused += 1
            owner[key] = original
    assert refused > 400


def test_csv_holds_every_step_and_names_stay_text():
    scene = Scene(gravity=10)
    for name in ("=1+1", 'a, "b"', "@x"):
        scene.add_dynamic(name=name, velocity=(3, 0, 0), mass=2)
    scene.step(40)
    rows = list(csv.DictReader(io.StringIO(scene.to_csv())))
    assert [row["mover"] for row in rows[::41]] == ["'=1+1", 'a, "b"', "'@x"]
    last = {key: float(value) for key, value in rows[40].items() if key != "mover"}
    expected = {"t": 0.4, "x": 1.2, "z": -0.8, "vz": -4, "speed": 5, "kinetic": 25, "energy": 9}
    assert {key: last[key] for key in expected} == pytest.approx(expected)


def test_long_run_is_thinned_evenly_and_keeps_both_ends(monkeypatch):
    monkeypatch.setattr(history, "MAX_ROWS", 100)
    scene = Scene()
    mover = scene.add_dynamic()
    scene.step(1600)
    assert_allclose(scene.series(mover)["t"], [0.16 * n for n in range(101)])


def test_series_of_the_last_seconds_keeps_its_samples_as_the_run_goes_on():
    scene = Scene(dt=0.125)
    mover = scene.add_dynamic()
    scene.step(80)
    assert scene.series(mover, seconds=1)["t"].tolist() == [9 + n / 8 for n in range(9)]
    scene.step(1)
    assert scene.series(mover, 5, 2)["t"].tolist() == [8, 8.5, 9, 9.5, 10, 10.125]
