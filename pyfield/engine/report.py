"""Which path each force takes, and why."""

from __future__ import annotations

from .parts import Site
from .world import World

# When one force takes several paths on different bodies, the report names the worst.
_SENSED = {"neighbour": "neighbours", "grid": "grid"}
_WORST_FIRST = ("disabled", "numpy", "kernel")


def kernel_report(world: World) -> dict[str, dict[str, str]]:
    report: dict[str, dict[str, str]] = {}
    _ = world.plan.program  # A stage knows its path once it is bound.
    found = [(site.declaration.name, *_path(site)) for site in world.plan.sites]
    found += [(force.name, "disabled", reason) for force, reason in world.disabled.items()]
    for name, path, reason in sorted(found, key=lambda entry: _WORST_FIRST.index(entry[1])):
        report.setdefault(name, {"path": path, "reason": reason})
    return report


def _path(site: Site) -> tuple[str, str]:
    stage, kind = site.part.stage, site.declaration.kind
    if kind == "source":
        return "numpy", "a source adds particles; it has no loop over them"
    if stage is None:
        return "numpy", "it has no other force to modify"
    if stage.record is None:
        return "numpy", stage.why_numpy
    if kind in _SENSED:
        return "kernel", f"traced; what it senses of its {_SENSED[kind]} is gathered first"
    return "kernel", "traced"
