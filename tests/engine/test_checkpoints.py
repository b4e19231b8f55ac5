"""A run that is saved, or copied, goes on as an unbroken one does."""

import copy
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pyfield import Effect, Field, Grid, PyfieldError, Table, catalog, force
from pyfield.forces.sceneries import SCENERIES
from pyfield.laws.declarations import registry

VERSION_1 = Path(__file__).with_name("checkpoint-1.pyfield")


def declare(cell=20, entries=2):
    kicks = {"by species": [Table([0] * entries)]}
    scent = Grid(lambda nodes: nodes.values / 2, cell=cell)

    @force(params={"range": 0}, state={"age": 0}, grids=[scent], sums=("crowd",))
    def kicked(p, body):
        push = kicks["by species"][0][p.species], 0.1 * p.normal()[0] * p.sample(scent)
        return Effect(push=push, state={"age": p.age + 1}, deposit={scent: 1}, sums={"crowd": 1})

    return kicks["by species"][0], scent


def small_run():
    kicks, _ = declare()
    kicks[:] = 0.5, -0.25
    field = Field(200, 100, count=0, formation="none", damping=1, edges="periodic", color="gold")
    field.add_body("kicked", (10, 20, 30, 40), strength=np.float32(2))
    field.add_particles([20, 120], [40, 60], species=[0, 1])
    field.step(4)
    return field


def everything(field):
    state = field.state()
    arrays = {
        name.rpartition("_grid")[0] or name: a.tobytes() for name, a in state["arrays"].items()
    }
    events = [(event.body.name, *event[1:]) for event in field.world.events]
    picture = field.draw()
    marks = [np.array(part).tobytes() for mark in picture.marks() for part in mark]
    return arrays, events, field.steps, field.options, [b.feedback for b in field.bodies], marks


def assert_goes_on_alike(field, path, steps=40):
    restored, copied = Field.restore(field.checkpoint(path)), copy.deepcopy(field)
    for one in (field, restored, copied):
        one.step(steps)
        one.add_body("thermal")
        one.step(2)
    assert everything(restored) == everything(copied) == everything(field)


@pytest.mark.parametrize("name", list(catalog()))
def test_every_force_goes_on_exactly(name, tmp_path):
    field = Field(500, 400, count=400, seed=3)
    other, body = field.add_body("stream", (400, 50, 20, 20)), field.add_body()
    body.place((200, 150, 100, 60), 8)
    body.read_markup({**catalog()[name].example, "feedback": "", "active": ""})
    body.pair = other
    field.step(30)
    assert_goes_on_alike(field, tmp_path / "run")


@pytest.mark.parametrize("name", SCENERIES)
def test_every_scenery_goes_on_exactly(name, tmp_path):
    field = Field(300, 200, scenery=name)
    field.step(50)
    assert_goes_on_alike(field, tmp_path / "run", 10)


DEEDS = [
    lambda field: field.step(33),
    lambda field: field.set(formation="none"),
    lambda field: field.set(formation="wells", count=4500),
    lambda field: field.set(edges="periodic", colormap="magma", color_by="speed", size="1 3"),
    lambda field: field.set_chapter({"count": 90, "shape": 'star "a, b" 🎉', "color": "red blue"}),
    lambda field: field.resize(350, 320),
    lambda field: field.confetti(particle_count=9),
    lambda field: field.burst(100, 100, count=20),
    lambda field: field.add_body("attract sink", max=5, affects=[0, 1]),
    lambda field: field.add_body("align spawn", range=30, active=True),
    lambda field: field.add_body("morph", (50, 50, 90, 60)).set_shape(np.eye(12) * 255),
    lambda field: [setattr(body, "visible", False) for body in field.bodies[:1]],
    lambda field: [field.remove_body(body) for body in field.bodies[:1]],
    lambda field: field.add_particles([5, 9], 7, mass=3, life=50),
    lambda field: field.remove_particles(field.particles.x < 50),
]


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(deeds=st.lists(st.integers(0, len(DEEDS) - 1), max_size=9), kernels=st.booleans())
def test_any_run_goes_on_exactly(deeds, kernels, tmp_path):
    field = Field(400, 300, count=200, kernels=kernels)
    for deed in deeds:
        DEEDS[deed](field)
        field.step(deed % 3)
    assert_goes_on_alike(field, tmp_path / "run", 12)


@pytest.mark.usefixtures("each_path")
def test_state_grids_and_tables_come_back_to_forces_that_are_declared_anew(tmp_path):
    field = small_run()
    field.checkpoint(tmp_path / "run")
    field.step(9)
    unbroken = everything(field)
    kicks, _ = declare()
    restored = Field.restore(tmp_path / "run")
    restored.step(9)
    assert kicks.values.tolist() == [0.5, -0.25]
    assert everything(restored) == unbroken


def test_version_1_opens():
    """The file is `small_run()`. It stays as it is."""
    kicks, scent = declare()
    field = Field.restore(VERSION_1)
    assert (field.steps, field.width, field.options.edges) == (4, 200, "periodic")
    assert (field.bodies[0].rect, field.bodies[0].forces) == ((10, 20, 30, 40), ["kicked"])
    assert kicks.values.tolist() == [0.5, -0.25]
    assert field.grid(scent).sum() == 2 * (1 - 2**-4)
    field.step()
    p = field.particles
    assert (p.x.tolist(), p.age.tolist()) == ([20 + 15 * 0.5, 120 - 15 * 0.25], [5, 5])


def test_saving_leaves_the_arrays_that_a_user_holds(tmp_path):
    field = Field(count=5000)
    field.step(3)
    x = field.particles.x
    before = x.copy()
    field.checkpoint(tmp_path / "run")
    assert np.array_equal(x, before)


def test_a_copy_has_bodies_of_its_own_and_a_field_pickles():
    field = small_run()
    field.notes = ["a"]
    body, twin = copy.deepcopy([field.bodies[0], field])
    assert twin.bodies == (body,)
    assert (twin.notes, twin.notes is field.notes) == (["a"], False)
    twin.remove_body(body)
    twin.step()
    assert everything(pickle.loads(pickle.dumps(field))) == everything(small_run())


def test_what_is_not_declared_is_named(tmp_path):
    path = small_run().checkpoint(tmp_path / "run")
    kicks, _ = declare(cell=10)
    with pytest.raises(PyfieldError, match=r'grid of "kicked" .* another cell'):
        Field.restore(path)
    assert kicks.values.tolist() == [0, 0]
    declare(entries=3)
    with pytest.raises(PyfieldError, match=r'table "kicked: kicks.* no longer 2'):
        Field.restore(path)
    del registry.declarations["kicked"], registry.first["kicked"]
    with pytest.raises(PyfieldError, match='force "kicked" is not declared'):
        Field.restore(path)


def test_a_newer_file_says_so(tmp_path):
    with zipfile.ZipFile(tmp_path / "run", "w") as archive:
        index = {"format": "pyfield checkpoint", "version": 2}
        archive.writestr("checkpoint.json", json.dumps(index))
    with pytest.raises(PyfieldError, match="version 2, from a newer pyfield"):
        Field.restore(tmp_path / "run")


def test_a_damaged_file_is_refused_or_is_whole(tmp_path):
    path = small_run().checkpoint(tmp_path / "run")
    data, whole, refused = path.read_bytes(), everything(Field.restore(path)), 0
    for at in range(0, len(data), 53):
        for broken in (data[:at], data[:at] + bytes([data[at] ^ 0x55]) + data[at + 1 :]):
            path.write_bytes(broken)
            try:
                assert everything(Field.restore(path)) == whole
            except PyfieldError as error:
                refused += "damaged" in str(error)
    assert refused > 1.5 * len(data) / 53


def test_a_failure_leaves_the_earlier_file(tmp_path, monkeypatch):
    field = small_run()
    before = field.checkpoint(tmp_path / "run").read_bytes()
    field.step()

    def full(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        field.checkpoint(tmp_path / "run")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]
