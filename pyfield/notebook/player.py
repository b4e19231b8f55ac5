"""Steps a field in real time for a view, with a body that follows the pointer."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from time import perf_counter
from weakref import WeakKeyDictionary

from ..errors import PyfieldError
from ..field import Field
from ..field.body import Body
from ..markup.values import clean

STEP_MS = 1000 / 60
# A longer gap is a pause, a running cell or a hidden view, and that time is not made up.
LONGEST_GAP_MS = 200
# Frame times jitter, so this much of a step may be late before another is taken.
SLACK = 0.1
# A field that is too slow for real time plays slowly, and cells wait for one step at most.
CATCH_UP_SECONDS = 0.012


@dataclass
class Clock:
    last: float = 0.0
    owed: float = 0.0

    def steps_until(self, now: float, speed: float) -> int:
        gap, self.last = max(0.0, now - self.last), max(now, self.last)
        self.owed += speed * (1.0 if gap > LONGEST_GAP_MS else gap / STEP_MS)
        steps = math.ceil(self.owed - SLACK)
        self.owed -= steps
        return steps


# Views of one field share its clock, or two of them would play it twice as fast.
_clocks: WeakKeyDictionary[Field, Clock] = WeakKeyDictionary()


class Player:
    def __init__(self, field: Field, pointer: object, strength: object, reach: object) -> None:
        self.field = field
        self._body: Body | None = None
        self._attributes: dict[str, object] = {}
        if pointer and clean(pointer) not in ("none", "false", "off"):
            tuning = {"strength": strength, "range": reach}
            self._attributes = {name: value for name, value in tuning.items() if value is not None}
            self._attributes["forces"] = "repel" if pointer is True else pointer
            try:
                Field(count=0).add_body().set(**self._attributes)
            except PyfieldError as error:
                raise PyfieldError(f"pointer: {str(error).removeprefix('body: ')}") from None

    def play(self, now: float) -> float:
        """Take the steps that are due at `now`, in milliseconds, and give the blend to draw."""
        clock = _clocks.setdefault(self.field, Clock())
        deadline = perf_counter() + CATCH_UP_SECONDS
        for _ in range(clock.steps_until(now, self.field.options.speed)):
            self.field.step()
            if perf_counter() > deadline:
                break
        return min(1.0, 1.0 + clock.owed)

    def follow(self, pointer: Sequence[float] | None) -> None:
        """`pointer` is x, y and whether it is pressed. None takes its body out of the field."""
        if self._body not in self.field.bodies:
            self._body = None
        if pointer and self._attributes:
            if self._body is None:
                self._body = self.field.add_body()
                self._body.set(**self._attributes)
            x, y, pressed = pointer
            self._body.rect = (x, y, 0, 0)
            if self._body.active != bool(pressed):
                self._body.active = bool(pressed)
        elif self._body:
            self.field.remove_body(self._body)
            self._body = None
