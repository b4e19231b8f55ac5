"""Kernels that lift a force's stages over the particles. Range, modifiers and mass are here."""

from __future__ import annotations

from functools import reduce
from operator import length_hint, or_
from typing import Any

import numpy as np

from ..compiler.graph import NotTraceable, Value
from ..compiler.kernel import INDEX, RUNNING, Results, Source, is_tracing, whole_index
from ..core.program import Variant
from ..limits import MAX_COORDINATE
from ..markup.colors import read_color
from ..markup.params import DEFAULT_RANGE, STANDARD
from .columns import AMBIENT, CHANNELS
from .declarations import Declaration, Stage, registry
from .effect import Effect, Modulation, capped, rotated, warn_if_fractions
from .grids import Grid, Nodes, nearest_node
from .views import BodyView, ParticleView, buffer_entry, random

_LARGEST_HALO, _ENGAGED_HALO = 420.0, 0.7
VELOCITY = ("vx", "vy")


class LawError(Exception):
    """A checked function raised, or returned what it must not. The cause is chained."""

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


def derive(source: Source, declaration: Declaration, engaged: bool) -> Results:
    """The numbers that follow from a force's parameters."""
    names = {**STANDARD, **declaration.params}
    given = {name: source.number(f"force.{name}") for name in names}
    bounded = given["range"] > 0
    # Unbounded laws that also use the range as a length get the default for that.
    rest_range = np.where(bounded, given["range"], np.float32(DEFAULT_RANGE))
    factors = declaration.engaged if engaged else (1, 1)
    values = {**given, "range": rest_range * factors[0], "strength": given["strength"] * factors[1]}
    reach = values["range"]
    if declaration.reach:
        with blamed(declaration, declaration.reach):
            reach = one_number(declaration.reach(values) * 1.0, "reach=")
    # From the nearest right angle, so that a heading such as 90 is exactly down.
    quarters = np.rint(given["angle"] / 90)
    rest, turn = np.radians(given["angle"] - 90 * quarters), quarters % 4
    across, down = 1.0 * (turn == 0) - (turn == 2), 1.0 * (turn == 1) - (turn == 3)
    hx, hy = rotated(across, down, rest)
    found = {
        "strength": values["strength"],
        "range": values["range"],
        "hx": hx,
        "hy": hy,
        "_inverse_range": bounded / np.maximum(values["range"], 1e-6),
        "_reach": np.where(bounded, reach, np.inf) if "range" in declaration.params else reach,
        "_halo": np.minimum(rest_range, _LARGEST_HALO) * (_ENGAGED_HALO if engaged else 1),
    }
    return Results(numbers={f"force.{name}": value for name, value in found.items()})


def each(source: Source, stage: Stage, variant: Variant) -> Results:
    declaration = stage.declaration
    p, body = ParticleView(source, stage, variant), BodyView(source, stage, variant)
    with blamed(declaration, stage.function):
        effect = as_effect(stage(p, body))
        if stage.at == "law" and variant.ambient and declaration.layer:
            effect = as_effect(declaration.layer(p, body, effect))
        return applied(effect, p, source, stage, variant)


def once(source: Source, stage: Stage, variant: Variant) -> Results:
    """The function gives a dict: new values for what the body keeps, or amounts for grids."""
    numbers, deposits = {}, []
    body = BodyView(source, stage, variant)
    with blamed(stage.declaration, stage.function):
        for name, given in (stage(body) or {}).items():
            given = one_number(given, f'a stage of the kind "once", for "{name}",')
            value = np.where(abs(given) < np.inf, given, np.float32(0))
            if isinstance(name, Grid):
                node = nearest_node(source, name.block, body.x, body.y)
                deposits.append((f"{name.block}/values", node, value))
            elif name in stage.declaration.body_state:
                numbers[f"force.{name}"] = value
            else:
                raise NameError(f'the body keeps no "{name}"; declare it in body_state=')
    if "force.load" in numbers:
        numbers["box.load"] = numbers["force.load"]
        numbers["field.load"] = np.maximum(source.number("field.load"), numbers["force.load"])
    return Results(numbers=numbers, deposits=deposits)


def count_entries(source: Source, stage: Stage) -> Results:
    wanted = source.number(f"force.{stage.length}")
    return Results(
        numbers={"buffers.count": whole_index(wanted, source.number("buffers.capacity") + 1)}
    )


def over_buffers(source: Source, stage: Stage, variant: Variant) -> Results:
    """`function(index, body)` gives an `Effect` whose `state` is new entries for the buffers."""
    with blamed(stage.declaration, stage.function):
        index = source.column(INDEX)
        effect = as_effect(stage(index, BodyView(source, stage, variant)))
        entries = {buffer_entry(source, stage, n, 0)[0]: v for n, v in effect.state.items()}
        sums = {_sum_name(stage, name): value + 0 * index for name, value in effect.sums.items()}
        deposits = [
            (*buffer_entry(source, stage, name, place), amount)
            for name, (place, amount) in effect.deposit.items()
        ]
    return Results(entries, sums=sums, deposits=deposits)


def add_deposits(source: Source, grid: str) -> Results:
    values = source.column(f"{grid}/values") + source.column(f"{grid}/_added")
    return Results({f"{grid}/values": values, f"{grid}/_added": 0})


def advance_grid(source: Source, stage: Stage, grid: str) -> Results:
    with blamed(stage.declaration, stage.function):
        nodes = Nodes(source, grid)
        following = stage(nodes)
        if not is_tracing():
            following = np.broadcast_to(np.float32(following), nodes.values.shape).ravel()
        size = abs(following + 0 * source.column(INDEX))
    # Values that fade for ever would become denormal, and slow.
    sound = np.where((size > 1e-12) & (size < 1e30), following, 0)
    faults = {f"{RUNNING}force._faults": ~(size < 1e30)} if stage.checked else {}
    return Results({f"{grid}/_following": sound}, sums=faults)


def take_following(source: Source, grid: str) -> Results:
    values, following = (source.column(f"{grid}/{name}") for name in ("values", "_following"))
    return Results({f"{grid}/previous": values, f"{grid}/values": following})


def _sum_name(stage: Stage, name: str) -> str:
    if name not in stage.declaration.body_state:
        raise NameError(f'the body has no sum "{name}"; declare it in sums=')
    return f"force.{name}"


def as_effect(result: object) -> Effect:
    if isinstance(result, Effect):
        return result
    if isinstance(result, Modulation):
        raise TypeError('a law that returns a Modulation is declared with kind="modifier"')
    if isinstance(result, tuple | list | np.ndarray) and len(result) == 2:
        return Effect(push=(result[0], result[1]))
    found = "nothing" if result is None else "something else"
    raise TypeError(f"a law returns (dvx, dvy) or an Effect, and this one returned {found}")


def acts_on(p: ParticleView, source: Source, stage: Stage, variant: Variant) -> Value:
    reach, in_reach = source.number("force._reach"), None
    if stage.everywhere or stage.kind == "source":
        pass
    elif not stage.declaration.boxed:
        in_reach = p._distance < reach
    else:
        across, down = (source.number(f"box.half_{side}") + reach for side in ("width", "height"))
        in_reach = (abs(p._to_centre[0]) <= across) & (abs(p._to_centre[1]) <= down)
    own = source.column(stage.marked) == source.number("force._key") if stage.marked else None
    return all_of(in_reach, own, source.column("_allowed") > 0 if variant.filtered else None)


def applied(
    effect: Effect, p: ParticleView, source: Source, stage: Stage, variant: Variant
) -> Results:
    declaration = stage.declaration
    changed: dict[str, Value] = {}
    faults: list[Value] = []
    mask = all_of(acts_on(p, source, stage, variant), effect.where)

    def column(name: str) -> Value:
        return changed[name] if name in changed else source.column(name)

    def sound(value: Value, instead: Value, low: float = -1e6, high: float = 1e6) -> Value:
        """What is not finite changes nothing, and is counted."""
        if not declaration.checked:
            return value
        value = for_each(value, source)
        finite = abs(value) < np.inf
        faults.append(np.logical_not(finite))
        return np.where(finite, np.clip(value, low, high), instead)

    def change(name: str, value: Value, where: Value = mask, *bounds: float) -> None:
        changed[name] = pick(where, sound(value, column(name), *bounds), column(name))

    for name, value in effect.state.items():
        if name not in registry.columns or name in ("id", "seed"):
            raise NameError(f'particles have no state "{name}"; declare it in state=')
        change(name, value, mask, *(registry.columns[name].bounds or ()))
    if effect.color is not None:
        color = read_color(effect.color) if isinstance(effect.color, str) else effect.color
        for name, value in named(CHANNELS, color, "color"):
            change(name, value, mask, 0, 255)
        if declaration.checked:
            warn_if_fractions(color)
    for name, value in (("size", effect.size), ("opacity", effect.opacity), ("z", effect.z)):
        if value is not None:
            change(name, value, mask, *(registry.columns[name].bounds or ()))
    if effect.life is not None:
        lasts = all_of(mask, source.column("origin") >= AMBIENT)
        expires = source.number("field.step") + sound(effect.life, 0)
        changed["expires"] = np.where(lasts, expires, source.column("expires"))
    if effect.release is not None:
        freed = all_of(mask, effect.release, column("holder") != 0)
        changed["holder"] = np.where(freed, 0, column("holder"))
        # Its time ran on while it was held, and it must not vanish without fading.
        lease = source.number("field.step") + 90 + 1400 * random(source, -1.0)
        renews = freed & (source.column("origin") == AMBIENT)
        changed["expires"] = np.maximum(column("expires"), np.where(renews, lease, -np.inf))
    if effect.hold is not None:
        if not declaration.holds:
            raise TypeError("a law that holds particles is declared with holds=True")
        taken = all_of(mask, effect.hold)
        changed["holder"] = np.where(taken, source.number("force._key"), column("holder"))

    for name, value in named(VELOCITY, effect.velocity, "velocity"):
        change(name, value)
    for name, value in named(VELOCITY, effect.push, "push"):
        push = sound(value, 0) / source.column("mass") if variant.has_mass else sound(value, 0)
        changed[name] = column(name) + pick(mask, push, 0)
    if effect.drag is not None:
        drag = pick(mask, sound(effect.drag, 1), np.float32(1))
        changed |= {name: column(name) * drag for name in VELOCITY}
    if effect.cap:
        slowed = capped(column("vx"), column("vy"), source.number("field.max_speed"))
        changed |= {n: pick(mask, v, column(n)) for n, v in zip(VELOCITY, slowed, strict=True)}
    if effect.position is not None:
        free = None
        if variant.has_held:
            free = (column("holder") == 0) | (column("holder") == source.number("force._key"))
        for name, value in named("xy", effect.position, "position"):
            change(name, value, all_of(mask, free), -MAX_COORDINATE, MAX_COORDINATE)
            if stage.at in ("moved", "end", "leave") or stage.kind == "source":
                # No move follows, and the jump must not be drawn as a flight.
                jumped = changed[name] != source.column(name)
                changed[f"last_{name}"] = np.where(jumped, changed[name], column(f"last_{name}"))
    if effect.heat is not None:
        heat = sound(effect.heat, 0, 0, 1)
        changed["heat"] = np.where(all_of(mask, heat > column("heat")), heat, column("heat"))

    sums = {
        _sum_name(stage, name): pick(mask, sound(value, 0, -1e30, 1e30), 0)
        for name, value in effect.sums.items()
    }
    deposits = []
    for target, given in effect.deposit.items():
        if isinstance(target, Grid):
            node = nearest_node(source, target.block, source.column("x"), source.column("y"))
            entry, amount = (f"{target.block}/_added", node), given
        else:
            entry, amount = buffer_entry(source, stage, target, given[0]), given[1]
        deposits.append((*entry, pick(mask, sound(amount, 0), 0)))
    if faults:
        sums[f"{RUNNING}force._faults"] = all_of(mask, reduce(or_, faults))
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


def named(names: Any, values: Any, what: str) -> Any:
    if values is None:
        return ()
    if (given := length_hint(values, 1)) != len(names):
        raise TypeError(f"{what} has {len(names)} parts, ({', '.join(names)}), not {given}")
    return zip(names, values, strict=True)


def all_of(*masks: Value) -> Value:
    both = None
    for mask in masks:
        if mask is not None:
            both = mask if both is None else np.logical_and(both, mask)
    return both


def pick(mask: Value, yes: Value, no: Value) -> Value:
    return yes if mask is None else np.where(mask, yes, no)
