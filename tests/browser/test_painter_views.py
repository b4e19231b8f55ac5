"""A painter shows a part of a field, and dims parts of it."""

import numpy as np
import pytest

from pyfield.render import Sketch
from tests.browser.painting import PAINTERS, painted


@pytest.fixture(scope="module")
def page(open_shared_page):
    return open_shared_page("<p>").page


def scribble(image):
    sketch, random = Sketch((0, 0, 0), (0, 0, 0)), np.random.default_rng(2)
    x0, y0, x1, y1 = random.uniform(0, 300, (4, 80))
    colors = random.integers(0, 256, (80, 3))
    sketch.segments(x0, y0, x1, y1, 1.5, colors, 0.7)
    sketch.points(x0, y1, 5, colors, 0.8)
    if image:
        sketch.image(random.integers(0, 256, (6, 6, 4), np.uint8))
    return sketch.picture


@pytest.mark.parametrize("painter", PAINTERS)
def test_a_view_is_a_crop_of_the_whole_picture(page, painter):
    whole = painted(page, painter, (300, 300, 2), scribble(True))
    part = painted(page, painter, (100, 80, 2), scribble(True), view=(130, 50, 300, 300))
    assert whole.std() > 20
    assert abs(part - whole[100:260, 260:460]).mean() < 1


@pytest.mark.parametrize("image", [False, True])
@pytest.mark.parametrize("painter", PAINTERS)
def test_dimming_leaves_a_third_of_a_pile_and_has_no_edge(page, painter, image):
    pile = Sketch((0, 0, 0), (0, 0, 0))
    pile.points(np.full(20, 150), 150, 400, (255, 0, 0))
    pile = pile.picture._replace(image=scribble(image).image)
    rects = [103, 121, 61, 17, -900, 0, 50, 50]
    alpha = painted(page, painter, (200, 150, 1.5), pile, view=(40, 60), dim=[rects])[..., 3]
    inside = alpha[91:117, 94:186]
    assert 255 / 4 < inside.min() <= inside.max() <= 255 / 3
    assert alpha[:, :30].min() == alpha[185:].min() == 255
    assert max(abs(np.diff(alpha, axis=axis)).max() for axis in (0, 1)) < 12


@pytest.mark.parametrize("painter", PAINTERS)
def test_a_hole_keeps_no_ink(page, painter):
    pile = Sketch((0, 0, 0), (0, 0, 0))
    pile.points(50, 50, 400, (255, 0, 0))
    alpha = painted(page, painter, (99, 99, 1), pile.picture, dim=[[], [31, 37, 30, 21]])[..., 3]
    assert alpha[37:58, 31:61].max() == 0
    assert alpha[:, : 31 - 20].min() == 255


@pytest.mark.parametrize("painter", PAINTERS)
def test_nothing_is_left_of_the_frame_before(page, painter):
    last = Sketch((0, 0, 0), (0, 0, 0))
    last.points(50, 150, 5, (255, 0, 0))
    alone = painted(page, painter, (300, 300, 1), last.picture)
    assert alone.any()
    for image in (False, True):
        assert (painted(page, painter, (300, 300, 1), scribble(image), last.picture) == alone).all()
