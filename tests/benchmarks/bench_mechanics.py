"""How the cost of a step grows with movers and with balls, in the browser's Python."""

from tests.benchmarks.report import Row

PROGRAM = """
import math, random, time
from pyfield.mechanics import Rig, Scene

def movers(count):
    scene = Scene()
    for index in range(count):
        scene.add_dynamic(position=(1 + index / 100, 0, 0), mass=2.5, forces=[("-0.1*x", "0", "0")])
    return scene

def balls(count):
    # Each has 1,600 px² to itself, of which it covers a fifth.
    side, rng = 40 * math.sqrt(count), random.Random(1)
    rig = Rig(bounds=(0, 0, side, side))
    for _ in range(count):
        x, y, vx, vy = rng.uniform(0, side), rng.uniform(0, side), rng.gauss(0, 2), rng.gauss(0, 2)
        rig.add_ball(x, y, vx=vx, vy=vy, radius=10)
    rig.step(60)
    return rig

def step_ms(systems, steps):
    # The systems take turns, so that a busy moment on the machine costs them alike.
    times = [[] for _ in systems]
    for _ in range(11):
        for system, taken in zip(systems, times):
            start = time.perf_counter()
            system.step(steps)
            taken.append((time.perf_counter() - start) * 1000 / steps)
    return [sorted(taken)[5] for taken in times]

step_ms([movers(1), movers(1000)], 400) + step_ms([balls(500), balls(5000)], 20)
"""

MEASURE = """async (program) => {
  const field = await pyfield.mount(document.body.appendChild(document.createElement("div")), {
    count: 0,
    paused: true,
  });
  return field.runPython(program);
}"""


def run(browser, url):
    page = browser.new_page()
    try:
        page.goto(f"{url}examples/index.json")
        page.evaluate(
            """(src) => new Promise((onload) => {
              const script = Object.assign(document.createElement("script"), { src, onload });
              script.dataset.manual = "";
              document.head.append(script);
            }).then(() => {})""",
            f"{url}pyfield/pyfield.js",
        )
        one, thousand, few, many = page.evaluate(MEASURE, PROGRAM)
    finally:
        page.close()
    return [
        Row("step of 1 dynamic mover", one, "ms", "", None),
        Row("step of 1,000 that share a formula", thousand, "ms", "", None),
        Row("1,000 movers against 1", thousand / one, "×", "at most 5", thousand <= 5 * one),
        Row("step of 500 balls", few, "ms", "", None),
        Row("step of 5,000 balls at equal density", many, "ms", "", None),
        Row("5,000 balls against 500", many / few, "×", "at most 15", many <= 15 * few),
    ]
