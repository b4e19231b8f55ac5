"""A field's live particles as arrays, and the checks on new ones."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..compiler.kernel import Floats
from ..engine.memory import Memory
from ..errors import PyfieldError
from ..laws.columns import CHANNELS
from ..laws.declarations import registry
from ..laws.effect import warn_if_fractions
from ..laws.views import no_such
from ..markup.colors import read_color
from ..markup.values import read_choice

_LIFE = (0, 1e6)


def _names() -> list[str]:
    return [name for name, column in registry.columns.items() if column.bounds]


def read_columns(given: Mapping[str, object]) -> tuple[int, dict[str, NDArray[np.float64]]]:
    """How many particles these values describe, and the values as arrays."""
    columns: dict[str, NDArray[np.float64]] = {}
    for name, value in given.items():
        if name.lower() == "color":
            columns |= dict(zip(CHANNELS, _read_colors(value).T, strict=True))
            continue
        if name not in (known := [*_names(), "life"]):
            name = read_choice(
                name, known, "column; a force declares more with state=", likeness=0.7
            )
        try:
            column = columns[name] = np.asarray(value, float)
        except (TypeError, ValueError) as error:
            raise PyfieldError(f"{name} must be a number or a list of numbers") from error
        low, high = _LIFE if name == "life" else registry.columns[name].bounds or _LIFE
        if column.ndim > 1:
            raise PyfieldError(f"{name} must be a number or a flat list of numbers")
        if len(wrong := column[~((column >= low) & (column <= high))]):
            raise PyfieldError(f"{name} must be from {low:,.10g} to {high:,.10g}, not {wrong[0]}")
        if name == "species" and (column % 1).any():
            raise PyfieldError("species must be whole numbers")
    lengths = {"color" if n in CHANNELS else n: len(c) for n, c in columns.items() if c.ndim}
    if len(set(lengths.values())) > 1:
        found = ", ".join(f"{name} has {length}" for name, length in lengths.items())
        raise PyfieldError(f"every list must have one value per particle, but {found}")
    return next(iter(lengths.values()), 1), columns


def _read_colors(value: Any) -> NDArray[np.float64]:
    """One colour, or one for each particle. A row of NaN is no colour."""
    if isinstance(value, str):
        return np.array(read_color(value), float)
    try:
        if any(isinstance(item, str) for item in value):
            read = {str(item): item for item in value}
            read = {text: read_color(item) for text, item in read.items()}
            value = [read[str(item)] for item in value]
        colors = np.asarray(value, float)
    except (TypeError, ValueError) as error:
        if isinstance(error, PyfieldError):
            raise
        colors = np.zeros(0)
    if colors.ndim not in (1, 2) or colors.shape[-1] != 3 or ((colors < 0) | (colors > 255)).any():
        raise PyfieldError(
            "color is a colour, a list of them, or rows of red, green and blue, 0 to 255"
        )
    warn_if_fractions(colors)
    return np.where(np.isnan(colors).any(axis=-1, keepdims=True), -1, colors)


class Particles:
    """`x`, `y`, `vx`, `vy`, `heat`, `size`, `opacity`, `mass`, `charge`, `species` and your state.

    In order of creation. The arrays are the engine's own: writable, and valid until it steps.
    """

    __slots__ = ("_store",)
    _store: Memory

    def __init__(self, store: Memory) -> None:
        object.__setattr__(self, "_store", store)

    def __getattr__(self, name: str) -> Floats:
        if name not in registry.columns or not registry.columns[name].bounds:
            known = [n for n in _names() if n == name or not registry.columns[n].owner]
            raise no_such("particles have", name, [*known, "id", "held", "color"], "")
        return self._column(name)

    def __setattr__(self, name: str, values: Any) -> None:
        if name == "color":
            channels = [-1] * 3 if values is None else _read_colors(values).T
            for channel, value in zip(CHANNELS, channels, strict=True):
                self._column(channel)[:] = value
        elif name == "held":
            self._column("holder")[~np.broadcast_to(np.asarray(values, bool), len(self))] = 0
        elif name == "id":
            raise AttributeError("a particle's id cannot be changed")
        else:
            getattr(self, name)[:] = values

    def __dir__(self) -> list[str]:
        return [*_names(), "id", "held", "color", "to_dict"]

    def __len__(self) -> int:
        return self._store.count

    def __repr__(self) -> str:
        return f"<{len(self)} particles>"

    def to_dict(self) -> dict[str, NDArray[Any]]:
        """A copy of every column by name, with the state that is in use. It suits a DataFrame."""
        store, found = self._store, dict[str, NDArray[Any]](id=self.id.copy())
        for name, column in registry.columns.items():
            if column.bounds and name in store.kept and (column.counted or not column.owner):
                found[name] = self._column(name).copy()
            elif column.bounds and not column.owner:
                found[name] = np.full(len(self), column.initial, np.float32)
        found["species"] = found["species"].astype(np.int64)
        if "red" in store.kept and (self._column("red") >= 0).any():
            found |= dict(zip(CHANNELS, np.array(self.color.T), strict=True))
        return found

    def _column(self, name: str) -> Floats:
        self._store.show_in_order()
        column: Floats = self._store[name]
        return column

    @property
    def id(self) -> NDArray[np.int64]:
        return _read_only(self._column("id").view(np.uint32).astype(np.int64))

    @property
    def held(self) -> NDArray[np.bool_]:
        """Which ones a sink holds. Assigning a mask lets go of the others."""
        return _read_only(self._column("holder") != 0)

    @property
    def color(self) -> Floats:
        """Rows of red, green and blue for those with a colour of their own; NaN for the rest.

        Assign to it to change them.
        """
        channels = np.stack([self._column(name) for name in CHANNELS], axis=1)
        colors = np.where(channels[:, :1] >= 0, channels, np.float32("nan")).view(_Colors)
        colors.particles = self
        return colors


def chosen(particles: Particles, which: Any) -> NDArray[np.int64]:
    """The ids of the live particles that a mask or a list of ids names."""
    ids, given = particles.id, np.asarray([*which] if isinstance(which, set) else which)
    if given.dtype == bool:
        if given.shape != ids.shape:
            count = f"{len(ids)} particles, and this one has {given.size}"
            raise PyfieldError(f"a mask has one value for each of the {count}")
        return ids.compress(given)
    if given.dtype.kind not in "iuf" or (given % 1 != 0).any() or (given < 0).any():
        raise PyfieldError("give a mask such as particles.x < 0, or ids as in particles.id")
    return ids[np.isin(ids, given)]


class _Colors(np.ndarray[Any, Any]):
    """The colours are three columns, so this is a copy that passes writes on to them."""

    particles: Any = None

    def __array_finalize__(self, original: Any) -> None:
        if isinstance(original, _Colors) and np.may_share_memory(self, original):
            self.particles = original.particles

    def __array_ufunc__(self, ufunc: Any, method: str, *args: Any, **options: Any) -> Any:
        def plain(values: Any) -> tuple[Any, ...]:
            return tuple(np.asarray(v) if isinstance(v, _Colors) else v for v in values)

        written = options.get("out", ())
        result = getattr(ufunc, method)(
            *plain(args), **options | ({"out": plain(written)} if written else {})
        )
        for array in written:
            if isinstance(array, _Colors):
                array._pass_on()
        return result

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, read_color(value) if isinstance(value, str) else value)
        self._pass_on()

    def _pass_on(self) -> None:
        whole: Any = self
        while whole.base is not None:
            whole = whole.base
        if self.particles is not None:
            rows = np.clip(np.asarray(whole), 0, 255)
            # A channel that is set alone starts from black.
            self.particles.color = np.where(
                np.isnan(rows).all(1, keepdims=True), rows, np.nan_to_num(rows)
            )


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array
