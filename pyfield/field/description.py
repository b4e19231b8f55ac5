"""The catalog as plain data, for the manual and the playground."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..core.attributes import WHEN
from ..core.program import Option
from ..forces import GROUPS
from ..forces.formations import SUMMARIES
from ..forces.marks import MARKS
from ..forces.presets import PRESETS
from ..forces.sceneries import SCENERIES
from ..laws.declarations import Declaration, catalog
from ..markup.params import Param
from ..markup.shapes import SHAPES
from ..render import LOOKS
from .options import OPTIONS


def describe() -> dict[str, Any]:
    """Forces, presets, looks, sceneries, options and the rest, ready for JSON."""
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
        "looks": [{"name": name, "summary": look.summary} for name, look in LOOKS.items()],
        "sceneries": [
            {
                "name": name,
                "summary": summary,
                "options": dict(options),
                "bodies": [*map(dict, bodies)],
            }
            for name, (summary, options, bodies) in SCENERIES.items()
        ],
        "shapes": [{"name": name} for name in SHAPES],
        "options": [
            _option(name, option)
            for name, option in OPTIONS.items()
            if name != "background" and not option.of_page
        ],
        "conditions": list(WHEN),
        "marks": list(MARKS),
    }


def _force(force: Declaration) -> dict[str, Any]:
    module = force.law.__module__.removeprefix("pyfield.forces.")
    bodies = [force.example] if force.beside is None else [force.beside, force.example]
    return {
        "name": force.name,
        "kind": force.kind,
        "group": GROUPS.get(module, "Yours"),
        "summary": force.summary,
        "formula": force.formula,
        "use": force.use,
        "engaged": force.engaged._asdict(),
        "params": [_param(name, param) for name, param in force.params.items() if not param.words],
        # The attributes of each element of a scene that shows it; the force's own is last.
        "example": [_as_markup(attributes) for attributes in bodies],
        "options": _as_markup(force.options),
    }


def _param(name: str, param: Param) -> dict[str, Any]:
    facts = {"name": name.replace("_", "-"), "default": param.default, "about": param.about}
    if param.read:
        return {**facts, "type": "text"}
    bounds = {"low": param.low, "high": param.high, "usual": list(param.span)}
    return {**facts, "type": "number", "unit": param.unit, **bounds}


def _option(name: str, option: Option) -> dict[str, Any]:
    kind = "number" if option.type in ("count", "seed") else option.type
    facts = {
        "name": name.replace("_", "-"),
        "type": kind,
        "default": option.default,
        "about": option.about,
    }
    if option.choices:
        return {**facts, "choices": list(option.choices)}
    if kind not in ("number", "range") or name == "seed":
        return facts
    bounds = option.bounds
    usual = list(bounds.usual or (bounds.low, bounds.high))
    unit = "" if bounds.unit == "share" else bounds.unit
    return {**facts, "unit": unit, "low": bounds.low, "high": bounds.high, "usual": usual}


def _as_markup(attributes: Mapping[str, str]) -> dict[str, str]:
    return {name if name == "id" else f"data-{name}": value for name, value in attributes.items()}
