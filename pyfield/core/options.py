"""Read a field's options, lay them over one another, and turn them into numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ..errors import PyfieldError, about
from ..limits import (
    MAX_COORDINATE,
    MAX_FORCES_PER_BODY,
    MAX_PARTICLES,
    MAX_PARTICLES_ON_GPU,
    check_limit,
)
from ..markup.attributes import as_keyword
from ..markup.colormaps import read_colormap
from ..markup.colors import pack_color, read_color, read_colors
from ..markup.shapes import UPRIGHT, read_shapes
from ..markup.values import (
    clean,
    is_list,
    quote,
    read_choice,
    read_count,
    read_flag,
    read_length,
    read_names,
    read_whole,
)
from .attributes import read_force
from .program import Option, Program

Values = dict[str, Any]

_ON, _OFF = ("true", "on", "yes"), ("none", "false", "off", "no")
_WHAT = {"render": "look", "edges": "kind of edge", "turn": "way to turn"}
# An option hides other ways of saying the same, in the options that it is laid over.
_HIDES = {"color": ("dark_color", "color_by", "colormap"), "count_factor": ("count",)}


def read_options(program: Program, given: Mapping[str, object], in_page: bool = True) -> Values:
    """None stays None, which restores a default."""
    known = [name for name, option in program.options.items() if in_page or not option.of_page]
    values = {}
    for written, value in given.items():
        name = read_choice(as_keyword(written), known, "option", likeness=0.7)
        try:
            values[name] = None if value is None else _read(program, name, value, in_page)
        except PyfieldError as error:
            raise about(name, error) from None
    return values


def without_defaults(values: Values) -> Values:
    return {name: value for name, value in values.items() if value is not None}


def laid_over(program: Program, own: Values, chapter: Values) -> Values:
    """Every option's value. Each set wins over its scenery, and the chapter over the field."""
    values = {name: option.default for name, option in program.options.items()}
    names = [*_with_scenery(program, chapter)]
    hidden = [*names, *(other for name in names for other in _HIDES.get(name, ()))]
    kept = {name: value for name, value in own.items() if name not in hidden}
    return {**values, **_with_scenery(program, {**kept, **chapter})}


def _with_scenery(program: Program, given: Values) -> Values:
    if "scenery" not in given:
        return given
    ready_made = read_options(program, program.sceneries[given["scenery"]][0])
    for name in _HIDES["color"] if "color" in given else ():
        ready_made.pop(name, None)
    return {**ready_made, **given}


def option_numbers(program: Program, values: Values) -> Iterator[tuple[str, float]]:
    """Each is named "block.entry"."""
    for name, option in program.options.items():
        if option.number:
            yield from _numbers(option, option.number, values[name]).items()


def _numbers(option: Option, name: str, value: Any) -> dict[str, float]:
    if option.type == "range":
        low, high = value or option.bounds.default
        return {f"{name}_low": low, f"{name}_high": high, f"{name}_given": bool(value)}
    if option.type in ("colors", "colormap"):
        packed = {f"{name}{place}": pack_color(color) for place, color in enumerate(value or ())}
        return {**packed, f"{name}s": len(packed)}
    if option.choices:
        choices = list(option.choices)
        return {name: choices.index(value) if value in choices else len(choices)}
    if option.type == "shapes":
        # A bit for each of the first 24, which is what float32 holds exactly.
        bits = [2**place for place, shape in enumerate((value or ())[:24]) if shape in UPRIGHT]
        return {name: len(value or ()), f"{name}_upright": sum(bits)}
    return {name: pack_color(value) if option.type == "color" else -1 if value is None else value}


def _read(program: Program, name: str, value: Any, in_page: bool) -> Any:
    option = program.options[name]
    kind, word = option.type, str(value).strip().lower()
    if kind == "forces":
        return _read_forces(program, value)
    if option.default is None and word in ("", "auto"):
        return None
    if kind == "choice":
        if word in (*_OFF, "0") and (option.default is None or "none" in option.choices):
            return "none" if "none" in option.choices else None
        if word in ("", *_ON) and option.default == "none":
            return list(option.choices)[1]
        return read_choice(value, option.choices, _WHAT.get(name, name))
    if kind == "column":
        state = [known for known, column in program.columns.items() if column.bounds]
        own = [known for known in state if program.columns[known].counted]
        written = str(value).strip()
        return written if written in state else read_choice(value, [*option.choices, *own], "value")
    if kind == "number":
        # An effect, such as `glow`, may also be switched on or off.
        if option.bounds.unit in ("share", "s") and word in (*_ON, *_OFF) and name != "damping":
            value = int(word in _ON)
        return float(option.bounds.parse(value))
    if kind == "count":
        return read_count(value, MAX_PARTICLES_ON_GPU if in_page else MAX_PARTICLES)
    if kind == "range":
        return _read_range(option, value)
    return _READERS[kind](value)


def _read_forces(program: Program, value: object) -> str:
    names = read_names(value)
    if " ".join(names) in (*_OFF, "0"):
        return ""
    if " ".join(names) in ("", *_ON):
        return "repel"
    check_limit(len(names), MAX_FORCES_PER_BODY, "names in one attribute")
    return " ".join(read_force(program, name).name for name in names)


def _read_seed(value: object) -> int:
    return value if isinstance(value, int) else read_whole(value)


def _read_range(option: Option, value: Any) -> tuple[float, float]:
    """One number, or two such as `1 3`, `1-3`, `1..3` or `1, 3`."""
    ends = value
    if not is_list(value):
        text = re.sub(r"(?<=\d) (?=px|%)", "", clean(value).strip("()[] "))
        ends = re.split(r" ?(?:\.\.+|;|, | to ) ?|(?<=[\d%x])-(?=[\d.])| - | ", text)
        if len(ends) == 1 and clean(value)[:1] in ("[", "("):
            ends = text.split(",")
        elif len(ends) == 2 and text.endswith("%") and re.fullmatch(r"[1-9]\d+", ends[0]):
            ends[0] += "%"
        elif len(ends) == 1 and re.fullmatch(r"[1-9]\d*,[1-9]\d*", text):
            apart, decimal = text.replace(",", " "), text.replace(",", ".")
            raise PyfieldError(f'{quote(value)} is ambiguous; write "{apart}" or {decimal}')
    if len(ends) not in (1, 2):
        raise PyfieldError(f'{quote(value)} is not a number or a range such as "1 3"')
    return option.bounds.parse(ends[0]), option.bounds.parse(ends[-1])


def read_side(value: object, name: str) -> float:
    side = read_length(value)
    if not 0 <= side <= MAX_COORDINATE:
        raise PyfieldError(f"{name} must be from 0 to {MAX_COORDINATE:,.0f} px, not {quote(value)}")
    # A collapsed container has no area, but must be able to open again.
    return max(side, 1.0)


_READERS: dict[str, Any] = {
    "seed": _read_seed,
    "color": read_color,
    "colors": read_colors,
    "colormap": read_colormap,
    "shapes": read_shapes,
    "flag": read_flag,
}
