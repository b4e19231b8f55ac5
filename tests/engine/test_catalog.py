"""What holds for every force and preset in the catalog."""

import json
from functools import partial
from importlib import import_module
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from pyfield import Effect, Modulation, catalog, describe
from pyfield.engine.machine import compiler
from pyfield.forces.presets import PRESETS
from tests.engine import forces_page
from tests.engine.scenes import distances, example_field

FORCES = list(catalog())


def calls_of(name):
    """The force's own tests."""
    for path in sorted(Path(__file__).parent.glob("test_force_*.py")):
        module = import_module(f"tests.engine.{path.stem}")
        for test in (found for key, found in vars(module).items() if f"test_{name}_" in key):
            marks = [mark.args for mark in getattr(test, "pytestmark", ())]
            for case in product(*(cases for _, cases in marks)):
                given = {}
                for (names, _), values in zip(marks, case, strict=True):
                    is_one = isinstance(names, str)
                    given |= {names: values} if is_one else dict(zip(names, values, strict=True))
                yield partial(test, **given)


def reversed_effect(effect):
    """Pushes go the other way and are halved, and nothing else happens."""
    if isinstance(effect, Modulation):
        return Modulation()
    if isinstance(effect[0], Effect):
        return Effect(), Effect()
    push = effect.push if isinstance(effect, Effect) else effect
    return Effect(push=push and (push[0] / -2, push[1] / -2))


@pytest.mark.parametrize("name", FORCES)
def test_a_forces_own_tests_notice_a_wrong_law(name, monkeypatch):
    # A kernel would go on with the right law, or be left with the wrong one.
    monkeypatch.setattr(compiler, "uses_wasmtime", False)
    for stage in catalog()[name].stages:
        if stage.at == "law" and stage.kind != "rate":
            law = stage.function
            monkeypatch.setattr(stage, "checked", False)
            monkeypatch.setattr(stage, "function", lambda *a, law=law: reversed_effect(law(*a)))
    with pytest.raises(AssertionError):  # noqa: PT012
        for call in calls_of(name):
            call()


def test_every_force_says_what_it_is_for():
    for force in json.loads(json.dumps(describe()))["forces"]:
        assert force["summary"], force["name"]
        assert force["formula"], force["name"]
        assert force["use"], force["name"]


def test_the_manual_is_current():
    assert forces_page.PATH.read_text("utf-8") == forces_page.text(), forces_page.__doc__


@pytest.mark.parametrize("count", [300, 2000, 20_000])
@pytest.mark.parametrize("name", [*FORCES, *PRESETS])
def test_a_bare_name_changes_the_picture(name, count):
    if name == "collide" and count == 300:
        count = 1000  # 300 specks on a page hardly ever touch
    fields = example_field(name, count), example_field(name, count, without=True)
    for field in fields:
        field.step(40)
    if fields[0].count != count:
        assert fields[0].count >= count + 40  # one for each step
        return
    shown, plain = (field.particles for field in fields)
    changed = np.hypot(shown.x - plain.x, shown.y - plain.y) > 1
    assert (changed | np.isfinite(shown.color[:, 0])).sum() > 0.002 * count


@pytest.mark.long
@pytest.mark.parametrize("name", [*FORCES, *PRESETS])
def test_a_long_run_neither_boils_nor_collapses(name):
    field = example_field(name, 1000)
    field.step(900)
    p = field.particles
    assert (np.hypot(p.vx, p.vy) > 9).mean() < 0.05
    free = ~p.held
    crowds, _, _ = np.histogram2d(p.x[free], p.y[free], (144, 90), ((0, 1440), (0, 900)))
    assert crowds.max() < 0.05 * field.count
    # Of the thousand that the field began with; a figure makes many more of its own.
    assert (distances(field) > 400).sum() > 250
