"""Turn a field into a picture, in the look its options ask for."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np

from ..compiler.emitter import Symbols
from ..compiler.symbols import trace
from ..engine.plan import Pass, action, each, once
from ..engine.population import first_size
from ..engine.rows import Names, Rows
from ..engine.runner import Runner
from ..engine.world import World
from ..forces.pictures import picture
from ..laws.columns import AMBIENT
from ..laws.effect import pack, unpack
from ..laws.lifting import LawError, blamed
from ..markup.colors import Color
from . import particles
from .appearance import COLOR_BY, OPTIONAL_COLUMNS, appearance, find_species
from .dissolve import faded, joined
from .history import History
from .inspect import draw_inspection
from .lighting import follow_pointer, lighting
from .looks import LOOKS, OF_FORCES, Look, following, link_candidates, mark_columns, marks
from .pictures import picture_dots
from .probes import Flow
from .sketch import LIGHT, Light, Mark, Picture, Segments, Sketch, Strokes, columns, kind_of, parts
from .style import STYLE_NUMBERS, palette

PALETTE, FOLLOW_POINTER = once(palette), once(follow_pointer, phase="moved")
_MOST_PALETTES, _MOST_RUNNERS, _MOST_FADING = 16, 8, 3
# The field's numbers that say how large particles are drawn.
_SIZING = ("size_low", "size_high", "size_given", "ambient")


def appearance_passes(has: frozenset[str], mapped: str) -> list[Pass]:
    species = [each(find_species)] * ("species" in has)
    return [once(lighting), *species, each(appearance, has, mapped)]


def look_passes(look: Look) -> list[Pass]:
    """The last one makes its marks."""
    if look.over != "links":
        return [each(marks, look)]
    search = action("links", "_link_own", "_link_other", "_degree")
    return [each(link_candidates), search, each(marks, look, rows="links")]


def follower_passes(look: Look) -> tuple[Pass, ...]:
    return (each(following, look.follow, look, phase="moved"),) if look.follow else ()


@lru_cache(maxsize=64)
def named_marks(look: Look) -> list[Mark]:
    """The marks of a look that is compiled, with the names of their columns."""
    return [mark for mark, _ in trace(mark_columns, Symbols(), look)]


class _Styling(NamedTuple):
    """All that the options say about a picture."""

    look: Look
    color_by: str
    shapes: tuple[str, ...]
    style: Any
    palettes: dict[Color, Any]
    sizing: dict[str, float]


class _Fading(NamedTuple):
    styling: _Styling
    share: float
    # It shows the ambient particles that had appeared by one step, and last beyond another.
    appeared_by: float
    last_beyond: float


class Artist:
    def __init__(self, world: World) -> None:
        self._world, self._store = world, world.store
        self.style = world.store.add_block("style", STYLE_NUMBERS)
        self.style.objects["flow"] = Flow(world)
        # The shapes of the option, and those that laws give to single particles.
        self.shapes: tuple[str, ...] = ()
        self.extra_shapes: tuple[str, ...] = ()
        self._look, self._color_by, self._inspects = LOOKS["dots"], "none", False
        self._palettes: dict[Color, Any] = {}
        self._runners: dict[object, tuple[Runner, set[Look]]] = {}
        # Earlier stylings, which fade out from one step to another.
        self._fading: list[_Fading] = []
        self._dissolve = 0, 0
        self.history = History(self._store)
        self._appearance = each(appearance, frozenset(), "")

    def restyle(self, look: str, color_by: str, shapes: tuple[str, ...], inspect: bool) -> None:
        """Call it after a change to `style` too."""
        self._look, self._color_by, self.shapes, self._inspects = (
            LOOKS[look],
            color_by,
            shapes,
            inspect,
        )
        self._palettes = {}
        self._follow()

    def start_dissolve(self, end: int) -> None:
        """Have the picture as it is now fade into that of the next options, by that step."""
        now, shown = self._world.steps, self._progress()
        fading = [old._replace(share=old.share * (1 - shown)) for old in self._fading]
        fading.append(_Fading(self._styling(), shown, now, self._dissolve[1]))
        if len(fading) > _MOST_FADING:
            del fading[min(range(len(fading)), key=lambda index: fading[index].share)]
        self._fading, self._dissolve = [old for old in fading if old.share > 0], (now, end)

    def _progress(self) -> float:
        start, end = self._dissolve
        time = min((self._world.steps - start) / (end - start), 1) if self._fading else 1
        return time * time * (3 - 2 * time)

    def _styling(self) -> _Styling:
        sizing = {name: self._world.numbers[name] for name in _SIZING}
        style = self.style.array.copy()
        return _Styling(self._look, self._color_by, self.shapes, style, self._palettes, sizing)

    def _use(self, styling: _Styling) -> None:
        self._look, self._color_by, self.shapes, self.style.array[:], self._palettes, _ = styling
        self._world.numbers.update(styling.sizing)

    @property
    def _leans(self) -> bool:
        return bool(self._world.numbers["lean_x"] or self._world.numbers["lean_y"])

    def strokes_after(self, step: float) -> Strokes | None:
        """Those of the steps since then, in the style of the latest picture."""
        assert self._appearance.kernel
        return self.history.strokes(step, self._appearance.kernel)

    def _follow(self) -> None:
        looks = dict.fromkeys([self._look, *(old.styling.look for old in self._fading)])
        followers = tuple(one for look in looks for one in follower_passes(look))
        followers += (FOLLOW_POINTER,) * bool(self._world.numbers["parallax"] or self._leans)
        if self._world.followers != followers:
            self._world.followers = followers
            self._world.replan()

    def draw(
        self,
        blend: float,
        background: Color,
        thrown: bool | None,
        layers: Iterable[Callable[[Sketch], None]],
    ) -> Picture:
        if self._fading and self._progress() == 1:
            self._fading = []
            self._follow()
        if self._fading:
            sketch = self._dissolved(lambda: self._sketch(blend, background, thrown))
        else:
            sketch = self._sketch(blend, background, thrown)
        for draw in () if thrown else layers:
            draw(sketch)
        if self._inspects and not thrown:
            draw_inspection(sketch, self._world)
        return sketch.picture

    def _dissolved(self, draw: Callable[[], Sketch]) -> Sketch:
        """Particles that are leaving keep the old styling, and new ones have only the new."""
        store, shown, present = self._store, self._progress(), self._styling()
        stylings = [old._replace(share=old.share * (1 - shown)) for old in self._fading]
        stylings.append(_Fading(present, shown, math.inf, self._dissolve[1]))
        size, appeared = store["size"].copy(), store["appeared"].copy()
        ambient, pictures = store["origin"] == AMBIENT, []
        try:
            for styling, share, appeared_by, last_beyond in stylings:
                self._use(styling)
                hidden = ambient & ((appeared > appeared_by) | (store["expires"] < last_beyond))
                store["appeared"][:] = np.where(hidden, np.inf, appeared)
                store["size"][:] = size
                if any(styling.sizing[name] != present.sizing[name] for name in _SIZING[:3]):
                    sizes = first_size(Rows(Names(store), slice(store.count)))
                    store["size"][:] = np.where(ambient, sizes, size)
                sketch = draw()
                pictures.append(faded(sketch.picture, share))
        finally:
            store["size"][:], store["appeared"][:] = size, appeared
            self._use(present)
        sketch.picture = reduce(joined, pictures)
        return sketch

    def _sketch(self, blend: float, background: Color, thrown: bool | None) -> Sketch:
        self._take_palette(background)
        style = self.style
        style.update(
            {"blend": blend, "shows_ambient": not thrown, "shows_thrown": thrown is not False}
        )
        ink, warm = (tuple(map(int, unpack(style[name]))) for name in ("cool0", "warm"))
        sketch = Sketch(ink, warm)  # type: ignore[arg-type]
        sketch.picture = Picture(None, [], [], [], self.shapes + self.extra_shapes, [], [])
        if self._look is not LOOKS["none"] or picture in self._world.planner.declarations:
            with np.errstate(all="ignore"):
                self._draw_looks(sketch, bool(thrown))
            names = Names(self._store)
            light = Light(*(float(names[name][0]) for name in LIGHT.values()))
            strokes = sketch.picture.strokes if light.trail else []
            sketch.picture = sketch.picture._replace(light=light, strokes=strokes)
        return sketch

    def _take_palette(self, background: Color) -> None:
        self.style["background"] = pack(*background)
        if background not in self._palettes:
            if len(self._palettes) > _MOST_PALETTES:
                self._palettes.clear()
            Runner(self._store, [PALETTE], kernels=False).run()
            self._palettes[background] = self.style.array.copy()
        first = self.style.index["warm"]
        self.style.array[first:] = self._palettes[background][first:]

    def _looks(self, only_particles: bool) -> list[Look]:
        world, chosen = self._world, self._look
        if chosen in world.disabled:
            chosen = LOOKS["dots"]
        looks = [] if only_particles or chosen is LOOKS["dots"] else [chosen]
        if chosen.dots or only_particles:
            at_work = {declaration.name for declaration in world.planner.declarations}
            looks += [
                look for look in OF_FORCES.values() if look.force in at_work and not only_particles
            ]
            sized = world.numbers["size_given"]
            dots = particles.sharp_dots if sized else particles.soft_dots
            looks.append(particles.shapes if self.shapes else dots)
            looks += [particles.blurred_dots] * bool(world.numbers["depth"] and not self.shapes)
        looks += [particles.paths] * (chosen is not LOOKS["none"])
        looks += [picture_dots] * (picture in world.planner.declarations and not only_particles)
        looks += [particles.own_sprites] * bool(self.extra_shapes)
        return [look for look in looks if look not in world.disabled]

    def _draw_looks(self, sketch: Sketch, only_particles: bool) -> None:
        store, looks = self._store, self._looks(only_particles)
        mapped = "any" if self._color_by != "none" or self.style["colormaps"] else ""
        if self._color_by not in COLOR_BY:
            mapped = self._color_by
            if not self.style["color_range_given"] and store.count:
                low, high = np.nanmin(store[mapped]), np.nanmax(store[mapped])
                self.style.update(
                    {"color_range_low": low, "color_range_high": max(high, low + 1e-6)}
                )
        has = frozenset(n for n in OPTIONAL_COLUMNS if n in store.kept or n == self._color_by)
        self._appearance = each(appearance, has, mapped)
        wanted = (*looks, has, mapped, self._world.kernels)
        if wanted not in self._runners or self._runners[wanted][0].is_outdated:
            if len(self._runners) > _MOST_RUNNERS:
                self._runners.clear()
            self._runners[wanted] = self._compile(looks, appearance_passes(has, mapped))
        runner, compiled = self._runners[wanted]
        if any(look.change() for look in compiled):
            del self._runners[wanted]
            return self._draw_looks(sketch, only_particles)
        runner.run()
        for look in looks:
            rows = slice(int(store.field["links"]) if look.over == "links" else store.count)
            if look in compiled:
                for mark in named_marks(look):
                    arrays: Any = (store.column(n)[rows] if isinstance(n, str) else n for n in mark)
                    _add(sketch, type(mark)(*arrays))
            else:
                self._draw_in_numpy(sketch, look, Rows(Names(store), rows))
        return None

    def _compile(self, looks: Sequence[Look], first: list[Pass]) -> tuple[Runner, set[Look]]:
        """Looks that cannot be compiled are called directly, as their marks may have any length."""
        passes = [one for look in looks for one in look_passes(look)]
        trial = Runner(self._store, passes, kernels=self._world.kernels)
        compiled = {look for look in looks if look_passes(look)[-1] not in trial.why_numpy}
        direct = [look_passes(look)[-1] for look in looks if look not in compiled]
        passes = first + [one for one in passes if one not in direct]
        return Runner(self._store, passes, kernels=self._world.kernels, earlier=trial), compiled

    def _draw_in_numpy(self, sketch: Sketch, look: Look, source: Rows) -> None:
        try:
            found = look.marks(source)
            with blamed(look, look.function):
                images = [
                    np.asarray(mark, np.uint8) for mark in found if not isinstance(mark, Mark)
                ]
                batches = [_as_columns(mark) for mark in found if isinstance(mark, Mark)]
        except LawError as error:
            self._world.disable(error)
            return
        for image in images:
            sketch.image(image)
        segments = [batch for batch in batches if isinstance(batch, Segments)]
        for batch in batches:
            if not isinstance(batch, Segments):
                _add(sketch, batch)
        if len({batch.covers for batch in segments}) == 1 and look.over != "arrays":
            segments = [_joined(segments)]
        sketch.picture.segments.extend(segments)


def _as_columns(mark: Mark) -> Mark:
    values, settings = parts(mark)
    return type(mark)(*[*columns(*values), *map(float, settings)])  # type: ignore[arg-type]


def _joined(segments: list[Segments]) -> Segments:
    values = zip(*(parts(batch)[0] for batch in segments), strict=True)
    return Segments._make([*map(np.concatenate, values), segments[0].covers])


def _add(sketch: Sketch, mark: Mark) -> None:
    getattr(sketch.picture, kind_of(mark)).append(mark)
