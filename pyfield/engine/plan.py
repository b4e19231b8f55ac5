"""The plan is data: a list of passes, which name what they read and write and hold no array."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import NamedTuple

from ..compiler.kernel import Kernel, Results

# What a pass does. Those from "append" on have no kernel; `routines` says what they do.
WITH_KERNEL = ("each", "once", "pairs", "contacts")
ACTIONS = (*WITH_KERNEL, "append", "remove", "reset", "rank", "sort", "links", "event", "tick")

# A step, in order. Within a phase, passes keep the order of their bodies.
PHASES = (
    "modifiers",  # their factor for what acts at the body
    "births",
    "scratch",  # is set to its first values
    "start",
    "forces",
    "move",
    "edges",
    "moved",
    "end",
    "tick",  # the clock advances, and mortal particles die
    "renewal",
    "resupply",
    "sort",
)


class Pass(NamedTuple):
    """A name with a dot is a number, "block.entry". Any other is a column."""

    action: str
    kernel: Kernel | None = None
    phase: str = ""
    # It is skipped while this number is 0.
    when: str = ""
    # The first of four numbers (left, top, right, bottom), outside which it changes nothing.
    bounds: str = ""
    # A number by which the corners of the bounds may be rounded off.
    corner: str = "field.zero"
    # "all" particles, the "new" ones, or "links".
    rows: str = "all"
    # It changes nothing where this column is 0, which is nearly everywhere.
    only: str = ""
    # For an action with no kernel.
    arguments: tuple[str | int, ...] = ()
    # Kernels name blocks by their role, such as "box". This says which block plays each role.
    blocks: tuple[tuple[str, str], ...] = ()

    def __repr__(self) -> str:
        details = {name: getattr(self, name) for name in ("when", "bounds", "only")}
        words = [self.phase, self.action, repr(self.kernel or self.arguments)]
        words += [f"{key}={value}" for key, value in (*details.items(), *self.blocks) if value]
        return " ".join(word for word in words if word)


def each(function: Callable[..., Results], *settings: Hashable, **details: str) -> Pass:
    return Pass("each", Kernel(function, settings), **details)  # type: ignore[arg-type]


def once(function: Callable[..., Results], *settings: Hashable, **details: str) -> Pass:
    return Pass("once", Kernel(function, settings), **details)  # type: ignore[arg-type]


def action(name: str, *arguments: str | int, **details: str) -> Pass:
    return Pass(name, arguments=arguments, **details)  # type: ignore[arg-type]


def assigned(passes: Iterable[Pass], blocks: Mapping[str, str]) -> list[Pass]:
    roles = tuple(blocks.items())
    return [one._replace(blocks=roles) for one in passes]


def in_phases(passes: Iterable[Pass]) -> list[Pass]:
    phases: dict[str, list[Pass]] = {phase: [] for phase in PHASES}
    for one in passes:
        phases[one.phase].append(one)
    return [one for phase in phases.values() for one in phase]
