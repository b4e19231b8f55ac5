"""CPU time for a frame, summed over all the browser's processes, with no GPU."""

import json
import statistics
import time

import numpy as np

from tests.benchmarks.report import Row, median_of, ratio
from tests.benchmarks.stepping import HEIGHT, WIDTH, opened

ROUNDS, ROUND_MS = 3, 2000
# The browser goes on optimising a page's code, ours and the peer's, for some seconds.
WARM_UP_MS = 6000
SPRITE_RADII = (4, 12)

# Each page defines `painted()`, which counts its frames.
BODIES = """<h1 data-body="attract swirl" style="margin: 300px 400px 0">Hello</h1>
<button data-body="repel" style="margin: 200px 900px">Go</button>"""
CANVAS = f'<canvas width={WIDTH} height={HEIGHT} style="position: fixed; inset: 0"></canvas>'

FLOOR = f"""{CANVAS}<script>
  let frames = 0;
  const context = document.querySelector("canvas").getContext("2d");
  requestAnimationFrame(function repaint() {{
    context.clearRect(0, 0, {WIDTH}, {HEIGHT});
    context.fillRect(frames++ % 100, 0, 1, 1);
    requestAnimationFrame(repaint);
  }});
  window.painted = () => frames;
</script>"""

OURS = """<script src="pyfield/pyfield.js" data-adaptive="false" ATTRIBUTES></script>
<script>
  // Python's loading would otherwise be counted.
  const started = new Promise((resolve) => {
    pyfield.on("progress", ({ phase }) => phase === "ready" && resolve(pyfield.ready));
  });
  window.painted = async () => (await (await started).stats()).frames;
</script>"""

TSPARTICLES = """
<script src="/node_modules/@tsparticles/slim/tsparticles.slim.bundle.min.js"></script>
<script>
  let frames = 0;
  const particles = PARTICLES;
  const started = loadSlim(tsParticles)
    .then(() => tsParticles.load({ options: { particles } }))
    .then((container) => {
      if (container.particles.count !== particles.number.value) throw new Error("Another count");
      const update = container.particles.update.bind(container.particles);
      container.particles.update = (delta) => { frames++; update(delta); };
    });
  window.painted = () => started.then(() => frames);
</script>"""


def ours(attributes=""):
    return BODIES + OURS.replace("ATTRIBUTES", attributes)


def tsparticles(count, **more):
    particles = {
        "number": {"value": count},
        "paint": {"fill": {"enable": True, "color": {"value": "#36e"}}},
        "size": {"value": {"min": 0.7, "max": 2.5}},
        "move": {"enable": True, "speed": 1},
    }
    return BODIES + TSPARTICLES.replace("PARTICLES", json.dumps(particles | more))


def pages():
    turning = {
        "shape": {"type": "star"},
        "size": {"value": dict(zip(("min", "max"), SPRITE_RADII, strict=True))},
        "rotate": {"value": {"min": 0, "max": 360}, "animation": {"enable": True, "speed": 30}},
    }
    links = {"enable": True, "distance": 140, "color": "#36e"}
    return {
        "an empty canvas": FLOOR,
        "the default page": ours(),
        "the default page, dark": "<body style='background: #080b14'>" + ours(),
        "plain dots": ours('data-trail="0" data-bloom="0"'),
        "tsParticles, 100 dots": tsparticles(100),
        "links, 100": ours('data-render="links" data-count="100"'),
        "tsParticles, 100 with links": tsparticles(100, links=links),
        "links, 2,000": ours('data-render="links" data-count="2000"'),
        "2,000 turning stars": ours('data-count="2000" data-shape="star" data-size="4 12"'),
        "tsParticles, 2,000 turning stars": tsparticles(2000, **turning),
    }


def measure(browser, url, html):
    """Milliseconds of CPU time for a frame, and frames a second."""
    session = browser.new_browser_cdp_session()
    with opened(browser, url, html) as page:

        def read():
            processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
            seconds = {process["id"]: process["cpuTime"] for process in processes}
            return seconds, page.evaluate("painted()"), time.perf_counter()

        read()
        page.wait_for_timeout(WARM_UP_MS)
        before, first, start = read()
        page.wait_for_timeout(ROUND_MS)
        after, last, end = read()
    session.detach()
    spent = sum(seconds - before.get(process, 0) for process, seconds in after.items())
    return 1000 * spent / (last - first), (last - first) / (end - start)


def run(browser, url):
    htmls = pages()
    # The pages take turns, so that a busy moment costs them alike.
    rounds = [[measure(browser, url, html) for html in htmls.values()] for _ in range(ROUNDS)]
    costs, rates = (dict(zip(htmls, each, strict=True)) for each in np.transpose(rounds).tolist())
    rows = [median_of(name, samples) for name, samples in costs.items()]
    for name, peer, most in [
        ("the default page", "tsParticles, 100 dots", 1.25),
        ("the default page, dark", "tsParticles, 100 dots", 1.25),
        ("plain dots", "tsParticles, 100 dots", 1),
        ("links, 100", "tsParticles, 100 with links", 1),
    ]:
        rows.append(ratio(f"{name} against {peer}", costs[name], costs[peer], most=most))
    turning = "2,000 turning stars", "tsParticles, 2,000 turning stars"
    rate, peer, display = (statistics.median(rates[n]) for n in (*turning, "an empty canvas"))
    return [
        *rows,
        Row(turning[0], rate, "fps", f"the display's {display:.0f}", rate >= 0.95 * display),
        Row(turning[1], peer, "fps"),
    ]
