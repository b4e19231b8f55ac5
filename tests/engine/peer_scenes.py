"""Seeded scenes that both Fundamental and pyfield can run."""

import math
from random import Random

WIDTH, HEIGHT = 2000, 1600
ENGAGING = ("attract", "repel", "swirl", "stream", "viscosity", "jet", "tether")
PLAIN = ("wall", "gravity", "charge", "magnetism", "lens", "gate", "buoyancy", "shear")
PLAIN += ("crystallize", "wind", "attract swirl", "stream viscosity", "viscosity stream")
PLAIN += ("resonate attract", "spotlight stream", "charge fieldflow")
NEIGHBOURLY = ("cohesion", "pressure", "link", "align", "hunt")
# These forces have their own scale of strength.
STRENGTHS = {"gravity": 100, "charge": 100, "wind": 20, "magnetism": 0.3, "lens": 0.2}
STRENGTHS |= {"buoyancy": 0.3, "crystallize": 0.08, "cohesion": 0.15, "pressure": 0.15, "link": 0.2}


def body(random, forces, **attributes):
    width, height = random.uniform(120, 260), random.uniform(60, 140)
    left, top = random.uniform(850, 950), random.uniform(700, 780)
    drawn = {
        "strength": STRENGTHS.get(forces, 1) * random.uniform(0.5, 1.5),
        "range": random.uniform(180, 320),
        "spin": random.choice((-1, 0.5, 1)),
        "angle": random.uniform(-180, 180),
    }
    return {"forces": forces, "rect": [left, top, width, height], "attributes": drawn | attributes}


def particles(random, around, count, nearest, farthest):
    left, top, width, height = around["rect"]
    spots = [(random.uniform(nearest, farthest), random.uniform(0, math.tau)) for _ in range(count)]
    return {
        "x": [left + width / 2 + far * math.cos(angle) for far, angle in spots],
        "y": [top + height / 2 + far * math.sin(angle) for far, angle in spots],
        # Cubed, so that some are slow and some are cool.
        "vx": [3 * random.uniform(-1, 1) ** 3 for _ in spots],
        "vy": [3 * random.uniform(-1, 1) ** 3 for _ in spots],
        "heat": [0.9 * random.random() ** 3 for _ in spots],
        "size": [random.uniform(0.7, 2.5) for _ in spots],
        "charge": [random.choice((-1, 1)) for _ in spots],
        "species": [random.choice((0, 1)) for _ in spots],
    }


def scene(name, *forces, steps=20, **attributes):
    random = Random(name)
    bodies = [body(random, each, **attributes) for each in forces]
    # A jet throws what reaches its nozzle in a random direction. Walls and gates act on a box.
    spread = {"jet": (170, 400), "wall": (10, 140), "gate": (10, 140)}.get(forces[0], (30, 400))
    before = particles(random, bodies[0], 32, *spread)
    return {"name": name, "steps": steps, "bodies": bodies, "before": before}


def scenes():
    return [
        *(scene(forces, forces) for forces in ENGAGING + PLAIN),
        *(scene(f"{forces}, engaged", forces, active=True) for forces in ENGAGING),
        *(
            scene(f"attract when {when}", "attract", when=when)
            for when in ("fast", "slow", "hot", "cool")
        ),
        scene("wind, unbounded", "wind", range=0),
        scene("attract, shaped", "attract", shaped=True),
        scene("attract, one species", "attract", affects="1"),
        scene("screen over attract", "attract", "screen"),
        scene("four bodies", "attract", "viscosity", "swirl", "lens"),
        *(scene(forces, forces, steps=3) for forces in NEIGHBOURLY),
    ]
