"""Compile the catalog ahead of time, into the file that the worker runs before Python arrives.

It holds the driver, a kernel for each pass in its most general variant, and tables of the names,
defaults and bounds that markup can use. web/worker/precompiled/ reads it.

    python -m pyfield.distribution.precompile OUT
"""

from __future__ import annotations

import json
import math
import struct
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ..browser import options as page
from ..compiler.kernel import Results, Source
from ..compiler.table import Table
from ..engine import passes, population
from ..engine.ambience import AMBIENCE
from ..engine.bodies import BOX_NUMBERS, force_numbers
from ..engine.driver import driver_module
from ..engine.integrator import EDGES, MARGIN, move, shift
from ..engine.linker import barriers, dependencies, layout_of
from ..engine.plan import PHASES, Pass, each, once
from ..engine.store import EVENT_WORDS, LEAST_CAPACITY, LENGTHS, MOST_COLUMNS
from ..engine.world import FIELD_NUMBERS
from ..field import confetti as confetti_options
from ..field.attributes import PRESET_KEEPS
from ..field.options import OF_COLOR, OPTIONS, Option, read_options
from ..forces import bursts, confetti, feedback
from ..forces.formations import FORMATIONS
from ..forces.presets import PRESETS
from ..forces.sceneries import SCENERIES
from ..laws.declarations import Declaration, catalog, registry
from ..laws.lifting import LawError, derived
from ..laws.modulation import CONDITIONS
from ..laws.params import STANDARD, WHOLE_UNITS, Param
from ..laws.views import Variant
from ..limits import MAX_COLORS, MAX_FORCES_PER_BODY, MAX_PARTICLES, MAX_SPECIES
from ..markup.attributes import as_attribute
from ..markup.colormaps import COLORMAPS, read_colormap
from ..markup.colors import read_colors
from ..markup.shapes import MAX_SHAPES, SHAPES
from ..render import LOOKS, artist, particles
from ..render.appearance import OPTIONAL_COLUMNS
from ..render.looks import OF_FORCES, Look
from ..render.sketch import LIGHT
from ..render.style import STYLE_NUMBERS

# One variant serves every body. Where a feature is off, its numbers make it change nothing.
_GENERAL = Variant(
    shaped=True, grouped=True, modulated=True, filtered=True, has_held=True, ambient=True
)
_TERMS = ("wander", "spread", "pull", "wraps", "unbounded")
_UNLISTED = {"$feedback": feedback.feedback, "$shock": bursts.shock, "$shell": bursts.shell}
_UNLISTED |= {"$confetti": confetti.confetti, "$flutter": confetti.flutter}


class NeedsPythonError(Exception):
    """The message says why."""


class Precompiler:
    def __init__(self) -> None:
        self._blobs: dict[bytes, int] = {}
        self._passes: dict[str, int] = {}
        # The forces that cannot run without Python, and why.
        self.left_out: dict[str, str] = {}

    def file(self, sources: Mapping[str, Any] | None = None) -> bytes:
        """The length of a JSON index, the index, and the modules and tables that it numbers."""
        index = self._index() | {"sources": sources}
        index |= {"passes": [*map(json.loads, self._passes)], "sizes": [*map(len, self._blobs)]}
        text = json.dumps(_finite(index), separators=(",", ":")).encode()
        # In order of size, like kernels lie close enough together for gzip to notice.
        return b"".join((struct.pack("<I", len(text)), text, *sorted(self._blobs, key=len)))

    def _index(self) -> dict[str, Any]:
        forces = {}
        for name, declaration in {**catalog(), **_UNLISTED}.items():
            try:
                forces[name] = self.force(declaration)
            except NeedsPythonError as reason:
                self.left_out[name] = str(reason)
            except LawError as error:
                self.left_out[name] = error.located()
        looks = {name: look for name, look in LOOKS.items() if look.built_in}
        looks |= {
            f"${look.name}": look for look in vars(particles).values() if isinstance(look, Look)
        }
        looks |= {f"$of_{look.force}": look for look in OF_FORCES.values() if look.built_in}
        groups = {
            "everyStep": (
                artist.FOLLOW_POINTER,
                *AMBIENCE,
                *population.EVERY_STEP,
                *population.SORTING,
            ),
            "aim": [once(population.aim)],
            "fit": population.FIT,
            "clear": population.CLEAR,
            "reseed": population.RESEED,
            "resize": population.RESIZE,
            "shift": [each(shift)],
            "shield": [passes.OPEN_SHIELD],
            "open": [passes.RESET_GAIN, *passes.opening_passes(_GENERAL, True, True, True)],
            "appearance": [
                artist.PALETTE,
                *artist.appearance_passes(frozenset(OPTIONAL_COLUMNS), "any"),
            ],
            **{edges: [each(move, edges, _TERMS, True, phase="move")] for edges in EDGES},
        }
        return {
            "driver": self._blob(driver_module()),
            "phases": PHASES,
            "groups": {name: self._group(found) for name, found in groups.items()},
            "forces": forces,
            "looks": {
                name: self._look(look) for name, look in looks.items() if look.over != "arrays"
            },
            "blocks": {"field": FIELD_NUMBERS, "box": BOX_NUMBERS, "style": STYLE_NUMBERS},
            "columns": {n: [c.initial, c.renewed, c.scratch] for n, c in registry.columns.items()},
            "lengths": LENGTHS,
            "light": LIGHT,
            **_vocabulary(),
        }

    def force(self, declaration: Declaration) -> dict[str, Any]:
        params = {**STANDARD, **declaration.params}
        if any(param.read for param in params.values()):
            raise NeedsPythonError("it has a parameter that is not a number")
        if "shape" in declaration.needs:
            raise NeedsPythonError("it reads a shape that the page draws")
        if declaration.grids:
            raise NeedsPythonError("it keeps a grid, which numpy advances")
        return {
            "kind": declaration.kind,
            "scope": declaration.scope,
            "boxed": declaration.boxed,
            "holds": declaration.holds,
            "needs": sorted(declaration.needs),
            "params": {
                name: _param(param) for name, param in params.items() if param != STANDARD.get(name)
            },
            "numbers": {
                n: v
                for n, v in force_numbers(declaration).items()
                if n in declaration.body_state or n.startswith("_sums")
            },
            "events": [
                [name, [key for key in keys if key != "when"]]
                for name, keys in declaration.events.items()
            ],
            "scratch": self._group(passes.scratch_passes(declaration)),
            "variants": [self._variant(declaration, engaged) for engaged in (False, True)],
        }

    def _variant(self, declaration: Declaration, engaged: bool) -> dict[str, Any]:
        variant = _GENERAL._replace(engaged=engaged)
        groups: dict[str, Iterable[Pass]] = {"derive": [once(_derive, declaration, engaged)]}
        if declaration in (bursts.shock, bursts.shell, confetti.confetti):
            thrown = passes.throw_passes if declaration.kind == "source" else passes.force_passes
            groups["once"] = thrown(declaration, Variant())
        else:
            groups["steps"] = passes.force_passes(declaration, variant)
        if declaration.kind == "modifier":
            groups["modify"] = passes.modifier_passes(declaration, variant, True, True)
            groups["shield"] = [passes.shield_pass(declaration, variant, True)] * (
                declaration.scope == "field"
            )
        for stage in declaration.stages:
            if stage.feeds:
                fed = groups.get(f"for {stage.feeds}", ())
                groups[f"for {stage.feeds}"] = [*fed, *passes.stage_passes(stage, variant)]
        return {name: self._group(found) for name, found in groups.items()}

    def _look(self, look: Look) -> dict[str, Any]:
        marks = [[type(mark).__name__.lower(), *mark] for mark in artist.named_marks(look)]
        return {
            "dots": look.dots,
            "rows": "links" if look.over == "links" else "count",
            "follow": self._group(artist.follower_passes(look)),
            "passes": self._group(artist.look_passes(look)),
            "marks": marks,
        }

    def _group(self, found: Iterable[Pass]) -> list[int]:
        """The passes' numbers in the index. Each is [phase, waits, module, size, *words]."""
        ordered = sorted(found, key=lambda one: (*PHASES, "leave", "").index(one.phase))
        layouts = []
        for one in ordered:
            layout = layout_of(one)
            if isinstance(layout, str):
                raise NeedsPythonError(layout)
            if layout.module and "mass" in layout.module.writes:
                raise NeedsPythonError(
                    "it changes the mass, which other kernels would have to read"
                )
            layouts.append(layout)
        waits = barriers(
            dependencies(o, found.module) for o, found in zip(ordered, layouts, strict=True)
        )
        numbers = []
        for one, (module, words, size), wait in zip(ordered, layouts, waits, strict=True):
            named = [[self._blob(w.values.tobytes())] if isinstance(w, Table) else w for w in words]
            entry = [one.phase, wait, self._blob(module.code) if module else -1, size, *named]
            numbers.append(self._passes.setdefault(json.dumps(entry), len(self._passes)))
        return numbers

    def _blob(self, content: bytes) -> int:
        return self._blobs.setdefault(content, len(self._blobs))


def starts_at_once() -> list[str]:
    """The forces that run before Python is there."""
    precompiler = Precompiler()
    precompiler.file()
    return [name for name in catalog() if name not in precompiler.left_out]


def _derive(source: Source, declaration: Declaration, engaged: bool) -> Results:
    given = {name: source.number(f"force.{name}") for name in {**STANDARD, **declaration.params}}
    found = derived(declaration, given, engaged)
    return Results(numbers={f"force.{name}": value for name, value in found.items()})


def _param(param: Param) -> dict[str, Any]:
    unit = param.unit if param.unit in ("px", "deg") else ""
    whole = param.unit in WHOLE_UNITS
    return {
        "default": param.default,
        "low": param.low,
        "high": param.high,
        "unit": unit,
        "whole": whole,
    }


def _option(option: Option) -> dict[str, Any]:
    choices = [name for name in option.choices if name not in LOOKS or LOOKS[name].built_in]
    facts = {"type": option.type, "default": option.default, "number": option.number}
    return {**facts, "bounds": _param(option.bounds), "choices": choices}


def _vocabulary() -> dict[str, Any]:
    """What markup can say."""
    options = OPTIONS | page.PLAIN_OPTIONS
    return {
        "options": {as_attribute(name): _option(option) for name, option in options.items()},
        "ofColor": [*map(as_attribute, OF_COLOR)],
        "settings": page.SETTINGS,
        "tagOnly": page.TAG_ONLY,
        "standard": {name: _param(param) for name, param in STANDARD.items()},
        "ofEveryForce": [
            name
            for name in force_numbers(feedback.feedback)
            if name.startswith(("_", "hx", "hy")) and "_given" not in name
        ],
        "presets": {
            name: [list(entry) for entry in preset.entries] for name, preset in PRESETS.items()
        },
        "presetKeeps": PRESET_KEEPS,
        "formations": {name: formation._asdict() for name, formation in FORMATIONS.items()},
        "sceneries": {
            name: [
                {as_attribute(k): v for k, v in read_options(options).items()},
                [*map(dict, bodies)],
            ]
            for name, (_, options, bodies) in SCENERIES.items()
        },
        "colormaps": {name: read_colormap(name) for name in COLORMAPS},
        "shapes": SHAPES,
        "upright": particles.UPRIGHT,
        "conditions": list(CONDITIONS),
        "variables": feedback.VARIABLES,
        "confetti": {
            "aliases": confetti_options.ALIASES,
            "ignored": confetti_options.OF_THE_PAGE,
            "numbers": confetti_options.NUMBERS,
            "count": confetti_options.DEFAULT_COUNT,
            "colors": read_colors(confetti.COLORS),
            "shapes": confetti.SHAPES,
        },
        "limits": {
            "particles": MAX_PARTICLES,
            "forces": MAX_FORCES_PER_BODY,
            "species": MAX_SPECIES,
            "colors": MAX_COLORS,
            "shapes": MAX_SHAPES,
            "columns": MOST_COLUMNS,
            "leastCapacity": LEAST_CAPACITY,
            "eventWords": EVENT_WORDS,
            "margin": MARGIN,
        },
    }


def _finite(value: Any) -> Any:
    """JSON has no infinity, and this is one in float32."""
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return math.copysign(1e39, value) if value in (math.inf, -math.inf) else value


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(Precompiler().file())
