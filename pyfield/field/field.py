"""`Field`: particles, the bodies that act on them, and how they are drawn."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..engine.impulses import push_outward, throw
from ..engine.pool import MORTAL
from ..engine.population import AREA_PER_PARTICLE, MOST_BY_DEFAULT
from ..engine.report import kernel_report
from ..engine.world import Event, World
from ..errors import Problem, PyfieldError
from ..forces.formations import FORMATIONS
from ..laws.params import Param
from ..limits import MAX_BODIES, MAX_PARTICLES, check_limit
from ..markup.colors import Color, read_color
from ..markup.values import quote, read_whole
from ..render import Artist, Picture, Sketch
from .body import Body, read_rect
from .options import Options, read_count, read_side
from .particles import Particles, read_columns

if TYPE_CHECKING:
    from os import PathLike
    from pathlib import Path

    from PIL.Image import Image

_POSITION, _DISTANCE, _LIFE = Param(0, "px"), Param(0, "px", low=0), Param(0, "steps", low=1)


class Layer(Protocol):
    """Something besides particles that lives in a field, such as a mechanics scene."""

    def step(self) -> None: ...

    def draw(self, sketch: Sketch) -> None: ...


class Field:
    """Units are CSS pixels with y down, and steps of 1/60 s. The same seed gives the same run."""

    body_limit = MAX_BODIES

    def __init__(
        self,
        width: float = 1440,
        height: float = 900,
        count: int | None = None,
        seed: int | None = 0,
        formation: str = "ambient",
        render: str = "dots",
        color: object = None,
        **more: object,
    ) -> None:
        """`more` takes the other options of `set`."""
        given = {"count": count, "seed": seed, "formation": formation, "render": render}
        options = self.options = Options().changed({**given, "color": color, **more})
        size = read_side(width, "width"), read_side(height, "height")
        self._world = World(*size, options.seed, FORMATIONS[options.formation])
        self._world.kernels = options.kernels
        self._artist = Artist(self._world, options)
        self._density = 1.0
        self.particles = Particles(self._world.pool)
        self.layers: list[Layer] = []
        self._fit(options, *size)

    def __repr__(self) -> str:
        size = f"{self.width:g}x{self.height:g}"
        return (
            f"<Field {size}, {self.count} particles, {len(self.bodies)} bodies, step {self.steps}>"
        )

    @property
    def width(self) -> float:
        return self._world.width

    @property
    def height(self) -> float:
        return self._world.height

    @property
    def count(self) -> int:
        """How many particles are alive."""
        return self._world.pool.count

    @property
    def steps(self) -> int:
        return self._world.population.now

    @property
    def bodies(self) -> tuple[Body, ...]:
        """In the order they act."""
        return tuple(self._world.bodies)

    @property
    def density(self) -> float:
        """The share of the automatic count to keep, which a slow device lowers."""
        return self._density

    @density.setter
    def density(self, share: float) -> None:
        self._density = Param(1, low=0, high=1).parse(share)
        self._fit(self.options, self.width, self.height)

    @property
    def scrolling(self) -> bool:
        """What `when="scrolling"` waits for."""
        return self._world.scrolling

    @scrolling.setter
    def scrolling(self, scrolling: bool) -> None:
        if scrolling != self._world.scrolling:
            self._world.scrolling = scrolling
            self._world.replan()

    def set(self, **given: object) -> None:
        """Change count, seed, formation, render, color, background, inspect or kernels in place.

        None restores a default. If one value is wrong, nothing changes.
        """
        options, world = self.options.changed(given), self._world
        if options.count != self.options.count:
            self._fit(options, self.width, self.height)
        if options.seed != self.options.seed:
            world.population.reseed(options.seed)
            world.population.redeal()
        world.aim_for(FORMATIONS[options.formation])
        world.kernels = options.kernels
        self.options = options
        self._artist.restyle(options)

    def resize(self, width: float, height: float) -> None:
        """Particles stay where they are, and new ground is filled at the same density."""
        self._fit(self.options, read_side(width, "width"), read_side(height, "height"))
        for body in self._world.bodies:
            body.settle()

    def _fit(self, options: Options, width: float, height: float) -> None:
        population = self._world.population
        room = MAX_PARTICLES - (self.count - len(population.ambient()))
        automatic = min(MOST_BY_DEFAULT, width * height / AREA_PER_PARTICLE, room) * self._density
        target = round(automatic) if options.count is None else options.count
        check_limit(target + MAX_PARTICLES - room, MAX_PARTICLES, "particles")
        population.fit(target, width, height)

    def shift(self, dx: float, dy: float) -> None:
        """Move every particle, as when the page they are anchored to scrolls."""
        self._world.population.shift(dx, dy)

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
        for companion in body.companions:
            companion.leave()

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
        size: ArrayLike | None = None,
        heat: ArrayLike | None = None,
        charge: ArrayLike | None = None,
        species: ArrayLike | None = None,
        mass: ArrayLike | None = None,
        life: ArrayLike | None = None,
    ) -> NDArray[np.int64]:
        """Each value is a number or one per particle. `life`, in steps, makes them mortal."""
        optional = {"vx": vx, "vy": vy, "size": size, "heat": heat, "charge": charge}
        optional |= {"species": species, "mass": mass, "life": life}
        given = {name: value for name, value in optional.items() if value is not None}
        count, columns = read_columns({"x": x, "y": y, **given})
        if life is None:
            return self._world.population.add(count, columns)
        return self._world.population.add_mortal(count, columns.pop("life"), columns)

    def step(self, steps: int = 1) -> None:
        steps = steps if isinstance(steps, int) else read_whole(steps)
        if steps < 0:
            raise PyfieldError(f"a field cannot step back; steps is {quote(steps)}")
        for _ in range(steps):
            self._world.step()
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
        """Kick particles within `radius` outward; throw `count` new ones for `life` steps."""
        x, y, radius = _POSITION.parse(x), _POSITION.parse(y), _DISTANCE.parse(radius)
        power, life, count = _POSITION.parse(power), _LIFE.parse(life), read_count(count)
        stain = None if color is None else read_color(color)
        check_limit(self.count + count, MAX_PARTICLES, "particles")
        push_outward(self._world.pool, x, y, radius, power)
        if count:
            throw(self._world.population, x, y, count, power, life, stain)

    def take_events(self) -> list[Event]:
        """What happened to bodies since the last call."""
        events = self._world.events
        return [events.popleft() for _ in range(len(events))]

    def take_problems(self) -> list[Problem]:
        """What went wrong, and was worked around, since the last call."""
        problems = self._world.problems
        return [problems.popleft() for _ in range(len(problems))]

    def kernel_report(self) -> dict[str, dict[str, str]]:
        """For each force at work: its `path` (kernel, numpy or disabled) and the `reason`."""
        return kernel_report(self._world)

    @property
    def thrown(self) -> int:
        """How many particles of bursts are in flight."""
        return int((self._world.pool["origin"] == MORTAL).sum())

    def draw(
        self, blend: float = 1.0, background: Color | None = None, thrown: bool | None = None
    ) -> Picture:
        """What to paint. `blend` below 1 looks back into the latest step, for fast displays.

        Colours suit `background`. `thrown` is True for bursts alone, and False for all else.
        """
        self._artist.restyle(
            self.options.changed({"background": background or self.options.background})
        )
        picture = self._artist.draw(blend, [] if thrown else [layer.draw for layer in self.layers])
        if thrown is not None:
            pool = self._world.pool
            for name in ("dot_alpha", "glow_alpha"):
                pool[name][(pool["origin"] == MORTAL) != thrown] = 0
        return Picture(None, [], picture.points[:2]) if thrown else picture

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
