"""Read a field's options."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..errors import PyfieldError
from ..forces.formations import FORMATIONS
from ..limits import MAX_COORDINATE, MAX_PARTICLES, check_limit
from ..markup.colors import Color, read_color, read_colors
from ..markup.values import clean, quote, read_choice, read_flag, read_length, read_whole
from ..render import LOOKS


@dataclass(frozen=True)
class Options:
    count: int | None = None
    seed: int = 0
    formation: str = "ambient"
    render: str = "dots"
    color: tuple[Color, ...] | None = None
    background: Color = (255, 255, 255)
    inspect: bool = False
    kernels: bool = True

    def changed(self, given: Mapping[str, object]) -> Options:
        """None restores a default. A mistake raises before anything is used."""
        changes: dict[str, Any] = {}
        for written, value in given.items():
            name = read_choice(written, _READERS, "option")
            try:
                changes[name] = getattr(Options, name) if value is None else _READERS[name](value)
            except PyfieldError as error:
                raise type(error)(f"{name}: {error}") from None
        return replace(self, **changes)


def read_count(value: object) -> int:
    count = read_whole(value)
    if count < 0:
        raise PyfieldError(f"{quote(value)} is negative")
    check_limit(count, MAX_PARTICLES, "particles")
    return count


def read_side(value: object, name: str) -> float:
    side = read_length(value)
    if not 0 <= side <= MAX_COORDINATE:
        raise PyfieldError(f"{name} must be from 0 to {MAX_COORDINATE:,.0f} px, not {quote(value)}")
    # A collapsed container has no area, but must be able to open again.
    return max(side, 1.0)


def _or_automatic(read: Callable[[object], Any]) -> Callable[[object], Any]:
    return lambda value: None if clean(value) in ("", "auto") else read(value)


_READERS: dict[str, Callable[[Any], Any]] = {
    "count": _or_automatic(read_count),
    "seed": lambda value: value if isinstance(value, int) else read_whole(value),
    "formation": lambda value: read_choice(value, FORMATIONS, "formation"),
    "render": lambda value: read_choice(value, LOOKS, "look"),
    "color": _or_automatic(read_colors),
    "background": read_color,
    "inspect": read_flag,
    "kernels": read_flag,
}
