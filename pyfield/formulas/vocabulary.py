"""Every name that a formula may use. Nothing outside these tables can be reached."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from ..compiler.graph import Expression, Value, apply, constant
from ..compiler.smooth import noise

VARIABLES = ("t", "x", "y", "z", "vx", "vy", "vz")
# A constant may take one of these names. Each is the length of a vector, and has a note.
LENGTHS = {
    "r": (VARIABLES[1:4], "r is the distance from the origin"),
    "v": (VARIABLES[4:], "v is the speed, which is never negative"),
}
CONSTANTS = {"pi": math.pi, "e": math.e}
MODULES = ("math", "np", "numpy")


def function_of(op: str) -> Callable[..., Value]:
    return noise if op == "noise" else getattr(np, op)


def operate(ufunc: str, *args: Expression) -> Expression:
    """Constants are folded: numpy would make them float64, and widen every float32 array."""
    if all(arg.op == "constant" for arg in args):
        with np.errstate(all="ignore"):
            return constant(float(function_of(ufunc)(*(arg.value for arg in args))))
    return apply(ufunc, *args)


class MathFunction(NamedTuple):
    build: Callable[..., Expression]
    arguments: int
    takes_more: bool = False
    # How many of its arguments may be left out.
    optional: int = 0


def _plain(ufunc: str, arguments: int = 1) -> MathFunction:
    return MathFunction(partial(operate, ufunc), arguments)


def _folded(ufunc: str) -> MathFunction:
    return MathFunction(lambda *args: reduce(partial(operate, ufunc), args), 2, takes_more=True)


def _round(x: Expression) -> Expression:
    """Halves go away from zero, as at school; numpy would round them to even."""
    size = operate("floor", operate("add", operate("absolute", x), constant(0.5)))
    return operate("multiply", operate("sign", x), size)


_SAME_IN_NUMPY = "sin cos tan sinh cosh tanh sqrt exp log floor ceil sign"
FUNCTIONS = {name: _plain(name) for name in _SAME_IN_NUMPY.split()} | {
    "asin": _plain("arcsin"),
    "acos": _plain("arccos"),
    "atan": _plain("arctan"),
    "atan2": _plain("arctan2", 2),
    "ln": _plain("log"),
    "abs": _plain("absolute"),
    "pow": _plain("power", 2),
    "min": _folded("minimum"),
    "max": _folded("maximum"),
    "hypot": _folded("hypot"),
    "noise": MathFunction(partial(operate, "noise"), 3, optional=1),
    "round": MathFunction(_round, 1),
}

# So that an expression pasted from numpy code works.
NUMPY_SPELLINGS = {
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan",
    "arctan2": "atan2",
    "minimum": "min",
    "maximum": "max",
    "power": "pow",
}

RESERVED = frozenset((*VARIABLES, "speed", *CONSTANTS, *FUNCTIONS, *NUMPY_SPELLINGS, "and", "or"))
