"""Which path each force takes, and why."""

from __future__ import annotations

from typing import Any

from ..core.applied import AppliedForce
from ..core.world import World
from ..laws.declarations import Stage

# When one force takes several paths on different bodies, the report names the worst.
_WORST_FIRST = ("disabled", "numpy", "kernel")


def kernel_report(world: World) -> dict[str, dict[str, str]]:
    report: dict[str, dict[str, str]] = {}
    runner = world.runner  # A pass knows its path once it is bound.
    applied = (one for one in world.planner.applied if one.body not in world.for_thrown)
    found = [(one.force.name, *_path(one, world, runner)) for one in applied]
    found += [(force.name, "disabled", reason) for force, reason in world.disabled.items()]
    for name, path, reason in sorted(found, key=lambda entry: _WORST_FIRST.index(entry[1])):
        report.setdefault(name, {"path": path, "reason": reason})
    return report


def _path(applied: AppliedForce, world: World, runner: Any) -> tuple[str, str]:
    reason = "traced"
    for one in world.planner.passes_of[applied]:
        stage = one.kernel.settings[0] if one.kernel and one.kernel.settings else None
        if one in runner.why_numpy and isinstance(stage, Stage):
            if stage.kind != "arrays":
                return "numpy", runner.why_numpy[one]
            reason = f"traced; numpy runs its stage {stage!r}"
    return "kernel", reason
