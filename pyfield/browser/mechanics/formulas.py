"""Formulas in markup: `data-path-x` and its like, and `data-force-x` and its like."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from itertools import zip_longest

from ...formulas import Formula, FormulaError
from ...formulas.expressions import NO_CONSTANTS
from ...limits import check_limit
from ...mechanics.reading import Formulas
from ...mechanics.settings import MAX_FORCES
from .items import Item

ZERO = Formula(0)


def read_path(item: Item, constants: Mapping[str, float] = NO_CONSTANTS) -> Formulas:
    read = partial(Formula, constants=constants)
    x, y, z = (item.read(f"path_{axis}", read, ZERO) for axis in "xyz")
    return x, y, z


def read_forces(item: Item, constants: Mapping[str, float] = NO_CONSTANTS) -> list[Formulas]:
    """Several forces are set apart by semicolons."""
    read = partial(_read_several, constants=constants)
    x, y, z = (item.read(f"force_{axis}", read, ()) for axis in "xyz")
    return list(zip_longest(x, y, z, fillvalue=ZERO))


def _read_several(text: str, constants: Mapping[str, float]) -> list[Formula]:
    check_limit(text.count(";") + 1, MAX_FORCES - 1, "forces in one attribute")
    formulas, start = [], 0
    for part in text.split(";"):
        try:
            formulas.append(Formula(part, constants) if part.strip() else ZERO)
        except FormulaError as error:
            raise FormulaError(error.reason, start + error.column) from None
        start += len(part) + 1
    return formulas
