"""Readers made to measure: of a number within bounds, of a choice, of several numbers."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias, TypeVar

import numpy as np

from ..errors import PyfieldError
from .values import quote, read_choice, read_number, read_whole

T = TypeVar("T")
Reader: TypeAlias = Callable[[Any], T]

SECONDS = {"s": 1.0, "ms": 0.001}
PIXELS = {"px": 1.0}
FARTHEST = 1e30  # Its square, times any mass, is still a float64.


def between(low: float, high: float, units: Mapping[str, float] | None = None) -> Reader[float]:
    def read(value: object) -> float:
        number = read_number(value, units)
        if not low <= number <= high:
            raise PyfieldError(f"{quote(value)} is not between {low:g} and {high:g}")
        return number

    return read


def one_of(what: str, *choices: str) -> Reader[str]:
    return lambda value: read_choice(value, choices, what)


def optional(reader: Reader[T]) -> Reader[T | None]:
    return lambda value: None if value is None else reader(value)


def numbers(count: int, units: Mapping[str, float] | None = None) -> Reader[tuple[float, ...]]:
    return several(count, between(-FARTHEST, FARTHEST, units))


def several(count: int, read_one: Reader[float]) -> Reader[tuple[float, ...]]:
    """Reads a list, or text such as `1 0 2,5` or `(1, 0, 2.5)`."""

    def read(value: object) -> tuple[float, ...]:
        parts = value
        if isinstance(value, str):
            text = re.sub(r"^[(\[] ?(.*?) ?[)\]]$", r"\1", " ".join(value.split()))
            parts = re.split(r" ?[,;] |;| ", text)
            if len(parts) != count:  # Spaces may be inside the numbers, as in `1 m, 0, 2 m`.
                parts = re.split(r", |;", text)
            parts = text.split(",") if len(parts) == 1 else parts
        if not isinstance(parts, list | tuple | np.ndarray) or len(parts) != count:
            raise PyfieldError(f"{quote(value)} is not {count} numbers")
        return tuple(map(read_one, parts))

    return read


def read_count(value: object) -> int:
    count = value if isinstance(value, int) else read_whole(value)
    if count < 0:
        raise PyfieldError(f"{quote(value)} is negative; it must be a count")
    return count
