"""A body: a box with forces on it. On a page, it stands for one element."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ..errors import Problem
from ..limits import MAX_SPECIES
from ..markup.attributes import as_keyword
from ..markup.colors import Color
from .applied import (
    BOX_NUMBERS,
    CONDITIONS,
    LEAST_BUFFER,
    SHAPE_NUMBERS,
    AppliedForce,
    ForceSettings,
    Rect,
    color_numbers,
    write_box,
    write_shape,
)
from .attributes import BodySettings, read_settings
from .program import Program, stock_force
from .store import Array, Block
from .world import MARGIN, World

_MOST_LINES = 64


class Body:
    def __init__(self, world: World, name: str, rect: Rect, is_stock: bool = False) -> None:
        """If it `is_stock`, its forces are the built-in ones whatever a user has declared."""
        # A field's state finds its blocks by this name.
        self.world, self.name, self._is_stock = world, name, is_stock
        self.box = Block(world.store, name, BOX_NUMBERS, ["load"])
        # A wrapped inline also has a box for each of its lines.
        self.lines: list[Block] = []
        self.shape: Block | None = None
        self.settings = BodySettings()
        self.attributes: dict[str, object] = {}
        self.stacks: list[list[AppliedForce]] = []
        # Measures the field for the body, also while its forces wait.
        self.sensor: AppliedForce | None = None
        # Takes the place of its forces in most formations, and has wider bounds than they do.
        self.halo: AppliedForce | None = None
        self.halo_box: Block | None = None
        self.is_near = False
        self._rect = rect
        self._radii: Sequence[float] = (0.0,) * 4
        self._lines: Sequence[Sequence[float]] = ()
        self._origin: Sequence[float] | None = None
        self._visible, self._touched = True, False
        self._pair: Any = None
        self._reported: list[Problem] = []

    def read_markup(self, attributes: Mapping[str, object]) -> None:
        """Replace all attributes by an element's `data-*`. Bad values become problems."""
        self.attributes = {as_keyword(name.lower()): value for name, value in attributes.items()}
        self.reread()

    def reread(self, afresh: bool = False) -> None:
        """Unless `afresh`, what has been reported is not reported again."""
        self._reported = [] if afresh else self._reported
        settings, problems = read_settings(self.world.program, self.attributes, self._is_stock)
        self.take(settings)
        for problem in problems:
            self.report_once(problem)

    def report_once(self, problem: Problem) -> None:
        if problem not in self._reported:
            self._reported = [problem, *self._reported[:64]]
            self.world.report(problem._replace(body=self))

    def move(
        self,
        rect: Rect,
        radii: Sequence[float] = (0.0,) * 4,
        lines: Sequence[Sequence[float]] | None = None,
        origin: Sequence[float] | None = None,
    ) -> None:
        self._rect, self._radii, self._origin = rect, radii, origin
        self._lines = lines if lines and 1 < len(lines) <= _MOST_LINES else ()
        self.settle()

    def settle(self) -> None:
        """Pass the box on to the kernels."""
        world, shaped, reach = self.world, self.settings.shaped, self.reach
        boxed = shaped or any(one.force.boxed for one in self.applied)
        origin = None if shaped else self._origin
        left, top, right, bottom = write_box(
            self.box, self._rect, self._radii, origin, reach, boxed
        )
        is_near = min(right, bottom, world.width - left, world.height - top) >= -MARGIN
        if is_near != self.is_near or len(self._lines) != len(self.lines):
            self.is_near = is_near
            self.lines = [Block(world.store, self.name, BOX_NUMBERS) for _ in self._lines]
            self._replan()
        has_room = self._rect[2] > 0 and self._rect[3] > 0 and not self.lines
        if bool(self.halo and has_room) != bool(self.halo_box):
            self.halo_box = None if self.halo_box else Block(world.store, self.name, BOX_NUMBERS)
            self._replan()
        if self.halo and self.halo_box:
            self.halo_box.array[:] = self.box.array
            write_box(self.halo_box, self._rect, self._radii, origin, self.halo.reach, True)
        for box, line in zip(self.lines, self._lines, strict=True):
            box.array[:] = self.box.array
            write_box(box, line, self._radii, None, reach, True)

    def take_shape(
        self, rgba: Array, columns: int, within: Sequence[float] | None, colors: int
    ) -> None:
        """`applied.SHAPE_NUMBERS` says what these mean."""
        write_shape(self.shape_block(), rgba, columns, within, colors)
        self.take(self.settings)

    def shape_block(self) -> Block:
        self.shape = self.shape or Block(self.world.store, "shape", SHAPE_NUMBERS, ["revision"])
        return self.shape

    @property
    def has_picture(self) -> bool:
        """Whether a force of its own forms words or a picture from dots."""
        is_picture = "shape" in self.needs and "path" not in self.needs
        return self.shape is not None and self.shape["colors"] > 0 and is_picture

    def set_own_color(self, color: Color) -> None:
        """The element's colour, which a page supplies."""
        self.box.update({"own_red": color[0], "own_green": color[1], "own_blue": color[2]})

    @property
    def pair(self) -> Any:
        """The body that `data-pair` names."""
        return self._pair

    @pair.setter
    def pair(self, other: Body | None) -> None:
        self.world.check_owns(other)
        if other is not self._pair:
            self._pair = other
            self.world.replan()

    @property
    def visible(self) -> bool:
        """A body that is not visible exerts nothing and costs nothing."""
        return self._visible

    @visible.setter
    def visible(self, visible: bool) -> None:
        if visible != self._visible:
            self._visible = visible
            self.world.replan()

    @property
    def touched(self) -> bool:
        """Hovered, focused or pressed."""
        return self._touched

    @touched.setter
    def touched(self, touched: bool) -> None:
        if touched != self._touched:
            self._touched = touched
            self.take(self.settings)

    @property
    def engaged(self) -> bool:
        return self._touched or self.settings.active

    @property
    def acts(self) -> bool:
        when = self.settings.when
        waits = ("active" in when and not self.engaged) or (
            "scrolling" in when and not self.world.scrolling
        )
        return self._visible and not waits

    @property
    def applied(self) -> list[AppliedForce]:
        return [one for stack in self.stacks for one in stack]

    @property
    def all_applied(self) -> list[AppliedForce]:
        return [*self.applied, *(one for one in (self.sensor, self.halo) if one)]

    @property
    def forces(self) -> list[str]:
        return [one.force.name for one in self.applied]

    @property
    def reach(self) -> float:
        """How far beyond its box it acts or feels, in pixels."""
        return max([0.0, *(one.reach for one in self.all_applied if one is not self.halo)])

    @property
    def needs(self) -> list[str]:
        """What a page must find for it. A target that is one of a force's own words is no shape."""
        return [
            "shape" if need == "map" and self.settings.target else need
            for one in self.applied
            for need in one.force.needs
            if need != "shape" or "target" not in one.params or one.numbers["target"] < 0
        ]

    @property
    def feedback(self) -> dict[str, float] | None:
        """The CSS variables, if the body has `feedback` on."""
        if self.sensor is None:
            return None
        variables = self.world.program.variables
        return {name: self.sensor.numbers[number] for name, number in variables.items()}

    def take(self, settings: BodySettings) -> None:
        world, box, self.settings = self.world, self.box, settings
        # A force that stays keeps its state, such as what a sink holds.
        known = self.all_applied
        pixels = int(self.shape["columns"] * self.shape["rows"]) if self.shape else 0

        def applied(wanted: ForceSettings) -> AppliedForce:
            one = next((one for one in known if one.force is wanted.force), None)
            if one:
                known.remove(one)
            one = one or world.new_force(wanted.force, self)
            world.configure(one, wanted, self.engaged)
            if one.buffers and one.buffers["capacity"] < max(pixels, LEAST_BUFFER):
                one.buffers.set_capacity(max(pixels, LEAST_BUFFER))
            return one

        self.stacks = [[applied(wanted) for wanted in stack] for stack in settings.stacks]
        sensing = ForceSettings(stock_force(world.program, "feedback"), {"range": settings.range})
        self.sensor = applied(sensing) if settings.feedback else None
        conditions = {name: name in settings.when for name in CONDITIONS}
        box.update({**conditions, **color_numbers(settings.color), "shaped": settings.shaped})
        box["conditional"] = any(conditions.values()) or bool(settings.affects)
        ring = None if box["conditional"] else _halo_settings(world.program, settings)
        self.halo = applied(ring) if ring else None
        for species in range(MAX_SPECIES):
            box[f"affects{species}"] = not settings.affects or species in settings.affects
        self.settle()
        self._replan()

    def _replan(self) -> None:
        """One with no name is applied once, and is in no plan."""
        if self.name:
            self.world.replan()


def _halo_settings(program: Program, settings: BodySettings) -> ForceSettings | None:
    """For a body that attracts and may swirl. Any other force may need particles at its middle."""
    if len(settings.stacks) != 1 or settings.shaped:
        return None
    stack = settings.stacks[0]
    pulls = [one.values for one in stack if one.force is stock_force(program, "attract")]
    turns = [one.values for one in stack if one.force is stock_force(program, "swirl")]
    if not pulls or len(pulls) + len(turns) < len(stack) or pulls[0]["strength"] <= 0:
        return None
    spin = sum(values["strength"] * values["spin"] for values in turns)
    values = {"strength": pulls[0]["strength"], "range": pulls[0]["range"], "spin": spin}
    return ForceSettings(stock_force(program, "halo"), values)
