"""Kernels for what scales or limits a body's forces: its conditions and the modifiers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ..compiler.graph import Value
from ..compiler.kernel import Results, Source, is_tracing, whole_index
from ..core.program import Variant
from ..limits import MAX_SPECIES
from .declarations import Stage
from .effect import Modulation
from .lifting import blamed, for_each, one_number
from .views import LEAST_GAIN, BodyView, ColumnView, ParticleView

CONDITIONS: dict[str, Callable[[ColumnView], Value]] = {
    "fast": lambda p: p.vx * p.vx + p.vy * p.vy > 0.9,
    "slow": lambda p: p.vx * p.vx + p.vy * p.vy < 0.22,
    "hot": lambda p: p.heat > 0.3,
    "cool": lambda p: p.heat < 0.08,
}


def open_body(source: Source, variant: Variant, conditional: bool, screened: bool) -> Results:
    """Note what the body's forces all go by, before the first of them changes anything."""
    columns: dict[str, Value] = {}
    if variant.grouped:
        columns |= {f"_found_{axis}": source.column(axis) for axis in "xy"}
    if variant.modulated:
        columns["_gain"] = source.column("_shield") if screened else 1.0
    if variant.filtered:
        columns["_allowed"] = _meets_conditions(source) if conditional else 1.0
    return Results(columns)


def modify(source: Source, stage: Stage, variant: Variant) -> Results:
    strength, where = _asked(source, stage, variant._replace(modulated=False))
    columns = {}
    if strength is not None:
        columns["_gain"] = source.column("_gain") * strength
    if where is not None:
        columns["_allowed"] = np.where(where, source.column("_allowed"), 0)
    return Results(columns)


def modify_centre(source: Source, stage: Stage, variant: Variant) -> Results:
    """The same factor for a resting particle at the body, for what acts there, such as a source."""
    strength, _ = _asked(_AtTheBody(source), stage, variant)
    factor = 1 if strength is None else one_number(strength, "a modifier beside a source")
    return Results(numbers={"modified._gain": source.number("modified._gain") * factor})


def shield(source: Source, stage: Stage, variant: Variant, conditional: bool) -> Results:
    """All screens multiply into one column, so that their number does not multiply the work."""
    product = source.column("_shield") * _passing(source, stage, variant, conditional)
    return Results({"_shield": np.where(product > 1e-30, product, 0)})


def unshield(source: Source, stage: Stage, variant: Variant, conditional: bool) -> Results:
    """A screen spares its own body."""
    spared = source.column("_gain") / _passing(source, stage, variant, conditional)
    return Results({"_gain": spared})


def _passing(source: Source, stage: Stage, variant: Variant, conditional: bool) -> Value:
    strength, where = _asked(source, stage, variant)
    factor = np.maximum(1.0 if strength is None else strength, LEAST_GAIN)
    acts = ParticleView(source, stage, variant).d < source.number("force._reach")
    acts = acts & _meets_conditions(source) if conditional else acts
    return np.where(acts, factor if where is None else np.where(where, factor, LEAST_GAIN), 1)


def _asked(source: Source, stage: Stage, variant: Variant) -> Modulation:
    with blamed(stage.declaration, stage.function):
        views = ParticleView(source, stage, variant), BodyView(source, stage, variant)
        strength, where = Modulation._make(stage(*views))
        if not stage.checked:
            return Modulation(strength, where)
        if strength is not None:
            strength = for_each(strength, source)
            strength = np.where(abs(strength) < np.inf, strength, 0)
        return Modulation(strength, None if where is None else for_each(where, source) != 0)


def _meets_conditions(source: Source) -> Value:
    p = ColumnView(source)
    meets = source.lookup("box.affects0", whole_index(p.species, MAX_SPECIES)) > 0
    for name, holds in CONDITIONS.items():
        meets = meets & (holds(p) | (source.number(f"box.{name}") == 0))
    # This lets a GPU leave the tests out for a body with no conditions.
    return meets | (source.number("box.conditional") == 0)


class _AtTheBody:
    def __init__(self, source: Source) -> None:
        self.number, self.lookup = source.number, source.lookup

    def column(self, name: str) -> Any:
        value = self.number(f"box.origin_{name}" if name in ("x", "y") else "field.zero")
        # A law of yours may do what only arrays can.
        return value if is_tracing() else np.full(1, value)
