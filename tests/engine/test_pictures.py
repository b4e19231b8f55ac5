"""`morph` with words and coloured pictures, and near an edge."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyfield import Field, PyfieldError

RED, BLUE = (220, 0, 0), (0, 0, 220)


def flag():
    """Red on the left, nothing in the middle and blue on the right."""
    pixels = np.zeros((30, 90, 4), np.uint8)
    pixels[:, :30], pixels[:, 60:] = (*RED, 255), (*BLUE, 255)
    return pixels


def formed(pixels, rect=(50, 100, 300, 100), **options):
    field = Field(400, 300, **options)
    body = field.add_body("morph", rect=rect)
    body.set_shape(pixels)
    field.step(150)
    return field, body


def mean_color(field, left, top, right, bottom):
    return np.asarray(field.to_image().convert("RGB"))[top:bottom, left:right].mean(axis=(0, 1))


@pytest.mark.parametrize("left", [20, -100])
def test_morph_settles_near_an_edge_and_across_it(left):
    field = Field(390, 700, count=500, formation="none")
    body = field.add_body("morph", rect=(left, 290, 350, 120), range=0)
    field.step(500)
    assert np.hypot(field.particles.vx, field.particles.vy).max() < 0.01
    field.remove_body(body)
    field.step(1)
    assert field.particles.x.min() >= -10


@pytest.mark.parametrize("render", ["dots", "links", "none"])
def test_a_picture_keeps_its_colours_in_any_look_and_with_few_particles(render):
    field, _ = formed(flag(), count=20, render=render)
    assert mean_color(field, 55, 105, 145, 195) == pytest.approx(RED, abs=60)
    assert mean_color(field, 255, 105, 345, 195) == pytest.approx(BLUE, abs=60)
    assert mean_color(field, 155, 105, 245, 195).min() > 245


def test_a_picture_moves_with_its_body_and_leaves_the_field_as_it_was():
    field, body = formed(flag(), count=200)
    body.rect = 50, -50, 300, 100
    field.step(1)
    assert mean_color(field, 55, 0, 145, 45) == pytest.approx(RED, abs=60)
    field.remove_body(body)
    field.step(2)
    assert field.count == 200
    assert field.particles.opacity.min() == 1
    assert field.particles.y.min() >= -10


def test_a_new_picture_takes_the_place_of_the_old_and_the_cap_holds():
    field, body = formed(flag(), count=0)
    body.set_shape(flag()[:, ::-1])
    body.set(cap=900)
    field.step(150)
    assert 700 < field.count <= 900
    assert mean_color(field, 55, 105, 145, 195) == pytest.approx(BLUE, abs=60)


def test_what_has_not_changed_stays_put():
    field, body = formed(flag(), count=0, formation="none")
    red = field.particles.x < 200
    ids, x = field.particles.id[red], field.particles.x[red]
    shorter = flag()
    shorter[:, 80:] = 0
    body.set_shape(shorter)
    field.step(10)
    assert field.particles.x[np.isin(field.particles.id, ids)] == pytest.approx(x, abs=0.5)


def test_white_words_stay_white_where_they_stand():
    """They may be on a dark section of a white page."""
    field, body = formed(flag(), count=0)
    body.set_shape(flag() | np.uint8([255, 255, 255, 0]), within=(0, 0, 1, 1))
    field.step(30)
    assert mean_color(field, 55, 105, 145, 195).min() == 255


def test_a_plain_ground_is_left_out_and_a_photo_is_whole():
    logo = np.full((40, 40, 3), 255)
    logo[10:30, 10:30] = RED
    photo = np.random.default_rng(0).integers(0, 255, (40, 40, 3))
    for pixels, side in ((logo, 50), (photo, 100)):
        field, body = formed(pixels, count=0)
        assert np.ptp(field.particles.x) == pytest.approx(side, abs=4)
    with pytest.raises(PyfieldError, match="RGB"):
        body.set_shape(np.zeros((4, 4, 2)))


def test_a_black_icon_shows_on_a_black_page():
    field, _ = formed(flag() * (0, 0, 0, 1), count=0, background="black")
    assert mean_color(field, 55, 105, 145, 195).max() > 100


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.integers(0, 3000), st.integers(0, 3000), st.integers(1, 9000))
def test_dots_stay_in_the_box_and_under_the_cap(width, height, most):
    field = Field(4000, 4000, count=0, formation="none")
    field.add_body("morph", rect=(500, 500, width, height), cap=most).set_shape(flag())
    field.step(8)
    dots, spacing = field.particles, max(np.sqrt(width * height / most), 5)
    has_one = dots.dot_of > 0
    assert has_one.sum() <= most
    assert (abs(dots.dot_x[has_one]) <= width / 2 + spacing).all()
    assert (abs(dots.dot_y[has_one]) <= height / 2 + spacing).all()


def bar(left, right):
    pixels = np.zeros((30, 90, 4), np.uint8)
    pixels[5:25, left:right] = (*RED, 255)
    return pixels


@pytest.mark.parametrize("right", [70, 90])
def test_the_same_particles_flow_to_a_new_picture(right):
    field, body = formed(bar(0, 20), count=0, formation="none")
    before, _ = set(field.particles.id.tolist()), field.take_events()
    body.set_shape(bar(60, right))
    field.step(3)
    assert field.particles.x.max() < 50 + 20 * 300 / 90 + 5
    field.step(40)
    assert 130 < field.particles.x.mean() < 250
    assert np.ptp(field.particles.x) > 100
    assert not field.take_events()
    field.step(40)
    assert [event.name for event in field.take_events()] == ["formed"]
    assert field.particles.x.min() > 50 + 60 * 300 / 90 - 4
    field.step(60)
    after = set(field.particles.id.tolist())
    assert len(before & after) > 0.95 * min(len(before), len(after))
    assert field.particles.inked.min() == 1


def test_a_sequence_asks_for_its_next_picture_after_each_interval():
    field, body = formed(flag(), count=0)
    body.set(sequence="a | b", interval="1s")
    body.set_shape(flag())
    field.take_events()
    field.step(60)
    assert "turn" not in [event.name for event in field.take_events()]
    field.step(1)
    assert [event.name for event in field.take_events()] == ["turn"]
