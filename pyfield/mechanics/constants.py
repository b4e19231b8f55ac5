"""A scene's named numbers. Formulas hold their values, so a change reads the formulas again."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..errors import PyfieldError
from ..formulas import Condition, Formula
from ..formulas.tokens import read_constant_name
from ..limits import check_limit
from ..markup.values import quote
from .events import Event
from .mover import Mover
from .quantities import quantity
from .reading import SettingError, read_all, under
from .settings import MoverSettings, mover_readers

MAX_CONSTANTS = 50


def read_constants(value: object) -> dict[str, float]:
    """From a mapping or from `k = 4; ω = sqrt(k)`. Each may use those before it."""
    if isinstance(value, str):
        entries = filter(str.strip, re.split(r"[;,](?=[^=;,]*=)|;", value))
        pairs = [entry.partition("=")[::2] for entry in entries]
    elif isinstance(value, Mapping):
        pairs = list(value.items())
    else:
        raise PyfieldError(f'{quote(value)} is not names and numbers, such as "k = 4; m = 2"')
    check_limit(len(pairs), MAX_CONSTANTS, "constants")
    constants: dict[str, float] = {}
    for typed, number in pairs:
        with under(str(typed).strip()):
            if (name := read_constant_name(typed)) in constants:
                raise PyfieldError("this constant is given twice")
            constants[name] = quantity(-1e300, 1e300, {}, constants)(number)
    return constants


def read_again(
    movers: Sequence[Mover], events: Sequence[Event], constants: Mapping[str, float]
) -> tuple[list[MoverSettings], list[Condition]]:
    """The movers' settings and the events' conditions, as they would be with these constants."""
    texts: list[Formula | Condition] = [event.condition for event in events]
    texts += [axis for mover in movers for each in (*mover.forces, mover.path) for axis in each]
    for text in texts:
        if missing := text.constants - constants.keys():
            raise SettingError("constants", f"{quote(text.text)} uses {min(missing)}")
    readers = mover_readers(constants)
    settings = [
        replace(mover.settings, **read_all(readers, {"forces": mover.forces, "path": mover.path}))
        for mover in movers
    ]
    with under("constants"):
        return settings, [Condition(event.condition.text, constants) for event in events]
