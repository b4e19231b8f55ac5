"""The live view, in one real JupyterLab."""

import io
import re
import shutil
from base64 import b64decode

import nbformat
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.test_manual import read_examples
from tests.hosting import ROOT
from tests.jupyter import PANEL, Notebook, jupyter_lab, write_notebook

# With no formation, a particle moves only when a force moves it.
STILL_FIELD = """from pyfield import Field, force
field = Field(400, 200, count=0, formation="none", color="red")
field.add_particles([100], [100], size=4)
body = field.add_body()
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebooks")
    write_notebook(folder / "test.ipynb", "", "")
    shutil.copy(ROOT / "docs/example.ipynb", folder)
    return folder


@pytest.fixture(scope="module")
def lab(browser, dist, folder):
    with (
        jupyter_lab(folder, dist) as url,
        browser.new_context(viewport={"width": 1200, "height": 1000}) as context,
    ):
        yield Notebook(context.new_page(), url.format("test.ipynb"))


def show(lab, source="view = field.show()"):
    lab.run(0, STILL_FIELD + source)
    expect(lab.page.locator(".pyfield-status").first).to_contain_text("step", timeout=60_000)
    return lab.page.locator(".pyfield-stage")


def red_spot(stage):
    """The centre of the red ink on the screen, in the field's coordinates."""
    red, green, _ = np.asarray(Image.open(io.BytesIO(stage.screenshot())).convert("RGB"), int).T
    return tuple(axis.mean() + 0.5 for axis in np.nonzero(red - green > 60))


def steps_in_a_moment(lab):
    """After the frames under way have been answered."""
    counts = []
    for _ in range(2):
        lab.page.wait_for_timeout(400)
        counts.append(lab.value("field.steps"))
    return counts[1] - counts[0]


def test_it_plays_once_paints_where_the_particles_are_and_hides_its_still(lab):
    stage = show(lab, "field.show()")
    lab.wait_until("field.steps > 10")
    expect(stage).to_have_count(1)
    expect(lab.page.locator(".pyfield-still")).to_be_hidden()
    assert red_spot(stage) == pytest.approx((100, 100), abs=1.5)


def test_pause_and_step_and_a_change_shows_while_paused(lab):
    stage = show(lab)
    lab.page.get_by_role("button", name="Pause", exact=True).click()
    lab.wait_until("view.paused")
    steps = lab.value("field.steps")
    lab.page.get_by_role("button", name="Step", exact=True).click()
    expect(lab.page.locator(".pyfield-status")).to_have_text(f"1 particle, step {steps + 1:,}")
    lab.run(1, "field.particles.x[:] = 300\nview.step(2)")
    expect(lab.page.locator(".pyfield-status")).to_have_text(f"1 particle, step {steps + 3:,}")
    assert red_spot(stage) == pytest.approx((300, 100), abs=1.5)
    lab.page.get_by_role("button", name="Play", exact=True).click()
    lab.wait_until(f"field.steps > {steps + 10}")


def test_the_pointer_pulls_and_cells_never_see_its_body(lab):
    stage = show(lab, "field.show(pointer='attract', pointer_range=400)")
    stage.hover(position={"x": 300, "y": 100})
    lab.wait_until("field.particles.x[0] > 200")
    lab.run(1, "assert field.bodies == (body,)")
    lab.page.mouse.move(0, 0)


def test_a_force_that_is_declared_again_takes_over_and_its_fault_is_shown(lab):
    show(lab)
    law = "@force\ndef lift(p, body):\n    return 0 * p.x, {}\n"
    lab.run(1, law.format("0 * p.x - 0.1") + "body.set(forces='lift', range=900)")
    lab.wait_until("field.particles.vy[0] < -0.5")
    lab.run(1, law.format("0 * p.x + 0.1"))
    lab.wait_until("field.particles.vy[0] > 0.5")
    lab.run(1, law.format("undefined_name"))
    expect(lab.page.locator(".pyfield-note")).to_contain_text("undefined_name")


def test_a_running_cell_has_the_field_to_itself_except_at_an_await(lab):
    show(lab)
    lab.run(1, "import asyncio, time\nn = field.steps\ntime.sleep(0.7)\nassert field.steps == n")
    lab.run(1, "n = field.steps\nwhile field.steps < n + 5:\n    await asyncio.sleep(0.05)")


def test_it_stops_when_its_cell_is_run_again_or_cleared(lab):
    show(lab)
    lab.value(after="import weakref\nfirst = weakref.ref(field)\ndel view")
    show(lab)
    assert lab.value("first() is None", after="import gc\ngc.collect()")
    lab.command("notebook:clear-all-cell-outputs")
    assert steps_in_a_moment(lab) == 0


def test_a_sprite_can_be_one_of_the_kernels_files(lab, folder):
    Image.new("RGB", (8, 8), "red").save(folder / "red square.png")
    source = """class Badge:
    def step(self): pass
    def draw(self, sketch): sketch.sprites(300, 50, 10, (0, 0, 255), shape="url(red square.png)")
field.layers.append(Badge())
field.set(color="blue")
field.show()"""
    stage = show(lab, source)
    lab.wait_until("field.steps > 30")
    assert red_spot(stage) == pytest.approx((300, 50), abs=1.5)


def test_the_manuals_examples(lab):
    examples = [e.source for e in read_examples(ROOT / "docs/notebooks.md") if "python" in e.kind]
    assert len(examples) == 4
    lab.run(0, examples[0])
    for source in examples[1:]:
        lab.run(1, source)
    lab.page.locator(".pyfield-stage").last.scroll_into_view_if_needed()
    lab.wait_until("scene.time > 0.2")


def test_it_says_when_its_kernel_has_gone(lab):
    show(lab)
    lab.page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
    expect(lab.page.locator(".pyfield-status").first).to_contain_text(
        "Run the cell", timeout=30_000
    )


def test_the_example_notebook_runs_and_keeps_its_pictures_when_saved(lab, folder):
    lab.command("notebook:clear-all-cell-outputs")
    lab.open("example.ipynb")
    cells = nbformat.read(folder / "example.ipynb", 4).cells
    first, *others = [index for index, cell in enumerate(cells) if cell.cell_type == "code"]
    opening = lab.run(first)[1]["data"]["image/png"]
    lab.wait_until("field.steps > 20")
    lab.page.get_by_role("button", name="Pause", exact=True).click()
    still = f"{PANEL}.content.widgets[{first}].model.outputs.get(1).data['image/png']"
    lab.page.wait_for_function(f"(opening) => {still} !== opening", arg=opening)
    for index in others:
        lab.run(index)
    lab.command("docmanager:save")

    saved = nbformat.read(folder / "example.ipynb", 4).cells
    outputs = [output.data for cell in saved for output in cell.get("outputs", ())]
    stills = [
        Image.open(io.BytesIO(b64decode(o["image/png"]))) for o in outputs if "image/png" in o
    ]
    assert [image.size for image in stills] == [(800, 400), (720, 400)]
    assert all(np.asarray(image.convert("L")).std() > 3 for image in stills)
    (animation,) = re.findall(r"image/webp;base64,([^\"]+)", str(outputs))
    assert Image.open(io.BytesIO(b64decode(animation))).n_frames == 30

    lab.page.evaluate(f"{PANEL}.sessionContext.shutdown()")
    lab.page.reload()
    expect(lab.page.get_by_alt_text("A still picture").locator("visible=true").first).to_be_visible(
        timeout=60_000
    )
