"""The WebGL2 and Canvas2D painters give the same picture."""

import io

import numpy as np
import pytest
from PIL import Image

from pyfield.render import LOOKS

PAINTERS = ("canvas2d", "webgl2")
PAGE = """<!doctype html><script src="pyfield/pyfield.js" data-manual></script>
<style>body { margin: 0; background: #101522 }
section { position: relative; width: 400px; height: 300px }
p { position: absolute; left: 150px; top: 120px; width: 100px; height: 40px; margin: 0 }</style>
""" + "".join(
    f'<section id="{name}" data-field data-painter="{name}" data-paused data-count="400"'
    ' data-adaptive="false"><p data-body="attract swirl" data-range="160"></p></section>'
    for name in PAINTERS
)


@pytest.fixture(scope="module")
def tab(open_shared_page):
    return open_shared_page(PAGE, device_scale_factor=1.5)


def picture(tab, painter, **options):
    tab.field = f"#{painter}"
    tab.set(**options)
    tab.step(30)
    assert tab.stats()["painter"] == painter
    box = tab.page.locator(tab.field).bounding_box()
    shot = Image.open(io.BytesIO(tab.screenshot(clip=box))).convert("RGB")
    return np.asarray(shot, float) - (0x10, 0x15, 0x22)


@pytest.mark.parametrize("look", list(LOOKS))
def test_both_painters_give_the_same_picture(tab, look):
    pixels, webgl = (picture(tab, name, render=look, inspect=look == "none") for name in PAINTERS)
    assert (pixels.max(axis=2) > 20).mean() > 0.003
    assert abs(pixels - webgl).sum() < 0.06 * abs(pixels).sum()


def test_webgl_in_software_is_not_chosen(tab):
    painter, renderer = tab.page.evaluate("""async () => {
      const gl = new OffscreenCanvas(1, 1).getContext("webgl2");
      const names = gl.getExtension("WEBGL_debug_renderer_info");
      const section = document.body.appendChild(document.createElement("section"));
      const field = await pyfield.mount(section);
      return [(await field.stats()).painter, gl.getParameter(names.UNMASKED_RENDERER_WEBGL)];
    }""")
    in_software = "SwiftShader" in renderer or "llvmpipe" in renderer
    assert painter == ("canvas2d" if in_software else "webgl2")
