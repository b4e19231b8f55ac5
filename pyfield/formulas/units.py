"""The units that may follow a number in a scene. Each stands for its size in SI."""

from __future__ import annotations

import math
import re
import unicodedata

from .spelling import MINUS

SIZES = {
    **{"m": 1.0, "cm": 0.01, "mm": 0.001, "nm": 1e-9, "km": 1000.0},
    **{"kg": 1.0, "g": 0.001, "mg": 1e-6},
    **{
        "s": 1.0,
        "sec": 1.0,
        "ms": 0.001,
        "min": 60.0,
        "h": 3600.0,
        "day": 86400.0,
        "days": 86400.0,
        "Hz": 1.0,
    },
    **{"N": 1.0, "mN": 0.001, "kN": 1000.0, "J": 1.0, "kJ": 1000.0, "rad": 1.0},
    **dict.fromkeys(("deg", "degree", "degrees"), math.pi / 180),
}
_DIVISORS = SIZES | {"s2": 1.0}


def _power_of(names: dict[str, float]) -> str:
    return rf"(?:{'|'.join(names)})(?:\^-?[1-3](?![\d.])|⁻?[¹²³])?(?![\w.]|(?<=min)\s*\()"


# Only these begin a product, as in `N s/m`. In `2 m g` the letters are constants.
UNIT = re.compile(rf"(?:(?:N|kg)[ ·*])?{_power_of(SIZES)}(?:/{_power_of(_DIVISORS)})*")


def size_of(unit: str) -> float:
    """Of text that `UNIT` matches."""
    size = 1.0
    plain = unicodedata.normalize("NFKC", unit).replace(MINUS, "-")
    for slash, name, power in re.findall(r"(/?)([A-Za-z]+)\^?(-?\d)?", plain):
        factor = _DIVISORS[name] ** int(power or 1)
        size = size / factor if slash else size * factor
    return size
