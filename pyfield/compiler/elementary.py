"""The functions WebAssembly has no instruction for, written with those it has.

Each follows numpy's float32 result, infinities and NaN included, to a few parts in a million.
A law may compare or floor a result, so the values that people know are exact: cos(0), log10(1000),
3 ** 2, hypot(3, 4). Reductions modulo a period are done in float64, which is exact enough for
quotients up to 1e8.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from . import noise
from .graph import Value
from .symbols import Symbol, node_of, primitive

_INF, _NAN, _PI, _LN2 = math.inf, math.nan, math.pi, math.log(2)
_SQRT_HALF_BITS = 0x3F3504F3
_MANTISSA_BITS = 23
# A least-squares fit of sin(r) / r in r² over a quarter turn, lifted by 1e-7 so that it reaches 1.
_SINE = (1, -0.16666657, 0.008333022, -0.0001980688, 2.6022826e-06)


def _bits(pattern: int) -> Symbol:
    return primitive("integer", value=pattern)


def _wide(op: str, *args: Symbol | float) -> Symbol:
    return primitive(
        "f64x2." + op, *(a if isinstance(a, Symbol) else primitive("wide", value=a) for a in args)
    )


def _in_float64(compute: Callable[..., Symbol], *args: Symbol) -> Symbol:
    """Apply `compute` to the low and to the high half of each vector, widened."""
    floats = [primitive("positive", arg) for arg in args]
    upper = [primitive("shuffle", arg, arg, value=(2, 3, 2, 3)) for arg in floats]
    halves = (compute(*(_wide("promote_low_f32x4", a) for a in half)) for half in (floats, upper))
    narrowed = (primitive("f32x4.demote_f64x2_zero", half) for half in halves)
    return primitive("shuffle", *narrowed, value=(0, 1, 4, 5))


def _series(x: Value, coefficients: Sequence[float]) -> Value:
    total = coefficients[-1]
    for coefficient in reversed(coefficients[:-1]):
        total = total * x + coefficient
    return total


def _wide_series(x: Symbol, coefficients: Sequence[float]) -> Value:
    total: Value = coefficients[-1]
    for coefficient in reversed(coefficients[:-1]):
        total = _wide("add", _wide("mul", total, x), coefficient)
    return total


def _sine(x: Symbol, lead: float = 0.0) -> Value:
    """sin(x + lead turns)"""

    def within_a_quarter_turn(angle: Symbol) -> Symbol:
        turns = _wide("mul", angle, 1 / math.tau)
        turns = _wide("add", turns, lead) if lead else turns
        turns = _wide("sub", turns, _wide("nearest", turns))
        turns = _wide("pmin", turns, _wide("sub", 0.5, turns))
        return _wide("mul", _wide("pmax", turns, _wide("sub", -0.5, turns)), math.tau)

    r = _in_float64(within_a_quarter_turn, x)
    return np.clip(r * _series(r * r, _SINE), -1, 1)


def _tan(x: Symbol) -> Value:
    def ratio(angle: Symbol) -> Symbol:
        r = _wide("sub", angle, _wide("mul", _wide("nearest", _wide("div", angle, _PI)), _PI))
        cos, sin_over_r = (
            _wide_series(
                _wide("mul", r, r), [(-1) ** k / math.factorial(2 * k + odd) for k in range(10)]
            )
            for odd in (0, 1)
        )
        return _wide("div", _wide("mul", sin_over_r, r), cos)

    return _in_float64(ratio, x)


def _two_to_the(whole: Value) -> Symbol:
    # Adding 2^23 leaves the integer in the low bits, whence a shift makes it the exponent.
    return primitive("i32x4.shl", whole + (2.0**_MANTISSA_BITS + 127), value=_MANTISSA_BITS)


def _doubled(x: Value, doublings: Value) -> Value:
    """In two steps, since the whole factor may not fit a float32 though the result does."""
    half = np.floor(doublings * 0.5)
    return x * _two_to_the(half) * _two_to_the(doublings - half)


def _exp(x: Value) -> Value:
    x = np.clip(x, -104.0, 89.0)
    doublings = np.rint(x * (1 / _LN2))
    ln2_head = 710 / 1024  # Few bits, so its product with a whole number is exact.
    r = x - doublings * ln2_head - doublings * (_LN2 - ln2_head)
    return _doubled(_series(r, [1 / math.factorial(k) for k in range(7)]), doublings)


def _exp2(x: Value) -> Value:
    x = np.clip(x, -151.0, 129.0)
    doublings = np.rint(x)
    series = _series(x - doublings, [_LN2**k / math.factorial(k) for k in range(7)])
    return _doubled(series, doublings)


def _split(x: Value) -> tuple[Value, Value]:
    """A positive x as mantissa * 2^exponent, with the mantissa between √½ and √2."""
    tiny = x < 2.0**-120
    x = np.where(tiny, x * 2.0**32, x)
    offset = primitive("i32x4.sub", x, _bits(_SQRT_HALF_BITS))
    exponent = primitive("i32x4.shr_s", offset, value=_MANTISSA_BITS)
    mantissa = primitive("i32x4.sub", x, primitive("i32x4.shl", exponent, value=_MANTISSA_BITS))
    return mantissa, primitive("f32x4.convert_i32x4_s", exponent) - np.where(
        tiny, np.float32(32), 0
    )


def as_logarithm(x: Value, result: Value) -> Value:
    """`result` for a positive, finite x, and what every logarithm gives for the rest."""
    special = np.where(x == 0, -_INF, np.where(x < 0, _NAN, x))
    return np.where((x > 0) & (x < _INF), result, special)


def _log(x: Symbol) -> Value:
    mantissa, exponent = _split(x)
    s = (mantissa - 1) / (mantissa + 1)
    series = s * _series(s * s, [2 / (2 * k + 1) for k in range(4)])
    return as_logarithm(x, exponent * _LN2 + series)


def _wide_log2(mantissa: Symbol, exponent: Symbol) -> Symbol:
    s = _wide("div", _wide("sub", mantissa, 1.0), _wide("add", mantissa, 1.0))
    series = _wide_series(_wide("mul", s, s), [2 / _LN2 / (2 * k + 1) for k in range(7)])
    return _wide("add", exponent, _wide("mul", s, series))


def _log_to_base(x: Symbol, base: float) -> Value:
    def logarithm(*parts: Symbol) -> Symbol:
        return _wide("div", _wide_log2(*parts), math.log2(base))

    return as_logarithm(x, _in_float64(logarithm, *_split(x)))


def _rounded_power(x: Value, y: Value, root: float = 1.0) -> Value:
    """x ** (y / root) for x ≥ 0, in float64, so that a result that is whole comes out whole."""

    def log2(mantissa: Symbol, exponent: Symbol, y: Symbol) -> Symbol:
        unbounded = _wide("mul", _wide_log2(mantissa, exponent), _wide("div", y, root))
        return _wide("pmin", _wide("pmax", unbounded, -151.0), 129.0)

    def whole(*args: Symbol) -> Symbol:
        return _wide("nearest", log2(*args))

    def rest(*args: Symbol) -> Value:
        fraction = _wide("sub", log2(*args), whole(*args))
        return _wide_series(fraction, [_LN2**k / math.factorial(k) for k in range(10)])

    mantissa, exponent = _split(x)
    args = mantissa, as_logarithm(x, exponent), y
    return _doubled(_in_float64(rest, *args), _in_float64(whole, *args))


def _log1p(x: Symbol) -> Value:
    rounded = 1 + x
    return np.where((rounded == 1) | (x == _INF), x, np.log(rounded) * (x / (rounded - 1)))


def _expm1(x: Symbol) -> Value:
    series = x * _series(x, [1 / math.factorial(k + 1) for k in range(7)])
    return np.where(abs(x) < 0.3, series, np.exp(x) - 1)


def _whole_power(x: Value, exponent: int) -> Value:
    if exponent < 2:
        return x * 1.0 if exponent else 1.0
    root = _whole_power(x, exponent // 2)
    return root * root * x if exponent % 2 else root * root


def _power(x: Symbol, y: Symbol) -> Value:
    given = node_of(y)
    if given.op == "constant" and math.isfinite(exponent := float(given.value)):
        if exponent == 0.5:
            return np.sqrt(x)
        if (2 * exponent).is_integer() and abs(exponent) <= 16:
            size = _whole_power(x, int(abs(exponent)))
            if not exponent.is_integer():
                size = np.where(x == -_INF, _INF, abs(size * np.sqrt(x)))
            return size if exponent >= 0 else 1 / size
        # Only a simple fraction, such as a third, has powers that people know.
        if abs(12 * exponent - round(12 * exponent)) > 1e-5:
            return np.exp(exponent * np.log(np.where(x == -_INF, _INF, x)))
    size = np.where((abs(x) == 1) & ((x > 0) | (y == y)), 1, _rounded_power(abs(x), y))
    whole = np.floor(y) == y
    signed = np.where(whole & (np.floor(y * 0.5) != y * 0.5), np.copysign(size, x), size)
    return np.where(y == 0, 1, np.where((x < 0) & (x > -_INF) & ~whole, _NAN, signed))


def _arctan2(y: Symbol, x: Symbol) -> Value:
    rise, run = abs(y), abs(x)
    slope = np.where(rise == run, np.where(rise == 0, 0, 1), rise / run)
    steep, middling = slope > 1 + math.sqrt(2), slope > math.sqrt(2) - 1
    r = np.where(steep, -1 / slope, np.where(middling, (slope - 1) / (slope + 1), slope))
    series = r * _series(r * r, [(-1) ** k / (2 * k + 1) for k in range(8)])
    angle = np.where(steep, _PI / 2, np.where(middling, _PI / 4, 0)) + series
    return np.copysign(np.where(np.signbit(x), _PI - angle, angle), y)


def _sinh(x: Symbol) -> Value:
    # Halving the exponent first keeps the last finite results from overflowing.
    root = np.exp(abs(x) * 0.5)
    large = np.copysign(0.5 * root * root - 0.5 / (root * root), x)
    series = x * _series(x * x, [1 / math.factorial(2 * k + 1) for k in range(5)])
    return np.where(abs(x) < 1, series, large)


def _cosh(x: Symbol) -> Value:
    root = np.exp(abs(x) * 0.5)
    return 0.5 * root * root + 0.5 / (root * root)


def _tanh(x: Symbol) -> Value:
    grown = np.expm1(2 * np.minimum(abs(x), 20.0))
    return np.copysign(grown / (grown + 2), x)


def _hypot(a: Symbol, b: Symbol) -> Value:
    def length(a: Symbol, b: Symbol) -> Symbol:
        return _wide("sqrt", _wide("add", _wide("mul", a, a), _wide("mul", b, b)))

    return np.where(np.isinf(a) | np.isinf(b), _INF, _in_float64(length, a, b))


def _fmod(a: Symbol, b: Symbol) -> Value:
    def rest(a: Symbol, b: Symbol) -> Symbol:
        return _wide("sub", a, _wide("mul", _wide("trunc", _wide("div", a, b)), b))

    return np.copysign(np.where(np.isinf(b) & np.isfinite(a), a, _in_float64(rest, a, b)), a)


def _overshoots(a: Symbol, b: Symbol) -> Value:
    """Where truncating a / b rounds up and flooring does not."""
    rest = np.fmod(a, b)
    return (rest != 0) & ((rest < 0) ^ (b < 0))


def _remainder(a: Symbol, b: Symbol) -> Value:
    return np.copysign(np.fmod(a, b) + np.where(_overshoots(a, b), b, 0), b)


def _floor_divide(a: Symbol, b: Symbol) -> Value:
    return np.where(b == 0, a / b, np.rint((a - np.fmod(a, b)) / b) - _overshoots(a, b))


def _copysign(size: Symbol, sign: Symbol) -> Symbol:
    return primitive("v128.or", abs(size), primitive("v128.and", +sign, _bits(0x80000000)))


def _noise(key: Symbol, salt: Symbol) -> Value:
    bits = primitive("v128.xor", primitive("i32x4.mul", key, _bits(noise.SPREAD)), salt)
    for shift, factor in noise.ROUNDS:
        folded = primitive("v128.xor", bits, primitive("i32x4.shr_u", bits, value=shift))
        bits = primitive("i32x4.mul", folded, _bits(factor))
    kept = primitive("i32x4.shr_u", bits, value=noise.SPARE_BITS)
    return primitive("f32x4.convert_i32x4_s", kept) * noise.UNIT


EXPANSIONS: dict[str, Callable[..., Value]] = {
    "sin": _sine,
    "cos": lambda x: _sine(x, 0.25),
    "tan": _tan,
    "arcsin": lambda x: np.arctan2(x, np.sqrt((1 - x) * (1 + x))),
    "arccos": lambda x: np.arctan2(np.sqrt((1 - x) * (1 + x)), x),
    "arctan": lambda x: np.arctan2(x, 1),
    "arctan2": _arctan2,
    "sinh": _sinh,
    "cosh": _cosh,
    "tanh": _tanh,
    "exp": _exp,
    "exp2": _exp2,
    "expm1": _expm1,
    "log": _log,
    "log2": lambda x: _log_to_base(x, 2),
    "log10": lambda x: _log_to_base(x, 10),
    "log1p": _log1p,
    "power": _power,
    "square": lambda x: x * x,
    "cbrt": lambda x: np.copysign(_rounded_power(abs(x), 1, 3.0), x),
    "reciprocal": lambda x: 1 / x,
    "hypot": _hypot,
    "fmod": _fmod,
    "remainder": _remainder,
    "floor_divide": _floor_divide,
    "fabs": abs,
    "sign": lambda x: np.where(x > 0, 1, np.where(x < 0, -1, abs(x))),
    "heaviside": lambda x, at_zero: np.where(x == 0, at_zero, np.maximum(np.sign(x), 0)),
    "copysign": _copysign,
    "signbit": lambda x: np.copysign(1, x) < 0,
    "fmax": lambda a, b: np.where((b > a) | np.isnan(a), b, a),
    "fmin": lambda a, b: np.where((b < a) | np.isnan(a), b, a),
    "isnan": lambda x: x != x,
    "isinf": lambda x: abs(x) == _INF,
    "isfinite": lambda x: abs(x) < _INF,
    "radians": lambda x: x * np.radians(np.float32(1)),
    "deg2rad": np.radians,
    "degrees": lambda x: x * np.degrees(np.float32(1)),
    "rad2deg": np.degrees,
    "noise": _noise,
}
