"""What holds for every force and preset in the catalog."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from pyfield import catalog, describe
from pyfield.forces.presets import PRESETS
from tests.engine import forces_page
from tests.engine.scenes import distances, example_field

FORCES = list(catalog())


def test_every_force_has_a_test_of_its_character():
    sources = "".join(p.read_text("utf-8") for p in Path(__file__).parent.glob("test_force_*.py"))
    assert set(FORCES) <= set(re.findall(r"^def test_([a-z]+)_", sources, re.MULTILINE))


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
        assert fields[0].count > count + 50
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
    assert (distances(field) > 400).mean() > 0.25
