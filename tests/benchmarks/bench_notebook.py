"""Frames a second of a live view in JupyterLab: 1440 x 900, with ten bodies and the pointer."""

import os
import tempfile
import time
from pathlib import Path

from tests.benchmarks.report import median_of
from tests.benchmarks.stepping import scattered
from tests.hosting import ROOT
from tests.jupyter import Notebook, jupyter_lab, write_notebook

ROUNDS, ROUND_MS = 5, 1500
BODIES = [(body["forces"], (body["x"], body["y"], 0, 0)) for body in scattered(10)]
CELL = """from pyfield import Field
field = Field(count={count})
for forces, rect in {bodies}:
    field.add_body(forces, rect)
field.show()"""

# The view paints each frame as it arrives.
RATE = """async (ms) => {
  const { iopubMessage } = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
  let frames = 0;
  const count = (_, { content }) => (frames += content.data?.content?.type === "frame");
  iopubMessage.connect(count);
  const start = performance.now();
  await new Promise((done) => setTimeout(done, ms));
  iopubMessage.disconnect(count);
  return (1000 * frames) / (performance.now() - start);
}"""


def measure(notebook, count):
    notebook.run(0, CELL.format(count=count, bodies=BODIES))
    notebook.page.locator(".pyfield-stage").hover()
    notebook.wait_until("field.steps > 60")
    rates = [notebook.page.evaluate(RATE, ROUND_MS) for _ in range(ROUNDS)]
    waits = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        notebook.value()
        waits.append(1000 * (time.perf_counter() - start))
    rate = median_of(f"{count:,} particles", rates, "frames/s")
    if count == 5000:
        rate = rate._replace(target="at least 30", met=rate.value >= 30)
    return [rate, median_of(f"running an empty cell beside {count:,}", waits)]


def run(browser, _):
    dist = Path(os.environ.get("PYFIELD_DIST", ROOT / "dist")).resolve()
    with tempfile.TemporaryDirectory() as name:
        write_notebook(Path(name) / "bench.ipynb", "")
        with (
            jupyter_lab(Path(name), dist) as url,
            browser.new_context(viewport={"width": 1440, "height": 900}) as context,
        ):
            notebook = Notebook(context.new_page(), url.format("bench.ipynb"))
            return [row for count in (5000, 20_000) for row in measure(notebook, count)]
