"""A step of the Particle Life example with 10,000 particles, beside a JavaScript cell list."""

from tests.benchmarks.report import median_of, ratio
from tests.benchmarks.stepping import HEIGHT, PAGE, WIDTH, in_turns, opened, run_python
from tests.hosting import ROOT

EXAMPLE = ROOT / "web/playground/stage/laws/particle-life.py"
OURS = """
import time
timed = pyfield.Field({width}, {height}, {count}, formation="none", damping=0.8)
timed.add_body("life", radius={radius}, strength=0.5)
timed.step({warm})
start = time.perf_counter()
timed.step({steps})
(time.perf_counter() - start) * 1000 / {steps}
"""


def ours(page, scene):
    return run_python(page, OURS.format(**scene))


def javascript(page, scene):
    timer = "async (scene) => (await import('/tests/benchmarks/particle-life.js')).stepMs(scene)"
    return page.evaluate(timer, scene)


def run(browser, url):
    rows = []
    with opened(browser, url, PAGE) as page:
        likes = run_python(page, f"{EXAMPLE.read_text()}\nlikes.values")
        scene = {"width": WIDTH, "height": HEIGHT, "count": 10_000, "warm": 10, "steps": 32}
        for radius in (30, 60):
            both = scene | {"radius": radius, "likes": likes}
            plain, compiled = in_turns(page, (javascript, both), (ours, both))
            rows += [
                median_of(f"JavaScript, radius {radius}", plain),
                median_of(f"pyfield, radius {radius}", compiled),
                ratio("speed-up", plain, compiled, least=2),
            ]
    return rows
