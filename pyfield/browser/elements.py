"""Maps a page's elements, known by number, to a field's bodies."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import PyfieldError
from ..field import Field
from ..field.body import Body
from ..forces.feedback import VARIABLES
from ..markup.colors import read_color
from ..markup.values import quote, read_choice, read_flag, read_number
from . import garbage
from .options import about
from .shapes import take_shape

FARTHEST_REACH = 1e6


@dataclass(eq=False)
class Element:
    id: int
    body: Body
    hot: bool = False
    rect: Sequence[float] = (0.0, 0.0, 0.0, 0.0)
    lines: Sequence[Sequence[float]] | None = None
    origin: Sequence[float] | None = None
    radii: Sequence[str] = ()

    def place(self) -> None:
        side = min(self.rect[2:])
        radii = [corner_radius(text, side) for text in self.radii]
        self.body.place(self.rect, radii or 0, self.lines, self.origin)


def corner_radius(text: str, side: float) -> float:
    """A computed `border-radius` in pixels. Elliptical corners count as their first radius."""
    try:
        return min(side / 2, read_number(text.split()[0], {"px": 1.0, "%": side / 100}))
    except PyfieldError:  # calc() with a percentage
        return 0.0


class Elements:
    def __init__(self, field: Field) -> None:
        self._field = field
        self._by_id: dict[int, Element] = {}
        self._by_body: dict[Body, Element] = {}
        self._edited: dict[int, Element] = {}
        self._writing: dict[int, Element] = {}
        self._problems: list[tuple[int, str]] = []

    def _id_of(self, body: Body | None) -> int:
        """0 for a body that no element stands for."""
        element = self._by_body.get(body) if body else None
        return element.id if element else 0

    def update(self, update: Mapping[str, Any]) -> None:
        if "order" in update:
            self._reorder(update["order"])
        for element, attributes, interactive in self._entries(update, "markup"):
            self._read_markup(element, attributes, interactive)
        for element, color, radii in self._entries(update, "styles"):
            element.body.own_color = read_color(color)
            element.radii = radii
            element.place()
        for element, pair in self._entries(update, "pairs"):
            self._pair(element, self._by_id.get(pair))
        for element, *shape in self._entries(update, "shapes"):
            take_shape(element.body, *shape)
        for element, rect, touched, lines, *origin in self._entries(update, "boxes"):
            element.rect, element.lines = rect, lines
            element.origin = origin[0] if origin else None
            element.place()
            element.body.visible = True
            element.body.touched = touched and element.hot
        for element in filter(None, map(self._by_id.get, update.get("hidden", ()))):
            element.body.visible = element.body.touched = False

    def review_needs(self) -> None:
        """A user's program may have redeclared a force."""
        self._edited |= self._by_id
        for element in self._by_id.values():
            self._note_feedback(element)

    def take_problems(self) -> list[tuple[int, str]]:
        problems, self._problems = self._problems, []
        for message, attribute, value, body in self._field.take_problems():
            text = about(attribute, value, message) if attribute and value is not None else message
            problems.append((self._id_of(body), text))
        return problems

    def take_events(self) -> list[tuple[int, str, object]]:
        return [(self._id_of(e.body), e.name, e.detail) for e in self._field.take_events()]

    def take_needs(self) -> list[tuple[int, float, str | bool]]:
        edited, self._edited = self._edited, {}
        return [
            (number, min(body.reach, FARTHEST_REACH), "shape" in body.needs and body.target)
            for number, body in ((element.id, element.body) for element in edited.values())
        ]

    def feedback(self) -> dict[str, object]:
        """The CSS variables of every body that has them."""
        found = [(number, element.body.feedback) for number, element in self._writing.items()]
        values = [value for _, variables in found if variables for value in variables.values()]
        ids = [number for number, variables in found if variables]
        return {"names": list(VARIABLES), "ids": ids, "values": np.array(values, np.float32)}

    def bodies(self) -> dict[int, Body]:
        return {number: element.body for number, element in self._by_id.items()}

    def describe(self) -> list[dict[str, object]]:
        return [
            {
                "id": element.id,
                "forces": list(element.body.forces),
                "rect": dict(zip(("x", "y", "width", "height"), element.rect, strict=True)),
                "visible": element.body.visible,
                "engaged": element.body.engaged,
            }
            for element in self._by_id.values()
        ]

    def _entries(self, update: Mapping[str, Any], key: str) -> list[tuple[Any, ...]]:
        """The rows under a key, with each number replaced by its element."""
        rows = update.get(key, ())
        return [(self._by_id[number], *rest) for number, *rest in rows if number in self._by_id]

    def _reorder(self, order: list[int]) -> None:
        present = set(self._field.bodies)  # A user's program may have removed some.
        gone = self._by_id.keys() - set(order)
        garbage.discard(bodies=len(gone))
        for number in gone:
            element = self._by_id.pop(number)
            self._edited.pop(number, None)
            self._writing.pop(number, None)
            del self._by_body[element.body]
            if element.body in present:
                self._field.remove_body(element.body)
        try:
            for number in order:
                if number not in self._by_id:
                    self._add(number)
        except PyfieldError as error:
            self._problems.append((0, str(error)))
        self._by_id = {number: self._by_id[number] for number in order if number in self._by_id}
        self._field.order_bodies(element.body for element in self._by_id.values())

    def _add(self, number: int) -> None:
        body = self._field.add_body()
        body.visible = False
        self._by_id[number] = self._by_body[body] = Element(number, body)

    def _read_markup(self, element: Element, attributes: dict[str, str], interactive: bool) -> None:
        element.body.read_markup(attributes)
        self._edited[element.id] = element
        self._note_feedback(element)
        try:
            element.hot = read_flag(attributes.get("hot", interactive))
        except PyfieldError:  # The body has reported it.
            element.hot = interactive
        element.body.touched = element.body.touched and element.hot
        origin = attributes.get("origin", "")
        try:  # The page acts on it, and a mistake is reported here.
            read_choice(origin.strip() or "box", ("words", "box"), "origin")
        except PyfieldError as error:
            self._problems.append((element.id, about("origin", origin, str(error))))

    def _note_feedback(self, element: Element) -> None:
        if element.body.sensor:
            self._writing[element.id] = element
        else:
            self._writing.pop(element.id, None)

    def _pair(self, element: Element, other: Element | None) -> None:
        element.body.pair = other.body if other else None
        if other is None and "pair" in element.body.needs:
            name = quote(element.body.pair_name)
            self._problems.append((element.id, f"data-pair={name} names no body in this field"))
