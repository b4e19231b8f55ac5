"""Time the same scene in our worker and in Fundamental, in one page."""

import json
import random
from contextlib import contextmanager

WIDTH, HEIGHT = 1440, 900
ROUNDS = 7
PAGE = '<script src="pyfield/pyfield.js" data-count="0" data-paused></script>'

OURS = """
import json, time
scene = json.loads({!r})
# As in a page, where the painter keeps the trails, no steps are kept for a saved picture.
sizes = scene["width"], scene["height"], scene["count"]
timed = pyfield.Field(*sizes, kernels=scene["kernels"], trail=0)
for body in scene["bodies"]:
    rect = (body["x"] - 50, body["y"] - 20, 100, 40)
    timed.add_body(body["forces"], rect, strength=body["strength"])
timed.step(scene["warm"])
start = time.perf_counter()
timed.step(scene["steps"])
(time.perf_counter() - start) * 1000 / scene["steps"]
"""


def scattered(count, forces=("attract", "repel")):
    rng = random.Random(1)
    return [
        body(forces[n % len(forces)], rng.uniform(0, WIDTH), rng.uniform(0, HEIGHT))
        for n in range(count)
    ]


def body(forces, x=WIDTH / 2, y=HEIGHT / 2, strength=0.5):
    return {"forces": forces, "x": x, "y": y, "strength": strength}


def scene(count, bodies, **more):
    # 64 steps hold two of our sorts, which come every 32.
    usual = {"warm": 8, "steps": 64, "kernels": True, "neighbours": False}
    return {"width": WIDTH, "height": HEIGHT, "count": count, "bodies": bodies, **usual, **more}


@contextmanager
def opened(browser, url, html):
    with browser.new_context(viewport={"width": WIDTH, "height": HEIGHT}) as context:
        page, text = context.new_page(), f"<!doctype html>{html}"
        page.route(f"{url}bench.html", lambda it: it.fulfill(body=text, content_type="text/html"))
        page.goto(f"{url}bench.html")
        yield page


def run_python(page, source):
    return page.evaluate("async (source) => (await pyfield.ready).runPython(source)", source)


def ours(page, scene):
    return run_python(page, OURS.format(json.dumps(scene)))


def fundamental(page, scene):
    timer = "async (scene) => (await import('/tests/benchmarks/fundamental.js')).stepMs(scene)"
    return page.evaluate(timer, scene)


def in_turns(page, *contestants):
    """Times for each (engine, scene). They take turns, so that a busy moment costs them alike."""
    rounds = [[engine(page, scene) for engine, scene in contestants] for _ in range(ROUNDS + 1)]
    return list(zip(*rounds[1:], strict=True))
