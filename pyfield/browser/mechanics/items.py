"""An element that the mechanics know of: its attributes, its box and its relatives."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from ...markup.attributes import Attributes, as_keyword
from ...markup.readers import Reader
from ...mechanics.camera import Box

T = TypeVar("T")
Default = TypeVar("Default")


class Item:
    """A bad attribute becomes a warning and its default, and spoils nothing else."""

    def __init__(self, id: int, warnings: list[tuple[int, str]]) -> None:
        self.id = id
        self.written: Mapping[str, str] = {}
        self.attributes = Attributes({})
        self.box: Box | None = None  # At rest, without our own offset. None while hidden.
        self.corner = 0.0  # The radius of its corners.
        self.group: Item | None = None  # The chain or ring that it is a child of.
        self.scene: Item | None = None
        self.target: Item | None = None
        self.bounds: Item | None = None
        self._warnings = warnings

    @property
    def center(self) -> tuple[float, float]:
        left, top, width, height = self.box or (0, 0, 0, 0)
        return left + width / 2, top + height / 2

    def rewrite(self, written: Mapping[str, str]) -> None:
        if written != self.written:
            self.written = written
            self.attributes = Attributes({as_keyword(name): written[name] for name in written})

    def warn(self, message: str) -> None:
        self._warnings.append((self.id, message))

    def has(self, name: str) -> bool:
        return name in self._source(name)

    def read(self, name: str, reader: Reader[T], default: Default) -> T | Default:
        return self._source(name).one(name, reader, default)

    def read_all(self, readers: Mapping[str, Reader[Any]], names: Iterable[str]) -> dict[str, Any]:
        """Those of `names` that are present and good."""
        values = {name: self.read(name, readers[name], None) for name in names}
        return {name: value for name, value in values.items() if value is not None}

    def _source(self, name: str) -> Attributes:
        """A member of a chain or a ring inherits what it does not say itself."""
        if self.group and name not in self.attributes:
            return self.group.attributes
        return self.attributes


def contains(box: Box | None, point: tuple[float, ...], margin: float = 0) -> bool:
    if box is None:
        return False
    left, top, width, height = box
    across, down = point[0] - left, point[1] - top
    return -margin <= across <= width + margin and -margin <= down <= height + margin
