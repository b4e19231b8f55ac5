"""Kernels that lift a force's stages over the particles. Range, modifiers and mass are here."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from operator import length_hint, or_
from typing import Any

import numpy as np

from ..compiler.graph import NotTraceable, Value
from ..compiler.kernel import OTHER, Results, Source, is_tracing
from ..limits import MAX_COORDINATE
from ..markup.colors import read_color
from .columns import AMBIENT, CHANNELS, undeclared
from .declarations import Declaration, Stage, registry
from .effect import Effect, Modulation, capped
from .grids import Grid
from .params import DEFAULT_RANGE
from .views import BodyView, NeighbourView, ParticleView, Variant, lattice_of, random

_LARGEST_HALO, _ENGAGED_HALO = 420.0, 0.7
_VELOCITY = ("vx", "vy")


class LawError(Exception):
    """A function of yours raised, or returned what it must not. The cause is chained."""

    def __init__(self, culprit: Any, function: Any, cause: BaseException) -> None:
        super().__init__(f"{culprit.name}: {cause}")
        self.culprit, self.function, self.cause = culprit, function, cause

    def located(self) -> str:
        """The cause, with the deepest line of the function's own file that led to it."""
        what = f"{type(self.cause).__name__}: {self.cause}"
        code = getattr(self.function, "__code__", None)
        if code is None:
            return what
        line, trace = code.co_firstlineno, self.cause.__traceback__
        while trace:
            if trace.tb_frame.f_code.co_filename == code.co_filename:
                line = trace.tb_lineno
            trace = trace.tb_next
        return f'File "{code.co_filename}", line {line}: {what}'


class blamed:  # noqa: N801 - it is used like a function, and a generator would slow every pass
    def __init__(self, culprit: Any, function: Any) -> None:
        self._who = culprit, function

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if error is not None and not isinstance(error, (LawError, NotTraceable, KeyboardInterrupt)):
            raise LawError(*self._who, error) from error


def derived(
    declaration: Declaration, given: Mapping[str, Value], engaged: bool
) -> dict[str, Value]:
    """The numbers that follow from a force's parameters, which may be floats or symbols."""
    bounded = given["range"] > 0
    # Unbounded laws that also use the range as a length get the default for that.
    rest_range = given["range"] + DEFAULT_RANGE * (1 - bounded)
    factors = declaration.engaged if engaged else (1, 1)
    values = {**given, "range": rest_range * factors[0], "strength": given["strength"] * factors[1]}
    reach = values["range"]
    if declaration.reach:
        with blamed(declaration, declaration.reach):
            reach = one_number(declaration.reach(values) * 1.0, "reach=")
    angle = np.radians(given["angle"])
    return {
        "strength": values["strength"],
        "range": values["range"],
        "hx": np.cos(angle),
        "hy": np.sin(angle),
        "_inverse_range": bounded / np.maximum(values["range"], 1e-6),
        "_reach": np.where(bounded, reach, np.inf) if "range" in declaration.params else reach,
        "_halo": np.minimum(rest_range, _LARGEST_HALO) * (_ENGAGED_HALO if engaged else 1),
    }


def each(source: Source, stage: Stage, variant: Variant) -> Results:
    declaration = stage.declaration
    p, body = ParticleView(source, stage, variant), BodyView(source, stage, variant)
    with blamed(declaration, stage.function):
        effect = as_effect(stage(p, body))
        if stage.at == "law" and variant.ambient and declaration.layer:
            effect = as_effect(declaration.layer(p, body, effect))
        return _applied(effect, p, source, stage, variant)


def once(source: Source, stage: Stage, variant: Variant) -> Results:
    """The function gives a dict: new values for what the body keeps, or amounts for grids."""
    numbers, deposits = {}, {}
    body = BodyView(source, stage, variant)
    with blamed(stage.declaration, stage.function):
        for name, given in (stage(body) or {}).items():
            given = one_number(given, f'a stage of the kind "once", for "{name}",')
            value = np.where(abs(given) < np.inf, given, np.float32(0))
            if isinstance(name, Grid):
                node = lattice_of(source, name).nearest(body.x, body.y)
                deposits[f"{name.name}.values"] = node, value
            elif name in stage.declaration.body_state:
                numbers[f"force.{name}"] = value
            else:
                raise NameError(f'the body keeps no "{name}"; declare it in body_state=')
    if "force.load" in numbers:
        numbers["box.load"] = numbers["force.load"]
        numbers["field.load"] = np.maximum(source.number("field.load"), numbers["force.load"])
    return Results(numbers=numbers, deposits=deposits)


def over_pairs(source: Source, stage: Stage, variant: Variant) -> Results:
    """Sum the law over each particle's neighbours, into scratch space for `from_pairs`."""
    p, body = ParticleView(source, stage, variant), BodyView(source, stage, variant)
    q = NeighbourView(source, stage)
    with blamed(stage.declaration, stage.function):
        effect = as_effect(stage(p, q, body))
        for part, value in effect._asdict().items():
            if part not in ("push", "state", "where") and value is not Effect._field_defaults[part]:
                cure = "sum it into state, and use that in a stage"
                raise TypeError(f"a sum over pairs gives a push or state, and no {part}; {cure}")
        terms = dict(_named(_VELOCITY, effect.push or (0, 0), "push")) | dict(effect.state)
        for name in effect.state.keys() - stage.declaration.columns.keys():
            raise NameError(f'particles have no state "{name}"; declare it in state=')
        near = _all_of(q._distance < body.radius, effect.where)
        sums = {f"_sum_{n}": np.where(near, value, 0) for n, value in terms.items()}
    flags = {f"force._sums_{name}": name in terms for name in stage.declaration.columns}
    return Results(numbers=flags, sums=sums)


def from_pairs(source: Source, stage: Stage, variant: Variant) -> Results:
    state = {
        name: np.where(
            source.number(f"force._sums_{name}") > 0,
            source.column(f"_sum_{name}"),
            source.column(name),
        )
        for name in stage.declaration.columns
    }
    effect = Effect(push=(source.column("_sum_vx"), source.column("_sum_vy")), state=state)
    return _applied(effect, ParticleView(source, stage, variant), source, stage, variant)


def candidates(source: Source, stage: Stage, variant: Variant) -> Results:
    """Where each particle is, and how far off it can meet another; 0 keeps it out."""
    if stage.kind == "pair":
        reach = np.maximum(source.number("force.radius"), 1e-3)
    else:
        # Both partners must be in range, or momentum would leak across the rim.
        p = ParticleView(source, stage, variant)
        acts = _all_of(_mask(p, source, stage, variant), ~p.held if variant.has_held else None)
        reach = _pick(acts, 2 * np.maximum(source.column("size"), 1), 0)
    return Results({"_near_x": source.column("x"), "_near_y": source.column("y"), "_near": reach})


def contact(source: Source, stage: Stage, variant: Variant) -> Results:
    """The law gives an effect for each of two particles that may touch."""
    p, body = ParticleView(source, stage, variant), BodyView(source, stage, variant)
    columns = {}
    with blamed(stage.declaration, stage.function):
        effects = stage(p, NeighbourView(source, stage), body)
        for side, effect in zip(("", OTHER), effects, strict=True):
            values = dict(zip(_VELOCITY, effect.velocity or (), strict=False))
            values |= dict(zip("xy", effect.position or (), strict=False)) | dict(effect.state)
            for name, value in values.items():
                sound = _all_of(effect.where, None if stage.built_in else abs(value) < np.inf)
                columns[side + name] = _pick(sound, value, source.column(side + name))
    return Results(columns)


def as_effect(result: object) -> Effect:
    if isinstance(result, Effect):
        return result
    if isinstance(result, Modulation):
        raise TypeError('a law that returns a Modulation is declared with kind="modifier"')
    if isinstance(result, tuple | list | np.ndarray) and len(result) == 2:
        return Effect(push=(result[0], result[1]))
    found = "nothing" if result is None else "something else"
    raise TypeError(f"a law returns (dvx, dvy) or an Effect, and this one returned {found}")


def _mask(p: ParticleView, source: Source, stage: Stage, variant: Variant) -> Value:
    reach, in_reach = source.number("force._reach"), None
    if stage.everywhere or stage.kind == "source":
        pass
    elif not stage.declaration.boxed:
        in_reach = p._distance < reach
    elif not stage.built_in:  # Ours say where themselves.
        across, down = (source.number(f"box.half_{side}") + reach for side in ("width", "height"))
        in_reach = (abs(p._to_centre[0]) <= across) & (abs(p._to_centre[1]) <= down)
    return _all_of(in_reach, source.column("_allowed") > 0 if variant.filtered else None)


def _applied(
    effect: Effect, p: ParticleView, source: Source, stage: Stage, variant: Variant
) -> Results:
    declaration = stage.declaration
    changed: dict[str, Value] = {}
    faults: list[Value] = []
    mask = _all_of(_mask(p, source, stage, variant), effect.where)

    def column(name: str) -> Value:
        return changed[name] if name in changed else source.column(name)

    def sound(value: Value, instead: Value, low: float = -1e6, high: float = 1e6) -> Value:
        """What is not finite changes nothing, and is counted."""
        if not declaration.guarded:
            return value
        value = for_each(value, source)
        finite = abs(value) < np.inf
        faults.append(np.logical_not(finite))
        return np.where(finite, np.clip(value, low, high), instead)

    def change(name: str, value: Value, where: Value = mask, *bounds: float) -> None:
        changed[name] = _pick(where, sound(value, column(name), *bounds), column(name))

    for name in effect.columns:
        registry.columns.setdefault(name, undeclared(declaration.name))
    for name, value in {**effect.columns, **effect.state}.items():
        if name not in registry.columns or name in ("id", "seed"):
            raise NameError(f'particles have no state "{name}"; declare it in state=')
        change(name, value, mask, *(registry.columns[name].bounds or ()))
    if effect.color is not None:
        color = read_color(effect.color) if isinstance(effect.color, str) else effect.color
        for name, value in _named(CHANNELS, color, "color"):
            change(name, value, mask, 0, 255)
    for name, value in (("size", effect.size), ("opacity", effect.opacity), ("z", effect.z)):
        if value is not None:
            change(name, value, mask, *(registry.columns[name].bounds or ()))
    if effect.life is not None:
        lasts = _all_of(mask, source.column("origin") >= AMBIENT)
        expires = source.number("field.step") + sound(effect.life, 0)
        changed["expires"] = np.where(lasts, expires, source.column("expires"))
    if effect.release is not None:
        freed = _all_of(mask, effect.release, column("holder") != 0)
        changed["holder"] = np.where(freed, 0, column("holder"))
        # Its time ran on while it was held, and it must not vanish without fading.
        lease = source.number("field.step") + 90 + 1400 * random(source, -1.0)
        renews = freed & (source.column("origin") == AMBIENT)
        changed["expires"] = np.maximum(column("expires"), np.where(renews, lease, -np.inf))
    if effect.hold is not None:
        if not declaration.holds:
            raise TypeError("a law that holds particles is declared with holds=True")
        taken = _all_of(mask, effect.hold)
        changed["holder"] = np.where(taken, source.number("force._key"), column("holder"))

    for name, value in _named(_VELOCITY, effect.velocity, "velocity"):
        change(name, value)
    for name, value in _named(_VELOCITY, effect.push, "push"):
        push = sound(value, 0) / source.column("mass") if variant.has_mass else sound(value, 0)
        changed[name] = column(name) + _pick(mask, push, 0)
    if effect.drag is not None:
        drag = _pick(mask, sound(effect.drag, 1), np.float32(1))
        changed |= {name: column(name) * drag for name in _VELOCITY}
    if effect.cap:
        slowed = capped(column("vx"), column("vy"), source.number("field.max_speed"))
        changed |= {n: _pick(mask, v, column(n)) for n, v in zip(_VELOCITY, slowed, strict=True)}
    if effect.position is not None:
        free = None
        if variant.has_held:
            free = (column("holder") == 0) | (column("holder") == source.number("force._key"))
        for name, value in _named("xy", effect.position, "position"):
            change(name, value, _all_of(mask, free), -MAX_COORDINATE, MAX_COORDINATE)
            if stage.at in ("moved", "end", "leave") or stage.kind == "source":
                # No move follows, and the jump must not be drawn as a flight.
                jumped = changed[name] != source.column(name)
                changed[f"last_{name}"] = np.where(jumped, changed[name], column(f"last_{name}"))
    if effect.heat is not None:
        heat = sound(effect.heat, 0, 0, 1)
        changed["heat"] = np.where(_all_of(mask, heat > column("heat")), heat, column("heat"))

    sums = {}
    for name, value in {**effect.tally, **effect.sums}.items():
        if name in declaration.body_state:
            sums[f"force.{name}"] = _pick(mask, sound(value, 0, -1e30, 1e30), 0)
        elif name in effect.sums:
            raise NameError(f'the body has no sum "{name}"; declare it in sums=')
    deposits = {}
    for grid, amount in effect.deposit.items():
        node = lattice_of(source, grid).nearest(source.column("x"), source.column("y"))
        deposits[f"{grid.name}.added"] = node, _pick(mask, sound(amount, 0), 0)
    if faults:
        sums["force._faults"] = _all_of(mask, reduce(or_, faults))
    return Results(changed, sums=sums, deposits=deposits)


def one_number(value: Value, what: str) -> Value:
    if is_tracing() or not np.ndim(value):
        return value
    if np.size(value) != 1:
        raise ValueError(f"{what} gives one number, not {np.size(value)}")
    return np.ravel(value)[0]


def for_each(value: Value, source: Source) -> Value:
    """In numpy, a value for each particle."""
    if is_tracing():
        return value
    count = len(source.column("x"))
    if np.shape(value) not in ((), (1,), (count,)):
        given = " by ".join(map(str, np.shape(value)))
        raise ValueError(
            f"a law gives one value, or one for each of {count} particles, not {given}"
        )
    return np.broadcast_to(np.asarray(value, np.float32), count)


def _named(names: Any, values: Any, what: str) -> Any:
    if values is None:
        return ()
    if (given := length_hint(values, 1)) != len(names):
        raise TypeError(f"{what} has {len(names)} parts, ({', '.join(names)}), not {given}")
    return zip(names, values, strict=True)


def _all_of(*masks: Value) -> Value:
    both = None
    for mask in masks:
        if mask is not None:
            both = mask if both is None else np.logical_and(both, mask)
    return both


def _pick(mask: Value, yes: Value, no: Value) -> Value:
    return yes if mask is None else np.where(mask, yes, no)
