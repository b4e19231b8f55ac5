"""A parameter: one attribute of a body, with its unit and its bounds."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from ..errors import PyfieldError
from .values import clean, quote, read_angle, read_length, read_number, read_whole


def _read_share(value: object) -> float:
    return read_number(value, {"%": 0.01})


def _read_seconds(value: object) -> float:
    return read_number(value, {"s": 1, "ms": 0.001})


def _read_rate(value: object) -> float:
    return read_number(value, {"fps": 1})


_READERS: dict[str, Callable[[object], float]] = {
    "px": read_length,
    "deg": read_angle,
    "share": _read_share,
    "s": _read_seconds,
    "fps": _read_rate,
    **dict.fromkeys(("steps", "particles", "index"), read_whole),
}


class Param(NamedTuple):
    """One `data-*` attribute. Values outside `low`..`high` are refused.

    `usual` is the span a slider should offer. `read` turns text into something other than a
    number; such a value is compiled into the kernel instead of passed to it. With `words`, the
    value is the text's place among them, and any other text gives the default.
    """

    default: Any
    unit: str = ""
    low: float = -1e6
    high: float = 1e6
    usual: tuple[float, float] | None = None
    about: str = ""
    read: Callable[[Any], Hashable] | None = None
    words: tuple[str, ...] = ()

    def parse(self, value: object) -> Any:
        if self.read:
            return self.read(value)
        if self.words:
            word = clean(str(value)[:100])
            return self.words.index(word) if word in self.words else self.default
        number = _READERS.get(self.unit, read_number)(value)
        if not self.low <= number <= self.high:
            raise PyfieldError(f"{quote(value)} is outside {self.low:,.10g} to {self.high:,.10g}")
        return number

    @property
    def span(self) -> tuple[float, float]:
        """`usual`, or else from zero to four times the default."""
        if self.usual:
            return self.usual
        if self.high - self.low < 1e5:
            return self.low, self.high
        far = 4 * self.default or 1
        return max(self.low, min(0, far)), min(self.high, max(0, far))


DEFAULT_RANGE = 280.0
STANDARD = {
    "strength": Param(0.5, about="how hard it acts"),
    "range": Param(DEFAULT_RANGE, "px", 0, 1e6, (0, 800), "how far it reaches; 0 is everywhere"),
    "spin": Param(1.0, "", -1e3, 1e3, (-2, 2), "which way it turns, and how much"),
    "angle": Param(0.0, "deg", usual=(-180, 180), about="its heading: 0 is right, 90 is down"),
}
