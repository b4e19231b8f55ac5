"""Turn a field into marks, in the look that its options ask for."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..errors import Problem
from ..limits import MAX_LINKS
from ..markup.colors import Color, pack_color
from ..markup.shapes import MAX_SHAPES
from .options import Values, option_numbers
from .probes import Probes
from .program import Look, Pass, Variant, assigned
from .store import ROWS, Block, Runner
from .throwing import Thrower
from .world import World

# A kernel reads these only in a field that has them.
DRAWN_IF_PRESENT = ("holder", "charge", "species", "red", "opacity")
_MOST_PALETTES, _MOST_RUNNERS, _MOST_FADING = 16, 24, 3
_OF_LINKS = {**ROWS, "capacity": MAX_LINKS, "found": 0.0, "share": 1.0}


class Mark(NamedTuple):
    """The name of a painter's method, and an array or one number for each of its arguments."""

    kind: str
    values: Sequence[Any]


class Fading(NamedTuple):
    """Earlier options, whose picture fades out."""

    values: Values
    share: float
    ambient: float
    # It shows the ambient particles that had appeared by one step, and last beyond another.
    appeared_by: float
    last_beyond: float


class Artist:
    def __init__(self, world: World, thrower: Thrower) -> None:
        self._world, self._store, self._thrower = world, world.store, thrower
        self._program, self.style = world.program, world.store.blocks["style"]
        self._values: Values = {}
        self._probes = Probes(world)
        self._links: dict[Look, Block] = {}
        self._palettes: dict[int, Any] = {}
        self._runners: dict[Any, dict[str, Runner]] = {}
        self.appearance = Variant()
        self._copies: dict[str, Any] = {}
        self._only_strokes = False
        self.fading: list[Fading] = []
        # The steps at which the fade began and ends.
        self.fade = (0, 0)

    @property
    def shapes(self) -> list[str]:
        """Those that particles are drawn in, as sprites number them."""
        fading = [shape for old in self.fading for shape in old.values["shape"] or ()]
        return [*(self._values["shape"] or ()), *self._thrower.shapes, *fading][:MAX_SHAPES]

    @property
    def looks(self) -> list[Look]:
        """Those that the options and the forces ask for."""
        return [*self._looks(self._values, False), *self._constant_looks()]

    def take(self, values: Values) -> None:
        self._values, self._palettes = values, {}
        self._write(values)
        self.follow()

    def start_fade(self, end: int) -> None:
        """Have the picture as it is now fade into that of the next options, by that step."""
        world, shown = self._world, self._progress()
        fading = [old._replace(share=old.share * (1 - shown)) for old in self.fading]
        ambient = world.numbers["ambient"]
        fading.append(Fading(self._values, shown, ambient, world.steps, self.fade[1]))
        faintest = min(old.share for old in fading) if len(fading) > _MOST_FADING else 0
        self.fading, self.fade = [old for old in fading if old.share > faintest], (world.steps, end)

    def follow(self) -> None:
        shown = [self._values, *(old.values for old in self.fading)]
        looks = list(dict.fromkeys(self._program.looks[values["render"]] for values in shown))
        if self._world.looks != looks:
            self._world.looks = looks
            self._world.replan()

    def draw(self, blend: float, background: Color, thrown: bool | None) -> list[Mark]:
        """The arrays are valid until the next call."""
        if self.fading and self._progress() == 1:
            self.fading, self._copies = [], {}
            self.follow()
        # What effects draw by themselves must not change how the others look.
        apart = self._program.other_looks["own_marks of a force"].force.split()
        applied = [one for one in self._world.planner.applied if one.force.name in apart]
        self._world.numbers["apart"] = sum(one.numbers["_alive"] for one in applied)
        numbers = {"blend": blend, "shows_ambient": not thrown, "shows_thrown": thrown is not False}
        marks = self._faded(background, numbers) if self.fading else []
        self._take_palette(background)
        self.style.update({**numbers, "fade": self._progress(), "first_shape": 0})
        present = Fading(self._values, 1, self._world.numbers["ambient"], math.inf, self.fade[1])
        marks += self._as_then(present) if self.fading else self._marks(self._values, bool(thrown))
        self.style["fade"] = 1
        marks += [mark for look in self._constant_looks() for mark in self.marks_of(look)]
        if any(mark.kind == "density" for mark in marks):
            self._run("ramp")
        return [mark for kind in self._program.kinds for mark in marks if mark.kind == kind]

    def trail_steps(self) -> int:
        self.style["shows_ambient"] = 1
        self._run("lighting")
        return math.ceil(float(self.style["trail_steps"]))

    def draw_strokes(self, background: Color, thrown: bool | None) -> list[Mark]:
        """What a step adds to the trails, when it is not itself shown."""
        self._only_strokes = True
        try:
            return self.draw(1, background, thrown)
        finally:
            self._only_strokes = False

    def light(self) -> dict[str, float]:
        """What a painter must know of the latest picture besides its marks."""
        numbers = self._program.light.items()
        return {name: self._store.find(number, {}).item(0) for name, number in numbers}

    def _looks(self, values: Values, only_thrown: bool) -> list[Look]:
        world, others = self._world, self._program.other_looks
        chosen = self._program.looks[values["render"]]
        if chosen in world.disabled or chosen.needs_python:
            chosen = next(iter(self._program.looks.values()))
        dots = "shapes" if values["shape"] else "sharp_dots" if values["size"] else "soft_dots"
        particles = [dots, *["blurred_dots"] * (values["depth"] > 0 and not values["shape"])]
        names = particles if chosen.dots or only_thrown else []
        names += ["paths"] * (self.style["trail_steps"] > 0)
        of_forces = [look for look in self._of_forces() if chosen.dots and not look.always]
        looks = [*([] if only_thrown else [chosen, *of_forces]), *(others[name] for name in names)]
        if self._only_strokes:
            looks = [look for look in looks if look is others["paths"]]
        return [] if values["render"] == "none" else looks

    def _constant_looks(self) -> list[Look]:
        """Those that no option changes."""
        if self._only_strokes:
            return []
        looks = [look for look in self._of_forces() if look.always]
        is_shown = self._thrower.shapes and self._values["render"] != "none"
        return [*looks, self._program.other_looks["own_sprites"]] if is_shown else looks

    def _of_forces(self) -> list[Look]:
        names, looks = self._world.planner.names, self._program.other_looks.values()
        return [
            look
            for look in looks
            if any(name in names for name in look.force.split())
            and look not in self._world.disabled
            and not look.needs_python
        ]

    def _progress(self) -> float:
        start, end = self.fade
        time = min((self._world.steps - start) / (end - start), 1) if self.fading else 1
        return time * time * (3 - 2 * time)

    def _write(self, values: Values) -> None:
        for name, value in option_numbers(self._program, values):
            self._store.find(name, {})[0] = value

    def _take_palette(self, background: Color) -> None:
        packed = pack_color(background)
        if packed not in self._palettes:
            if len(self._palettes) > _MOST_PALETTES:
                self._palettes = {}
            self.style["background"] = packed
            passes = self._program.passes("palette", Variant())
            self._store.bind(passes, False).run(1, self._world.disable)
            self._palettes[packed] = self.style.array.copy()
        self.style.array[:] = self._palettes[packed]

    def _faded(self, background: Color, numbers: Mapping[str, float]) -> list[Mark]:
        """The earlier pictures. Their marks are copied, as the next one uses the same arrays."""
        field, palettes, marks = self._world.numbers, self._palettes, list[Mark]()
        ambient, first = field["ambient"], len(self._values["shape"] or ())
        first += len(self._thrower.shapes)
        for old in self.fading:
            self._palettes, field["ambient"] = {}, old.ambient
            self._write(old.values)
            self._take_palette(background)
            self.style.update({**numbers, "first_shape": first})
            self.style["fade"] = old.share * (1 - self._progress())
            first += len(old.values["shape"] or ())
            for kind, values in self._as_then(old):
                name = str(len(marks))
                marks.append(
                    Mark(kind, [self.copy(v, f"{name} {i}") for i, v in enumerate(values)])
                )
        self._palettes, field["ambient"] = palettes, ambient
        self._write(self._values)
        return marks

    def copy(self, value: Any, name: str) -> Any:
        if isinstance(value, int | float):
            return value
        if len(self._copies.get(name, ())) <= len(value):
            self._copies[name] = self._store.allocate(2 * len(value) + 4)
        copy = self._copies[name][: len(value)]
        self._store.copy(value, copy)
        return copy

    def _as_then(self, then: Fading) -> list[Mark]:
        """Particles that are leaving keep the old options, and new ones have only the new."""
        is_resized = then.values["size"] != self._values["size"]
        self.style.update({"appeared_by": then.appeared_by, "last_beyond": then.last_beyond})
        self.style["resized"] = is_resized
        self._run("show as then")
        try:
            return self._marks(then.values, not self.style["shows_ambient"])
        finally:
            self._run("show as now")

    def _marks(self, values: Values, only_thrown: bool) -> list[Mark]:
        store, by = self._store, values["color_by"]
        if values["render"] == "none" and not self._constant_looks():
            self.style.update({"trail_steps": 0, "bloom_gain": 0, "adds": 0})
            return []
        terms = [name for name in DRAWN_IF_PRESENT if name in store.kept or name == by]
        if by != "none" or values["colormap"]:
            terms.append("mapped")
        if by not in self._program.options["color_by"].choices:
            store.copy(store.located(by), store.located("_level"))
            if not values["color_range"] and store.count:
                low, high = store.gpu.extremes(by) if store.gpu else store.extremes_on_cpu(by)
                self.style["color_range_low"] = low
                self.style["color_range_high"] = max(high, low + 1e-6)
        self.appearance = Variant(terms=tuple(terms))
        self._run("appearance", None, None, self.appearance)
        return [mark for look in self._looks(values, only_thrown) for mark in self.marks_of(look)]

    def marks_of(self, look: Look) -> list[Mark]:
        blocks, marks = self.prepare(look), self._program.marks(look)
        if not marks:
            return []
        self._run("marks", look, blocks)
        count = int((blocks.get("look") or self._store.field)["count"])
        return [
            Mark(kind, [self._argument(name, blocks, count) for name in names])
            for kind, names in marks
        ]

    def _argument(self, name: str | float, blocks: Mapping[str, Block], count: int) -> Any:
        return self._store.find(name, blocks)[:count] if isinstance(name, str) else name

    def prepare(self, look: Look) -> dict[str, Block]:
        """Find the links or the flow that it draws. Their block plays the role "look"."""
        if look.over == "flow":
            return {"look": self._probes.measure()}
        if look.over != "links":
            return {}
        links = self._links.get(look) or Block(self._store, "links", _OF_LINKS)
        self._links[look] = links
        if links["found"] < MAX_LINKS / 2:
            links["share"] = min(1.1 * links["share"], 1)
        self._run("links", look, {"look": links})
        while links["found"] > MAX_LINKS:
            if links["share"] == 1 and not look.force:
                limit = f"a picture has at most {MAX_LINKS:,.0f} links"
                cure = "use a smaller count or link-distance"
                self._world.report(Problem(f"{limit}, so some particles have none; {cure}"))
            links["share"] *= 0.9 * math.sqrt(MAX_LINKS / links["found"])
            self._run("links", look, {"look": links})
        return {"look": links}

    def _run(
        self,
        job: str,
        look: Look | None = None,
        blocks: Mapping[str, Block] | None = None,
        variant: Variant | None = None,
    ) -> None:
        if len(self._runners) > _MOST_RUNNERS:
            self._runners = {}
        world, runners = self._world, self._runners.setdefault(look, {})
        key = f"{job} {world.kernels} {variant.terms if variant else ''}"
        if key not in runners or runners[key].is_outdated:
            found: Sequence[Pass] = self._program.passes(job, variant or Variant(), look)
            runners[key] = self._store.bind(assigned(found, blocks or {}), world.kernels)
        runners[key].run(1, world.disable)
