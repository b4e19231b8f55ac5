"""Maps a page's elements, known by number, to a field's bodies."""

from __future__ import annotations

from binascii import a2b_base64
from collections.abc import Mapping, Sequence
from typing import Any

from ...errors import PyfieldError
from ...markup.colors import read_color
from ...markup.values import quote, read_number
from ..body import Body
from ..simulation import Simulation
from .options import warning

_FARTHEST_REACH = 1e6
# The kinds of row that an update has for an element, in the order that they are taken.
_ROWS = ("markup", "styles", "pairs", "shapes", "boxes")


class Element:
    def __init__(self, body: Body) -> None:
        self.body = body
        # The latest row of each kind.
        self.rows: dict[str, Sequence[Any]] = {}

    @property
    def rect(self) -> Any:
        return self.rows["boxes"][0] if "boxes" in self.rows else (0, 0, 0, 0)

    def place(self) -> None:
        rect, touched, lines, origin = self.rows.get("boxes", [self.rect, False, None, None])
        texts = self.rows.get("styles", ["", []])[1] or ["0"] * 4
        body, hot = self.body, self.body.settings.hot
        body.move(rect, [corner_radius(text, min(rect[2:])) for text in texts], lines, origin)
        is_hot = self.rows.get("markup", [0, False])[1] if hot is None else hot
        body.touched = bool(touched and is_hot and body.visible)


def corner_radius(text: str, side: float) -> float:
    """A computed `border-radius` in pixels. Elliptical corners count as their first radius."""
    if text in ("0", "0px"):
        return 0.0
    try:
        return min(side / 2, read_number(text.split()[0], {"px": 1.0, "%": side / 100}))
    except PyfieldError:  # calc() with a percentage
        return 0.0


class Elements:
    def __init__(self, field: Simulation) -> None:
        self._field = field
        self.by_id: dict[int, Element] = {}
        self._ids: dict[Body, int] = {}
        self._edited: dict[int, Element] = {}
        self._problems: list[tuple[int, str]] = []

    def receive(self, update: Mapping[str, Any]) -> None:
        if "order" in update:
            self._reorder(update["order"])
        for kind in _ROWS:
            for row in update.get(kind, ()):
                if row[0] in self.by_id:
                    self._take_row(row[0], kind, row[1:])
        for number in update.get("hidden", ()):
            if number in self.by_id:
                self.by_id[number].body.visible = self.by_id[number].body.touched = False

    def as_update(self) -> dict[str, Any]:
        """All that the page has said of them."""
        elements = self.by_id.items()
        update: dict[str, Any] = {"order": list(self.by_id)}
        for kind in _ROWS:
            update[kind] = [[id, *one.rows[kind]] for id, one in elements if kind in one.rows]
        return {**update, "hidden": [id for id, one in elements if not one.body.visible]}

    def review_needs(self) -> None:
        """A user's program may have declared a force again."""
        self._edited.update(self.by_id)

    def take_problems(self) -> list[tuple[int, str]]:
        """Each has the number of its element, or 0."""
        problems, self._problems = self._problems, []
        for message, attribute, value, body in self._field.take_problems():
            is_written = attribute and value is not None
            text = warning(str(attribute), value, message) if is_written else message
            problems.append((self._ids.get(body, 0), text))
        return problems

    def take_events(self) -> list[tuple[int, str, object]]:
        return [(self._ids.get(e.body, 0), e.name, e.detail) for e in self._field.take_events()]

    def take_needs(self) -> list[tuple[int, float, str | bool, bool]]:
        bodies = [(number, element.body) for number, element in self._edited.items()]
        self._edited = {}
        return [
            (
                id,
                min(body.reach, _FARTHEST_REACH),
                "shape" in body.needs and body.settings.target,
                "path" in body.needs,
            )
            for id, body in bodies
        ]

    def feedback(self) -> dict[str, object]:
        """The CSS variables of every body that has them."""
        variables, ids, values = self._field.world.program.variables, [], list[float]()
        for number, element in self.by_id.items():
            if sensor := element.body.sensor:
                ids.append(number)
                values.extend(sensor.numbers[name] for name in variables.values())
        return {"names": list(variables), "ids": ids, "values": values}

    def describe(self) -> list[dict[str, object]]:
        return [
            {
                "id": number,
                "forces": element.body.forces,
                "rect": dict(zip(("x", "y", "width", "height"), element.rect, strict=True)),
                "visible": element.body.visible,
                "engaged": element.body.engaged,
            }
            for number, element in self.by_id.items()
        ]

    def _reorder(self, order: list[int]) -> None:
        field, wanted = self._field, set(order)
        present = set(field.world.bodies)  # A user's program may have removed some.
        for number in [number for number in self.by_id if number not in wanted]:
            body = self.by_id.pop(number).body
            self._edited.pop(number, None)
            self._ids.pop(body)
            if body in present:
                field.remove_body(body)
        try:
            for number in [number for number in order if number not in self.by_id]:
                body = field.open_body(f"element {number}")
                field.world.bodies.append(body)
                self.by_id[number], self._ids[body], body.visible = Element(body), number, False
        except PyfieldError as error:
            self._problems.append((0, str(error)))
        self.by_id = {number: self.by_id[number] for number in order if number in self.by_id}
        field.order_bodies([element.body for element in self.by_id.values()])

    def _take_row(self, number: int, kind: str, row: Sequence[Any]) -> None:
        element = self.by_id[number]
        body, element.rows[kind] = element.body, row
        if kind == "markup":
            body.read_markup(row[0])
            self._edited[number] = element
        elif kind == "styles":
            body.set_own_color(read_color(row[0]))
        elif kind == "pairs":
            body.pair = self.by_id[row[0]].body if row[0] in self.by_id else None
            if body.pair is None and "pair" in body.needs:
                name = quote(body.settings.pair)
                self._problems.append((number, f"data-pair={name} names no body in this field"))
        elif kind == "shapes":
            columns, rgba, within, is_colored = row
            body.take_shape(memoryview(a2b_base64(rgba)), columns, within, 1 + is_colored)
        else:
            body.visible = True
        element.place()
