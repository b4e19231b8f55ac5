"""The passes for each job of a force, with their blocks named by role.

box      the body's place and settings       force     this force's numbers
pair     the box of its `data-pair`          partner   that body's force of the same name
shape    the picture that the page found     buffers   this force's arrays
modified the force that a modifier acts on
"""

from __future__ import annotations

from collections.abc import Iterator

from ..compiler.kernel import Kernel, Results, Source
from ..core.program import Pass, Variant
from ..core.world import EVENT_WORDS
from ..errors import PyfieldError
from ..laws import lifting, mesh, modulation
from ..laws import pairs as between
from ..laws.columns import EMITTED, THROWN
from ..laws.declarations import AT_THE_BODY, TIMES, Declaration, Stage
from ..laws.grids import wrap_border
from . import population
from .ambience import KEEP_CLOUD, RESUPPLY
from .plan import action, each, once, pairs

_BOUNDS = "box.left"
_IN_TURN = ("before", "law", "after")


def force_jobs(declaration: Declaration) -> list[str]:
    """Those that the planner may ask for."""
    jobs = ["derive", "scratch", "step", "leave", *declaration.advances]
    jobs += [f"for {name}" for name in declaration.feeds]
    return jobs + ["modify", "modify at body"] * (declaration.kind == "modifier")


def force_passes(declaration: Declaration, job: str, variant: Variant) -> list[Pass]:
    if job == "derive":
        return [once(lifting.derive, declaration, variant.engaged)]
    if job == "scratch":
        first = tuple((n, c.initial) for n, c in declaration.columns.items() if c.scratch)
        return [each(fill, first, phase="scratch")] if first else []
    if job in declaration.advances:
        details = {"rows": job, "phase": "end"}
        advance = each(lifting.advance_grid, declaration.advances[job], job, **details)
        around = (lifting.add_deposits, lifting.take_following)
        before, after = (each(function, job, **details) for function in around)
        wrap = each(wrap_border, job, when="field.periodic", **details)
        # A user may have written to it since the last step.
        return [wrap._replace(phase="scratch"), before, wrap, advance, after, wrap]
    if job.startswith("modify"):
        return [_modifier_pass(declaration, job, variant)]
    if job == "once" and declaration.kind == "source":
        return list(_births(declaration.stages[1], variant, THROWN))
    own = variant._replace(terms=())
    fed = job.removeprefix("for ") if job.startswith("for ") else ""
    stages = sorted(declaration.stages, key=lambda stage: TIMES.index(stage.at))
    stages = [s for s in stages if s.feeds == fed and (s.at == "leave") == (job == "leave")]
    passes = [one for stage in stages for one in _stage_passes(stage, own)]
    if stages and not fed:
        passes += _events(declaration, "leave" if job == "leave" else "end")
    if job == "step" and variant.ambient:
        passes += [RESUPPLY] * declaration.carries + [KEEP_CLOUD] * declaration.gathers
    if job == "step" and declaration.kind == "modifier" and declaration.scope == "field":
        passes.append(_modifier_pass(declaration, "shield", variant))
    return passes


def _stage_passes(stage: Stage, variant: Variant) -> Iterator[Pass]:
    phase = "forces" if stage.at in _IN_TURN else stage.at
    at_body = stage.kind in AT_THE_BODY
    if at_body or stage.everywhere or phase != "forces":
        modulated = variant.modulated and at_body
        variant = variant._replace(grouped=False, filtered=False, modulated=modulated)
    details = {"phase": phase, "when": stage.when and f"force.{stage.when}"}
    bounds = "" if stage.everywhere else _BOUNDS
    if stage.kind == "once":
        yield once(lifting.once, stage, variant, **details)
    elif stage.kind == "rate":
        yield once(population.births, stage, variant, phase="births")
    elif stage.kind == "source":
        yield from _births(stage, variant, EMITTED)
        yield each(population.spread_newborn, new=True, phase="births", when="force._amount")
        yield each(population.count_offspring, phase="moved", arguments=_marked("maker"))
    elif stage.kind == "pair":
        yield each(between.candidates, stage, variant, **details)
        yield pairs(between.over_pairs, stage, variant, arguments=(0,), **details)
        yield each(between.from_pairs, stage, variant, bounds=bounds, **details)
    elif stage.kind == "gather":
        yield from _gathering_passes(stage, variant, details["when"])
    elif stage.kind == "contact":
        yield each(between.touchable, stage, variant, **details)
        yield Pass("contacts", Kernel(between.contact, (stage, variant)), phase, details["when"])
    elif stage.kind == "buffer":
        yield once(lifting.count_entries, stage, **details)
        yield each(lifting.over_buffers, stage, variant, rows="buffers", **details)
    elif stage.kind != "modifier":
        corner = "field.zero" if stage.declaration.boxed else "force._reach"
        skipped = {"bounds": bounds, "corner": corner, "arguments": _marked(stage.marked)}
        yield each(lifting.each, stage, variant, **skipped, **details)
    if stage.ranks:
        rows = "buffers" if stage.kind == "buffer" else ""
        yield action("rank", f"{rows}/{stage.ranks}".lstrip("/"), "_ranks", rows=rows, **details)


def _marked(column: str) -> tuple[str, ...]:
    """The arguments of a pass that does nothing where that column is not the force's key."""
    return (column, "force._key", "_ranks") if column else ()


def _gathering_passes(stage: Stage, variant: Variant, when: str) -> Iterator[Pass]:
    how = stage.gathering
    plain = Variant(engaged=variant.engaged, shaped=variant.shaped, periodic=variant.periodic)
    yield each(between.candidates, stage, plain, phase="forces", when=when)
    if how.estimate is not None:
        yield once(mesh.choose, stage, phase="forces")
    exact = {"phase": "forces", "when": when if how.estimate is None else "force._exact"}
    own = variant if how.estimate is None else plain
    yield pairs(between.gather, stage, own, arguments=(how.most,), **exact)
    if how.mean:
        yield each(between.take_means, stage, **exact)
    if how.estimate is not None:
        meshed = {"phase": "forces", "when": "force._meshed"}
        yield each(mesh.clear, stage, rows="mesh", **meshed)
        yield each(mesh.spread, stage, **meshed)
        yield each(mesh.place_nodes, stage, plain, rows="mesh", **meshed)
        yield pairs(mesh.between_nodes, stage, plain, rows="mesh", arguments=(0,), **meshed)
        yield each(mesh.within_nodes, stage, plain, rows="mesh", **meshed)
        yield each(mesh.read_back, stage, **meshed)


def _births(stage: Stage, variant: Variant, origin: int) -> Iterator[Pass]:
    details = {"phase": "births", "when": "force._amount"}
    yield action("append", "force._amount", **details)
    yield each(population.newborn, origin, "life" in stage.declaration.params, new=True, **details)
    yield each(lifting.each, stage, variant, new=True, **details)


def _events(declaration: Declaration, phase: str) -> Iterator[Pass]:
    for index, (name, numbers) in enumerate(declaration.events.items()):
        details = [f"force.{number}" for key, number in numbers.items() if key != "when"]
        if len(details) > EVENT_WORDS - 2:
            raise PyfieldError(f'the event "{name}" has more than {EVENT_WORDS - 2} details')
        details += ["field.zero"] * (EVENT_WORDS - 2 - len(details))
        gate = {"when": f"force.{numbers['when']}", "phase": phase, "rows": "log"}
        yield action("event", "log/entries", index, "force._key", *details, **gate)


def opening_passes(variant: Variant) -> list[Pass]:
    """What comes before the forces of one body."""
    own = Variant(grouped=variant.grouped, modulated=variant.modulated, filtered=variant.filtered)
    flags = "conditional" in variant.terms, "screened" in variant.terms
    bounds = _BOUNDS if "bounded" in variant.terms else ""
    opening = each(modulation.open_body, own, *flags, bounds=bounds, phase="forces")
    return [opening] if any(own) else []


def _modifier_pass(declaration: Declaration, job: str, variant: Variant) -> Pass:
    """How a modifier acts on the forces beside it or, as a "shield", on every other body."""
    stage, conditional = declaration.stages[0], "conditional" in variant.terms
    bounds = _BOUNDS if "bounded" in variant.terms else ""
    plain = variant._replace(modulated=False, filtered=False, terms=())
    alone = plain._replace(grouped=False)
    if job == "shield":
        return each(modulation.shield, stage, alone, conditional, bounds=_BOUNDS, phase="start")
    if job == "modify at body":
        return once(modulation.modify_centre, stage, alone, phase="modifiers")
    if declaration.scope == "field":
        return each(modulation.unshield, stage, plain, conditional, bounds=bounds, phase="forces")
    return each(modulation.modify, stage, plain, bounds=bounds, phase="forces")


def fill(_: Source, values: tuple[tuple[str, float], ...]) -> Results:
    return Results(dict(values))


def _unmodified(_: Source) -> Results:
    return Results(numbers={"force._gain": 1})


UNMODIFIED = once(_unmodified, phase="modifiers")
OPEN_SHIELD = each(fill, (("_shield", 1),), phase="scratch")
