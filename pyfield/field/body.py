"""A body: a box with forces on it. On a page, it stands for one element."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..engine.companion import Companion
from ..engine.feedback import Feedback
from ..engine.parts import Part
from ..errors import Problem, PyfieldError
from ..markup.colors import Color
from ..markup.values import quote, read_length
from .attributes import Settings, Use, attribute_name, check_keywords, read_settings

if TYPE_CHECKING:
    from ..engine.world import World

Rect = tuple[float, float, float, float]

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


class Body:
    """Made by `Field.add_body`."""

    def __init__(self, world: World, rect: Rect) -> None:
        self.world = world
        self.settings = Settings()
        self.attributes: dict[str, object] = {}
        self.parts: list[Part] = []
        self.companions: list[Companion] = []
        self.survey: Feedback | None = None
        # Supplied by a page: the element's colour, the body `data-pair` names, morph's mark.
        self.own_color: Color | None = None
        self.pair: Body | None = None
        self.shape: NDArray[np.uint8] | None = None
        self._rect = rect
        self._radii: Sequence[float] = (0.0,) * 4
        self._lines: Sequence[Rect] = ()
        self._origin: Sequence[float] | None = None
        self._structure: list[object] = []
        self._visible, self._touched = True, False
        self._reported: set[Problem] = set()

    def __repr__(self) -> str:
        return f"<Body {' '.join(self.forces) or 'with no force'} at {self._rect}>"

    def set(self, **attributes: Any) -> None:
        """Change attributes, named as `add_body` names them. None restores a default."""
        if "forces" in attributes:
            attributes["body"] = attributes.pop("forces")
        rect = read_rect(attributes.pop("rect", self._rect))
        pair = attributes.pop("pair") if isinstance(attributes.get("pair"), Body) else self.pair
        given = {attribute_name(name): value for name, value in attributes.items()}
        check_keywords(given)
        settings, problems = read_settings(self.attributes | given)
        for problem in problems:
            if attribute_name(problem.attribute or "") in given:
                raise PyfieldError(f"{problem.attribute}: {problem.message}")
        if rect != self._rect:
            self._rect, self._lines = rect, ()
        self.pair = None if "pair" in given else pair
        self.attributes |= given
        self._take(settings)

    def read_markup(self, attributes: Mapping[str, object]) -> None:
        """Replace all attributes by an element's `data-*`. Bad values become problems."""
        self.attributes = {attribute_name(name): value for name, value in attributes.items()}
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
        """Move it. `radius` is one corner radius or four; `lines` are a wrapped inline's boxes."""
        radii = [radius] * 4 if isinstance(radius, int | float) else list(radius)
        boxes = (
            [read_rect(line) for line in lines] if lines and 1 < len(lines) <= _MOST_LINES else []
        )
        if len(radii) != 4 or not all(corner >= 0 for corner in radii):
            raise PyfieldError(f"radius {quote(radius)} is not one length or four")
        self._origin = origin
        rewrapped = len(boxes) != len(self._lines)
        self._rect, self._radii, self._lines = read_rect(rect), radii, boxes
        if rewrapped:
            self._take(self.settings)
        else:
            self.settle()

    def settle(self) -> None:
        """Pass the box on to the kernels."""
        for part in self.parts:
            rect = self._rect if part.line is None else self._lines[part.line]
            boxed = self.settings.shaped or any(s.declaration.boxed for s in part.sites)
            if self._origin and not boxed:
                rect = (self._origin[0] - rect[2] / 2, self._origin[1] - rect[3] / 2, *rect[2:])
            part.place(rect, self._radii)
        if self.survey:
            self.survey.place()

    def set_shape(self, mask: NDArray[Any] | None) -> None:
        """The mark that `morph` draws: opacity from 0 to 255, in rows from the top."""
        if mask is not None and np.ndim(mask) != 2:
            raise PyfieldError("a shape is a two-dimensional array of opacities")
        self.shape = None if mask is None else np.array(mask).astype(np.uint8)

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
        return [use.declaration.name for stack in self.settings.stacks for use in stack.uses]

    @property
    def reach(self) -> float:
        """How far beyond its box it acts or feels, in pixels."""
        return max([self.survey.radius if self.survey else 0.0, *(p.distance for p in self.parts)])

    @property
    def needs(self) -> frozenset[str]:
        return frozenset(need for companion in self.companions for need in companion.needs())

    @property
    def target(self) -> str:
        return self.settings.target

    @property
    def pair_name(self) -> str:
        return self.settings.pair

    @property
    def feedback(self) -> dict[str, float] | None:
        """The CSS variables, if the body has `feedback` on."""
        return self.survey.variables() if self.survey else None

    def _take(self, settings: Settings) -> None:
        self.settings = settings
        layout = list(self._layout())
        structure: list[object] = [
            ([use.declaration for use in uses], *rest) for uses, *rest in layout
        ]
        if structure != self._structure:
            # A part that is as it was keeps its state, such as what its sink holds.
            known = list(zip(self._structure, self.parts, strict=True))
            self.parts = []
            for wanted, arguments in zip(structure, layout, strict=True):
                kept = (part for had, part in known if had == wanted and part not in self.parts)
                self.parts.append(next(kept, None) or Part(self, *arguments))
            self._structure = structure
            self.companions = [
                s.companion for part in self.parts for s in part.sites if s.companion
            ]
        for part, (uses, _, _) in zip(self.parts, layout, strict=True):
            part.configure(uses)
        self.survey = (self.survey or Feedback(self)) if settings.feedback else None
        self.settle()
        self.world.replan()

    def _layout(self) -> Iterator[tuple[Sequence[Use], int | None, bool]]:
        """The parts to build. On a wrapped inline, forces that act on a box act on each line."""
        for uses, always_engaged in self.settings.stacks:
            if not self._lines:
                yield uses, None, always_engaged
                continue
            modifiers = [use for use in uses if use.declaration.modulates]
            others = (use for use in uses if not use.declaration.modulates)
            for boxed, run in groupby(others, lambda use: use.declaration.boxed):
                group = [*modifiers, *run]
                for line in range(len(self._lines)) if boxed else [None]:
                    yield group, line, always_engaged
