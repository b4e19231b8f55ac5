"""Read the numbers of a scene: `2,5`, `10 m`, `1/2` or `v0 cos(30°)`."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping

from ..errors import PyfieldError
from ..formulas import FormulaError, evaluate
from ..formulas.spelling import SUPERSCRIPTS
from ..markup.readers import Reader, between
from ..markup.values import quote, read_number

METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "km": 1000.0}
METRES_PER_SECOND = {"m/s": 1.0, "cm/s": 0.01, "km/s": 1000.0, "km/h": 1 / 3.6}
METRES_PER_SECOND_SQUARED = dict.fromkeys(("m/s²", "m/s^2", "m/s2", "m/s/s", "N/kg"), 1.0)
KILOGRAMS = {"kg": 1.0, "g": 0.001}
DURATIONS = {"s": 1.0, "ms": 0.001, "min": 60.0}
TIMES = dict.fromkeys(("\N{MULTIPLICATION SIGN}", "x"), 1.0)

_ENDS_A_NUMBER = rf"[\d.)π{SUPERSCRIPTS}]"


def quantity(
    low: float, high: float, units: Mapping[str, float], constants: Mapping[str, float]
) -> Reader[float]:
    """A unit after a number is the unit, even where a constant has the same name."""
    suffixed = re.compile(rf"(.*{_ENDS_A_NUMBER})\s*({'|'.join(map(re.escape, units))})\s*", re.I)
    factors = {unit.lower(): factor for unit, factor in units.items()}

    def read(value: object) -> float:
        if not isinstance(value, str):
            return between(low, high)(value)
        text, factor = value, 1.0
        if units and (match := suffixed.fullmatch(value)):
            text, factor = match[1], factors[match[2].lower()]
        number = _number(text, units, constants) * factor
        if not low <= number <= high:
            raise PyfieldError(f"{quote(value)} is not between {low:g} and {high:g}")
        return number

    return read


def _number(text: str, units: Mapping[str, float], constants: Mapping[str, float]) -> float:
    try:
        number = evaluate(text, constants)
    except FormulaError:
        if re.search(rf"[*^()π{SUPERSCRIPTS}]|/\s*\d|\d\s*[-+]\s", text):
            raise
        return read_number(text, units)  # Such as `1 000`, or else it names the mistake.
    if not math.isfinite(number):
        raise PyfieldError(f"{quote(text)} has no finite value")
    return number
