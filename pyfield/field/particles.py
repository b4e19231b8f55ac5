"""A field's live particles as arrays, and the checks on new ones."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..compiler.stage import Floats
from ..engine.pool import Pool
from ..errors import PyfieldError
from ..limits import MAX_COORDINATE, MAX_SPECIES

_BOUNDS = {
    **dict.fromkeys(("x", "y", "vx", "vy", "charge"), (-MAX_COORDINATE, MAX_COORDINATE)),
    "size": (0.01, 200),
    "heat": (0, 1),
    "species": (0, MAX_SPECIES - 1),
    "mass": (1e-6, 1e6),
    "life": (0, 1e6),
}


def read_columns(given: Mapping[str, object]) -> tuple[int, dict[str, NDArray[np.float64]]]:
    """How many particles these values describe, and the values as arrays."""
    columns = {}
    for name, value in given.items():
        try:
            column = columns[name] = np.asarray(value, float)
        except (TypeError, ValueError) as error:
            raise PyfieldError(f"{name} must be a number or a list of numbers") from error
        low, high = _BOUNDS[name]
        if column.ndim > 1:
            raise PyfieldError(f"{name} must be a number or a flat list of numbers")
        if len(wrong := column[~((column >= low) & (column <= high))]):
            raise PyfieldError(f"{name} must be from {low:,.10g} to {high:,.10g}, not {wrong[0]}")
        if name == "species" and (column % 1).any():
            raise PyfieldError("species must be whole numbers")
    lengths = {name: len(column) for name, column in columns.items() if column.ndim}
    if len(set(lengths.values())) > 1:
        found = ", ".join(f"{name} has {length}" for name, length in lengths.items())
        raise PyfieldError(f"every list must have one value per particle, but {found}")
    return next(iter(lengths.values()), 1), columns


class _Column:
    def __set_name__(self, _owner: type, name: str) -> None:
        self._name = name

    def __get__(self, particles: Particles, _owner: type) -> Floats:
        return particles._in_order()[self._name]

    def __set__(self, particles: Particles, values: Any) -> None:
        particles._in_order()[self._name][:] = values


class Particles:
    """In order of creation. The arrays are the engine's own: writable, and valid until it steps."""

    __slots__ = ("_pool",)

    x, y, vx, vy = _Column(), _Column(), _Column(), _Column()
    heat, size, mass, charge, species = _Column(), _Column(), _Column(), _Column(), _Column()

    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    def _in_order(self) -> Pool:
        self._pool.show_in_order()
        return self._pool

    def __len__(self) -> int:
        return self._pool.count

    def __repr__(self) -> str:
        return f"<{len(self)} particles>"

    @property
    def id(self) -> NDArray[np.int64]:
        return self._in_order().ids[: len(self)].copy()

    @property
    def held(self) -> NDArray[np.bool_]:
        """Which ones a sink holds."""
        return self._in_order()["holder"].astype(bool)

    @property
    def color(self) -> Floats:
        """Rows of red, green and blue for those with a colour of their own; NaN for the rest."""
        pool = self._in_order()
        channels = np.stack([pool[name] for name in ("red", "green", "blue")], axis=1)
        return np.where(channels[:, :1] >= 0, channels, np.float32("nan"))
