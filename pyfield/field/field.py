"""`Field`: particles, the bodies that act on them, and how they are drawn."""

from __future__ import annotations

import copy
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core.applied import Rect
from ..core.options import Values, read_options
from ..core.program import Pass
from ..core.simulation import Simulation
from ..engine import population
from ..engine.plan import action
from ..engine.rows import Names, Rows
from ..engine.store import NumpyStore
from ..errors import Problem, PyfieldError, warn_of_assignment
from ..laws.columns import AMBIENT, EMITTED
from ..laws.grids import Grid
from ..limits import check_limit
from ..markup.colors import Color
from ..markup.values import quote, read_whole
from ..render import Picture, Sketch
from ..render.artist import Artist
from ..render.sketch import parts
from . import grids
from .body import Body, read_rect
from .options import OPTIONS, Options
from .particles import Particles, chosen, read_columns
from .program import PROGRAM
from .report import kernel_report

if TYPE_CHECKING:
    from os import PathLike
    from pathlib import Path

    from PIL.Image import Image


class Layer(Protocol):
    """Something besides particles that lives in a field, such as a mechanics scene."""

    def step(self) -> None: ...

    def draw(self, sketch: Sketch) -> None: ...


class Field(Simulation):
    """Units are CSS pixels with y down, and steps of 1/60 s. The same seed gives the same run."""

    _store: NumpyStore
    artist: Artist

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
        values = read_options(PROGRAM, {**given, "color": color, **more}, in_page=False)
        self._open(width, height, values, in_page=False)

    @classmethod
    def of_a_page(cls, width: float, height: float, given: Values) -> Self:
        field = cls.__new__(cls)
        field._open(width, height, given, in_page=True)
        return field

    def _open(self, width: float, height: float, given: Values, *, in_page: bool) -> None:
        super().__init__(NumpyStore(PROGRAM), width, height, given, in_page)
        self.particles = Particles(self._store)
        self.layers: list[Layer] = []
        # In a page the host shows problems, beside the element. A script has only warnings.
        if not in_page and sys.platform != "emscripten":
            self.world.on_problem = _warn

    def new_artist(self) -> Artist:
        return Artist(self.world, self._store, self.thrower)

    def new_body(self, name: str, rect: Rect) -> Body:
        body = Body(self.world, name, rect)
        body._owner = self
        return body

    def __reduce__(self) -> tuple[Any, ...]:
        from .snapshot import rebuilt, snapshot_of

        return rebuilt, (type(self), snapshot_of(self))

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Forces and their tables are shared. Attributes of your own are copied."""
        rebuilt, arguments = self.__reduce__()
        twin: Self = rebuilt(*arguments)
        twin.world.disabled = dict(self.world.disabled)
        pairs = [(self, twin), *zip(self.bodies, twin.bodies, strict=True)]
        memo.update({id(one): other for one, other in [*pairs, (self.particles, twin.particles)]})
        for one, other in pairs:
            for name in vars(one).keys() - vars(other).keys():
                vars(other)[name] = copy.deepcopy(vars(one)[name], memo)
        return twin

    def checkpoint(self, path: str | PathLike[str]) -> Path:
        """Save the run, for `Field.restore`. The file is written whole or not at all."""
        from .checkpoint import write

        return write(self, path)

    @classmethod
    def restore(cls, path: str | PathLike[str]) -> Self:
        """The field that `checkpoint` saved. Declare its forces first; their tables are set."""
        from .checkpoint import read

        field: Self = read(cls, path)
        return field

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
    def options(self) -> Options:
        """The field's own, with the chapter's laid over them."""
        return Options(self.values)

    @property
    def bodies(self) -> tuple[Body, ...]:
        """In the order they act."""
        return tuple(self.world.bodies)

    @property
    def plan(self) -> tuple[Pass, ...]:
        """The passes of a step, in order. They print as text."""
        self.follow_declarations()
        return tuple(self.world.planner.plan)

    def set(self, **given: object) -> None:
        """Change options in place. None restores a default. If one is wrong, nothing changes."""
        self.set_options(given)

    def add_body(
        self,
        forces: str | Sequence[str] = "",
        rect: Sequence[float] | None = None,
        **attributes: Any,
    ) -> Body:
        """Keywords are the `data-*` names. Without `rect` the body is a point at the centre."""
        centre = (self.width / 2, self.height / 2, 0, 0)
        body: Body = self.open_body("", read_rect(centre if rect is None else rect))
        if forces or attributes:
            body.set(**{"body": forces, **attributes})
        self.world.bodies.append(body)
        return body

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
        check_limit(self.count + count, self._store.most_particles, "particles")
        store, numbers, new = self._store, self.world.numbers, slice(self.count, self.count + count)
        store.reserve(new.stop)
        numbers["missing"] = count
        self.world.run_passes([action("append", "field.missing")])
        values |= {"last_x": values["x"], "last_y": values["y"]}
        if "life" in values:
            values |= {"origin": np.array(EMITTED), "expires": self.steps + values.pop("life")}
            numbers["mortals"] += count
        for name, value in {
            "size": population.first_size(Rows(Names(store), new)),
            **values,
        }.items():
            store.column(name)[new] = value
        return store.ids[new].astype(np.int64)

    def remove_particles(self, which: ArrayLike) -> int:
        """`which` is a mask over `particles`, or ids. Gives how many went."""
        if self.world.is_stepping:
            raise PyfieldError("a law cannot remove particles; return Effect(life=0)")
        store, numbers = self._store, self.world.numbers
        ids = chosen(self.particles, which)
        store.resume_order()
        dead = store["_dead"][:] = np.isin(store.ids, ids)
        numbers["ambient"] -= np.count_nonzero(store["origin"][dead] == AMBIENT)
        numbers["dead"] = len(ids)
        self.world.run_passes([action("remove", "_dead", when="field.dead")])
        return len(ids)

    def grid(self, grid: Grid) -> NDArray[np.float32]:
        """Its values in rows from the top, which you can write to. [0, 0] is at the top left."""
        self.follow_declarations()
        return grids.values_of(self.world, grid)

    def sample(self, grid: Grid, x: ArrayLike, y: ArrayLike) -> Any:
        """The grid's value at these places, as a law finds it."""
        self.follow_declarations()
        return grids.sample(self.world, grid, x, y)

    def step(self, steps: int = 1) -> None:
        steps = steps if isinstance(steps, int) else read_whole(steps)
        if steps < 0:
            raise PyfieldError(f"a field cannot step back; steps is {quote(steps)}")
        # In a page, the painter keeps the trails.
        for run in [steps] if self._in_page else self.artist.history.runs(self.steps, steps):
            self.advance(run)

    def advance(self, steps: int) -> None:
        for some in [1] * steps if self.layers else [steps]:
            super().advance(some)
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
        options = {"radius": radius, "power": power, "count": count, "color": color, "life": life}
        self.thrower.burst(x, y, options)

    def confetti(self, **options: Any) -> None:
        """The options are canvas-confetti's, such as `particle_count` and `spread`."""
        self.thrower.confetti(options, len(self.values["shape"] or ()))

    def kernel_report(self) -> dict[str, dict[str, str]]:
        """For each force at work: its `path` (kernel, numpy or disabled) and the `reason`."""
        self.follow_declarations()
        return kernel_report(self.world)

    def draw(
        self, blend: float = 1.0, background: Color | None = None, thrown: bool | None = None
    ) -> Picture:
        """What to paint. `blend` below 1 looks back into the latest step, for fast displays.

        Colours suit `background`. `thrown` is True for bursts alone, and False for all else.
        """
        picture = self.picture(blend, background, thrown)
        for mark in picture.marks() if self._store.gpu else ():
            for column in parts(mark)[0]:
                self._store.fetch(column)
        return picture

    def picture(
        self, blend: float = 1.0, background: Color | None = None, thrown: bool | None = None
    ) -> Picture:
        """As `draw`, but marks that are on a GPU stay there."""
        self.follow_declarations()
        layers = [layer.draw for layer in self.layers]
        picture = self.artist.picture(
            blend, background or self.values["background"], thrown, layers
        )
        if picture.image is None and not thrown:
            return picture._replace(image=grids.picture_of(self.world))
        return picture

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
        """Advance by `steps` into a GIF, WebP, PNG, MP4 or WebM file.

        Takes `every`, `progress`, and `to_image`'s options.
        """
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


def _warn(problem: Problem) -> None:
    warnings.warn(problem.message, RuntimeWarning, stacklevel=5)
