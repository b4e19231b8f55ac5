"""A body as Python's users see it."""

from __future__ import annotations

import copy
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core import body
from ..core.applied import Rect
from ..core.attributes import BodySettings, read_settings
from ..errors import PyfieldError, warn_of_assignment
from ..laws.declarations import catalog
from ..limits import MAX_SHAPE_PIXELS
from ..markup.attributes import as_keyword
from ..markup.params import STANDARD
from ..markup.values import quote, read_choice, read_length

# Browsers lay out nothing farther away than this.
_FARTHEST = 2.0**26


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


def keywords() -> set[str]:
    params = (name for force in catalog().values() for name in force.params)
    return {"body", "preset", *BodySettings._fields[1:], *STANDARD, *params}


def _check_keywords(names: Mapping[str, object]) -> None:
    """Markup has other people's attributes on it, but an unknown keyword is a mistake."""
    known = sorted(keywords())
    for name in names:
        read_choice(name, known, "attribute", likeness=0.7)


class Body(body.Body):
    """Made by `Field.add_body`."""

    _owner: Any

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        """It is the same body in a copy of its field."""
        copy.deepcopy(self._owner, memo)
        if id(self) not in memo:
            raise PyfieldError("a body that has been removed cannot be copied")
        return memo[id(self)]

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
        _check_keywords(given)
        settings, problems = read_settings(self.world.program, self.attributes | given)
        for problem in problems:
            if as_keyword(problem.attribute or "") in given:
                raise PyfieldError(f"{problem.attribute}: {problem.message}")
        self.pair = None if "pair" in given else pair
        if rect != self._rect:
            self._rect, self._lines, self._origin = rect, (), None
        self.attributes |= given
        self.take(settings)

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
        if len(radii) != 4 or not all(corner >= 0 for corner in radii):
            raise PyfieldError(f"radius {quote(radius)} is not one length or four")
        self.move(read_rect(rect), radii, [read_rect(line) for line in lines or ()], origin)

    def set_shape(
        self, mask: ArrayLike | None, *, within: Sequence[float] | None = None, colored: bool = True
    ) -> None:
        """What `morph` draws, in rows from the top: opacities, RGB or RGBA, from 0 to 255.

        RGB or RGBA is fitted into the box or lies `within` it: left, top, width and height, as
        shares. Unless `colored`, its particles keep the field's colours.
        """
        pixels = np.array(np.zeros((0, 0)) if mask is None else mask).astype(np.uint8)
        is_mask, frame = pixels.ndim == 2, None if within is None else read_rect(within)
        if not is_mask and (pixels.shape[2:] not in ((3,), (4,)) or not pixels.size):
            raise PyfieldError(
                "a shape is a two-dimensional array of opacities, or rows of RGB or RGBA"
            )
        if frame and not min(frame[2:]):
            raise PyfieldError(f"within {quote(within)} has no area")
        # Dots are far coarser than the pixels of so large a picture.
        every = max(math.ceil(math.sqrt(math.prod(pixels.shape[:2]) / (MAX_SHAPE_PIXELS / 2))), 1)
        pixels = pixels[::every, ::every]
        opaque = np.full(pixels.shape[:2], 255, np.uint8)
        rgba = np.dstack((opaque, opaque, opaque, pixels) if is_mask else (pixels, opaque))[..., :4]
        colors = 0 if is_mask or not rgba[..., 3].any() else 1 + colored
        self.take_shape(rgba.ravel(), rgba.shape[1], None if is_mask else frame, colors)

    @property
    def rect(self) -> Rect:
        return self._rect

    @rect.setter
    def rect(self, rect: Sequence[float]) -> None:
        self.place(rect, self._radii)

    @property
    def active(self) -> bool:
        return self.settings.active

    @active.setter
    def active(self, active: bool) -> None:
        self.set(active=active)
