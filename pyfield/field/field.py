"""`Field`: particles, the bodies that act on them, and how they are drawn."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..engine import population
from ..engine.bodies import ForceSettings
from ..engine.integrator import shift
from ..engine.plan import Pass, action, each, once
from ..engine.rows import Names, Rows
from ..engine.runner import run_once
from ..engine.world import BodyEvent, World
from ..errors import Problem, PyfieldError, warn_of_assignment
from ..forces import bursts
from ..forces.formations import FORMATIONS
from ..forces.sceneries import SCENERIES
from ..laws.columns import EMITTED
from ..laws.declarations import catalog, registry
from ..laws.params import Param
from ..limits import MAX_BODIES, MAX_PARTICLES, check_limit
from ..markup.colors import Color, read_colors
from ..markup.values import quote, read_whole
from ..render import LOOKS, Artist, Picture, Sketch
from .body import Body, color_numbers, read_rect
from .chapters import EASING_STEPS, thin_out, with_chapter
from .options import OPTIONS, Options, read_count, read_side
from .particles import Particles, read_columns
from .report import kernel_report
from .throwing import Thrower

if TYPE_CHECKING:
    from os import PathLike
    from pathlib import Path

    from PIL.Image import Image

_POSITION, _DISTANCE, _LIFE = Param(0, "px"), Param(0, "px", low=0), Param(0, "steps", low=1)
_BIRTHS_EVERY = 4


class Layer(Protocol):
    """Something besides particles that lives in a field, such as a mechanics scene."""

    def step(self) -> None: ...

    def draw(self, sketch: Sketch) -> None: ...


class Internals(NamedTuple):
    world: World
    thrower: Thrower
    artist: Artist


class Field:
    """Units are CSS pixels with y down, and steps of 1/60 s. The same seed gives the same run."""

    body_limit = MAX_BODIES

    def __init__(
        self,
        width: float = 1440,
        height: float = 900,
        count: int | None = None,
        seed: int | None = 0,
        formation: str | None = None,
        render: str | None = None,
        color: object = None,
        **more: object,
    ) -> None:
        """`more` takes the other options of `set`."""
        given = {"count": count, "seed": seed, "formation": formation, "render": render}
        options = Options().changed({**given, "color": color, **more})
        size = read_side(width, "width"), read_side(height, "height")
        self._world = World()
        self._store = self._world.store
        self._artist = Artist(self._world)
        self._thrower = Thrower(self._world, self._artist)
        # For pyfield's own hosts. It is no part of the public interface.
        self.internals = Internals(self._world, self._thrower, self._artist)
        self._revision = registry.revision
        self.particles = Particles(self._store)
        self.layers: list[Layer] = []
        self._world.numbers.update({"width": size[0], "height": size[1]})
        # `options` is the field's own with the chapter's laid over them.
        self._own = options
        self._chapter: Mapping[str, object] = {}
        # The step by which a chapter's count is reached.
        self._eased_by = 0
        self._take(options, None)

    def __repr__(self) -> str:
        size = f"{self.width:g}x{self.height:g}"
        return (
            f"<Field {size}, {self.count} particles, {len(self.bodies)} bodies, step {self.steps}>"
        )

    def __setattr__(self, name: str, value: object) -> None:
        if name in OPTIONS and not hasattr(Field, name):
            warn_of_assignment("field", name)
        super().__setattr__(name, value)

    @property
    def width(self) -> float:
        return self._world.width

    @property
    def height(self) -> float:
        return self._world.height

    @property
    def count(self) -> int:
        """How many particles are alive."""
        return self._store.count

    @property
    def steps(self) -> int:
        return self._world.steps

    @property
    def bodies(self) -> tuple[Body, ...]:
        """In the order they act."""
        return tuple(self._world.bodies)

    @property
    def density(self) -> float:
        """The share of the automatic count to keep, which a slow device lowers."""
        return self._world.numbers["density"]

    @density.setter
    def density(self, share: float) -> None:
        self._world.numbers["density"] = Param(1, low=0, high=1).parse(share)
        self._fit(self.width, self.height)

    @property
    def scrolling(self) -> bool:
        """What `when="scrolling"` waits for."""
        return self._world.scrolling

    @scrolling.setter
    def scrolling(self, scrolling: bool) -> None:
        if scrolling != self._world.scrolling:
            self._world.scrolling = scrolling
            self._world.replan()

    @property
    def is_easing(self) -> bool:
        """Whether it is on its way to a chapter's options."""
        return self.steps < self._eased_by

    @property
    def plan(self) -> tuple[Pass, ...]:
        """The passes of a step, in order. They hold no array, and print as text."""
        self._follow_declarations()
        return tuple(self._world.planner.plan)

    def set(self, **given: object) -> None:
        """Change options in place. None restores a default. If one is wrong, nothing changes."""
        self._change(self._own.changed(given), self._chapter, eased=False)

    def set_chapter(self, options: Mapping[str, object], at_once: bool = False) -> None:
        """Ease to these options, in place of the last chapter's. `{}` restores the field's own."""
        self._change(self._own, dict(options), eased=self.steps > 0 and not at_once)

    def _change(self, own: Options, chapter: Mapping[str, object], *, eased: bool) -> None:
        options = with_chapter(own, chapter)
        others = self.count - self._world.numbers["ambient"]
        check_limit((options.count or 0) + others, MAX_PARTICLES, "particles")
        self._own, self._chapter = own, chapter
        # Easing counts steps, and a field with no speed takes none.
        eased = eased and options.speed > 0 and options != self.options
        if eased:
            self._eased_by = self.steps + EASING_STEPS
            self._artist.start_dissolve(self._eased_by)
        self._take(options, self.options, eased)

    def _take(self, options: Options, old: Options | None, eased: bool = False) -> None:
        world, self.options = self._world, options

        def changed(*names: str) -> bool:
            return old is None or any(getattr(options, n) != getattr(old, n) for n in names)

        for name, value in options.numbers():
            block, _, entry = name.partition(".")
            self._store.block(block)[entry] = value
        if changed("seed"):
            world.numbers.update(
                {"seed_low": options.seed % 2**24, "seed_high": (options.seed >> 24) % 2**24}
            )
            run_once(self._store, population.RESEED)
        if changed("count", "count_factor", "shape", "size") and not eased:
            self._fit(self.width, self.height)
        if old and changed("size"):
            run_once(self._store, population.RESIZE)
        if changed("formation"):
            world.aim_for(FORMATIONS[options.formation])
        if changed("kernels", "edges"):
            world.kernels, world.edges = options.kernels, options.edges
            world.replan()
        if changed("scenery"):
            self._set_scenery(SCENERIES[options.scenery].bodies if options.scenery else ())
        self._restyle()

    def _restyle(self) -> None:
        options = self.options
        self._artist.restyle(options.render, options.color_by, options.shape or (), options.inspect)

    def _set_scenery(self, markups: Iterable[Mapping[str, str]]) -> None:
        self._world.scenery = []
        for markup in markups:
            self._world.scenery.append(body := Body(self._world, (0, 0, self.width, self.height)))
            body.read_markup(markup)
        self._world.replan()

    def resize(self, width: float, height: float) -> None:
        """Particles stay where they are, and new ground is filled at the same density."""
        self._fit(read_side(width, "width"), read_side(height, "height"))
        for body in self._world.scenery:
            body.rect = 0, 0, self.width, self.height
        for body in self._world.bodies:
            body.settle()
        self._world.replan()

    def _fit(self, width: float, height: float) -> None:
        self._world.numbers.update({"new_width": width, "new_height": height})
        run_once(self._store, [once(population.aim)])
        self._store.reserve(self.count + self._world.numbers["missing"])
        run_once(self._store, population.FIT)

    def _ease_count(self) -> None:
        numbers, store = self._world.numbers, self._store
        store.resume_order()
        run_once(store, [once(population.aim)])
        thin_out(self._world, numbers["target"], self._eased_by)
        left = self._eased_by - self.steps
        if numbers["missing"] and left % _BIRTHS_EVERY == 1:
            wanted, first = numbers["wanted"], self.count
            batches = left // _BIRTHS_EVERY + 1
            numbers["wanted"] = numbers["ambient"] + math.ceil(numbers["missing"] / batches)
            self._fit(self.width, self.height)
            numbers["wanted"], store["appeared"][first:] = wanted, self.steps

    def shift(self, dx: float, dy: float) -> None:
        """Move every particle, as when the page they are anchored to scrolls."""
        self._world.numbers.update({"shift_x": dx, "shift_y": dy})
        run_once(self._store, [each(shift)])

    def _follow_declarations(self) -> None:
        """A force or a look may have been declared, or declared again."""
        if self._revision != registry.revision:
            self._revision, world = registry.revision, self._world
            current = [*catalog().values(), *LOOKS.values()]
            world.disabled = {d: why for d, why in world.disabled.items() if d in current}
            self._store.list_columns()
            self._restyle()
            for body in world.bodies:
                body.reread()

    def add_body(
        self,
        forces: str | Sequence[str] = "",
        rect: Sequence[float] | None = None,
        **attributes: Any,
    ) -> Body:
        """Keywords are the `data-*` names. Without `rect` the body is a point at the centre."""
        check_limit(len(self._world.bodies) + 1, self.body_limit, "bodies")
        centre = (self.width / 2, self.height / 2, 0, 0)
        body = Body(self._world, read_rect(centre if rect is None else rect))
        if forces or attributes:
            body.set(**{"body": forces, **attributes})
        self._world.bodies.append(body)
        return body

    def remove_body(self, body: Body) -> None:
        if body not in self._world.bodies:
            raise PyfieldError(f"{body!r} is not in this field")
        self._world.bodies.remove(body)
        body.visible = False
        self._world.dismiss(body.applied)

    def order_bodies(self, bodies: Iterable[Body]) -> None:
        """Have these act first, in this order."""
        present = dict.fromkeys(self._world.bodies)
        self._world.bodies = list({body: None for body in bodies if body in present} | present)
        self._world.replan()

    def add_particles(
        self,
        x: ArrayLike,
        y: ArrayLike,
        vx: ArrayLike | None = None,
        vy: ArrayLike | None = None,
        *,
        color: object = None,
        life: ArrayLike | None = None,
        **columns: ArrayLike | None,
    ) -> NDArray[np.int64]:
        """Each value is one for all, or one per particle. `life`, in steps, makes them mortal.

        `columns` are `size`, `opacity`, `heat`, `charge`, `species`, `mass` and your own state.
        """
        optional = {"vx": vx, "vy": vy, "color": color, "life": life, **columns}
        given = {name: value for name, value in optional.items() if value is not None}
        count, values = read_columns({"x": x, "y": y, **given})
        check_limit(self.count + count, MAX_PARTICLES, "particles")
        store, numbers, new = (
            self._store,
            self._world.numbers,
            slice(self.count, self.count + count),
        )
        store.reserve(new.stop)
        numbers["missing"] = count
        run_once(store, [action("append", "field.missing")])
        values |= {"last_x": values["x"], "last_y": values["y"]}
        if life is not None:
            values |= {"origin": np.array(EMITTED), "expires": self.steps + values.pop("life")}
            numbers["mortals"] += count
        for name, value in {
            "size": population.first_size(Rows(Names(store), new)),
            **values,
        }.items():
            store.column(name)[new] = value
        return store["id"][new].astype(np.int64)

    def step(self, steps: int = 1) -> None:
        steps = steps if isinstance(steps, int) else read_whole(steps)
        if steps < 0:
            raise PyfieldError(f"a field cannot step back; steps is {quote(steps)}")
        if self._world.is_stepping:
            raise PyfieldError("a law cannot step the field that is running it")
        self._follow_declarations()
        self._thrower.tidy()
        # In a page, the painter keeps the trails.
        is_page = sys.platform == "emscripten"
        for run in [steps] if is_page else self._artist.history.runs(self.steps, steps):
            self._step_to(self.steps + run)

    def _step_to(self, end: int) -> None:
        while self.steps < end:
            if easing := self.is_easing:
                self._ease_count()
            self._world.step(1 if self.layers or easing else end - self.steps)
            for layer in self.layers:
                layer.step()

    def burst(
        self,
        x: float,
        y: float,
        radius: float = 160,
        power: float = 6,
        *,
        count: int = 0,
        color: object = None,
        life: int = 90,
    ) -> None:
        """Kick particles within `radius` outward; throw `count` new ones for `life` steps.

        `color` is one colour or several.
        """
        x, y, radius = _POSITION.parse(x), _POSITION.parse(y), _DISTANCE.parse(radius)
        power, life, count = _POSITION.parse(power), _LIFE.parse(life), read_count(count)
        colors = () if color is None else read_colors(color)
        check_limit(self.count + count, MAX_PARTICLES, "particles")
        values = {"radius": radius, "power": power, "life": life}
        self._world.apply_once(ForceSettings(bursts.shock, values), x, y, {})
        if count:
            self._world.apply_once(
                ForceSettings(bursts.shell, values), x, y, color_numbers(colors), count
            )

    def confetti(self, **options: Any) -> None:
        """The options are canvas-confetti's, such as `particle_count` and `spread`."""
        self._thrower.throw(options)

    def take_events(self) -> list[BodyEvent]:
        """What happened to bodies since the last call."""
        events = self._world.events
        return [events.popleft() for _ in range(len(events))]

    def take_problems(self) -> list[Problem]:
        """What went wrong, and was worked around, since the last call."""
        problems = self._world.problems
        return [problems.popleft() for _ in range(len(problems))]

    def kernel_report(self) -> dict[str, dict[str, str]]:
        """For each force at work: its `path` (kernel, numpy or disabled) and the `reason`."""
        self._follow_declarations()
        return kernel_report(self._world)

    @property
    def thrown(self) -> int:
        """How many particles of bursts and confetti are in flight."""
        return int(self._world.numbers["thrown"])

    @property
    def shapes(self) -> tuple[str, ...]:
        """Those that particles are drawn in, as a picture's sprites number them."""
        return self._artist.shapes + self._artist.extra_shapes

    def draw(
        self, blend: float = 1.0, background: Color | None = None, thrown: bool | None = None
    ) -> Picture:
        """What to paint. `blend` below 1 looks back into the latest step, for fast displays.

        Colours suit `background`. `thrown` is True for bursts alone, and False for all else.
        """
        self._follow_declarations()
        layers = [layer.draw for layer in self.layers]
        return self._artist.draw(blend, background or self.options.background, thrown, layers)

    # These need Pillow, so `export` is imported only when they are called.

    def to_image(self, scale: float = 1.0, background: object = None) -> Image:
        """A Pillow image. `background` is a colour or "transparent"."""
        from ..render.export import to_image

        return to_image(self, scale, background)

    def save(self, path: str | PathLike[str], **options: Any) -> Path:
        """Write a PNG, WebP, GIF or JPEG. Takes the options of `to_image`."""
        from ..render.export import save

        return save(self, path, **options)

    def animate(self, path: str | PathLike[str], steps: int = 120, **options: Any) -> Path:
        """Advance by `steps` into a GIF, WebP or PNG. Takes `every`, and `to_image`'s options."""
        from ..render.export import animate

        return animate(self, path, steps, **options)

    def show(self, **settings: Any) -> Any:
        """Play live in a notebook. Takes the settings of `pyfield.notebook.View`."""
        return import_module("pyfield.notebook").show(self, **settings)

    def _repr_png_(self) -> bytes | None:
        if find_spec("PIL") is None:
            return None
        from ..render.export import png_bytes

        return png_bytes(self)
