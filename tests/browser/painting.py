"""Paint a picture with the browser's painters alone, with no Python in the page."""

import base64
import io
import subprocess
from functools import cache

import numpy as np
from PIL import Image

from pyfield.render.sketch import kind_of, parts
from tests.hosting import ROOT

PAINTERS = ("canvas2d", "webgl2")

PAINT = """async ({ prefer, size, view, dim, shapes, frames }) => {
  const { createPainter } = await import("/web/paint/index.js");
  const canvas = document.createElement("canvas");
  const painter = createPainter(canvas, { prefer });
  if (painter.name !== prefer) throw new Error(`There is no ${prefer}`);
  painter.resize(...size);
  if (view) painter.view(...view);
  if (dim) painter.dim(...dim);
  if (shapes.length) painter.atlas(await makeAtlas(shapes, document.body, console.warn));
  for (const { image, batches, light } of frames) {
    painter.begin(light);
    if (image) painter.image(Uint8Array.from(image.flat(2)), 0, image[0].length, image.length);
    for (const [kind, columns, ...extra] of batches) {
      const addresses = columns.map((column, index) => 4 * index * column.length);
      painter[kind](Float32Array.from(columns.flat()), columns[0].length, ...addresses, ...extra);
    }
    painter.end();
  }
  const url = canvas.toDataURL();
  painter.destroy();
  return url.split(",")[1];
}"""


@cache
def atlas_script():
    """Defines `makeAtlas`. It is bundled, since it imports a file from outside web/."""
    flags = ["--bundle", "--global-name=atlas", "--footer:js=var { makeAtlas } = atlas;"]
    command = [ROOT / "node_modules/.bin/esbuild", ROOT / "web/paint/atlas.js", *flags]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


def premultiplied(image):
    pixels = np.asarray(image.convert("RGBA"), float)
    pixels[..., :3] *= pixels[..., 3:] / 255
    return pixels


def as_json(picture):
    batches = [(kind_of(m), np.array(parts(m)[0]).tolist(), *parts(m)[1]) for m in picture.marks()]
    image = None if picture.image is None else picture.image.tolist()
    return {"image": image, "batches": batches, "light": picture.light._asdict()}


def painted(page, painter, size, *pictures, view=None, dim=None):
    """Premultiplied RGBA after the last picture. `size` is width, height and scale."""
    job = {"prefer": painter, "size": size, "view": view, "dim": dim, "shapes": pictures[-1].shapes}
    png = page.evaluate(PAINT, {**job, "frames": [as_json(picture) for picture in pictures]})
    return premultiplied(Image.open(io.BytesIO(base64.b64decode(png))))
