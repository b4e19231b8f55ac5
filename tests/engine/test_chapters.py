"""A field eases to a chapter's options, and back."""

import numpy as np
import pytest

from pyfield import Field
from pyfield.core.simulation import EASING_STEPS
from pyfield.forces.sceneries import SCENERIES
from pyfield.render import LOOKS


def running(**options):
    field = Field(400, 300, **options)
    field.step(10)
    return field


def ink(field):
    """How much of red, green and blue the particles take from a white page."""
    return (255 - np.asarray(field.to_image().convert("RGB"), float)).mean(axis=(0, 1))


def test_colour_changes_by_degrees_also_when_it_turns_back():
    field = running(count=300, color="#f00", size=4, opacity=1, formation="none")
    x, blues = field.particles.x.copy(), [ink(field)[0]]
    for chapter, batches in (({"color": "#00f"}, 8), ({}, 3), ({"color": "#00f"}, 16)):
        field.set_chapter(chapter)
        for _ in range(batches):
            field.step(5)
            blues.append(ink(field)[0])
    assert blues[0] == 0
    assert ink(field)[2] == 0
    assert abs(np.diff(blues)).max() < 0.2 * blues[-1]
    assert np.array_equal(field.particles.x, x)


@pytest.mark.parametrize("formation", ["ambient", "none"])
@pytest.mark.parametrize("count", [0, 100, 900])
def test_count_changes_by_degrees_and_the_rest_stay(count, formation):
    field = running(count=400, formation=formation)
    before, counts = set(field.particles.id), [400]
    field.set_chapter({"count": count})
    for _ in range(EASING_STEPS):
        field.step()
        counts.append(field.count)
    assert counts[-1] == count
    assert abs(np.diff(counts)).max() < 0.1 * abs(count - 400)
    assert len(before & set(field.particles.id)) == min(count, 400)
    field.set_chapter({})
    field.step(30)
    field.set_chapter({"count": 250})
    field.step(EASING_STEPS)
    assert field.count == 250


@pytest.mark.parametrize("look", list(LOOKS))
def test_every_look_fades_in_from_shapes(look):
    field = running(count=100, shape="star", size=5)
    before = ink(field)
    field.set_chapter({"render": look, "shape": "square"})
    assert ink(field) == pytest.approx(before, rel=0.02)
    field.step(40)
    field.set_chapter({"render": "heatmap" if "heatmap" in LOOKS else look})
    field.step(5)
    assert np.isfinite(ink(field)).all()


def test_a_chapter_and_its_scenery_win_until_it_ends():
    field = running(color="red", dark_color="pink", count=50)
    field.set_chapter({"scenery": "snow"})
    assert field.options.color == Field(scenery="snow", count=0).options.color
    assert "color" in SCENERIES["snow"].options
    field.set_chapter({"color": "blue"})
    field.set(color="lime")
    assert (field.options.color, field.options.dark_color) == (((0, 0, 255),), None)
    field.set_chapter({})
    assert field.options == Field(color="lime", dark_color="pink", count=50).options
