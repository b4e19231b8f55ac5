"""Read an element's attributes. A bad value becomes a problem and its default."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from ..errors import Problem, PyfieldError
from ..limits import MAX_FORCES_PER_BODY, check_limit
from .values import nearest, read_flag, read_names

T = TypeVar("T")
Default = TypeVar("Default")


def as_keyword(written: str) -> str:
    """`screenMin` and `screen-min` are `screen_min`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|-", "_", written).lower()


def as_attribute(written: str) -> str:
    """`screenMin` and `screen_min` are `screen-min`."""
    return as_keyword(written).replace("_", "-")


class Attributes:
    """Names are keywords. Each mistake is noted once, in `problems`."""

    def __init__(self, given: Mapping[str, object]) -> None:
        self._given = given
        self._asked: set[str] = set()
        self._problems: dict[str, Problem] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._given

    @property
    def problems(self) -> list[Problem]:
        return list(self._problems.values())

    def one(self, name: str, read: Callable[[Any], T], default: Default) -> T | Default:
        """Templates write an empty value for a missing one, so only a flag may be empty."""
        self._asked.add(name)
        value = self._given.get(name)
        if value is None or (
            isinstance(value, str) and not value.strip() and read is not read_flag
        ):
            return default
        try:
            return read(value)
        except PyfieldError as error:
            self._note(name, str(error))
            return default

    def each(self, name: str, read: Callable[[str], T]) -> list[T]:
        """The words of a list that `read` accepts."""
        found = []
        for word in self.one(name, _few_names, ()):
            try:
                found.append(read(word))
            except PyfieldError as error:
                self._note(name, str(error), word)
        return found

    def note_misspelt_names(self) -> None:
        """Call it last: it compares the names that nobody asked for with those that were missed."""
        missing = sorted(name for name in self._asked if name not in self._given)
        for name in [name for name in self._given if name not in self._asked]:
            # Only long names: "range" is too like other people's "change" and "ranges".
            close = nearest(name, (known for known in missing if len(known) > 5), 0.86)
            if close and close not in name:
                self._note(name, f'no such attribute; did you mean "{as_attribute(close)}"?')

    def _note(self, name: str, message: str, word: str = "") -> None:
        problem = Problem(message, as_attribute(name), str(self._given[name])[:200])
        self._problems.setdefault(f"{name} {word}", problem)


def _few_names(value: object) -> tuple[str, ...]:
    names = read_names(value)
    check_limit(len(names), MAX_FORCES_PER_BODY, "names in one attribute")
    return names
