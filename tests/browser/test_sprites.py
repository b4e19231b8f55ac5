"""Sprites in both painters, and the atlas that a page makes for them."""

import io

import numpy as np
import pytest
from PIL import Image

from pyfield.markup.shapes import SHAPES
from pyfield.render import Sketch
from pyfield.render.export import to_image
from tests.browser.painting import PAINTERS, atlas_script, painted, premultiplied
from tests.distribution.test_export import drawing

pytestmark = pytest.mark.firefox
RED = (255, 0, 0)
SVG = """url("data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='20' height='10'>
<rect width='20' height='10' fill='lime'/></svg>")""".replace("\n", "")


@pytest.fixture(scope="module")
def page(open_shared_page):
    page = open_shared_page("<p>", allow_errors=["404"]).page
    page.add_script_tag(content=atlas_script())
    return page


@pytest.fixture(params=PAINTERS)
def painter(request, browser_name):
    if (request.param, browser_name) == ("webgl2", "firefox"):
        pytest.skip("Firefox has no WebGL without a display")
    return request.param


def png(image):
    encoded = io.BytesIO()
    image.save(encoded, "PNG")
    return encoded.getvalue()


def picture_of(draw):
    sketch = Sketch(RED, RED)
    draw(sketch)
    return sketch.picture


def test_the_painters_match_the_export(page, painter, server):
    noise = np.random.default_rng(0).integers(0, 256, (4, 6, 4), np.uint8)
    image = Image.fromarray(noise).resize((384, 256), Image.Resampling.NEAREST)
    shapes = [*SHAPES, f"url({server.add('noise.png', png(image))})"]

    def draw(sketch):
        random = np.random.default_rng(3)
        x, y, angle = random.uniform(-20, 220, (3, 130))
        radius, colors = 0.3 * 100 ** random.random(130), random.integers(0, 256, (130, 3))
        alpha, flip = random.uniform(0.3, 1, 130), random.uniform(-1, 1, 130)
        sketch.sprites(x, y, radius, colors, alpha, angle, flip, shapes)

    expected = premultiplied(to_image(drawing(draw, 200, 200), 1.5, "transparent"))
    difference = abs(painted(page, painter, (200, 200, 1.5), picture_of(draw)) - expected)
    assert expected.std() > 20
    assert difference.sum() < 0.02 * expected.sum()
    assert difference.max() < 40


def test_an_image_keeps_its_colour_and_proportions_and_text_takes_the_colour(page, painter):
    picture = picture_of(lambda sketch: sketch.sprites([30, 90], 30, 20, RED, shape=[SVG, "H"]))
    image, letter = np.split(painted(page, painter, (120, 60, 1), picture).sum(axis=0), 2)
    assert image.sum(axis=0) / 255 == pytest.approx([0, 800, 0, 800], abs=15)
    red, green, blue, alpha = letter.sum(axis=0) / 255
    assert (red, green, blue) == pytest.approx((alpha, 0, 0))
    assert alpha > 100


def test_numbers_out_of_range_spoil_no_other_sprite(page, painter):
    def draw(sketch):
        sketch.sprites(20, 20, 10, RED)
        sketch.picture.sprites[0].shape[:] = 70
        sketch.sprites([np.nan, np.inf, 1e30, 50, 50], 20, [5, 5, 5, -5, np.nan], RED)

    alpha = painted(page, painter, (80, 40, 1), picture_of(draw))[..., 3] / 255
    assert alpha.sum() == pytest.approx(np.pi * 100, rel=0.02)


def test_a_missing_or_huge_image_gives_one_warning_and_no_cell(page, server):
    server.add("huge.png", png(Image.new("1", (5000, 4000))))
    shapes = ['url("missing.png")', "star", 'url("huge.png")', 'url("missing.png")']
    made, warnings = page.evaluate(
        """async (shapes) => {
          const warnings = [];
          const atlas = await makeAtlas(shapes, document.body, (text) => warnings.push(text));
          return [structuredClone(atlas).map(Boolean), warnings.sort()];
        }""",
        shapes,
    )
    assert made == [False, True, False, False]
    huge, missing = warnings
    assert "huge.png" in huge
    assert "5000 × 4000" in huge
    assert "missing.png" in missing
    assert "did not load" in missing
