"""A particle field that page elements act on, and that writes back to them."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import forces as forces
from .errors import LimitError, PyfieldError
from .field import Field
from .field.body import Body
from .field.description import describe
from .laws.declarations import Engaged, catalog, force
from .laws.effect import Effect, Modulation
from .laws.params import Param

if TYPE_CHECKING:
    from .browser.mount import mount as mount
    from .formulas import formula as formula

__all__ = [
    "Body",
    "Effect",
    "Engaged",
    "Field",
    "LimitError",
    "Modulation",
    "Param",
    "PyfieldError",
    "catalog",
    "describe",
    "force",
    "formula",
]

# Loaded on first use: `mount` needs a browser, and most pages need no formula.
_LAZY = {"mount": ".browser.mount", "formula": ".formulas"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'pyfield' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(_LAZY[name], __name__), name)
    return value
