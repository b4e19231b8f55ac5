"""The catalog as plain data, for the manual and the playground."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..forces import GROUPS
from ..forces.formations import SUMMARIES
from ..forces.marks import MARKS
from ..forces.presets import PRESETS
from ..laws.declarations import Declaration, catalog
from ..laws.params import Param
from ..render import LOOKS
from .attributes import WHEN


def describe() -> dict[str, Any]:
    """Forces, presets, formations, looks, conditions and marks, ready for JSON."""
    return {
        "forces": [_force(declaration) for declaration in catalog().values()],
        "presets": [
            {
                "name": name,
                "summary": preset.summary,
                "bodies": [{"force": entry.force, **entry.values} for entry in preset.entries],
            }
            for name, preset in PRESETS.items()
        ],
        "formations": [{"name": name, "summary": text} for name, text in SUMMARIES.items()],
        "looks": [{"name": name, "summary": look.__doc__} for name, look in LOOKS.items()],
        "conditions": list(WHEN),
        "marks": list(MARKS),
    }


def _force(force: Declaration) -> dict[str, Any]:
    module = force.law.__module__.rpartition(".")[2] if force.built_in else ""
    bodies = [force.example] if force.beside is None else [force.beside, force.example]
    return {
        "name": force.name,
        "kind": force.kind,
        "group": GROUPS.get(module, "Yours"),
        "summary": force.summary,
        "formula": force.formula,
        "use": force.use,
        "engaged": force.engaged._asdict(),
        "params": [_param(name, param) for name, param in force.params.items()],
        # The attributes of each element of a scene that shows it; the force's own is last.
        "example": [_as_markup(attributes) for attributes in bodies],
    }


def _param(name: str, param: Param) -> dict[str, Any]:
    facts = {"name": name.replace("_", "-"), "default": param.default, "about": param.about}
    if param.read:
        return {**facts, "type": "text"}
    bounds = {"low": param.low, "high": param.high, "usual": list(param.span)}
    return {**facts, "type": "number", "unit": param.unit, **bounds}


def _as_markup(attributes: Mapping[str, str]) -> dict[str, str]:
    return {name if name == "id" else f"data-{name}": value for name, value in attributes.items()}
