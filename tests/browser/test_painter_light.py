"""Both painters keep trails and make bloom as a saved picture does."""

import numpy as np
import pytest

from pyfield import Field
from pyfield.render.sketch import Light, Picture, Strokes, columns
from tests.browser.painting import PAINTERS, painted, premultiplied

SIZE = (200, 120, 1)


@pytest.fixture(scope="module")
def page(open_shared_page):
    return open_shared_page("<p>").page


def flight(times):
    """A picture at each time, of a particle that goes right at 3 px a step."""
    pictures = []
    for time in times:
        step = float(np.ceil(time))
        strokes = Strokes(*columns(3 * step, 60.3, 3 * step + 3, 60.3, 1, 255, 0.6))
        light = Light(trail=30, adds=1, step=step, blend=time - step + 1)
        pictures.append(Picture(None, [], [], strokes=[strokes], light=light))
    return pictures


@pytest.mark.parametrize("paper", ["black", "white"])
@pytest.mark.parametrize("painter", PAINTERS)
def test_the_light_is_that_of_a_saved_picture(page, painter, paper):
    field = Field(200, 120, count=60, trail=0.5, bloom=1, background=paper)
    field.add_body("swirl", strength=1.5)
    pictures = []
    for _ in range(30):
        field.step()
        picture = field.draw()
        copies = {
            kind: [type(mark)(*(np.array(one).tolist() for one in mark)) for mark in marks]
            for kind, marks in (("strokes", picture.strokes), ("points", picture.points))
        }
        pictures.append(picture._replace(**copies))
    expected = premultiplied(field.to_image(background="transparent"))
    assert (expected[..., 3] > 20).mean() > 0.05
    # A GPU's lines are a little sharper, so squares of four pixels are compared.
    difference = (painted(page, painter, SIZE, *pictures) - expected).reshape(60, 2, 100, 2, 4)
    assert abs(difference.sum(axis=(1, 3))).sum() < 0.08 * expected.sum()


@pytest.mark.parametrize("painter", PAINTERS)
def test_a_trail_is_the_same_at_any_frame_rate(page, painter):
    at_30, at_60, at_144 = (
        painted(page, painter, SIZE, *flight(np.linspace(0, 60, rate + 1)))[..., 3].sum(0)
        for rate in (30, 60, 144)
    )
    assert at_60[150:180].min() > 20
    for other in (at_30, at_144):
        assert abs(other - at_60).sum() < 0.12 * at_60.sum()


@pytest.mark.parametrize("painter", PAINTERS)
def test_old_light_moves_with_a_scroll_and_then_leaves_nothing(page, painter):
    flown = flight(range(40))
    before = painted(page, painter, SIZE, *flown)
    scrolled = flown[-1]._replace(light=flown[-1].light._replace(shifted_x=11, shifted_y=-25))
    assert (painted(page, painter, SIZE, *flown, scrolled)[:-25, 11:] == before[25:, :-11]).all()
    later = [Picture(None, [], [], light=Light(30, 0, 1, step)) for step in range(40, 80)]
    assert before.any()
    assert not painted(page, painter, SIZE, *flown, *later).any()


def test_a_refused_shader_is_a_lost_context(page):
    assert page.evaluate("""async () => {
      const { createPainter } = await import("/web/paint/index.js");
      const canvas = new OffscreenCanvas(9, 9);
      const gl = canvas.getContext("webgl2");
      const give = gl.shaderSource.bind(gl);
      gl.shaderSource = (shader) => give(shader, "no");
      return new Promise((resolve) => {
        const painter = createPainter(canvas, { prefer: "webgl2", onLost: () => resolve(true) });
        painter.begin();
        painter.points(new Float32Array([4]), 1, 0, 0, 0, 0, 0);
        painter.end();
      });
    }""")
