"""A picture made in CPython looks like the canvas."""

import io

import numpy as np
from PIL import Image

from pyfield import Field
from pyfield.render import Sketch
from pyfield.render.export import to_image

PAINT = """async ([segments, points]) => {
  const { createPainter } = await import("/web/paint/index.js");
  const canvas = new OffscreenCanvas(1, 1);
  const painter = createPainter(canvas, { prefer: "canvas2d" });
  const memory = (columns) => Float32Array.from(columns.flat());
  const addresses = (columns) => columns.map((column, index) => 4 * index * column.length);
  painter.resize(160, 100, 2);
  painter.begin();
  painter.segments(memory(segments), segments[0].length, ...addresses(segments));
  painter.points(memory(points), points[0].length, 0.3, ...addresses(points));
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
    batches = sketch.picture.segments[0], sketch.picture.points[0][:5]
    png = open_page("<p>").page.evaluate(PAINT, [np.array(batch).tolist() for batch in batches])
    painted = Image.new("RGBA", (320, 200), "white")
    painted.alpha_composite(Image.open(io.BytesIO(bytes(png))).convert("RGBA"))

    field = Field(160, 100, count=0)
    field.layers.append(Scribble())
    difference = np.asarray(to_image(field, 2), int) - np.asarray(painted.convert("RGB"), int)
    assert np.asarray(painted).std() > 20
    assert np.abs(difference).max() <= 4  # the browser rounds to 8 bits after each shape
