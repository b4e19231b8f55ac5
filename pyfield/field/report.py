"""Which path each force takes, and why."""

from __future__ import annotations

from ..engine.bodies import AppliedForce
from ..engine.world import World
from ..laws.declarations import Stage

# When one force takes several paths on different bodies, the report names the worst.
_WORST_FIRST = ("disabled", "numpy", "kernel")


def kernel_report(world: World) -> dict[str, dict[str, str]]:
    report: dict[str, dict[str, str]] = {}
    _ = world.runner  # A pass knows its path once it is bound.
    forces = (force for force in world.planner.forces if force.body not in world.for_thrown)
    found = [(force.declaration.name, *_path(force, world)) for force in forces]
    found += [(force.name, "disabled", reason) for force, reason in world.disabled.items()]
    for name, path, reason in sorted(found, key=lambda entry: _WORST_FIRST.index(entry[1])):
        report.setdefault(name, {"path": path, "reason": reason})
    return report


def _path(force: AppliedForce, world: World) -> tuple[str, str]:
    passes, why_numpy = world.planner.passes_of[force], world.runner.why_numpy
    if not passes:
        return "numpy", "it has no other force to modify"
    reason = "traced"
    for one in passes:
        stage = one.kernel.settings[0] if one.kernel and one.kernel.settings else None
        if one in why_numpy and isinstance(stage, Stage):
            if stage.kind != "arrays":
                return "numpy", why_numpy[one]
            reason = f"traced; numpy first runs its stage {stage!r}"
    return "kernel", reason
