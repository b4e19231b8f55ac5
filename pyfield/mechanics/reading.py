"""Read the settings that scenes and rigs are given, and say which key a mistake is in."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Generic, TypeAlias, TypeVar

from ..errors import PyfieldError
from ..formulas import Formula, FormulaError
from ..markup.readers import Reader
from ..markup.values import quote, read_choice

T = TypeVar("T")
Formulas: TypeAlias = tuple[Formula, Formula, Formula]


class SettingError(PyfieldError):
    """A bad value under `key`, such as `movers[2].mass`. In a formula it has a `column`."""

    def __init__(self, key: str, reason: str, column: int | None = None) -> None:
        super().__init__(key, reason, column)
        self.key = key
        self.reason = reason
        self.column = column

    def __str__(self) -> str:
        return f"{self.key}{f', column {self.column}' if self.column else ''}: {self.reason}"


@contextmanager
def under(key: str | int) -> Iterator[None]:
    """Put `key` in front of the path of any mistake raised inside."""
    step = f"[{key}]" if isinstance(key, int) else key[:60]
    try:
        yield
    except SettingError as error:
        path = step + ("" if error.key.startswith("[") else ".") + error.key
        raise SettingError(path, error.reason, error.column) from None
    except FormulaError as error:
        raise SettingError(step, error.reason, error.column) from None
    except PyfieldError as error:
        raise SettingError(step, str(error)) from None


def read_all(readers: Mapping[str, Reader[Any]], given: Mapping[str, object]) -> dict[str, Any]:
    values = {}
    for key, value in given.items():
        with under(key):
            name = read_choice(key, readers, "key")
            values[name] = readers[name](value)
    return values


class Setting(Generic[T]):
    """An attribute that is read from its owner's `settings` and written through its `set`."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, owner: Any, _type: object = None) -> T:
        value: T = self if owner is None else getattr(owner.settings, self._name)  # type: ignore[assignment]
        return value

    def __set__(self, owner: Any, value: object) -> None:
        owner.set(**{self._name: value})


def read_formulas(value: object, constants: Mapping[str, float]) -> Formulas:
    """One formula for each of x, y and z. A blank one is 0."""
    if not isinstance(value, list | tuple) or len(value) != 3:
        raise PyfieldError(f'{quote(value)} is not three formulas, such as ("-0.1*x", "0", "0")')
    formulas = []
    for axis, part in enumerate(value):
        with under(axis):
            blank = isinstance(part, str) and not part.strip()
            formulas.append(
                Formula(0 if blank else getattr(part, "text", part), constants, units=True)
            )
    return formulas[0], formulas[1], formulas[2]
