"""Take over a field that precompiled kernels have run, with the same particles, places and clock.

The state comes from `PrecompiledEngine.state` in web/worker/precompiled/engine.js, as bits.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..engine import population
from ..engine.bodies import Actor, AppliedForce
from ..engine.planner import OPTIONAL_COLUMNS
from ..engine.runner import run_once
from ..engine.store import declared
from ..field import Field
from ..forces.formations import Formation
from ..render import appearance

# Options are not among them, as Python may have read more of those.
_RUNNING = """count first_new steps created phase step beat sorted ambient target mortals thrown
tidy sorts load fullest"""


def adopt(
    field: Field,
    state: Mapping[str, Any],
    columns: Mapping[str, Any],
    elements: Mapping[int, Actor],
    pointer: Actor | None,
) -> None:
    world, thrower, artist = field.internals
    store, numbers = world.store, world.numbers
    store.resume_order()
    store.reserve(len(columns["id"]))
    store.blank()
    for name, given in columns.items():
        bits = np.asarray(given).view(np.float32)
        # The kernels have every optional column, and Python is faster without the unused ones.
        is_optional = name in OPTIONAL_COLUMNS or name in appearance.OPTIONAL_COLUMNS
        if not is_optional or (bits != np.float32(declared(name).initial)).any():
            store.column(name).view(np.float32)[: len(bits)] = bits
    goals = [f"goal_{name}" for name in Formation._fields]
    same_goal = all(numbers.bits[numbers.index[name]] == state["field"][name] for name in goals)
    for name in (*_RUNNING.split(), *Formation._fields, "easing"):
        numbers.bits[numbers.index[name]] = state["field"][name]
    numbers["easing"] = numbers["easing"] if same_goal else 1

    if state["thrown"]:
        artist.extra_shapes = tuple(state["extraShapes"])
        thrower.keep_moving()
    bodies = [(elements.get(number), kept) for number, kept in state["elements"]]
    bodies += [*zip(world.scenery, state["scenery"], strict=False), (pointer, state["pointer"])]
    bodies += zip(world.for_thrown, state["thrown"], strict=False)
    keys = {force: key for body, kept in bodies if body for force, key in _restore(body, kept)}
    world.set_keys(keys, state["lastKey"])

    # What the kernels could not read shows from here on.
    if tuple(state["size"] or ()) != tuple(field.options.size or ()):
        run_once(store, population.RESIZE)
    field.resize(field.width, field.height)


def _restore(body: Actor, kept: Mapping[str, Any]) -> list[tuple[AppliedForce, int]]:
    """Give each force what it had counted and held, and list the keys that marked that."""
    body.box.numbers["load"] = kept["load"]
    waiting, keys = list(kept["forces"]), []
    for force in filter(None, (*body.applied, body.sensor)):
        found = next((entry for entry in waiting if entry[0] == force.declaration.name), None)
        if found:
            waiting.remove(found)
            block, bits = force.numbers, found[1]
            for name in {"_due", "_alive", *force.declaration.body_state} & bits.keys():
                block.bits[block.index[name]] = bits[name]
            keys.append((force, int(np.uint32(bits["_key"]).view(np.float32))))
    return keys
