"""Replay the recorded scenes of Fundamental 0.10.1. Runs in CPython and in Pyodide."""

import json
import os
from pathlib import Path

import numpy as np

from pyfield import Field

ABSENT = "the recorded scenes are not in this checkout; PYFIELD_REFERENCE may name their file"


def load():
    found = (Path(__file__).resolve().parents[2] / "..").glob("*/reference/trajectories.json")
    path = os.environ.get("PYFIELD_REFERENCE") or next(found, None)
    return json.loads(Path(path).read_bytes()) if path else None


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
    return field, {n: e for n, e in errors.items() if not e <= reference["tolerance"][n]}
