"""The passes that a force needs, with their blocks named by role.

box      the body's place and settings       force     this force's numbers
pair     the box of its `data-pair`          partner   that body's force of the same name
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from ..compiler.kernel import Kernel, Results, Source
from ..errors import PyfieldError
from ..laws import lifting, modulation
from ..laws.columns import EMITTED, THROWN
from ..laws.declarations import TIMES, Declaration, Stage
from ..laws.grids import Grid
from ..laws.views import Variant
from . import population
from .ambience import KEEP_CLOUD, RESUPPLY
from .plan import Pass, action, each, once
from .store import EVENT_WORDS, declared

_BOUNDS = "box.left"
_IN_TURN = ("before", "law", "after")


@lru_cache(maxsize=512)
def force_passes(declaration: Declaration, variant: Variant) -> tuple[Pass, ...]:
    """Those of every step, and those of the phase "leave". Modifiers' laws are not here."""
    stages = sorted(declaration.stages, key=lambda stage: TIMES.index(stage.at))
    passes = [one for s in stages if not s.feeds for one in stage_passes(s, variant)]
    passes += _events(declaration, "end")
    if any(stage.at == "leave" for stage in stages):
        passes += _events(declaration, "leave")
    if variant.ambient:
        passes += [RESUPPLY] * declaration.carries + [KEEP_CLOUD] * declaration.gathers
    return tuple(passes)


def stage_passes(stage: Stage, variant: Variant) -> Iterator[Pass]:
    phase = "forces" if stage.at in _IN_TURN else stage.at
    at_body = stage.kind in ("once", "rate", "source")
    if at_body or stage.everywhere or phase != "forces":
        variant = variant._replace(
            grouped=False, filtered=False, modulated=variant.modulated and at_body
        )
    details = {"phase": phase, "when": stage.when and f"force.{stage.when}"}
    bounds = "" if stage.everywhere else _BOUNDS
    if stage.kind == "once":
        yield once(lifting.once, stage, variant, **details)
    elif stage.kind == "rate":
        yield once(population.births, stage, variant, phase="births")
    elif stage.kind == "source":
        yield from _births(stage, variant, EMITTED)
        yield each(population.count_offspring, phase="moved")
    elif stage.kind == "pair":
        yield each(lifting.candidates, stage, variant, **details)
        yield Pass("pairs", Kernel(lifting.over_pairs, (stage, variant)), phase, details["when"])
        yield each(lifting.from_pairs, stage, variant, bounds=bounds, **details)
    elif stage.kind == "contact":
        yield each(lifting.candidates, stage, variant, **details)
        yield Pass("contacts", Kernel(lifting.contact, (stage, variant)), phase, details["when"])
    elif stage.kind != "modifier":
        corner = "field.zero" if stage.declaration.boxed else "force._reach"
        yield each(lifting.each, stage, variant, bounds=bounds, corner=corner, **details)


def throw_passes(declaration: Declaration, variant: Variant) -> list[Pass]:
    """A source makes `force._amount` particles at once."""
    return list(_births(declaration.stages[1], variant, THROWN))


def _births(stage: Stage, variant: Variant, origin: int) -> Iterator[Pass]:
    details = {"phase": "births", "when": "force._amount"}
    yield action("append", "force._amount", **details)
    yield each(population.newborn, origin, rows="new", **details)
    yield each(lifting.each, stage, variant, rows="new", **details)


def _events(declaration: Declaration, phase: str) -> Iterator[Pass]:
    for index, (name, numbers) in enumerate(declaration.events.items()):
        details = [f"force.{number}" for key, number in numbers.items() if key != "when"]
        if len(details) > EVENT_WORDS - 2:
            raise PyfieldError(f'the event "{name}" has more than {EVENT_WORDS - 2} details')
        details += ["field.zero"] * (EVENT_WORDS - 2 - len(details))
        when = f"force.{numbers['when']}"
        yield action("event", "_log", index, "force._key", *details, when=when, phase=phase)


def opening_passes(
    variant: Variant, conditional: bool, screened: bool, bounded: bool
) -> list[Pass]:
    """What comes before the forces of one body. Unless `bounded`, it covers every particle."""
    settings = Variant(
        grouped=variant.grouped, modulated=variant.modulated, filtered=variant.filtered
    )
    if not any(settings):
        return []
    bounds = _BOUNDS if bounded else ""
    return [
        each(modulation.open_body, settings, conditional, screened, bounds=bounds, phase="forces")
    ]


def modifier_passes(
    declaration: Declaration,
    variant: Variant,
    conditional: bool,
    bounded: bool,
    at_centre: bool = True,
) -> list[Pass]:
    """How a modifier acts on the forces beside it. `at_centre` if one of them acts there."""
    stage, bounds = declaration.stages[0], _BOUNDS if bounded else ""
    plain = variant._replace(modulated=False, filtered=False)
    if declaration.scope == "field":
        return [each(modulation.unshield, stage, plain, conditional, bounds=bounds, phase="forces")]
    centre = once(modulation.modify_centre, stage, plain._replace(grouped=False), phase="modifiers")
    # Yours is not called for a particle that does not exist, unless it must be.
    passes = [centre] if at_centre or stage.built_in else []
    return [*passes, each(modulation.modify, stage, plain, bounds=bounds, phase="forces")]


def shield_pass(declaration: Declaration, variant: Variant, conditional: bool) -> Pass:
    """How a modifier with the scope "field" acts on every other body."""
    plain = variant._replace(grouped=False, modulated=False, filtered=False)
    stage = declaration.stages[0]
    return each(modulation.shield, stage, plain, conditional, bounds=_BOUNDS, phase="start")


def _fill(_: Source, values: tuple[tuple[str, float], ...]) -> Results:
    return Results(dict(values))


def _reset_gain(_: Source) -> Results:
    return Results(numbers={"box.gain": 1})


RESET_GAIN = once(_reset_gain, phase="modifiers")
OPEN_SHIELD = each(_fill, (("_shield", 1),), phase="scratch")


def scratch_passes(declaration: Declaration) -> list[Pass]:
    names = [name for name, column in declaration.columns.items() if column.scratch]
    values = tuple((name, declared(name).initial) for name in names)
    return [each(_fill, values, phase="scratch")] if values else []


def _advance(source: Source, grid: Grid, declaration: Declaration) -> Results:
    nodes = source.python(f"{grid.name}.nodes")
    with lifting.blamed(declaration, grid.advance):
        nodes.advance()
    return Results()


def grid_pass(grid: Grid, declaration: Declaration) -> Pass:
    return once(_advance, grid, declaration, phase="end")
