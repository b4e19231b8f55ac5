"""A chapter's options laid over a field's own, and a gradual change of count."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ..engine.world import World
from ..forces.sceneries import SCENERIES
from ..laws.columns import AMBIENT, EMITTED
from ..markup.attributes import as_keyword
from .options import Options

EASING_STEPS = 75
# Those that leave fade for at least this long.
_FADE_STEPS = 40
# An option hides the field's own ways of saying the same.
_HIDES = {"color": ("dark_color", "color_by", "colormap"), "count_factor": ("count",)}
_GOLDEN = (5**0.5 - 1) / 2


def with_chapter(own: Options, chapter: Mapping[str, object]) -> Options:
    """The chapter wins, and so does its scenery."""
    if not chapter:
        return own
    scenery = SCENERIES.get(Options().changed(chapter).scenery)
    names = [as_keyword(name) for name in (*chapter, *(scenery.options if scenery else ()))]
    names += [hidden for name in names for hidden in _HIDES.get(name, ())]
    return own.changed(dict.fromkeys(names)).changed(chapter)


def thin_out(world: World, target: float, end: int) -> None:
    """Call it before each step. Ambient particles past `target` fade, and are gone by `end`."""
    store, numbers = world.store, world.numbers
    ambient = np.flatnonzero(store["origin"] == AMBIENT)
    surplus = len(ambient) - int(target)
    if surplus <= 0:
        return
    # This picks the same ones at each step, from all over the field.
    leaving = ambient[np.argpartition(store["id"][ambient] * _GOLDEN % 1, surplus - 1)[:surplus]]
    last = np.floor(end - 1 - (EASING_STEPS - _FADE_STEPS) * store["seed"][leaving])
    store["expires"][leaving] = np.minimum(store["expires"][leaving], last)
    # As mortals they die in this step, and are not renewed.
    gone = leaving[store["expires"][leaving] <= world.steps + 1]
    store["origin"][gone] = EMITTED
    store["expires"][gone] = world.steps
    numbers["mortals"] += len(gone)
    numbers["ambient"] -= len(gone)
