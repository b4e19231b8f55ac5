"""Copies of what variables, containers and arrays hold, to notice a change and to undo one."""

from __future__ import annotations

import operator
from collections import deque
from collections.abc import Callable, Iterable, Mapping, MutableMapping, Sequence
from contextlib import suppress
from itertools import chain
from types import CellType
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

# Stands for a name that has no value.
UNSET: Any = object()
_BY_VALUE = (int, float, complex, str, bytes, np.number)


class Snapshot(Protocol):
    def differs(self) -> bool: ...

    def restore(self) -> None: ...


def _same(now: object, saved: object) -> bool:
    """Assigning an equal number again is no change."""
    if now is saved or type(now) is not type(saved):
        return now is saved
    if isinstance(now, tuple) and isinstance(saved, tuple):
        return _all_same(now, saved)
    return isinstance(now, _BY_VALUE) and now == saved and repr(now) == repr(saved)


def _all_same(now: Sequence[object], saved: Sequence[object]) -> bool:
    return len(now) == len(saved) and (
        all(map(operator.is_, now, saved)) or all(map(_same, now, saved))
    )


class NamespaceEntry:
    """One name in the namespace of a module or an object."""

    def __init__(self, namespace: MutableMapping[str, Any], name: str) -> None:
        self._namespace, self._name = namespace, name
        self.value = namespace.get(name, UNSET)

    def differs(self) -> bool:
        now = self._namespace.get(self._name, UNSET)
        return now is not self.value and not _same(now, self.value)

    def restore(self) -> None:
        self._namespace[self._name] = self.value
        if self.value is UNSET:
            del self._namespace[self._name]


class Attribute:
    """One that is kept in no dict: a slot, a function's defaults, or the contents of a cell."""

    def __init__(self, owner: object, name: str) -> None:
        self._owner, self._name = owner, name
        self.value = self._read()

    @classmethod
    def of_cell(cls, cell: CellType) -> Attribute:
        return cls(cell, "cell_contents")

    def _read(self) -> Any:
        try:
            return object.__getattribute__(self._owner, self._name)
        except (AttributeError, ValueError):
            return UNSET

    def differs(self) -> bool:
        return not _same(self._read(), self.value)

    def restore(self) -> None:
        object.__setattr__(self._owner, self._name, self.value)
        if self.value is UNSET:
            object.__delattr__(self._owner, self._name)


class Items:
    """The items of a list, a set or a deque, or the keys and values of a dict."""

    def __init__(self, container: Any) -> None:
        self._container = container
        self._read: Callable[[Any], Iterable[Any]] = (
            (lambda mapping: chain.from_iterable(mapping.items()))
            if isinstance(container, Mapping)
            else iter
        )
        self.values = list(self._read(container))

    def differs(self) -> bool:
        return not _all_same(list(self._read(self._container)), self.values)

    def restore(self) -> None:
        container, values = self._container, self.values
        if isinstance(container, dict):
            container.clear()
            for key, value in zip(values[::2], values[1::2], strict=True):
                container[key] = value
        elif isinstance(container, set):
            container.clear()
            container.update(values)
        elif isinstance(container, list | deque):
            container.clear()
            container.extend(values)


class ClassAttributes(Items):
    def __init__(self, cls: type) -> None:
        super().__init__(vars(cls))
        self._class = cls

    def restore(self) -> None:
        saved = dict(zip(self.values[::2], self.values[1::2], strict=True))
        for name in vars(self._class).keys() - saved.keys():
            delattr(self._class, name)
        for name, value in saved.items():
            if vars(self._class).get(name, UNSET) is not value:
                setattr(self._class, name, value)


class ArrayContents:
    def __init__(self, array: NDArray[Any]) -> None:
        self._array, self._shape, self._bytes = array, array.shape, array.tobytes()

    def differs(self) -> bool:
        return self._array.tobytes() != self._bytes or self._array.shape != self._shape

    def restore(self) -> None:
        # A view that cannot be written is restored through the array that it looks at.
        with suppress(ValueError):
            self._array[...] = np.frombuffer(self._bytes, self._array.dtype).reshape(self._shape)
