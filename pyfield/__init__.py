"""A particle field that page elements act on, and that writes back to them."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import LimitError, PyfieldError

if TYPE_CHECKING:
    from .browser.mount import mount as mount
    from .compiler.smooth import noise
    from .field import Body, Field, describe
    from .formulas import formula
    from .laws import Effect, Engaged, Grid, Modulation, Param, Table, catalog, force
    from .render import Points, Segments, Sprites, look

__all__ = [
    "Body",
    "Effect",
    "Engaged",
    "Field",
    "Grid",
    "LimitError",
    "Modulation",
    "Param",
    "Points",
    "PyfieldError",
    "Segments",
    "Sprites",
    "Table",
    "catalog",
    "describe",
    "force",
    "formula",
    "look",
    "noise",
]

# Loaded on first use: the command line needs no numpy, `mount` needs a browser, and most pages
# need no formula.
_HOMES = {
    **dict.fromkeys(("Body", "Field", "describe"), ".field"),
    **dict.fromkeys(("Effect", "Engaged", "Grid", "Modulation", "Param", "Table"), ".laws"),
    **dict.fromkeys(("Points", "Segments", "Sprites", "look"), ".render"),
    "noise": ".compiler.smooth",
    **{"catalog": ".laws", "force": ".laws", "formula": ".formulas", "mount": ".browser.mount"},
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pyfield' has no attribute {name!r}")
    import_module(".forces", __name__)  # The built-in forces come first in the catalog.
    value = globals()[name] = getattr(import_module(_HOMES[name], __name__), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "mount"]
