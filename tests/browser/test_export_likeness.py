"""A picture made in CPython looks like the canvas."""

import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from pyfield import Field
from pyfield.render import Sketch
from pyfield.render.export import to_image
from pyfield.render.sketch import Density, Light, Points, Segments, Sprites, Strokes
from tests.browser.painting import painted, premultiplied
from tests.distribution.test_export import RED, drawing

PAINT = """async ([segments, points]) => {
  const { createPainter } = await import("/web/paint/index.js");
  const canvas = new OffscreenCanvas(1, 1);
  const painter = createPainter(canvas, { prefer: "canvas2d" });
  const memory = (columns) => Float32Array.from(columns.flat());
  const addresses = (columns) => columns.map((column, index) => 4 * index * column.length);
  painter.resize(160, 100, 2);
  painter.begin();
  painter.segments(memory(segments), segments[0].length, ...addresses(segments));
  painter.points(memory(points), points[0].length, ...addresses(points), 0.3);
  painter.end();
  return [...new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer())];
}"""


class Scribble:
    def step(self):
        pass

    def draw(self, sketch):
        random = np.random.default_rng(1)
        x0, y0, x1, y1 = random.uniform(-20, 180, (4, 60))
        size, alpha = random.uniform(0.2, 6, 60), random.uniform(0, 1, 60)
        colors = random.integers(0, 256, (60, 3))
        sketch.segments(x0, y0, x1, y1, size / 2, colors, alpha, alpha[::-1])
        sketch.points(x0, y1, size * 2, colors, alpha, softness=0.3)


def test_export_matches_the_browsers_painter(open_page):
    sketch = Sketch((0, 0, 0), (0, 0, 0))
    Scribble().draw(sketch)
    batches = sketch.picture.segments[0][:8], sketch.picture.points[0][:5]
    png = open_page("<p>").page.evaluate(PAINT, [np.array(batch).tolist() for batch in batches])
    shown = Image.new("RGBA", (320, 200), "white")
    shown.alpha_composite(Image.open(io.BytesIO(bytes(png))).convert("RGBA"))

    field = Field(160, 100, count=0)
    field.layers.append(Scribble())
    difference = np.asarray(to_image(field, 2), int) - np.asarray(shown.convert("RGB"), int)
    assert np.asarray(shown).std() > 20
    assert np.abs(difference).max() <= 4  # the browser rounds to 8 bits after each shape


@pytest.fixture(scope="module")
def page(open_shared_page):
    return open_shared_page("<p>").page


def scatter(sketch, seed, width, height):
    random = np.random.default_rng(seed)
    x0, y0, x1, y1 = random.uniform(-30, (width + 30, height + 30) * 2, (40, 4)).T
    x1[:5], y1[5:10] = x0[:5], y0[5:10]
    size, alpha = 0.2 * 60 ** random.random(40), random.random(40)
    colors = random.integers(0, 256, (40, 3))
    sketch.segments(x0, y0, x1, y1, size / 2, colors, alpha, alpha[::-1])
    sketch.points(x0, y1, size * 2, colors, alpha, softness=random.random())
    sketch.sprites(x1, y0, size * 2, colors, alpha, x0, np.cos(y1))


@settings(max_examples=8)
@given(st.integers(0, 999), st.integers(1, 200), st.integers(1, 200), st.sampled_from([1, 2]))
def test_a_canvas_of_any_size_matches_the_export(page, seed, width, height, scale):
    field = drawing(lambda sketch: scatter(sketch, seed, width, height), width, height)
    expected = premultiplied(to_image(field, scale, "transparent"))
    picture = field.draw()._replace(shapes=())
    # The second frame would show what the first had left in the painter's memory.
    difference = abs(painted(page, "canvas2d", (width, height, scale), picture, picture) - expected)
    # A pixel whose centre is on a line's very end may fall to either side.
    assert (difference.max(axis=2) > 6).sum() <= 2


def test_wild_numbers_do_not_break_the_pixel_painter(page):
    random, wild, tame = np.random.default_rng(0), Sketch(RED, RED), Sketch(RED, RED)
    values = [np.nan, np.inf, -np.inf, 1e30, -1e30, 9e5, -9e5, 1e-30, -1, 0, 0.5, 1, 20, 30, 70]
    numbers = list(random.choice(values, (8, 4000)).astype(np.float32))
    batches = {"segments": [Segments(*numbers)], "points": [Points(*numbers[:5], 0.5)]}
    batches |= {"strokes": [Strokes(*numbers[:7])], "density": [Density(*numbers[:4])]}
    picture = wild.picture._replace(**batches, sprites=[Sprites(*numbers)], light=Light(60, 1))
    scatter(tame, 1, 50, 90)
    after = tame.picture._replace(shapes=())
    alone = painted(page, "canvas2d", (50, 90, 1), after)
    assert alone.any()
    assert (painted(page, "canvas2d", (50, 90, 1), picture, after) == alone).all()
