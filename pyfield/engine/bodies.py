"""A body as the engine sees it: blocks of numbers for its box and for each of its forces."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..laws.declarations import Declaration
from ..laws.lifting import derived
from ..laws.modulation import CONDITIONS
from ..laws.params import STANDARD
from ..limits import MAX_COLORS, MAX_SPECIES
from .integrator import MARGIN
from .store import Numbers, Store

Rect = tuple[float, float, float, float]

_PLACE = """x y half_width half_height origin_x origin_y radius0 radius1 radius2 radius3
left top right bottom"""
BOX_NUMBERS = {
    **dict.fromkeys((*_PLACE.split(), "shaped", "paired", "load", *CONDITIONS, "colors"), 0.0),
    **{f"color{index}": 0.0 for index in range(MAX_COLORS)},
    **{f"affects{species}": 1.0 for species in range(MAX_SPECIES)},
    **{"own_red": -1.0, "own_green": 0.0, "own_blue": 0.0, "gain": 1.0},
}
_OF_EVERY_FORCE = "hx hy _inverse_range _reach _halo _key _faults _due _amount _alive"


def force_numbers(declaration: Declaration) -> dict[str, float]:
    """The names in a force's block, with their first values."""
    params = {n: p.default for n, p in {**STANDARD, **declaration.params}.items() if not p.read}
    flags = [f"_given_{name}" for name in params] + [
        f"_sums_{name}" for name in declaration.columns
    ]
    return dict.fromkeys((*_OF_EVERY_FORCE.split(), *flags), 0.0) | params | declaration.body_state


class ForceSettings(NamedTuple):
    """A force with the values of its parameters. `given` names those that the author wrote."""

    declaration: Declaration
    values: Mapping[str, Any]
    given: frozenset[str] = frozenset()
    always_engaged: bool = False


@lru_cache(maxsize=256)
def _numbers_for(
    declaration: Declaration, values: tuple[tuple[str, float], ...], engaged: bool
) -> dict[str, float]:
    return dict(values) | derived(declaration, dict(values), engaged)


class AppliedForce:
    """One force on one body. What it keeps outlives changes to the body's attributes."""

    def __init__(self, store: Store, name: str, declaration: Declaration, body: Any) -> None:
        self.declaration, self.body = declaration, body
        self.numbers = store.add_block(name, force_numbers(declaration))
        self.numbers.objects["cache"] = {}
        self.engaged, self.reach = False, 0.0
        self.texts: tuple[tuple[str, Any], ...] = ()

    def configure(self, settings: ForceSettings, engaged: bool) -> None:
        params = {**STANDARD, **self.declaration.params}
        values = {name: settings.values.get(name, param.default) for name, param in params.items()}
        self.engaged = engaged or settings.always_engaged
        self.texts = tuple((name, value) for name, value in values.items() if params[name].read)
        plain = tuple((name, value) for name, value in values.items() if not params[name].read)
        self.numbers.update(_numbers_for(self.declaration, plain, self.engaged))
        self.numbers.update({f"_given_{name}": name in settings.given for name, _ in plain})
        self.reach = self.numbers["_reach"]


class Box:
    """Where a body is. A wrapped inline also has a block for each of its lines."""

    def __init__(self, store: Store, name: str) -> None:
        self._store = store
        self.numbers = store.add_block(name, BOX_NUMBERS)
        self.numbers.objects.update(target="", shape=None)
        self.lines: list[Numbers] = []
        self.bounds: Rect = (math.inf, math.inf, -math.inf, -math.inf)

    def place(
        self,
        rect: Rect,
        radii: Sequence[float],
        lines: Sequence[Rect],
        origin: Sequence[float] | None,
        forces: Sequence[AppliedForce],
    ) -> None:
        reach = max((force.reach for force in forces), default=0.0)
        shaped = self.numbers["shaped"] > 0
        boxed = shaped or any(force.declaration.boxed for force in forces)
        self.bounds = _write(self.numbers, rect, radii, None if shaped else origin, reach, boxed)
        del self.lines[len(lines) :]
        for index, line in enumerate(lines):
            if index == len(self.lines):
                self.lines.append(
                    self._store.add_block(f"{self.numbers.name}_{index}", BOX_NUMBERS)
                )
            np.copyto(self.lines[index].array, self.numbers.array)
            self.lines[index].objects = self.numbers.objects
            _write(self.lines[index], line, radii, None, reach, True)

    def meets(self, width: float, height: float) -> bool:
        left, top, right, bottom = self.bounds
        return min(right, bottom, width - left, height - top) >= -MARGIN


def _write(
    numbers: Numbers,
    rect: Rect,
    radii: Sequence[float],
    origin: Sequence[float] | None,
    reach: float,
    boxed: bool,
) -> Rect:
    left, top, width, height = rect
    centre = left + width / 2, top + height / 2
    x, y = origin or centre
    if boxed:
        around = min(left, x), min(top, y), max(left + width, x), max(top + height, y)
    else:
        around = x, y, x, y
    bounds = around[0] - reach, around[1] - reach, around[2] + reach, around[3] + reach
    fitted = (min(radius, width / 2, height / 2) for radius in radii)
    numbers.array[:14] = *centre, width / 2, height / 2, x, y, *fitted, *bounds
    return bounds


class Actor:
    """What the engine needs of a body. `pyfield.Body` adds reading its attributes."""

    def __init__(self, box: Box) -> None:
        self.box = box
        # Forces that act as one body: those of `data-body`, or one entry of a preset.
        self.stacks: list[list[AppliedForce]] = []
        # Measures the field for the body, also while its forces wait.
        self.sensor: AppliedForce | None = None
        self.conditional = False
        self.is_near = False

    @property
    def pair(self) -> Actor | None:
        return None

    @property
    def visible(self) -> bool:
        return True

    @property
    def acts(self) -> bool:
        return True

    @property
    def applied(self) -> list[AppliedForce]:
        return [force for stack in self.stacks for force in stack]
