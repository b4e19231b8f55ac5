"""Replay another engine's recorded scenes. Runs in CPython and in Pyodide."""

import numpy as np

from pyfield import Field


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
