"""Turn a body's attributes, from markup or from keywords, into its settings."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from ..errors import Problem, PyfieldError
from ..forces.presets import PRESETS
from ..laws.declarations import Declaration, catalog
from ..laws.params import DEFAULT_RANGE, STANDARD, Param
from ..laws.recipe import CONDITIONS
from ..limits import MAX_FORCES_PER_BODY, MAX_SPECIES, check_limit
from ..markup.colors import Color, read_color
from ..markup.values import nearest, quote, read_choice, read_flag, read_names, read_whole

T = TypeVar("T")

WHEN = ("active", "scrolling", *CONDITIONS)
FLAGS = ("active", "hot", "feedback", "shaped")
GENERAL = ("body", "preset", "when", "affects", "color", "target", "pair", *FLAGS)
# A preset is its strengths, ranges and headings. An author may override its other values.
_PRESET_KEEPS = ("strength", "range", "angle")


class Use(NamedTuple):
    """A force with the values of its parameters. `authored` names those that were given."""

    declaration: Declaration
    values: Mapping[str, Any]
    authored: frozenset[str]


class Stack(NamedTuple):
    """Forces that act as one body: those of `data-body`, or one entry of a preset."""

    uses: tuple[Use, ...]
    always_engaged: bool = False


class Settings(NamedTuple):
    stacks: tuple[Stack, ...] = ()
    range: float = DEFAULT_RANGE
    active: bool = False
    feedback: bool = False
    shaped: bool = False
    when: tuple[str, ...] = ()
    affects: tuple[int, ...] = ()
    color: Color | None = None
    target: str = ""
    pair: str = ""


def attribute_name(written: str) -> str:
    """`screen-min` and `screen_min` are one attribute."""
    return written.lower().replace("-", "_")


def check_keywords(names: Mapping[str, object]) -> None:
    """Markup has other people's attributes on it, but an unknown keyword is a mistake."""
    known = {*GENERAL, *STANDARD, *(name for force in catalog().values() for name in force.params)}
    for name in names:
        read_choice(name, sorted(known), "attribute")


def read_settings(attributes: Mapping[str, object]) -> tuple[Settings, list[Problem]]:
    """A bad value becomes a problem and its default, and spoils nothing else."""
    reader = _Reader(attributes)
    forces = reader.each("body", _read_force)
    stacks = [Stack(tuple(reader.use(force, {}) for force in forces))] if forces else []
    for name in reader.each("preset", lambda name: read_choice(name, PRESETS, "preset")):
        for entry in PRESETS[name].entries:
            use = reader.use(catalog()[entry.force], entry.values, _PRESET_KEEPS)
            stacks.append(Stack((use,), entry.always_engaged))
    flags = {name: reader.one(name, read_flag, False, blank=True) for name in FLAGS}
    settings = Settings(
        stacks=tuple(stacks),
        range=reader.one("range", STANDARD["range"].parse, DEFAULT_RANGE) or DEFAULT_RANGE,
        active=flags["active"],
        feedback=flags["feedback"],
        shaped=flags["shaped"],
        when=tuple(reader.each("when", lambda name: read_choice(name, WHEN, "condition"))),
        affects=tuple(reader.each("affects", read_species)),
        color=reader.one("color", read_color, None),
        target=reader.one("target", lambda text: str(text).strip(), ""),
        pair=reader.one("pair", lambda text: str(text).strip(), ""),
    )
    reader.report_misspelt_names()
    return settings, list(reader.problems.values())


def read_species(value: object) -> int:
    species = read_whole(value)
    if not 0 <= species < MAX_SPECIES:
        raise PyfieldError(f"{quote(value)} is no species; they are 0 to {MAX_SPECIES - 1}")
    return species


def _read_force(name: str) -> Declaration:
    if name in PRESETS and name not in catalog():
        raise PyfieldError(f'"{name}" is a preset; write data-preset="{name}"')
    return catalog()[read_choice(name, catalog(), "force")]


class _Reader:
    def __init__(self, attributes: Mapping[str, object]) -> None:
        self._attributes = attributes
        self._asked: set[str] = set()
        self.problems: dict[tuple[str, str], Problem] = {}

    def _report(self, name: str, message: str, about: str = "") -> None:
        problem = Problem(message, name.replace("_", "-"), str(self._attributes[name])[:200])
        self.problems.setdefault((name, about), problem)

    def one(self, name: str, read: Callable[[Any], T], default: T, *, blank: bool = False) -> T:
        """Templates write an empty value for a missing one, so only a flag may be `blank`."""
        self._asked.add(name)
        value = self._attributes.get(name)
        if value is None or (isinstance(value, str) and not value.strip() and not blank):
            return default
        try:
            return read(value)
        except PyfieldError as error:
            self._report(name, str(error))
            return default

    def each(self, name: str, read: Callable[[str], T]) -> list[T]:
        def few_names(value: object) -> tuple[str, ...]:
            names = read_names(value)
            check_limit(len(names), MAX_FORCES_PER_BODY, "names in one attribute")
            return names

        found = []
        words: tuple[str, ...] = self.one(name, few_names, ())
        for word in words:
            try:
                found.append(read(word))
            except PyfieldError as error:
                self._report(name, str(error), word)
        return found

    def use(
        self, force: Declaration, preset: Mapping[str, float], kept: tuple[str, ...] = ()
    ) -> Use:
        values, authored = {}, set()
        param: Param
        for name, param in {**STANDARD, **force.params}.items():
            value = self.one(name, param.parse, None)
            if value is None or (name in kept and name in preset):
                value = preset.get(name, param.read(param.default) if param.read else param.default)
            else:
                authored.add(name)
            values[name] = value
        return Use(force, values, frozenset(authored))

    def report_misspelt_names(self) -> None:
        missing = sorted(self._asked - self._attributes.keys())
        for name in self._attributes.keys() - self._asked:
            # Only long names: "range" is too like other people's "change" and "ranges".
            close = nearest(name, (known for known in missing if len(known) > 5), 0.86)
            if close and close not in name:
                self._report(name, f'no such attribute; did you mean "{close.replace("_", "-")}"?')
