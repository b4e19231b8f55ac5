"""Formulas in markup: `data-path-x` and its like, and `data-force-x` and its like."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from itertools import zip_longest

from ...formulas import Formula, FormulaError
from ...limits import check_limit
from ...markup.readers import Reader
from ...mechanics.reading import Formulas
from ...mechanics.settings import MAX_FORCES
from .items import Item

ZERO = Formula(0)


def _reader(constants: Mapping[str, float] | None) -> Reader[Formula]:
    """A scene has constants and units. An element that moves has neither, and counts pixels."""
    return Formula if constants is None else partial(Formula, constants=constants, units=True)


def read_path(item: Item, constants: Mapping[str, float] | None = None) -> Formulas:
    read = _reader(constants)
    x, y, z = (item.read(f"path_{axis}", read, ZERO) for axis in "xyz")
    return x, y, z


def read_forces(item: Item, constants: Mapping[str, float] | None = None) -> list[Formulas]:
    """Several forces are set apart by semicolons."""
    read = partial(_read_several, read=_reader(constants))
    x, y, z = (item.read(f"force_{axis}", read, ()) for axis in "xyz")
    return list(zip_longest(x, y, z, fillvalue=ZERO))


def _read_several(text: str, read: Reader[Formula]) -> list[Formula]:
    check_limit(text.count(";") + 1, MAX_FORCES - 1, "forces in one attribute")
    formulas, start = [], 0
    for part in text.split(";"):
        try:
            formulas.append(read(part) if part.strip() else ZERO)
        except FormulaError as error:
            raise FormulaError(error.reason, start + error.column) from None
        start += len(part) + 1
    return formulas
