"""A body: a box with forces on it. On a page, it stands for one element."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..engine.bodies import Actor, AppliedForce, ForceSettings, Rect
from ..engine.world import World
from ..errors import Problem, PyfieldError, warn_of_assignment
from ..forces.feedback import VARIABLES, feedback
from ..forces.marks import MARKS
from ..forces.morph import morph
from ..forces.pictures import picture
from ..forces.stipple import Bitmap, without_ground
from ..laws.columns import CHANNELS
from ..laws.effect import pack
from ..laws.lifting import LawError
from ..laws.modulation import CONDITIONS
from ..limits import MAX_SPECIES
from ..markup.attributes import as_keyword
from ..markup.colors import Color
from ..markup.values import clean, quote, read_length
from .attributes import BodySettings, check_keywords, keywords, read_settings

# Browsers lay out nothing farther away than this.
_FARTHEST = 2.0**26
_MOST_LINES = 64


def read_rect(rect: Sequence[Any]) -> Rect:
    try:
        left, top, width, height = (
            read_length(v) if isinstance(v, str) else float(v) for v in rect
        )
    except (TypeError, ValueError) as error:
        raise PyfieldError(f"rect {quote(rect)} is not (left, top, width, height)") from error
    if not (abs(left) + abs(top) + width + height < 4 * _FARTHEST and width >= 0 and height >= 0):
        raise PyfieldError(f"rect {quote(rect)} needs finite numbers and no negative size")
    return left, top, width, height


def color_numbers(colors: Sequence[Color]) -> dict[str, float]:
    return {f"color{i}": pack(*color) for i, color in enumerate(colors)} | {"colors": len(colors)}


class Body(Actor):
    """Made by `Field.add_body`."""

    def __init__(self, world: World, rect: Rect) -> None:
        super().__init__(world.new_box())
        self.world = world
        self.settings = BodySettings()
        self.attributes: dict[str, object] = {}
        self._rect = rect
        self._radii: Sequence[float] = (0.0,) * 4
        self._lines: Sequence[Rect] = ()
        self._origin: Sequence[float] | None = None
        self._visible, self._touched = True, False
        self._pair: Body | None = None
        # What `morph` forms, if that has colours.
        self.picture: Bitmap | None = None
        self._reported: set[Problem] = set()

    def __repr__(self) -> str:
        return f"<Body {' '.join(self.forces) or 'with no force'} at {self._rect}>"

    def __setattr__(self, name: str, value: object) -> None:
        # Once it is made, a name that it lacks is the caller's own or a mistake.
        if "_reported" in vars(self) and not hasattr(self, name) and name in keywords():
            warn_of_assignment("body", name)
        super().__setattr__(name, value)

    def set(self, **attributes: Any) -> None:
        """Change attributes, named as `add_body` names them. None restores a default."""
        if "forces" in attributes:
            attributes["body"] = attributes.pop("forces")
        rect = read_rect(attributes.pop("rect", self._rect))
        pair = attributes.pop("pair") if isinstance(attributes.get("pair"), Body) else self.pair
        given = {as_keyword(name.lower()): value for name, value in attributes.items()}
        check_keywords(given)
        settings, problems = read_settings(self.attributes | given)
        for problem in problems:
            if as_keyword(problem.attribute or "") in given:
                raise PyfieldError(f"{problem.attribute}: {problem.message}")
        if rect != self._rect:
            self._rect, self._lines, self._origin = rect, (), None
        self.pair = None if "pair" in given else pair
        self.attributes |= given
        self._take(settings)

    def read_markup(self, attributes: Mapping[str, object]) -> None:
        """Replace all attributes by an element's `data-*`. Bad values become problems."""
        self.attributes = {as_keyword(name.lower()): value for name, value in attributes.items()}
        self.reread()

    def reread(self) -> None:
        settings, problems = read_settings(self.attributes)
        self._take(settings)
        for problem in problems:
            self.report_once(problem)

    def report_once(self, problem: Problem) -> None:
        if problem not in self._reported:
            if len(self._reported) > 256:
                self._reported.clear()
            self._reported.add(problem)
            self.world.report(problem._replace(body=self))

    def place(
        self,
        rect: Sequence[float],
        radius: float | Sequence[float] = 0.0,
        lines: Sequence[Sequence[float]] | None = None,
        origin: Sequence[float] | None = None,
    ) -> None:
        """Move it. `radius` is one corner radius or four, and `lines` a wrapped inline's boxes.

        `origin` is the point that its forces act from, if that is not its centre.
        """
        radii = [radius] * 4 if isinstance(radius, int | float) else list(radius)
        boxes = (
            [read_rect(line) for line in lines] if lines and 1 < len(lines) <= _MOST_LINES else []
        )
        if len(radii) != 4 or not all(corner >= 0 for corner in radii):
            raise PyfieldError(f"radius {quote(radius)} is not one length or four")
        if len(boxes) != len(self._lines):
            self.world.replan()
        self._rect, self._radii, self._lines, self._origin = read_rect(rect), radii, boxes, origin
        self.settle()

    def settle(self) -> None:
        """Pass the box on to the kernels."""
        forces = self.applied + ([self.sensor] if self.sensor else [])
        # A picture covers all the lines of a wrapped inline at once.
        lines = () if self.picture else self._lines
        self.box.place(self._rect, self._radii, lines, self._origin, forces)
        if self.is_near != self.box.meets(self.world.width, self.world.height):
            self.is_near = not self.is_near
            self.world.replan()

    @property
    def shape(self) -> NDArray[np.uint8] | None:
        shape: NDArray[np.uint8] | None = self.box.numbers.objects["shape"]
        return shape

    def set_shape(
        self, mask: ArrayLike | None, *, within: Sequence[float] | None = None, colored: bool = True
    ) -> None:
        """What `morph` draws, in rows from the top: opacities, RGB or RGBA, from 0 to 255.

        RGB or RGBA is fitted into the box or lies `within` it: left, top, width and height, as
        shares. Unless `colored`, its particles keep the field's colours.
        """
        pixels, found = None if mask is None else np.array(mask).astype(np.uint8), None
        if pixels is not None and pixels.ndim != 2:
            if pixels.shape[2:] not in ((3,), (4,)) or not pixels.size:
                raise PyfieldError(
                    "a shape is a two-dimensional array of opacities, or rows of RGB or RGBA"
                )
            frame = None if within is None else read_rect(within)
            if frame and not min(frame[2:]):
                raise PyfieldError(f"within {quote(within)} has no area")
            opaque = np.full(pixels.shape[:2], 255, np.uint8)
            rgba = without_ground(np.dstack((pixels, opaque))[..., :4])
            pixels = rgba[..., 3]
            found = Bitmap(rgba, frame, colored) if pixels.any() else None
        self.box.numbers.objects["shape"], self.picture = pixels, found
        self._take(self.settings)

    @property
    def own_color(self) -> Color | None:
        """The element's colour, which a page supplies."""
        red, green, blue = (round(self.box.numbers[f"own_{name}"]) for name in CHANNELS)
        return (red, green, blue) if red >= 0 else None

    @own_color.setter
    def own_color(self, color: Color | None) -> None:
        channels = zip(CHANNELS, color or (-1, 0, 0), strict=True)
        self.box.numbers.update({f"own_{name}": value for name, value in channels})

    @property
    def pair(self) -> Body | None:
        """The body that `data-pair` names."""
        return self._pair

    @pair.setter
    def pair(self, other: Body | None) -> None:
        if other is not None and other.world is not self.world:
            raise PyfieldError("a body's pair must be in the same field")
        if other is not self._pair:
            self._pair = other
            self.world.replan()

    @property
    def rect(self) -> Rect:
        return self._rect

    @rect.setter
    def rect(self, rect: Sequence[float]) -> None:
        self.place(rect, self._radii)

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
            self._take(self.settings)

    @property
    def active(self) -> bool:
        return self.settings.active

    @active.setter
    def active(self, active: bool) -> None:
        self.set(active=active)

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
    def forces(self) -> list[str]:
        return [force.declaration.name for force in self.applied]

    @property
    def reach(self) -> float:
        """How far beyond its box it acts or feels, in pixels."""
        return max((f.reach for f in (*self.applied, self.sensor) if f), default=0.0)

    @property
    def needs(self) -> frozenset[str]:
        """What a page must find for it: "shape" or "pair"."""
        needs = {need for force in self.applied for need in force.declaration.needs}
        return frozenset(needs - {"shape"} if clean(self.target[:100]) in MARKS else needs)

    @property
    def target(self) -> str:
        return self.settings.target

    @property
    def pair_name(self) -> str:
        return self.settings.pair

    @property
    def feedback(self) -> dict[str, float] | None:
        """The CSS variables, if the body has `feedback` on."""
        if self.sensor is None:
            return None
        return {name: self.sensor.numbers[number] for name, number in VARIABLES.items()}

    def _take(self, settings: BodySettings) -> None:
        self.settings = settings
        # A force that stays keeps its state, such as what a sink holds.
        known = self.applied + ([self.sensor] if self.sensor else [])

        # With conditions on particles, those that it would make might never be moved.
        is_picky = settings.affects or set(settings.when) & set(CONDITIONS)
        has_picture = self.picture and not is_picky and clean(settings.target[:100]) not in MARKS

        def applied(wanted: ForceSettings) -> AppliedForce:
            if wanted.declaration is morph and has_picture:
                wanted = wanted._replace(declaration=picture)
            force = next((f for f in known if f.declaration is wanted.declaration), None)
            if force:
                known.remove(force)
            force = force or self.world.new_force(wanted.declaration, self)
            try:
                force.configure(wanted, self.engaged)
            except LawError as error:
                self.world.disable(error)
            if wanted.declaration is picture:
                force.numbers.objects["cache"]["picture"] = self.picture
                force.numbers["changed"] = 1
            return force

        self.stacks = [[applied(wanted) for wanted in stack] for stack in settings.stacks]
        sensing = ForceSettings(feedback, {"range": settings.range})
        self.sensor = applied(sensing) if settings.feedback else None
        conditions = {name: name in settings.when for name in CONDITIONS}
        self.conditional = any(conditions.values()) or bool(settings.affects)
        numbers, affects = self.box.numbers, settings.affects or range(MAX_SPECIES)
        numbers.update({f"affects{species}": species in affects for species in range(MAX_SPECIES)})
        numbers.update({**conditions, **color_numbers(settings.colors), "gain": 1})
        numbers["shaped"], numbers.objects["target"] = settings.shaped, settings.target
        self.settle()
        self.world.replan()
