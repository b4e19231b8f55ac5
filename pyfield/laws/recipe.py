"""Lift a body's laws over the particles. Range, conditions, modifiers and mass are handled here."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from ..compiler.graph import Value
from ..compiler.lowering import lower
from ..compiler.stage import Results, Source
from ..compiler.symbols import Symbol, node_of
from ..limits import MAX_COORDINATE
from .declarations import Declaration
from .effect import Effect, Modulation, capped
from .purity import inputs_of
from .views import BodyView, Moment, ParticleView

CONDITIONS: dict[str, Callable[[ParticleView], Value]] = {
    "fast": lambda p: p.vx * p.vx + p.vy * p.vy > 0.9,
    "slow": lambda p: p.vx * p.vx + p.vy * p.vy < 0.22,
    "hot": lambda p: p.heat > 0.3,
    "cool": lambda p: p.heat < 0.08,
}
NOT_FINITE = "not_finite"


class LawError(Exception):
    """A law raised, or returned something that is no effect. The cause is chained."""

    def __init__(self, declaration: Declaration, cause: Exception) -> None:
        super().__init__(f"{declaration.name}: {cause}")
        self.declaration, self.cause = declaration, cause

    def located(self) -> str:
        """The cause, with the deepest line of the law's own file that led to it."""
        what = f"{type(self.cause).__name__}: {self.cause}"
        code = getattr(self.declaration.law, "__code__", None)
        if code is None:
            return what
        line, trace = code.co_firstlineno, self.cause.__traceback__
        while trace:
            if trace.tb_frame.f_code.co_filename == code.co_filename:
                line = trace.tb_lineno
            trace = trace.tb_next
        return f'File "{code.co_filename}", line {line}: {what}'


class Term(NamedTuple):
    """One force of a body: its block of uniforms, their names, and its text parameters."""

    declaration: Declaration
    block: str
    names: tuple[str, ...]
    fixed: tuple[tuple[str, Hashable], ...]


@dataclass(frozen=True)
class BodyRecipe:
    """Everything about a body that shapes its kernel. Its numbers are not here."""

    terms: tuple[Term, ...]
    engaged: bool = False
    shaped: bool = False
    conditions: tuple[str, ...] = ()
    affects: tuple[int, ...] = ()
    has_mass: bool = False
    has_held: bool = False
    screened: bool = False
    # A law on it has been seen to depend on more than its arguments.
    fickle: bool = False

    def __call__(self, source: Source) -> Results:
        moment = Moment(source, shaped=self.shaped)
        factor, allowed = self.modulation(moment)
        sums: dict[str, Value] = {}
        for term in self.terms:
            if term.declaration.modulates:
                continue
            try:
                effect = _as_effect(self.ask(term, moment, factor))
                in_reach = None
                if not term.declaration.boxed:
                    in_reach = moment.d < source.uniform(f"{term.block}.reach")
                mask = _all_of(in_reach, allowed, effect.where)
                if term.declaration.guarded:
                    effect = _guarded(effect, moment)
                self._apply(effect, mask, moment)
            except Exception as error:
                raise LawError(term.declaration, error) from error
            sums |= {f"{term.block}.{k}": _pick(mask, v, 0) for k, v in effect.tally.items()}
        return Results(moment.changed, sums)

    def ask(self, term: Term, moment: Moment, factor: Value = None) -> Any:
        p = ParticleView(moment, term.block, copies=not term.declaration.built_in)
        body = BodyView(
            moment.source,
            term.block,
            term.names,
            dict(term.fixed),
            engaged=self.engaged,
            factor=factor,
        )
        if not term.declaration.built_in and isinstance(moment.column("x"), Symbol):
            return inputs_of(term.declaration).trace(p, body)
        return term.declaration.law(p, body)

    def modulation(self, moment: Moment) -> tuple[Value, Value]:
        """The factor on every force's strength and the mask of where they act; None for neither."""
        p = ParticleView(moment, "", copies=False)
        masks = [CONDITIONS[name](p) for name in self.conditions]
        if self.affects:
            masks.append(reduce(operator.or_, (p.species == kind for kind in self.affects)))
        factors = [moment.column("shield")] if self.screened else []
        for term in self.terms:
            if term.declaration.modulates:
                try:
                    strength, where = Modulation._make(self.ask(term, moment))
                except Exception as error:
                    raise LawError(term.declaration, error) from error
                masks.append(where)
                factors += [] if strength is None else [strength]
        return reduce(operator.mul, factors) if factors else None, _all_of(*masks)

    def _apply(self, effect: Effect, mask: Value, moment: Moment) -> None:
        def change(name: str, value: Value, where: Value = mask) -> None:
            moment.changed[name] = _pick(where, value, moment.column(name))

        for name, value in effect.columns.items():
            change(name, value)
        velocity = ("vx", "vy")
        for name, value in zip(velocity, effect.velocity or (), strict=False):
            change(name, value)
        for name, value in zip(velocity, effect.push or (), strict=False):
            push = value / moment.column("mass") if self.has_mass else value
            moment.changed[name] = moment.column(name) + _pick(mask, push, 0)
        if effect.drag is not None:
            drag = _pick(mask, effect.drag, np.float32(1))
            moment.changed |= {name: moment.column(name) * drag for name in velocity}
        if effect.cap:
            for name, value in zip(velocity, capped(*map(moment.column, velocity)), strict=True):
                change(name, value)
        if effect.position:
            free = _all_of(mask, moment.column("holder") == 0 if self.has_held else None)
            for name, value in zip("xy", effect.position, strict=True):
                change(name, value, free)
        if effect.heat is not None:
            change("heat", effect.heat, _all_of(mask, effect.heat > moment.column("heat")))


def _as_effect(result: object) -> Effect:
    if isinstance(result, Effect):
        return result
    if isinstance(result, tuple | list | np.ndarray) and len(result) == 2:
        return Effect(push=(result[0], result[1]))
    found = "nothing" if result is None else "something else"
    raise TypeError(f"a law returns (dvx, dvy) or an Effect, and this one returned {found}")


def _guarded(effect: Effect, moment: Moment) -> Effect:
    """Replace what is not finite by what changes nothing, and count it."""
    faults: list[Value] = []

    def sound(value: Value, instead: Value) -> Value:
        x = moment.column("x")
        if isinstance(x, Symbol):
            # Fail here if the law cannot be compiled, while it is known whose law it is.
            lower([node_of(value)])
        else:
            value = np.broadcast_to(np.asarray(value, np.float32), x.shape)
        finite = abs(value) < np.inf
        faults.append(~np.asarray(finite) if isinstance(finite, bool) else ~finite)
        return np.where(finite, np.clip(value, -MAX_COORDINATE, MAX_COORDINATE), instead)

    def sound_pair(pair: Any, instead: tuple[Value, Value]) -> Any:
        return (
            None
            if pair is None
            else tuple(sound(*both) for both in zip(pair, instead, strict=True))
        )

    column = moment.column
    effect = effect._replace(
        velocity=sound_pair(effect.velocity, (column("vx"), column("vy"))),
        push=sound_pair(effect.push, (0, 0)),
        position=sound_pair(effect.position, (column("x"), column("y"))),
        drag=None if effect.drag is None else sound(effect.drag, 1),
        heat=None if effect.heat is None else np.minimum(sound(effect.heat, 0), 1),
        columns={name: sound(value, column(name)) for name, value in effect.columns.items()},
    )
    return effect._replace(tally={**effect.tally, NOT_FINITE: reduce(operator.or_, faults, False)})


def _all_of(*masks: Value) -> Value:
    given = [mask for mask in masks if mask is not None]
    return reduce(np.logical_and, given) if given else None


def _pick(mask: Value, yes: Value, no: Value) -> Value:
    return yes if mask is None else np.where(mask, yes, no)
