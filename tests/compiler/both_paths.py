"""One script with kernels and without, through the public API alone. Pyodide runs this too."""

import numpy as np

from pyfield import Field, force

STEPS = 4


def outcome(script, kernels):
    names = {"__name__": "script"}
    exec(compile(script, "script.py", "exec"), names)
    force(name="tried", params={"mode": 1, "k": 0.1})(names["law"])
    field = Field(800, 600, count=0, formation="none", kernels=kernels)
    field.add_body("tried", (350, 270, 100, 60))
    turns = np.arange(23)
    x, y = 400.3 + (9 + 8 * turns) * np.cos(turns), 300.3 + (9 + 8 * turns) * np.sin(turns)
    field.add_particles(x, y)
    particles, speeds = field.particles, []
    for step in range(STEPS):
        names.get("between", int)(step)
        # Each step starts afresh, so that rounding does not add up.
        particles.x, particles.y, particles.vx, particles.vy = x, y, np.sin(x), 0
        field.step()
        speeds.append([particles.vx - 0.95 * np.sin(x), particles.vy + 0])
    return np.array(speeds), repr(names.get("seen", str)()), field.kernel_report()["tried"]


def compared(script):
    speeds, left, report = outcome(script, True)
    plain_speeds, plain_left, plain_report = outcome(script, False)
    return report | {
        "works": plain_report["path"] == "numpy",
        "error": float(abs(speeds - plain_speeds).max()),
        "least": float(plain_speeds[:, 0].min()),
        "size": float(abs(plain_speeds).max()),
        "left": [left, plain_left],
    }
