"""Crowds that the GPU's painter sums, beside the painter of pixels and beside the maths."""

import base64
import io

import numpy as np
import pytest
from PIL import Image

from pyfield.laws.effect import pack
from pyfield.render.sketch import Density, Light, Points, Strokes, columns, kind_of, parts
from tests.browser.painting import premultiplied

# More than are drawn as triangles.
CROWD = 20_000
WIDTH, HEIGHT = 240, 160
RED, BLUE = pack(255, 0, 0), pack(0, 0, 255)
CALL = "async (job) => (await import('/tests/browser/gpu_painting.js')).paintBoth(job)"


@pytest.fixture(scope="module")
def paint_both(open_on_gpu, server):
    def paint(*frames, scale=1, view=(0, 0), alive=0):
        """A frame is its light and its marks. Gives the GPU's last picture, and the CPU's."""
        floats = []

        def batch(mark):
            first, given = sum(map(len, floats)), columns(*parts(mark)[0])
            floats.extend(given)
            addresses = [first + i * len(given[0]) for i in range(len(given))]
            return kind_of(mark), len(given[0]), addresses, parts(mark)[1]

        job = {"size": [WIDTH, HEIGHT, scale], "view": view, "alive": alive}
        job["frames"] = [
            {"light": light._asdict(), "batches": [batch(mark) for mark in marks]}
            for light, *marks in frames
        ]
        job["url"] = server.add("marks.bin", np.concatenate(floats).tobytes())
        pictures = (base64.b64decode(png) for png in page.evaluate(CALL, job))
        return [premultiplied(Image.open(io.BytesIO(png))) for png in pictures]

    page = open_on_gpu('<link rel="icon" href="data:,">').page
    return paint


def cloud(seed):
    """Dense in the middle, and spilling over every edge. Its colours change from left to right."""
    rng = np.random.default_rng(seed)
    x, y = rng.normal(WIDTH / 2, 70, CROWD), rng.normal(HEIGHT / 2, 50, CROWD)
    return rng, x, y, pack(np.clip(x, 0, 255), 90, np.clip(255 - x, 0, 255))


def difference(pictures):
    return abs(pictures[0] - pictures[1]).sum() / pictures[1].sum()


@pytest.mark.parametrize(
    ("adds", "bloom", "scale", "large"),
    [(1, 0, 1, 0), (0, 0, 1.5, 30), (1, 0.7, 2, 30), (1, 0, 1, 18_000)],
)
def test_summed_points_are_the_cpus(paint_both, adds, bloom, scale, large):
    rng, x, y, color = cloud(1)
    is_large = np.arange(CROWD) < large
    radius = np.where(is_large, 3, rng.uniform(0.3, 0.9, CROWD))
    alpha = np.where(is_large, 0.1, rng.uniform(0, 1, CROWD))
    x[-3:], radius[-6:-3] = (np.nan, np.inf, -1e30), 0
    frame = Light(adds=adds, bloom=bloom), Points(x, y, radius, color, alpha, 0.45)
    assert difference(paint_both(frame, scale=scale, view=(13, -7))) < 0.05


@pytest.mark.parametrize(("adds", "bloom", "scale"), [(1, 0.7, 1), (0, 0, 2)])
def test_summed_strokes_are_the_cpus(paint_both, adds, bloom, scale):
    rng, x, y, color = cloud(2)
    run = rng.normal(0, 1.5, (2, CROWD)) * np.where(np.arange(CROWD) < 50, 30, 1)
    frames = [
        (
            Light(trail=12, adds=adds, bloom=bloom, step=step),
            Strokes(*([x, y] + step * run), *([x, y] + (step + 1) * run), 1, color, 0.1),
        )
        for step in range(6)
    ]
    assert difference(paint_both(*frames, scale=scale, view=(13, -7))) < 0.1


@pytest.mark.parametrize("adds", [0, 1])
def test_a_heap_of_points_keeps_its_colour(paint_both, adds):
    heap = Points(np.full(CROWD, 50.5), 50.5, 1, pack(255, 0, 255), 1)
    picture, _ = paint_both((Light(adds=adds), heap))
    assert picture[50, 50] == pytest.approx([255, 0, 255, 255], abs=1)
    assert not picture[:, 53:].any()


def test_points_too_faint_for_eight_bits_add_up(paint_both):
    heap = Points(np.full(CROWD, 50.5), 50.5, 1, RED, 1 / CROWD)
    picture, _ = paint_both((Light(adds=1), heap))
    assert picture[50, 50, 3] == pytest.approx(255 * (1 - np.exp(-1)), rel=0.1)


@pytest.mark.parametrize("radius", [1, 9])
def test_marks_past_the_count_on_the_gpu_are_left_out(paint_both, radius):
    """The count is at the address of the second mark's x."""
    x = np.where(np.arange(CROWD) < 50, 50, 150)
    picture, _ = paint_both((Light(adds=1), Points(x, 50, radius, RED, 1)), alive=1)
    assert picture[50, 50].any()
    assert not picture[:, 100:].any()


def test_large_ink_keeps_its_order_in_a_crowd(paint_both):
    rows = np.arange(CROWD)
    color, alpha = np.where(rows == CROWD - 100, BLUE, RED), rows % 100 == 0
    picture, _ = paint_both((Light(), Points(50, 50, 9, color, alpha)))
    assert picture[50, 50].tolist() == [0, 0, 255, 255]


@pytest.mark.parametrize("settings", [(22, 0, 5), (8, 1.55, 2.4)])
def test_a_map_of_density_is_the_cpus(paint_both, settings):
    _, x, y, _ = cloud(3)
    light = Light(**{f"ramp{i}": float(pack(36 * i, 80, 255 - 36 * i)) for i in range(8)})
    frame = light, Density(x, y, 1.5, 0.7, *settings)
    assert difference(paint_both(frame, view=(13, -7))) < 0.03
