"""The passes for each job of a picture, and of a look."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from ..compiler.emitter import Symbols
from ..compiler.kernel import Results, Source
from ..compiler.symbols import trace
from ..core.program import Pass
from ..engine.plan import action, each, once
from ..engine.population import first_size
from ..laws.columns import AMBIENT, LEAVING
from . import probes
from .appearance import appearance, find_species
from .lighting import follow_haloes, follow_pointer, lighting, sample_ramp
from .looks import Look, following, link_candidates, mark_columns, marks
from .sketch import kind_of
from .style import palette

_SET_ASIDE = ("size", "appeared", "origin")


def _as_then(source: Source) -> Results:
    """Show the particles that an earlier set of options had, at the size that it gave them."""
    size, appeared, origin = map(source.column, _SET_ASIDE)
    is_leaving, is_new = origin == LEAVING, appeared > source.number("style.appeared_by")
    has_left = is_leaving & (source.column("expires") < source.number("style.last_beyond"))
    ambient = (origin == AMBIENT) | is_leaving
    then = {
        "size": np.where(ambient & (source.number("style.resized") > 0), first_size(source), size),
        "appeared": np.where(has_left | (ambient & is_new), np.inf, appeared),
        "origin": np.where(is_leaving, AMBIENT, origin),
    }
    return Results(then | {f"_now_{name}": source.column(name) for name in _SET_ASIDE})


def _as_now(source: Source) -> Results:
    return Results({name: source.column(f"_now_{name}") for name in _SET_ASIDE})


JOBS = {
    "palette": (once(palette),),
    "lighting": (once(lighting),),
    "ramp": (once(sample_ramp),),
    "show as then": (each(_as_then),),
    "show as now": (each(_as_now),),
    "place probes": probes.PLACE,
    "read probes": probes.READ,
}
FOLLOW_POINTER = once(follow_pointer, phase="moved", when="field.parallax")
FOLLOW_HALOES = once(follow_haloes, phase="moved")
LOOK_JOBS = ("follow", "links", "marks")


def appearance_passes(has: tuple[str, ...]) -> list[Pass]:
    return [once(lighting), *[each(find_species)] * ("species" in has), each(appearance, has)]


def look_passes(look: Look, job: str) -> list[Pass]:
    if job == "follow":
        return [each(following, look.follow, look, phase="moved")] if look.follow else []
    if job == "marks":
        return [each(marks, look, rows=look.rows)]
    search = action("links", "look.count", "look/own", "look/other", "_degree")
    return [each(link_candidates, look.reach, look), search] * (look.over == "links")


@lru_cache(maxsize=64)
def named_marks(look: Look) -> list[tuple[str, tuple[str | float, ...]]]:
    """The marks of a look that is compiled, with the names of their columns."""
    return [(kind_of(mark), tuple(mark)) for mark, _ in trace(mark_columns, Symbols(), look)]
