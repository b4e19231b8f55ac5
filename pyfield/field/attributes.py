"""Turn a body's attributes, from markup or from keywords, into its settings."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from ..engine.bodies import ForceSettings
from ..errors import Problem, PyfieldError
from ..forces.presets import PRESETS
from ..laws.declarations import Declaration, catalog
from ..laws.modulation import CONDITIONS
from ..laws.params import DEFAULT_RANGE, STANDARD
from ..limits import MAX_SPECIES
from ..markup.attributes import Attributes
from ..markup.colors import Color, read_colors
from ..markup.values import quote, read_choice, read_flag, read_whole

WHEN = ("active", "scrolling", *CONDITIONS)
FLAGS = ("active", "hot", "feedback", "shaped")
GENERAL = ("body", "preset", "when", "affects", "color", "target", "pair", *FLAGS)
# A preset is its strengths, ranges and headings. An author may override its other values.
PRESET_KEEPS = ("strength", "range", "angle", "side")


class BodySettings(NamedTuple):
    # Forces that act as one body: those of `data-body`, or one entry of a preset.
    stacks: tuple[tuple[ForceSettings, ...], ...] = ()
    range: float = DEFAULT_RANGE
    active: bool = False
    feedback: bool = False
    shaped: bool = False
    when: tuple[str, ...] = ()
    affects: tuple[int, ...] = ()
    colors: tuple[Color, ...] = ()
    target: str = ""
    pair: str = ""


def keywords() -> set[str]:
    return {*GENERAL, *STANDARD, *(name for force in catalog().values() for name in force.params)}


def check_keywords(names: Mapping[str, object]) -> None:
    """Markup has other people's attributes on it, but an unknown keyword is a mistake."""
    known = sorted(keywords())
    for name in names:
        read_choice(name, known, "attribute", likeness=0.7)


def read_settings(given: Mapping[str, object]) -> tuple[BodySettings, list[Problem]]:
    """A bad value becomes a problem and its default, and spoils nothing else."""
    attributes = Attributes(given)
    forces = attributes.each("body", _read_force)
    stacks = [tuple(read_force_settings(attributes, force) for force in forces)] if forces else []
    for name in attributes.each("preset", lambda name: read_choice(name, PRESETS, "preset")):
        for entry in PRESETS[name].entries:
            settings = read_force_settings(attributes, catalog()[entry.force], entry.values)
            stacks.append((settings._replace(always_engaged=entry.always_engaged),))
    flags = {name: attributes.one(name, read_flag, False) for name in FLAGS}
    found = BodySettings(
        stacks=tuple(stacks),
        range=attributes.one("range", STANDARD["range"].parse, DEFAULT_RANGE) or DEFAULT_RANGE,
        active=flags["active"],
        feedback=flags["feedback"],
        shaped=flags["shaped"],
        when=tuple(attributes.each("when", lambda name: read_choice(name, WHEN, "condition"))),
        affects=tuple(attributes.each("affects", _read_species)),
        colors=attributes.one("color", read_colors, ()),
        target=attributes.one("target", lambda text: str(text).strip(), ""),
        pair=attributes.one("pair", lambda text: str(text).strip(), ""),
    )
    attributes.note_misspelt_names()
    return found, attributes.problems


def read_force_settings(
    attributes: Attributes, force: Declaration, preset: Mapping[str, float] | None = None
) -> ForceSettings:
    values, given, preset = {}, set(), preset or {}
    for name, param in {**STANDARD, **force.params}.items():
        value = attributes.one(name, param.parse, None)
        if value is None or (name in PRESET_KEEPS and name in preset):
            value = preset.get(name, param.read(param.default) if param.read else param.default)
        else:
            given.add(name)
        values[name] = value
    return ForceSettings(force, values, frozenset(given))


def _read_species(value: object) -> int:
    species = read_whole(value)
    if not 0 <= species < MAX_SPECIES:
        raise PyfieldError(f"{quote(value)} is no species; they are 0 to {MAX_SPECIES - 1}")
    return species


def _read_force(name: str) -> Declaration:
    if name in PRESETS and name not in catalog():
        raise PyfieldError(f'"{name}" is a preset; write data-preset="{name}"')
    return catalog()[read_choice(name, catalog(), "force")]
