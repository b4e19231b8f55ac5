"""Kernels for what acts between particles: pair laws, sums over neighbours, and contacts."""

from __future__ import annotations

import numpy as np

from ..compiler.graph import Value
from ..compiler.kernel import OTHER, Results, Source
from ..core.program import Variant
from .declarations import Stage
from .effect import Effect
from .lifting import VELOCITY, acts_on, all_of, applied, as_effect, blamed, named, pick
from .views import BodyView, NeighbourView, ParticleView

_ANY_DISTANCE = 1e9


def search_columns(x: Value, y: Value, radius: Value, seeks: Value, block: str = "") -> Results:
    """Where each row is, how far off it can be met (0 keeps it out), and whether it gathers."""
    columns = {"_near_x": x, "_near_y": y, "_near": radius, "_seeks": seeks}
    return Results({block + name: value for name, value in columns.items()})


def radius_of(source: Source, stage: Stage) -> Value:
    name = stage.gathering.radius
    if name not in stage.declaration.numbers:
        return np.float32(_ANY_DISTANCE)
    return np.maximum(source.number(f"force.{name}"), 1e-3)


def candidates(source: Source, stage: Stage, variant: Variant) -> Results:
    """Those within the body's reach gather, from those up to one radius beyond it."""
    how, radius, reach = stage.gathering, radius_of(source, stage), source.number("force._reach")
    x, y = source.column("x"), source.column("y")
    distance = ParticleView(source, stage, Variant(shaped=variant.shaped))._distance
    if stage.everywhere or stage.declaration.boxed:
        reach = np.inf
    seeks = all_of(distance < reach, source.column(how.where) > 0 if how.where else None)
    # Across a periodic edge, a neighbour may be any distance from the body.
    beyond = np.where(source.number("field.periodic") > 0, _ANY_DISTANCE, radius)
    near = all_of(distance < reach + beyond, source.column(how.among) > 0 if how.among else None)
    columns = search_columns(x, y, np.where(near, radius, 0), seeks).columns
    unmet = dict.fromkeys(how.names, 0.0) | dict.fromkeys(how.names[: how.least], np.inf)
    if how.estimate is None:
        return Results({**columns, **unmet})
    x, y = x - source.number("box.origin_x"), y - source.number("box.origin_y")
    survey = {"sum_x": x, "sum_y": y, "sum_squares": x * x + y * y, "sources": 1}
    sums = {f"force._{name}": np.where(near, value, 0) for name, value in survey.items()}
    return Results({**columns, **unmet}, sums={**sums, "force._seekers": seeks})


def terms_of(source: Source, stage: Stage, variant: Variant) -> tuple[dict[str, Value], Value]:
    """What a gathering function gives for a pair, and the pair's distance."""
    names, q = stage.gathering.names, NeighbourView(source, stage, variant)
    with blamed(stage.declaration, stage.function):
        found = stage(ParticleView(source, stage, variant), q, BodyView(source, stage, variant))
        values = found if isinstance(found, tuple | list) else [found]
        return dict(named(names, values, "what it gathers")), q._distance


def gather(source: Source, stage: Stage, variant: Variant) -> Results:
    how, (terms, distance) = stage.gathering, terms_of(source, stage, variant)
    near, first = distance < radius_of(source, stage), how.names[0]
    if how.least:
        return Results(sums={**terms, first: np.where(near, terms[first], np.inf)}, least=first)
    terms |= {"_met": 1} if how.mean else {}
    return Results(sums={name: np.where(near, term, 0) for name, term in terms.items()})


def take_means(source: Source, stage: Stage) -> Results:
    met = np.maximum(source.column("_met"), 1)
    return Results({name: source.column(name) / met for name in stage.gathering.names})


def over_pairs(source: Source, stage: Stage, variant: Variant) -> Results:
    """Sum a pair law over each particle's neighbours, into scratch space for `from_pairs`."""
    p, body = ParticleView(source, stage, variant), BodyView(source, stage, variant)
    q = NeighbourView(source, stage, variant)
    with blamed(stage.declaration, stage.function):
        effect = as_effect(stage(p, q, body))
        for part, value in effect._asdict().items():
            if part not in ("push", "state", "where") and value is not Effect._field_defaults[part]:
                cure = "gather it, and use that in a law"
                raise TypeError(f"a sum over pairs gives a push or state, and no {part}; {cure}")
        push = (0, 0) if effect.push is None else effect.push
        terms = dict(named(VELOCITY, push, "push")) | dict(effect.state)
        for name in effect.state.keys() - stage.declaration.columns.keys():
            raise NameError(f'particles have no state "{name}"; declare it in state=')
        near = all_of(q._distance < radius_of(source, stage), effect.where)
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
    return applied(effect, ParticleView(source, stage, variant), source, stage, variant)


def touchable(source: Source, stage: Stage, variant: Variant) -> Results:
    """Both partners must be in range, or momentum would leak across the rim."""
    variant = variant._replace(grouped=False)
    p = ParticleView(source, stage, variant)
    acts = all_of(acts_on(p, source, stage, variant), ~p.held if variant.has_held else None)
    reach = pick(acts, 2 * np.maximum(source.column("size"), 1), 0)
    return search_columns(source.column("x"), source.column("y"), reach, 0)


def contact(source: Source, stage: Stage, variant: Variant) -> Results:
    """The law gives an effect for each of two particles that may touch."""
    p, body = ParticleView(source, stage, variant), BodyView(source, stage, variant)
    columns = {}
    with blamed(stage.declaration, stage.function):
        effects = stage(p, NeighbourView(source, stage, variant), body)
        for side, effect in zip(("", OTHER), effects, strict=True):
            values = dict(zip(VELOCITY, effect.velocity or (), strict=False))
            values |= dict(zip("xy", effect.position or (), strict=False)) | dict(effect.state)
            for name, value in values.items():
                sound = all_of(effect.where, abs(value) < np.inf if stage.checked else None)
                columns[side + name] = pick(sound, value, source.column(side + name))
    return Results(columns)
