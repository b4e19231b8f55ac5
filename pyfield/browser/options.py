"""A field's options, as written on a tag or passed to `mount` and `set`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from ..errors import LimitError, PyfieldError
from ..field import Field
from ..field.attributes import read_settings
from ..field.options import OPTIONS as FIELD_OPTIONS
from ..field.options import Option, Options
from ..laws.params import STANDARD, Param
from ..markup.attributes import as_attribute, as_keyword
from ..markup.values import clean, nearest, quote, read_choice, read_flag, read_names, read_number

OFF = ("none", "false", "off", "no", "0")


class PageOption(NamedTuple):
    default: object
    read: Callable[[Any], object]


def _as_given(value: object) -> object:
    return value


def _choice(what: str) -> PageOption:
    return PageOption(_CHOICES[what][0], partial(read_choice, choices=_CHOICES[what], what=what))


def _read_pointer(value: object) -> str:
    names = " ".join(read_names(value))
    if names in OFF:
        return ""
    return "repel" if names in ("", "true") else names


def _read_click(value: object) -> bool:
    if clean(value) in OFF:
        return False
    return clean(value) in ("", "true") or read_choice(value, ("burst", "none"), "click") == "burst"


def _read_fps(value: object) -> float | None:
    if clean(value) in ("", "auto"):
        return None
    fps = read_number(value, {"fps": 1.0})
    if fps < 1:
        raise PyfieldError(f"{quote(value)} is less than one frame a second")
    return fps


_CHOICES = {
    "layer": ("auto", "behind", "above"),
    "anchor": ("viewport", "page"),
    "painter": ("auto", "webgl2", "canvas2d"),
    "click": ("none", "burst"),
}
# The engine reads these itself.
ENGINE_OPTIONS = {
    as_attribute(name): PageOption(None, _as_given)
    for name in FIELD_OPTIONS
    if name != "background"
}
POINTER_OPTIONS = {
    "pointer": PageOption(None, _read_pointer),
    "pointer-strength": PageOption(None, _as_given),
    "pointer-range": PageOption(None, _as_given),
}
OPTIONS = {
    **ENGINE_OPTIONS,
    **POINTER_OPTIONS,
    "click": PageOption(False, _read_click),
    "layer": _choice("layer"),
    "fps": PageOption(None, _read_fps),
    "anchor": _choice("anchor"),
    "painter": _choice("painter"),
    "adaptive": PageOption(True, read_flag),
    "paused": PageOption(False, read_flag),
}
TAG_ONLY = ("python", "manual", "prefix", "runtime")
# What the page and the worker act on.
SETTINGS = ("layer", "anchor", "fps", "painter", "paused", "click", "adaptive")
# The plain spellings of a page's own options, which the worker can read before Python is there.
PLAIN_OPTIONS = {
    **{name: Option("choice", words[0], "", choices=words) for name, words in _CHOICES.items()},
    "fps": Option("number", None, "", bounds=Param(0, low=1)),
    "adaptive": Option("flag", True, ""),
    "paused": Option("flag", False, ""),
    "pointer": Option("pointer", "", ""),
    **{
        f"pointer-{n}": Option("number", None, "", bounds=STANDARD[n])
        for n in ("strength", "range")
    },
}


class PageOptions:
    def __init__(self) -> None:
        self._values: dict[str, Any] = {name: option.default for name, option in OPTIONS.items()}
        self._field: Field | None = None
        # The markup that has had a warning.
        self.refused: dict[str, object] = {}
        # Those of the chapter in view that are the page's to act on.
        self.chapter: dict[str, Any] = {}
        # The pointer's attributes while no option says anything about it.
        self.usual_pointer: Mapping[str, object] = {}

    def __getitem__(self, name: str) -> Any:
        return self.chapter[name] if name in self.chapter else self._values[name]

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def open_field(self, width: float, height: float) -> Field:
        """Made in one go, a page's field runs exactly as `Field` does with the same arguments."""
        self._field = Field(
            width, height, **{as_keyword(name): self[name] for name in ENGINE_OPTIONS}
        )
        return self._field

    def set(self, given: Mapping[str, object]) -> None:
        """Change all of these or, on a mistake, none."""
        changes = dict(_read(as_attribute(key), value) for key, value in given.items())
        values = self._values | changes
        if changes.keys() & POINTER_OPTIONS.keys():
            _check_pointer(values)
        engine = {name: value for name, value in changes.items() if name in ENGINE_OPTIONS}
        if self._field:
            self._field.set(**engine)
        else:
            Options().changed(engine)
        self._values = values

    def read_markup(self, given: Mapping[str, object]) -> list[str]:
        """Change what can be changed, and give a warning for each of the rest."""
        warnings = []
        for key, value in given.items():
            name = as_attribute(key)
            if name not in OPTIONS:
                # Other tools put their own data-* here, so only a near miss is worth a word.
                close = nearest(name, [*OPTIONS, *TAG_ONLY], 0.8)
                if close and close not in name and value is not None:
                    warnings.append(f"data-{name} is not an option; did you mean data-{close}?")
                    self.refused[key] = value
                continue
            try:
                self.set({name: value})
            except PyfieldError as error:
                reason = str(error).removeprefix(f"{as_keyword(name)}: ").removeprefix(f"{name}: ")
                warnings.append(about(name, value, reason))
                self.refused[key] = value
                if not isinstance(error, LimitError):  # Past a limit, what was running runs on.
                    self.set({name: None})
        return warnings

    def pointer_markup(self) -> dict[str, object]:
        """The attributes of the body that follows the pointer; empty if there is none."""
        if self["pointer"] is None:
            return dict(self.usual_pointer)
        return _pointer_markup(self._values | self.chapter) if self["pointer"] else {}

    def settings(self) -> dict[str, object]:
        """What the page has to act on."""
        return {name: self[name] for name in SETTINGS} | {"pointer": bool(self.pointer_markup())}


def about(attribute: str, value: object, message: str) -> str:
    """A warning that shows the attribute as it was written."""
    return f"data-{attribute}={quote(value)}: {message}"


def _read(name: str, value: object) -> tuple[str, object]:
    if name in TAG_ONLY:
        raise PyfieldError(f'"{name}" can only be written on the script tag, as data-{name}')
    name = read_choice(name, OPTIONS, "option", likeness=0.7)
    try:
        return name, OPTIONS[name].default if value is None else OPTIONS[name].read(value)
    except PyfieldError as error:
        raise type(error)(f"{name}: {error}") from None


def _pointer_markup(values: Mapping[str, Any]) -> dict[str, object]:
    tuning = {name: values[f"pointer-{name}"] for name in ("strength", "range")}
    return {"body": values["pointer"] or "repel", **tuning}


def _check_pointer(values: Mapping[str, Any]) -> None:
    for problem in read_settings(_pointer_markup(values))[1]:
        name = f"pointer-{problem.attribute}".removesuffix("-body")
        raise PyfieldError(f"{name}: {problem.message}")
