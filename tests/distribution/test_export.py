import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence

from pyfield import Field
from pyfield.errors import PyfieldError
from pyfield.render import LOOKS, export

RED, BLUE = (255, 0, 0), (0, 0, 255)


def drawing(draw, width=40, height=30):
    """A field without particles that shows what `draw(sketch)` draws."""
    field = Field(width, height, count=0)
    field.layers.append(type("Layer", (), {"step": lambda _: None, "draw": staticmethod(draw)})())
    return field


def opacity(field, scale=1):
    return np.asarray(export.to_image(field, scale, "transparent"))[..., 3] / 255


@pytest.mark.parametrize("scale", [1, 2.5])
def test_a_point_is_centred_and_has_its_area(scale):
    alpha = opacity(drawing(lambda sketch: sketch.points(12, 17, 9, RED)), scale)
    rows, columns = np.indices(alpha.shape) + 0.5
    assert np.average(columns, weights=alpha) == pytest.approx(12 * scale, abs=0.05)
    assert np.average(rows, weights=alpha) == pytest.approx(17 * scale, abs=0.05)
    assert alpha.sum() == pytest.approx(np.pi * (9 * scale) ** 2, rel=0.06)


@given(st.floats(0, 2 * np.pi), st.floats(0.5, 5))
def test_a_segment_has_its_area_in_any_direction(angle, width):
    dx, dy = 40 * np.cos(angle), 40 * np.sin(angle)
    field = drawing(lambda s: s.segments(50 - dx, 50 - dy, 50 + dx, 50 + dy, width, RED), 100, 100)
    assert opacity(field).sum() == pytest.approx(80 * width, rel=0.1)


def test_later_shapes_lie_over_earlier_ones():
    field = drawing(lambda sketch: sketch.points([20, 20], 15, 9, [RED, BLUE], 0.5))
    # Half blue, a quarter red and a quarter white.
    assert export.to_image(field).getpixel((20, 15)) == pytest.approx((127.5, 63.75, 191.25), abs=1)


def test_shapes_off_the_canvas_or_without_size_draw_nothing():
    def draw(sketch):
        sketch.points([-50, 1e30, np.nan, np.inf], 5, 3, RED)
        sketch.segments([5, -90, np.nan], [5, -9, 0], [5, 900, 3], [5, -9, 3], 2, RED)

    assert not opacity(drawing(draw)).any()


@pytest.mark.parametrize("look", LOOKS)
def test_every_look_is_drawn(look):
    field = Field(200, 120, count=200, render=look)
    field.add_body("attract swirl", rect=(80, 50, 40, 20))
    field.step(60)
    assert opacity(field).any() == (look != "none")


def test_another_background_gets_colours_that_suit_it_and_leaves_the_field_alone():
    light, dark = Field(120, 80, count=50), Field(120, 80, count=50, background="black")
    light.step(60)
    dark.step(60)
    before = export.to_image(light)
    assert export.to_image(light, background=" Black ") == export.to_image(dark)
    assert export.to_image(light) == before


def test_a_picture_is_saved_and_shown_without_loss(tmp_path):
    field = Field(120, 80, count=50)
    field.step(60)
    saved = Image.open(field.save(tmp_path / "Field.PNG"))
    shown = Image.open(io.BytesIO(field._repr_png_()))
    assert saved.tobytes() == shown.tobytes() == field.to_image().tobytes()


@pytest.mark.parametrize("name", ["a.gif", "a.webp", "a.png"])
def test_an_animation_plays_in_real_time(tmp_path, name):
    field = Field(120, 80, count=100)
    field.step(60)
    animation = Image.open(field.animate(tmp_path / name, steps=30))
    durations = [
        frame.convert("RGB").info["duration"] for frame in ImageSequence.Iterator(animation)
    ]
    assert (field.steps, len(durations), sum(durations)) == (90, 15, 500)


@pytest.mark.parametrize(("speed", "steps"), [(0.2, 6), (3, 90)])
def test_an_animation_shows_the_fields_speed(tmp_path, speed, steps):
    field = Field(120, 80, count=100, speed=speed)
    field.step(60)
    animation = Image.open(field.animate(tmp_path / "a.png", steps=30))
    assert (field.steps - 60, animation.n_frames) == (steps, 15)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.avi", {}, r"\.gif, \.webp"),
        ("missing/a.gif", {}, "does not exist"),
        ("a.gif", {"steps": 0}, "at least 1"),
        ("a.gif", {"every": 1}, "60 frames"),
        ("a.gif", {"steps": 10**9}, "pixels in an animation"),
        ("a.gif", {"scale": 1000}, "pixels in a picture"),
        ("a.gif", {"scale": -1}, "above 0"),
        ("a.gif", {"background": "blak"}, "blak"),
        ("a.gif", {"background": "transparent"}, "transparency"),
    ],
)
def test_a_mistake_costs_neither_the_file_nor_the_fields_state(tmp_path, name, options, cause):
    (tmp_path / "a.gif").write_text("earlier")
    field = Field(120, 80, count=10)
    with pytest.raises(PyfieldError, match=cause):
        export.animate(field, tmp_path / name, **options)
    assert (field.steps, (tmp_path / "a.gif").read_text()) == (0, "earlier")
