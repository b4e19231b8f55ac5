"""Turn a body's attributes, from markup or from keywords, into its settings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..errors import Problem, PyfieldError
from ..limits import MAX_BODY_COLORS, MAX_SPECIES
from ..markup.attributes import Attributes
from ..markup.colors import Color, read_colors
from ..markup.params import DEFAULT_RANGE, STANDARD
from ..markup.values import quote, read_choice, read_flag, read_whole
from .applied import CONDITIONS, ForceSettings
from .program import Force, Program, stock_force

WHEN = ("active", "scrolling", *CONDITIONS)
# A preset is its strengths, ranges and headings. An author may override its other values.
_PRESET_KEEPS = ("strength", "range", "angle", "side")


class BodySettings(NamedTuple):
    """Each but the first is the attribute of that name."""

    # Forces that act as one body: those of `data-body`, or one entry of a preset.
    stacks: Sequence[Sequence[ForceSettings]] = ()
    range: float = DEFAULT_RANGE
    active: bool = False
    # None leaves it to the kind of element.
    hot: bool | None = None
    feedback: bool = False
    shaped: bool = False
    when: Sequence[str] = ()
    affects: Sequence[int] = ()
    color: Sequence[Color] = ()
    target: str = ""
    pair: str = ""
    # The page acts on it, and a mistake is reported here.
    origin: str = ""


def read_settings(
    program: Program, given: Mapping[str, object], is_stock: bool = False
) -> tuple[BodySettings, list[Problem]]:
    """A bad value becomes a problem and its default, and spoils nothing else."""
    attributes = Attributes(given)
    forces = attributes.each("body", lambda name: read_force(program, name))
    forces = [stock_force(program, force.name) if is_stock else force for force in forces]
    stacks = [[_force_settings(attributes, force, {}) for force in forces]] if forces else []
    for name in attributes.each("preset", lambda n: read_choice(n, program.presets, "preset")):
        for force, values, always_engaged in program.presets[name]:
            settings = _force_settings(attributes, stock_force(program, force), values)
            stacks.append([settings._replace(always_engaged=always_engaged)])
    # Any other value is some other library's.
    if str(given.get("spoiler", "no")) in ("", "true", "open"):
        stacks.append([_force_settings(attributes, stock_force(program, "spoiler"), {})])
    found = BodySettings(
        stacks=stacks,
        range=attributes.one("range", STANDARD["range"].parse, 0) or DEFAULT_RANGE,
        active=attributes.one("active", read_flag, False),
        hot=attributes.one("hot", read_flag, None),
        feedback=attributes.one("feedback", read_flag, False),
        shaped=attributes.one("shaped", read_flag, False),
        when=attributes.each("when", lambda name: read_choice(name, WHEN, "condition")),
        affects=attributes.each("affects", _read_species),
        color=attributes.one("color", lambda text: read_colors(text, MAX_BODY_COLORS), ()),
        target=attributes.one("target", lambda text: str(text).strip(), ""),
        pair=attributes.one("pair", lambda text: str(text).strip(), ""),
        origin=attributes.one("origin", lambda n: read_choice(n, ("words", "box"), "origin"), ""),
    )
    attributes.note_misspelt_names()
    return found, attributes.problems


def read_force(program: Program, name: str) -> Force:
    if name in program.presets and name not in program.forces:
        raise PyfieldError(f'"{name}" is a preset; write data-preset="{name}"')
    return program.forces[read_choice(name, program.forces, "force")]


def _force_settings(
    attributes: Attributes, force: Force, preset: Mapping[str, float]
) -> ForceSettings:
    if force.needs_python:
        return ForceSettings(force)
    values, given = {}, []
    for name, param in {**STANDARD, **force.params}.items():
        value = attributes.one(name, param.parse, None)
        if value is None or (name in _PRESET_KEEPS and name in preset):
            value = preset.get(name, param.read(param.default) if param.read else param.default)
        else:
            given.append(name)
        values[name] = value
    return ForceSettings(force, values, given)


def _read_species(value: object) -> int:
    species = read_whole(value)
    if not 0 <= species < MAX_SPECIES:
        raise PyfieldError(f"{quote(value)} is no species; they are 0 to {MAX_SPECIES - 1}")
    return species
