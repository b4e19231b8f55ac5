"""The parameters a force takes from its body's attributes."""

from __future__ import annotations

from collections.abc import Mapping

from ..errors import PyfieldError
from ..limits import MAX_PARTICLES
from ..markup.params import STANDARD, Param
from ..markup.values import quote

# Attributes and `body.` names that a parameter must not hide.
_RESERVED = """body preset active hot feedback shaped when affects color pair field forces
rect x y width height hx hy t engaged orbit ambience"""
_BY_KIND = {
    "pair": {
        "range": STANDARD["range"]._replace(default=0.0),
        "radius": Param(40.0, "px", 0, 1e6, (5, 200), "how near a neighbour must be"),
    },
    "source": {
        "strength": STANDARD["strength"]._replace(default=1.0),
        "life": Param(90, "steps", 1, 36_000, (10, 600), "how long each one lives"),
        "cap": Param(1000, "particles", 0, MAX_PARTICLES, (10, 3000), "the most alive at once"),
    },
}


def completed(params: Mapping[str, Param | float | None], kind: str) -> Mapping[str, Param]:
    """With those that every force of that kind has, and a `Param` for each plain default."""
    usual = _BY_KIND.get(kind, {})
    found = {name: STANDARD[name] for name in ("strength", "range")} | usual
    spellings: dict[str, str] = {}
    for written, given in params.items():
        name = written.lower().replace("-", "_")
        if name in _RESERVED.split() or not name.isidentifier():
            raise PyfieldError(f"{quote(written)} is not free to name a parameter")
        if (first := spellings.setdefault(name, written)) != written:
            raise PyfieldError(f"{quote(first)} and {quote(written)} are one attribute in a page")
        if given is None:
            found.pop(name, None)
        elif given is not STANDARD.get(name) or name not in usual:
            if not isinstance(given, Param):
                given = (STANDARD | usual).get(name, Param(0))._replace(default=given)
            found[name] = (
                given if given.read else given._replace(default=given.parse(given.default))
            )
    return found
