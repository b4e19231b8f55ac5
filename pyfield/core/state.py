"""A field's running state as one value. A handover between the worker and Python copies it.

It has the particles, the clock, the random state, and what forces and grids keep. Options and
bodies' attributes are not in it: the field that takes it has its own, and bodies meet by name.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .store import Block
from .world import World

_RUNNING = """count first_new steps created phase step beat sorted ambient target mortals thrown
tidy sorts load fullest last_key easing shifted_x shifted_y scroll_x scroll_y
lean_x lean_y towed_x towed_y quiet""".split()  # noqa: SIM905


def state_of(world: World) -> dict[str, Any]:
    """Numbers and arrays are bits. Arrays are named "block/array"."""
    world.catch_up()
    store, blocks = world.store, _blocks(world)
    store.resume_order()
    arrays = {f"field/{name}": store.bits(store[name]).copy() for name in store.kept}
    for name, block in blocks.items():
        for entry, array in block.arrays.items():
            if block is not store.field and entry[0] != "_":
                arrays[f"{name}/{entry}"] = store.bits(store.fetch(array)).copy()
    return {"numbers": {name: block.state() for name, block in blocks.items()}, "arrays": arrays}


def restore(world: World, state: Mapping[str, Any]) -> None:
    world.catch_up()
    store, blocks = world.store, _blocks(world)
    store.resume_order()
    store.reserve(len(state["arrays"]["field/id"]))
    for name, array in store.kept.items():
        store.fetch(array).fill(store.declared(name).initial)
    for name, block in blocks.items():
        block.restore(state["numbers"].get(name, {}))
    for path, bits in state["arrays"].items():
        name, _, entry = path.rpartition("/")
        if name in blocks and (name != "field" or entry in store.program.columns):
            array = store.fetch(store.find(entry, {"": blocks[name]}))
            length = min(len(bits), len(array))
            store.bits(array)[:length] = bits[:length]
    for body in world.all_bodies:
        for place, one in enumerate(body.all_applied):
            if f"{body.name} {place} {one.force.name}" not in state["numbers"]:
                world.give_key(one)
    # It eases on toward this field's own formation.
    world.numbers["easing"] = 1
    world.replan()


def _blocks(world: World) -> dict[str, Block]:
    world.numbers.kept = [*_RUNNING, *next(iter(world.program.formations.values()))]
    blocks = {"field": world.numbers}
    for name in world.planner.grids:
        blocks[name] = world.grids[name]
    for body in world.all_bodies:
        blocks[body.name] = body.box
        if body.shape:
            blocks[f"{body.name} shape"] = body.shape
        for place, one in enumerate(body.all_applied):
            blocks[f"{body.name} {place} {one.force.name}"] = one.numbers
            if one.buffers:
                blocks[f"{body.name} {place} buffers"] = one.buffers
    return blocks
