"""Whole frames a second with ten bodies, adaptive quality off, and the heap over many frames."""

import os
from pathlib import Path

from pyfield.render import LOOKS
from tests.benchmarks.plot import save_plot
from tests.benchmarks.report import Row, median_of, ratio
from tests.benchmarks.stepping import opened, run_python, scattered
from tests.hosting import ROOT

ROUNDS, ROUND_MS = 5, 1500
BODIES = "".join(
    f'<p data-body="{b["forces"]}" style="position: fixed; left: {b["x"]}px; top: {b["y"]}px">x</p>'
    for b in scattered(10)
)

# Each page defines `started`, and `painted()`, which counts its frames.
OURS = """<script src="pyfield/pyfield.js" data-count="COUNT" data-adaptive="false"></script>
<script>
  window.started = pyfield.ready;
  window.painted = async () => (await (await started).stats()).frames;
</script>"""

FUNDAMENTAL = """<canvas style="position: fixed; inset: 0; z-index: -1"></canvas>
<script type="importmap">{"imports": {
  "@fundamental-engine/core": "/node_modules/@fundamental-engine/core/dist/index.js"}}</script>
<script type="module">
  import { createField } from "@fundamental-engine/core";
  import { browserHost } from "/node_modules/@fundamental-engine/dom/dist/browser-host.js";
  let frames = 0;
  const host = browserHost();
  host.raf = (frame) => requestAnimationFrame((now) => { frames++; frame(now); });
  const settings = { host, density: COUNT / 130, render: "dots", waves: false };
  createField(document.querySelector("canvas"), settings).scan();
  window.painted = () => frames;
</script>"""

# It has no forces from elements, so its dots only drift.
TSPARTICLES = """
<script src="/node_modules/@tsparticles/slim/tsparticles.slim.bundle.min.js"></script>
<script>
  let frames = 0;
  const particles = {
    number: { value: COUNT },
    paint: { fill: { enable: true, color: { value: "#36e" } } },
    size: { value: { min: 0.7, max: 2.5 } },
    move: { enable: true, speed: 1 },
  };
  window.started = loadSlim(tsParticles)
    .then(() => tsParticles.load({ options: { particles } }))
    .then((container) => {
      if (container.particles.count !== COUNT) throw new Error("tsParticles has another count");
      const update = container.particles.update.bind(container.particles);
      container.particles.update = (delta) => { frames++; update(delta); };
    });
  window.painted = () => frames;
</script>"""

ENGINES = {
    "pyfield": (OURS, (2000, 20_000, 50_000, 100_000)),
    "Fundamental": (FUNDAMENTAL, (2000, 5000, 20_000)),
    "tsParticles": (TSPARTICLES, (2000, 5000, 20_000)),
}

RATE = """async (ms) => {
  const before = await painted(), start = performance.now();
  await new Promise((resolve) => setTimeout(resolve, ms));
  return ((await painted()) - before) * 1000 / (performance.now() - start);
}"""
HEAP = """
import gc, sys
from pyfield.browser.wasm import memory
gc.collect()
[memory().buffer.byteLength / 1e6, sys.getallocatedblocks()]
"""
FRAMES = """async (frames) => {
  const field = await started;
  field.pause();
  for (let frame = 0; frame < frames; frame++) await field.step(1);
}"""


def frame_rates(page):
    page.evaluate("async () => void (await window.started)")
    return [page.evaluate(RATE, ROUND_MS) for _ in range(ROUNDS + 1)][1:]


def compare_engines(browser, url):
    rates = {}
    for engine, (html, counts) in ENGINES.items():
        for count in counts:
            with opened(browser, url, BODIES + html.replace("COUNT", str(count))) as page:
                rates[engine, count] = frame_rates(page)
    rows = {key: median_of("{}, {:,}".format(*key), found, "fps") for key, found in rates.items()}
    lines = {e: {n: rows[e, n].value for n in counts} for e, (_, counts) in ENGINES.items()}
    path = Path(os.environ.get("PYFIELD_DIST", ROOT / "dist")) / "frames.png"
    save_plot(browser, url, path, lines, "particles", "frames a second")
    print(f"The plot is in {path}\n")
    best = max(("Fundamental", "tsParticles"), key=lambda peer: lines[peer][2000])
    name = f"pyfield at 50,000 against {best} at 2,000"
    return [*rows.values(), ratio(name, rates["pyfield", 50_000], rates[best, 2000], least=1)]


def run(browser, url):
    rows = compare_engines(browser, url)
    with opened(browser, url, BODIES + OURS.replace("COUNT", "2000")) as page:
        run_python(page, "None")  # Python's start is no part of a look's cost.
        for look in LOOKS:
            page.evaluate("async (render) => (await started).set({ render })", look)
            page.wait_for_timeout(2000)
            cost = page.evaluate("async () => (await (await started).stats()).frameMs")
            rows.append(Row(f"worker time for a frame of {look}, 2,000", cost, "ms"))
        page.evaluate("async () => (await started).set({ render: 'dots' })")
        heaps = []
        for frames in (1000, 10_000):
            page.evaluate(FRAMES, frames)
            heaps.append(run_python(page, HEAP))
    memory, blocks = (after - before for before, after in zip(*heaps, strict=True))
    return [
        *rows,
        Row("growth of the heap in 10,000 frames", memory, "MB", "0", memory == 0),
        Row("growth in Python's objects", blocks, "blocks", "under 1,000", blocks < 1000),
    ]
