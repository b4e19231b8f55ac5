"""Read the numbers of a scene: `2,5`, `10 m`, `1/2` or `v0 cos(30°)`."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping

from ..errors import PyfieldError
from ..formulas import FormulaError, parse_number
from ..formulas.errors import LetterCaseError, UnitOrConstantError
from ..formulas.parser import Parsed
from ..formulas.spelling import SUPERSCRIPTS
from ..markup.readers import PIXELS, Reader, between
from ..markup.values import quote, read_number

METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "km": 1000.0}
METRES_PER_SECOND = {"m/s": 1.0, "cm/s": 0.01, "km/s": 1000.0, "km/h": 1 / 3.6}
METRES_PER_SECOND_SQUARED = dict.fromkeys(("m/s²", "m/s^2", "m/s2", "m/s/s", "N/kg"), 1.0)
KILOGRAMS = {"kg": 1.0, "g": 0.001}
DURATIONS = {"s": 1.0, "ms": 0.001, "min": 60.0}
TIMES = dict.fromkeys(("\N{MULTIPLICATION SIGN}", "x"), 1.0)
UNITS: dict[str, Mapping[str, float]] = {
    **{"position": METRES, "velocity": METRES_PER_SECOND, "gravity": METRES_PER_SECOND_SQUARED},
    **{"mass": KILOGRAMS, "radius": PIXELS, "speed": TIMES},
    **dict.fromkeys(("dt", "trail", "loop"), DURATIONS),
}


def quantity(
    low: float, high: float, units: Mapping[str, float] | None, constants: Mapping[str, float]
) -> Reader[float]:
    """One of `units` after a number wins over a constant of that name. None takes any unit."""

    def read(value: object) -> float:
        if not isinstance(value, str):
            return between(low, high)(value)
        number = _number(value, units, constants)
        if not low <= number <= high:
            raise PyfieldError(f"{quote(value)} is not between {low:g} and {high:g}")
        return number

    return read


def _number(text: str, units: Mapping[str, float] | None, constants: Mapping[str, float]) -> float:
    try:
        parsed = parse_quantity(text, constants, units or {})
    except FormulaError as error:
        is_formula = re.search(rf"[*^()π°{SUPERSCRIPTS}]|/\s*\d|\d\s*[-+]\s", text)
        has_name = units is None and re.search(r"[^\W\d]", text)
        if is_formula or has_name or isinstance(error, UnitOrConstantError | LetterCaseError):
            raise
        return read_number(text, units)  # Such as `1,000.5`, or else it names the mistake.
    if units is not None and parsed.unit not in ("", *units):
        cure = f"use {' or '.join(units)}" if units else "this value takes none"
        raise PyfieldError(f'{quote(text)} has the unit "{parsed.unit}"; {cure}')
    if not math.isfinite(parsed.graph.value):
        raise PyfieldError(f"{quote(text)} has no finite value")
    return float(parsed.graph.value)


def parse_quantity(text: str, constants: Mapping[str, float], units: Mapping[str, float]) -> Parsed:
    """Digits in groups, as in `6 371 km`, are one number."""
    whole = re.sub(r"(?<![\w.,])[1-9]\d{0,2}([ _'\u00a0\u202f]\d{3})+\b", _ungrouped, text)
    return parse_number(whole, constants, units)


def _ungrouped(digits: re.Match[str]) -> str:
    """As long as before, so that a mistake keeps its column."""
    return re.sub(r"\D", "", digits[0]).rjust(len(digits[0]))
