"""The parameters a force takes from its body's attributes."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from ..errors import PyfieldError
from ..limits import MAX_PARTICLES
from ..markup.values import quote, read_angle, read_length, read_number, read_whole

WHOLE_UNITS = ("steps", "particles", "index")
_READERS: dict[str, Callable[[object], float]] = {"px": read_length, "deg": read_angle}
_READERS["share"] = lambda value: read_number(value, {"%": 0.01})
_READERS["s"] = lambda value: read_number(value, {"s": 1, "ms": 0.001})
_READERS |= dict.fromkeys(WHOLE_UNITS, read_whole)
# Attributes and `body.` names that a parameter must not hide.
_RESERVED = """body preset active hot feedback shaped when affects color target pair field forces
rect x y width height hx hy t engaged orbit ambience"""


class Param(NamedTuple):
    """One `data-*` attribute. Values outside `low`..`high` are refused.

    `usual` is the span a slider should offer. `read` turns text into something other than a
    number; such a value is compiled into the kernel instead of passed to it.
    """

    default: Any
    unit: str = ""
    low: float = -1e6
    high: float = 1e6
    usual: tuple[float, float] | None = None
    about: str = ""
    read: Callable[[Any], Hashable] | None = None

    def parse(self, value: object) -> Any:
        if self.read:
            return self.read(value)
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
_BY_KIND = {
    "pair": {
        "range": STANDARD["range"]._replace(default=0.0),
        "radius": Param(40.0, "px", 0, 1e6, (5, 200), "how near a neighbour must be"),
    },
    "source": {
        "strength": STANDARD["strength"]._replace(default=1.0),
        "life": Param(90, "steps", 1, 36_000, (10, 600), "how long each one lives"),
        "cap": Param(1000, "particles", 0, MAX_PARTICLES, (10, 3000), "the most alive at once"),
    },
}


def completed(params: Mapping[str, Param | float | None], kind: str) -> Mapping[str, Param]:
    """With those that every force of that kind has, and a `Param` for each plain default."""
    usual = _BY_KIND.get(kind, {})
    found = {name: STANDARD[name] for name in ("strength", "range")} | usual
    spellings: dict[str, str] = {}
    for written, given in params.items():
        name = written.lower().replace("-", "_")
        if name in _RESERVED.split() or not name.isidentifier():
            raise PyfieldError(f"{quote(written)} is not free to name a parameter")
        if (first := spellings.setdefault(name, written)) != written:
            raise PyfieldError(f"{quote(first)} and {quote(written)} are one attribute in a page")
        if given is None:
            if name in STANDARD:
                found.pop(name, None)
        elif given is not STANDARD.get(name) or name not in usual:
            if not isinstance(given, Param):
                given = (STANDARD | usual).get(name, Param(0))._replace(default=given)
            found[name] = (
                given if given.read else given._replace(default=given.parse(given.default))
            )
    return MappingProxyType(found)
