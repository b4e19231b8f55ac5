"""A scene's named numbers. Formulas hold their values, so a change reads the formulas again."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from graphlib import CycleError, TopologicalSorter

from ..errors import PyfieldError
from ..formulas import Condition, Formula, FormulaError
from ..formulas.tokens import read_constant_name
from ..limits import check_limit
from ..markup.readers import Reader
from ..markup.values import quote
from .events import Event
from .mover import Mover
from .quantities import parse_quantity, quantity
from .reading import SettingError, read_all, under
from .settings import MoverSettings, mover_readers

MAX_CONSTANTS = 50


def read_constants(value: object) -> dict[str, float]:
    """From a mapping or from `k = 4; ω = sqrt(k)`. Each may use the others."""
    if isinstance(value, str):
        entries = filter(str.strip, re.split(r"[;,](?=[^=;,]*=)|;", value))
        pairs = [entry.partition("=")[::2] for entry in entries]
    elif isinstance(value, Mapping):
        pairs = list(value.items())
    else:
        raise PyfieldError(f'{quote(value)} is not names and numbers, such as "k = 4; m = 2"')
    check_limit(len(pairs), MAX_CONSTANTS, "constants")
    given: dict[str, object] = {}
    for typed, number in pairs:
        with under(str(typed).strip()):
            if (name := read_constant_name(typed)) in given:
                raise PyfieldError("this constant is given twice")
            given[name] = number
    constants = dict.fromkeys(given, 1.0)
    for name in _in_order_of_use(given):
        with under(name):
            constants[name] = constant_reader(name, constants)(given[name])
    return constants


def constant_reader(name: str, constants: Mapping[str, float]) -> Reader[float]:
    return quantity(-1e300, 1e300, None, without(name, constants))


def without(name: str, constants: Mapping[str, float]) -> dict[str, float]:
    """A constant does not know itself, so `m = 2 m` is two metres."""
    return {other: value for other, value in constants.items() if other != name}


def _in_order_of_use(given: Mapping[str, object]) -> list[str]:
    uses = dict.fromkeys(given, frozenset[str]())
    for name, text in given.items():
        if isinstance(text, str):
            with suppress(FormulaError):  # It is reported when its turn comes.
                others = without(name, dict.fromkeys(given, 1.0))
                uses[name] = parse_quantity(text, others, {}).constants
    try:
        return list(TopologicalSorter(uses).static_order())
    except CycleError as error:
        circle = error.args[1][::-1]
        raise SettingError(circle[0], f"it depends on itself: {' uses '.join(circle)}") from None


def read_again(
    movers: Sequence[Mover], events: Sequence[Event], constants: Mapping[str, float]
) -> tuple[list[MoverSettings], list[Condition]]:
    """The movers' settings and the events' conditions, as they would be with these constants."""
    texts: list[Formula | Condition] = [event.condition for event in events]
    texts += [axis for mover in movers for each in (*mover.forces, mover.path) for axis in each]
    for text in texts:
        if missing := text.constants - constants.keys():
            raise SettingError("constants", f"{quote(text.text)} uses {min(missing)}")
        kind = Condition if isinstance(text, Condition) else partial(Formula, units=True)
        try:
            kind(text.text, constants)
        except FormulaError as error:
            raise SettingError("constants", f"in {quote(text.text)}, {error.reason}") from None
    readers = mover_readers(constants)
    settings = [
        replace(mover.settings, **read_all(readers, {"forces": mover.forces, "path": mover.path}))
        for mover in movers
    ]
    return settings, [Condition(event.condition.text, constants) for event in events]
