"""A step in CPython: kernels beside numpy, Particle Life beside Numba, and many morph bodies.

The row for Numba needs `pip install numba`.
"""

import runpy
import time
from importlib.util import find_spec

import numpy as np

from pyfield import Field
from tests.benchmarks.bench_pairs import EXAMPLE
from tests.benchmarks.report import median_of, ratio
from tests.benchmarks.stepping import HEIGHT, WIDTH, scattered

ROUNDS = 3


def in_turns(*makers, steps=32):
    """Each makes a function that takes steps. Gives the CPU's milliseconds for a step of each."""

    def timed(step):
        step(10)
        start = time.process_time()
        step(steps)
        return (time.process_time() - start) * 1000 / steps

    return zip(*([timed(make()) for make in makers] for _ in range(ROUNDS)), strict=True)


def crowd(kernels):
    field = Field(WIDTH, HEIGHT, 50_000, kernels=kernels)
    for body in scattered(10):
        field.add_body(body["forces"], (body["x"] - 50, body["y"] - 20, 100, 40), strength=0.5)
    return field.step


def life(radius):
    field = Field(WIDTH, HEIGHT, 10_000, formation="none", damping=0.8)
    field.add_body("life", radius=radius, strength=0.5)
    return field.step


def morphs(count, has_picture):
    field, stripes = Field(WIDTH, HEIGHT, 5000), np.full((40, 100, 4), 200)
    stripes[..., 3] = 255 * (np.arange(100) // 5 % 2)
    for body in scattered(count):
        morph = field.add_body("morph", (body["x"] * 0.9, body["y"] * 0.9, 100, 40))
        morph.set_shape(stripes if has_picture else None)
    field.step(50)
    return field.step


def run(browser, url):
    plain, compiled = in_turns(lambda: crowd(False), lambda: crowd(True))
    rows = [median_of("50,000 × 10 in numpy", plain), median_of("in kernels", compiled)]
    rows.append(ratio("speed-up", plain, compiled, least=8))
    likes = runpy.run_path(str(EXAMPLE))["likes"].entries.reshape(4, 4)
    for radius in (30, 60) if find_spec("numba") else ():
        from tests.benchmarks.particle_life import stepper

        peer, ours = in_turns(
            lambda radius=radius: stepper(WIDTH, HEIGHT, 10_000, radius, likes),
            lambda radius=radius: life(radius),
        )
        rows += [median_of(f"Numba, radius {radius}", peer), median_of("pyfield", ours)]
        rows.append(ratio("speed-up", peer, ours, least=1))
    for what, has in (("outlines", False), ("pictures", True)):
        few, many = in_turns(*(lambda n=n, has=has: morphs(n, has) for n in (10, 100)), steps=96)
        rows.append(median_of(f"10 morph bodies with {what}", few))
        rows.append(ratio("100 against 10", many, few, most=12))
    return rows
