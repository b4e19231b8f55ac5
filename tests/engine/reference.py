"""Record scenes in Fundamental, and replay them here. Replaying also runs in Pyodide."""

import json
from functools import cache

import numpy as np

from pyfield import Field

TOLERANCE = {"x": 0.05, "y": 0.05, "vx": 0.005, "vy": 0.005, "heat": 0.002}


@cache
def load():
    """The scenes, each with the particles that Fundamental ends it with."""
    import subprocess

    from tests.engine.peer_scenes import HEIGHT, WIDTH, scenes
    from tests.hosting import ROOT

    reference = {"width": WIDTH, "height": HEIGHT, "cases": scenes()}
    command = ["node", ROOT / "tests/engine/record_peer.js"]
    ends = subprocess.check_output(command, input=json.dumps(reference), text=True)
    for case, after in zip(reference["cases"], json.loads(ends), strict=True):
        case["after"] = after
    return reference


def replay(reference, case, **options):
    """The field after the scene, and the columns whose error is past the tolerance."""
    field = Field(reference["width"], reference["height"], count=0, formation="none", **options)
    for body in case["bodies"]:
        field.add_body(body["forces"], body["rect"], **body["attributes"])
    field.add_particles(**case["before"])
    field.step(case["steps"])
    errors = {
        name: float(np.abs(getattr(field.particles, name) - expected).max())
        for name, expected in case["after"].items()
    }
    return field, {name: error for name, error in errors.items() if not error <= TOLERANCE[name]}
