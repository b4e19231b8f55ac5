"""A whole field as plain data and arrays. A copy and a checkpoint are both made from it.

docs/python.md has the format.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ..compiler.table import Table
from ..core.options import laid_over, read_options
from ..core.simulation import frozen
from ..core.world import BodyEvent
from ..errors import PyfieldError
from ..limits import MAX_PARTICLES, check_limit
from .body import Body, read_rect
from .program import PROGRAM
from .tables import tables_of

_FRAME = ("frame_left", "frame_top", "frame_width", "frame_height")
_OWN_COLOR = ("own_red", "own_green", "own_blue")


def snapshot_of(field: Any) -> dict[str, Any]:
    world, store = field.world, field.world.store
    if field.layers:
        raise PyfieldError("a field with a mechanics scene or another layer cannot be copied")
    if world.is_stepping:
        raise PyfieldError("a law cannot copy the field that is running it")
    field.follow_declarations()
    is_shown = store.engine_order is not None
    state = field.state()
    # The caller may still hold the arrays of `field.particles`.
    if is_shown:
        store.show_in_order()
    places = {body: place for place, body in enumerate(field.bodies)}
    return {
        "size": [field.width, field.height],
        "options": dict(field._own),
        "chapter": dict(field._chapter),
        "scrolling": field.scrolling,
        "density": field.density,
        "capacity": int(store.field["capacity"]),
        "named": field._named,
        "bodies": [_described(body, places) for body in places],
        "events": [[places[e.body], e.name, e.detail] for e in world.events if e.body in places],
        "states": {n: store.declared(n).owner for n in store.kept if store.declared(n).counted},
        "grids": dict(_grids(field)),
        **{name: value for name, value in state.items() if name != "values"},
    }


def _described(body: Body, places: Mapping[Body, int]) -> dict[str, Any]:
    shape = body.shape and {n: body.shape[n] for n in ("columns", "rows", "colors", *_FRAME)}
    return {
        "name": body.name,
        "forces": body.forces,
        "attributes": dict(body.attributes),
        "place": [body.rect, body._radii, body._lines, body._origin],
        "visible": body.visible,
        "touched": body.touched,
        "pair": places.get(body.pair),
        "own_color": [body.box[name] for name in _OWN_COLOR],
        "shape": shape,
    }


def _grids(field: Any) -> Iterator[tuple[str, str]]:
    """A grid's own name depends on what was declared before it, so it goes by its user."""
    for name, one in field.world.planner.grids.items():
        yield f"{one.force.name} {[*one.force.cells].index(name)}", name


def tables_in(field: Any) -> dict[str, Table]:
    owners = [one.force for body in field.bodies for one in body.applied]
    names = {owner.name for owner in owners}
    looks: list[Any] = [look for look in PROGRAM.other_looks.values() if look.force in names]
    return {
        f"{owner.name}: {name}": table
        for owner in dict.fromkeys([*owners, *field.world.looks, *looks])
        for name, table in tables_of(owner).items()
    }


def rebuilt(kind: Any, saved: Mapping[str, Any]) -> Any:
    """A new field of that class. It makes no use of the class's own `__init__`."""
    _check_declared(saved)
    own, chapter = (_options(saved[part]) for part in ("options", "chapter"))
    field = kind.__new__(kind)
    field._open(*saved["size"], {"count": 0}, in_page=False)
    world = field.world
    # The capacity sets the cells of a search, and with them the order of its sums.
    check_limit(saved["capacity"], MAX_PARTICLES, "particles")
    world.store.reserve(saved["capacity"])
    field.density, field.scrolling, field._named = (
        saved["density"],
        saved["scrolling"],
        saved["named"],
    )
    field._change(own, chapter, False)
    world.bodies = [_body(field, one) for one in saved["bodies"]]
    for body, one in zip(world.bodies, saved["bodies"], strict=True):
        body.pair = None if one["pair"] is None else world.bodies[one["pair"]]
    defaults = laid_over(PROGRAM, {}, {})
    fading = [[defaults | _options(values), *rest] for values, *rest in saved["fading"]]
    arrays = _with_these_grids(field, saved)
    field.take_state({**saved, "arrays": arrays, "fading": fading, "values": field.values})
    if field.count != len(arrays["field/id"]):
        raise PyfieldError("the count of particles is not the length of their arrays")
    world.events = [BodyEvent(world.bodies[at], *event) for at, *event in saved["events"]]
    return field


def _options(saved: Mapping[str, Any]) -> dict[str, Any]:
    known = {name: frozen(value) for name, value in saved.items() if value is not None}
    return read_options(PROGRAM, known)


def _check_declared(saved: Mapping[str, Any]) -> None:
    for name in (name for body in saved["bodies"] for name in body["forces"]):
        if name not in PROGRAM.forces and name not in PROGRAM.stock:
            raise PyfieldError(f'the force "{name}" is not declared yet; run its @force first')
    for name in (saved[part].get("render") for part in ("options", "chapter")):
        if name and name not in PROGRAM.looks:
            raise PyfieldError(f'the look "{name}" is not declared yet; run its @look first')
    for name, owner in saved["states"].items():
        if name not in PROGRAM.columns:
            cure = f'run the declaration of "{owner}" first'
            raise PyfieldError(f'the state "{name}" is not declared yet; {cure}')


def _body(field: Any, saved: Mapping[str, Any]) -> Body:
    body: Body = field.open_body(saved["name"], read_rect(saved["place"][0]))
    body.visible, body.touched = saved["visible"], saved["touched"]
    body.set_own_color(saved["own_color"])
    if shape := saved["shape"]:
        # The pixels come with the rest of the state.
        blank = np.zeros(int(4 * shape["columns"] * shape["rows"]), np.uint8)
        body.take_shape(blank, int(shape["columns"]), [shape[n] for n in _FRAME], shape["colors"])
    body.read_markup({name: frozen(value) for name, value in saved["attributes"].items()})
    body.place(*saved["place"])
    return body


def _with_these_grids(field: Any, saved: Mapping[str, Any]) -> dict[str, Any]:
    now = dict(_grids(field))
    names = {name: now.get(user) for user, name in saved["grids"].items()}
    arrays = {}
    for path, bits in saved["arrays"].items():
        block, _, entry = path.rpartition("/")
        if block in names:
            grid = field.world.grids.get(names[block])
            if grid is None or len(grid.column(entry)) != len(bits):
                user = block.rpartition("_grid")[0]
                raise PyfieldError(f'a grid of "{user}" is gone, or has another cell than it had')
            block = grid.name
        arrays[f"{block}/{entry}"] = bits
    return arrays
