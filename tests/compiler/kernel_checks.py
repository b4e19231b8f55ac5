"""Compare kernels with numpy. Pyodide runs this too."""

import numpy as np

from pyfield import Field
from pyfield.compiler.kernel import Results
from pyfield.compiler.noise import noise
from pyfield.core.store import Block
from pyfield.engine.plan import each
from pyfield.engine.store import NumpyStore
from pyfield.field.program import PROGRAM

UNARY = """sin cos tan arcsin arccos arctan sinh cosh tanh exp exp2 expm1 log log2 log10 log1p sqrt
cbrt square reciprocal abs fabs sign signbit floor ceil trunc rint round negative isnan isinf
isfinite radians degrees nan_to_num logical_not"""
BINARY = """add subtract multiply divide floor_divide remainder fmod power arctan2 hypot maximum
minimum fmax fmin copysign heaviside less less_equal greater greater_equal equal not_equal
logical_and logical_or logical_xor"""
OTHERS = [
    *(f"a ** {power}" for power in (0, 1, 2, 3, -1, -2, 0.5, 1.4, -0.7, "k")),
    "np.where(a > b, a, k)",
    "np.where(a, b, 0)",
    "np.clip(a, -1, k)",
    "a.clip(min=b)",
    "np.round(a, 1)",
    "(a > 0) & ~(b > 0) | (a == b)",
    "(a > 0) * b + (a < b)",
    "2 % a",
    "k * k",
    "noise(a, k)",
]
OPERATIONS = [f"np.{name}(a)" for name in UNARY.split()]
OPERATIONS += [f"np.{name}(a, b)" for name in BINARY.split()] + OTHERS
SPECIAL = [0, -0.0, 1, -1, 0.5, 2, -3, 1e-20, np.inf, -np.inf, np.nan]
SENTINEL = 12345.0


def expression(source, text):
    names = {"a": source.column("_a"), "b": source.column("_b"), "k": source.number("u.k")}
    return Results({"_out": eval(text, {"np": np, "noise": noise, **names})})


def computed(text, a, b, *, kernels):
    """A kernel may finish its last four particles, and must write nothing past those."""
    store = NumpyStore(PROGRAM)
    numbers = store.blocks["u"] = Block(store, "u", {"k": 1.5})
    store.reserve(len(a))
    store.field["count"] = len(a)
    store["_a"][:], store["_b"][:], store.column("_out")[:] = a, b, SENTINEL
    runner = store.bind([each(expression, text)], kernels)
    runner.run(1, None)
    assert bool(runner.why_numpy) != kernels, f"{text}: {runner.why_numpy} with {numbers['k']}"
    assert (store.column("_out")[len(a) + 3 :] == SENTINEL).all(), text
    return store["_out"]


def inputs(length, seed):
    random = np.random.default_rng(seed)
    if length > 5:
        a, b = np.array(np.meshgrid(SPECIAL, SPECIAL)).reshape(2, -1)
        ordinary = random.uniform(-8, 8, (2, length))
        return np.concatenate((ordinary, (a, b)), axis=1).astype(np.float32)
    pool = np.concatenate((SPECIAL, random.uniform(-8, 8, 11)))
    return random.choice(pool, (2, length)).astype(np.float32)


def disagreements(texts, tolerance):
    """For each expression that has any: how many results differ, of how many, and the first."""
    found = {}
    for seed, text in enumerate(texts):
        wrong, total = [], 0
        for length in (0, 1, 3, 5, 200):
            a, b = inputs(length, seed)
            kernel, plain = (computed(text, a, b, kernels=on) for on in (True, False))
            close = np.isclose(kernel, plain, tolerance, tolerance, equal_nan=True)
            wrong += [f"{a[i]}, {b[i]}: {kernel[i]} for {plain[i]}" for i in np.flatnonzero(~close)]
            total += len(a)
        if wrong:
            found[text] = {"share": len(wrong) / total, "first": wrong[:4]}
    return found


def law_errors(declaration, general):
    """The largest difference between the paths after two steps, and the path that was taken."""
    worst = 0.0
    for length in (0, 1, 3, 5, 100):
        results = []
        for kernels in (False, True):
            field = Field(800, 600, count=0, kernels=kernels)
            random = np.random.default_rng(length).uniform
            other = field.add_body("stream", (500, 100, 20, 20))
            body = field.add_body(rect=(350, 270, 100, 60))
            body.read_markup({**declaration.example, **general})
            body.pair = other
            spots = random(300, 500, length), random(220, 380, length)
            field.add_particles(
                *spots, *(random(-4, 4, length) for _ in "xy"), heat=random(0, 1, length)
            )
            if length == 5:
                p = field.particles
                p.x[0], p.vx[1], p.y[2], p.x[3], p.y[3] = np.nan, np.inf, -np.inf, 400, 300
            field.step(2)
            p = field.particles
            colors = np.nan_to_num(np.asarray(p.color).T, nan=-255) / 255
            results.append(np.array((p.x / 100, p.y / 100, p.vx, p.vy, p.heat, p.charge, *colors)))
        difference = float(abs(results[0] - results[1]).max(initial=0))
        worst = max(difference, worst) if difference == difference else np.inf
    return [worst, field.kernel_report()[declaration.name]["path"]]
