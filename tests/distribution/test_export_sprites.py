import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from pyfield.markup.shapes import SHAPES
from pyfield.render import Sketch
from pyfield.render.export import to_image
from tests.distribution.test_export import BLUE, RED, drawing, opacity
from tests.hosting import ROOT

AREAS = {"circle": np.pi, "square": 1.7**2, "strip": 2 * 0.7, "triangle": 1.9 * 1.65 / 2}


def test_every_built_in_shape_has_an_outline():
    assert tuple(json.loads((ROOT / "pyfield/render/outlines.json").read_text())) == SHAPES


@settings(max_examples=40)
@given(st.sampled_from(list(AREAS)), st.floats(2, 30), st.floats(0, 7), st.floats(-1, 1))
def test_a_sprite_has_its_area_at_any_size_angle_and_flip(shape, radius, angle, flip):
    field = drawing(lambda s: s.sprites(40.3, 40.1, radius, RED, 1, angle, flip, shape), 80, 80)
    expected = AREAS[shape] * radius**2 * abs(flip)
    assert opacity(field, 2).sum() / 4 == pytest.approx(expected, rel=0.12, abs=0.3)


@pytest.mark.parametrize(
    ("angle", "flip", "tip"), [(0, 1, (0, -1)), (0, -1, (0, 1)), (np.pi / 2, 1, (1, 0))]
)
def test_angles_are_clockwise_and_a_negative_flip_mirrors(angle, flip, tip):
    alpha = opacity(
        drawing(lambda s: s.sprites(30, 30, 20, RED, 1, angle, flip, "triangle"), 60, 60)
    )
    x, y = 16 * np.array(tip)
    assert (alpha[30 + y, 30 + x], alpha[30 - y, 30 - x]) == (1, 0)


def test_batches_share_the_pictures_shapes():
    sketch = Sketch(RED, RED)
    sketch.sprites([1, 2, 3], 0, 1, RED, shape="star heart")
    sketch.sprites([1, 2], 0, 1, RED, shape="leaf star", index=[1, 0])
    names = [
        [sketch.picture.shapes[int(i)] for i in batch.shape] for batch in sketch.picture.sprites
    ]
    assert names == [["star", "heart", "star"], ["star", "leaf"]]


def test_an_image_keeps_its_colour_and_is_read_again_when_it_changes(tmp_path):
    path = tmp_path / "My Logo (1).PNG"
    field = drawing(lambda sketch: sketch.sprites(20, 15, 10, RED, shape=f"url({path})"))
    for color in (BLUE, (0, 128, 0)):
        Image.new("RGB", (40, 20), color).save(path)
        assert to_image(field).getpixel((20, 15)) == color
    assert opacity(field).sum() == pytest.approx(20 * 10, rel=0.02)


def test_a_character_takes_the_colour():
    pixels = np.asarray(to_image(drawing(lambda s: s.sprites(20, 15, 14, RED, shape="H"))))
    assert (pixels[..., 0] == 255).all()
    assert (pixels[..., 1] < 30).sum() > 20


@pytest.mark.parametrize(("name", "cause"), [("none.png", "No such file"), ("huge.png", "5000 ×")])
def test_a_bad_image_gives_one_warning_and_dots(tmp_path, name, cause):
    Image.new("1", (5000, 4000)).save(tmp_path / "huge.png")
    field = drawing(lambda sketch: sketch.sprites(20, 15, 10, RED, shape=[tmp_path / name] * 2))
    with pytest.warns(UserWarning, match=cause) as warnings:
        areas = [opacity(field).sum() for _ in range(2)]
    assert len(warnings) == 1
    assert areas == pytest.approx([np.pi * 100] * 2, rel=0.02)
