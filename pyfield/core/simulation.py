"""A field as both loaders run it. `pyfield.Field` adds what only Python offers."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any

from ..errors import Problem, PyfieldError
from ..limits import MAX_BODIES, MAX_PARTICLES, check_limit
from ..markup.params import Param
from .applied import Rect
from .artist import Artist, Fading
from .body import Body
from .groups import Groups
from .options import Values, laid_over, read_options, read_side, without_defaults
from .state import restore, state_of
from .store import Store
from .throwing import Thrower
from .world import BodyEvent, World

EASING_STEPS = 75
_BIRTHS_EVERY = 4
_ROOM_FOR_BURSTS = 50_000
# At a parallax of 1, the further share of a scroll that a particle follows for each unit of z.
_PARALLAX_OF_SCROLL = 0.4
_SHARE = Param(1, low=0, high=1)


class Simulation:
    def __init__(
        self, store: Store, width: float, height: float, given: Values, in_page: bool
    ) -> None:
        """`given` is as `read_options` gives it."""
        self._store, self._program, self._in_page = store, store.program, in_page
        self._revision = self._program.revision
        self.world = World(store)
        self.thrower = Thrower(self.world)
        self.groups = Groups(self.world, self.thrower)
        self.artist: Artist = self.new_artist()
        self.body_limit, self._named = MAX_BODIES, 0
        store.field.update({"width": read_side(width, "width")})
        store.field.update({"height": read_side(height, "height")})
        self._own = without_defaults(given)
        self._chapter: Values = {}
        # Every option's value: the field's own, with the chapter's laid over them.
        self.values: Values = {}
        values = laid_over(self._program, self._own, {})
        # In a page, this may be more than the engine that runs the field can hold.
        self.asked_count = values["count"] or 0
        self._take(self._held(values, 0), {})

    @property
    def width(self) -> float:
        return self.world.width

    @property
    def height(self) -> float:
        return self.world.height

    @property
    def count(self) -> int:
        """How many particles are alive."""
        return self._store.count

    @property
    def steps(self) -> int:
        return self.world.steps

    @property
    def thrown(self) -> int:
        """How many particles of bursts and confetti are in flight."""
        return int(self.world.numbers["thrown"])

    @property
    def density(self) -> float:
        """The share of the automatic count to keep, which a slow device lowers."""
        return float(self.world.numbers["density"])

    @density.setter
    def density(self, share: float) -> None:
        self.world.numbers["density"] = _SHARE.parse(share)
        self._fit(self.width, self.height)

    @property
    def scrolling(self) -> bool:
        """What `when="scrolling"` waits for."""
        return self.world.scrolling

    @scrolling.setter
    def scrolling(self, scrolling: bool) -> None:
        if scrolling != self.world.scrolling:
            self.world.scrolling = scrolling
            self.world.replan()

    @property
    def is_easing(self) -> bool:
        """Whether it is on its way to a chapter's options."""
        return self.steps < self.artist.fade[1]

    def set_options(self, given: Mapping[str, object]) -> None:
        """None restores a default. If one is wrong, nothing changes."""
        changes = read_options(self._program, given, self._in_page)
        self._change(without_defaults({**self._own, **changes}), self._chapter, False)

    def set_chapter(self, options: Mapping[str, object], at_once: bool = False) -> None:
        """Ease to these options, in place of the last chapter's. `{}` restores the field's own."""
        chapter = without_defaults(read_options(self._program, options, self._in_page))
        self._change(self._own, chapter, self.steps > 0 and not at_once)

    def set_limit(self, most: int) -> None:
        """The field has moved to an engine that holds so many particles. It keeps a user's own."""
        if self.count - self.world.numbers["ambient"] + min(self.asked_count, MAX_PARTICLES) > most:
            self.thrower.clear()
        ambient = self.asked_count if self.asked_count <= MAX_PARTICLES else 0
        needed = int(self.count - self.world.numbers["ambient"] + ambient)
        self._store.most_particles = max(most, needed)
        self._change(self._own, self._chapter, False)

    def _held(self, values: Values, others: int) -> Values:
        """A count that is meant for a GPU comes down to what this engine holds."""
        most, count = self._store.most_particles, values["count"] or 0
        if count <= MAX_PARTICLES:
            return values
        room = most - max(others, _ROOM_FOR_BURSTS * (most == MAX_PARTICLES))
        return {**values, "count": max(min(count, room), 0)}

    def _change(self, own: Values, chapter: Values, eased: bool) -> None:
        values = laid_over(self._program, own, chapter)
        others, asked = self.count - int(self.world.numbers["ambient"]), values["count"] or 0
        values = self._held(values, others)
        check_limit((values["count"] or 0) + others, self._store.most_particles, "particles")
        self._own, self._chapter, self.asked_count = own, chapter, asked
        # Easing counts steps, and a field with no speed takes none.
        eased = eased and values["speed"] > 0 and values != self.values
        if eased:
            self.artist.start_fade(self.steps + EASING_STEPS)
        self._take(values, self.values, eased)

    def _take(self, values: Values, old: Values, eased: bool = False) -> None:
        world, numbers, self.values = self.world, self.world.numbers, values

        def changed(*names: str) -> bool:
            return not old or any(values[name] != old[name] for name in names)

        self.artist.take(values)
        if changed("seed"):
            seed = values["seed"]
            numbers.update({"seed_low": seed % 2**24, "seed_high": seed // 2**24 % 2**24})
            world.run("reseed")
        if eased:
            numbers["eased_by"] = self.artist.fade[1]
            world.run("thin out")
        elif changed("count", "count_factor", "shape", "size"):
            self._fit(self.width, self.height)
        if old and changed("size"):
            world.run("resize")
        if changed("formation"):
            # It eases in, unless the field has not yet moved.
            formation = self._program.formations[values["formation"]]
            numbers.update({f"goal_{name}": value for name, value in formation.items()})
            numbers.update({"easing": 1} if self.steps else formation)
        if changed("scenery"):
            world.scenery = []
            for markup in (
                self._program.sceneries[values["scenery"]][1] if values["scenery"] else ()
            ):
                name = f"scenery {len(world.scenery)}"
                world.scenery.append(Body(world, name, (0, 0, self.width, self.height), True))
                world.scenery[-1].read_markup(markup)
        if changed("formation", "scenery", "kernels", "edges"):
            world.kernels, world.edges = values["kernels"], values["edges"]
            numbers["periodic"] = world.edges == "periodic"
            numbers["wrap"] = world.edges == "wrap"
            world.replan()

    def resize(self, width: float, height: float) -> None:
        """Particles stay where they are, and new ground is filled at the same density."""
        self._fit(read_side(width, "width"), read_side(height, "height"))
        for body in self.world.scenery:
            body.move((0, 0, self.width, self.height))
        for body in self.world.bodies:
            body.settle()
        self.world.replan()

    def _fit(self, width: float, height: float) -> None:
        self.world.numbers.update({"new_width": width, "new_height": height})
        self.world.run("aim")
        # Growing is slow on a GPU, and must not wait for the first burst.
        needed = self.count + self.world.numbers["missing"]
        self._store.reserve(needed + _ROOM_FOR_BURSTS * (needed > MAX_PARTICLES))
        self.world.run("fit")

    def shift(self, dx: float, dy: float) -> None:
        """Move every particle, as when the page they are anchored to scrolls."""
        self.world.numbers.update({"shift_x": dx, "shift_y": dy})
        self.world.run("shift")

    def scroll(self, across: float, down: float, parallax: float) -> None:
        """The page has scrolled by so much. With `parallax`, far particles go less far with it."""
        numbers, is_on_page = self.world.numbers, self.values["anchor"] == "page"
        numbers["scroll_x"] += across
        numbers["scroll_y"] += down
        if is_on_page or parallax:
            share = -_PARALLAX_OF_SCROLL * parallax
            numbers.update({"slide_x": share * across, "slide_y": share * down})
            numbers["still_depth"] = 1 if is_on_page else -1
            self.shift(-across if is_on_page else 0, -down if is_on_page else 0)
            numbers.update({"slide_x": 0, "slide_y": 0})

    def follow_declarations(self) -> None:
        """A force or a look may have been declared, or declared again."""
        program, world = self._program, self.world
        if self._revision != program.revision:
            self._revision = program.revision
            current = [*program.forces.values(), *program.looks.values()]
            current += program.other_looks.values()
            world.disabled = {one: why for one, why in world.disabled.items() if one in current}
            self._store.list_columns()
            self.artist.take(self.values)
            for body in world.bodies:
                body.reread()

    def new_artist(self) -> Any:
        return Artist(self.world, self.thrower)

    def new_body(self, name: str, rect: Rect) -> Any:
        return Body(self.world, name, rect)

    def open_body(self, name: str = "", rect: Rect = (0, 0, 0, 0)) -> Any:
        """A body with no forces, which is not yet in the field."""
        check_limit(len(self.world.bodies) + 1, self.body_limit, "bodies")
        self._named += not name
        return self.new_body(name or f"body {self._named}", rect)

    def remove_body(self, body: Any) -> None:
        if body not in self.world.bodies:
            raise PyfieldError(f"{body} is not in this field")
        self.world.bodies.remove(body)
        body.visible = False
        self.world.dismiss(body.applied)

    def order_bodies(self, bodies: Iterable[Any]) -> None:
        """Have these act first, in this order."""
        present = dict.fromkeys(self.world.bodies)
        self.world.bodies = list({**{body: None for body in bodies if body in present}, **present})
        self.world.replan()

    def advance(self, steps: int) -> None:
        if self.world.is_stepping:
            raise PyfieldError("a law cannot step the field that is running it")
        self.follow_declarations()
        self.thrower.tidy()
        end = self.steps + steps
        while self.steps < end and self.is_easing:
            self._add_some()
            self.world.step(1)
        self.world.step(end - self.steps)

    def _add_some(self) -> None:
        """On the way to a chapter's larger count."""
        numbers, left = self.world.numbers, self.artist.fade[1] - self.steps
        if left % _BIRTHS_EVERY == 1:
            self.world.catch_up()
            self.world.run("aim")
            wanted, first, batches = numbers["wanted"], self.count, left // _BIRTHS_EVERY + 1
            if numbers["missing"]:
                numbers["wanted"] = numbers["ambient"] + math.ceil(numbers["missing"] / batches)
                self._fit(self.width, self.height)
                numbers["wanted"] = wanted
                self._store["appeared"][first:].fill(self.steps)

    def take_events(self) -> list[BodyEvent]:
        """What happened to bodies since the last call."""
        events, self.world.events = self.world.events, []
        return events

    def take_problems(self) -> list[Problem]:
        """What went wrong, and was worked around, since the last call."""
        problems, self.world.problems = self.world.problems, []
        return problems

    def kernel_report(self) -> dict[str, dict[str, str]]:
        """For each force at work: its `path` (kernel, numpy or disabled) and the `reason`."""
        at_work = [one for one in self.world.planner.applied if one.body.name != "thrown"]
        return {one.force.name: {"path": "kernel", "reason": "traced"} for one in at_work}

    def state(self) -> dict[str, Any]:
        thrower, artist = self.thrower, self.artist
        fading = [[*old] for old in artist.fading]
        own: dict[str, Any] = {"shapes": thrower.shapes, "ends": thrower.ends, "fade": artist.fade}
        own["groups"] = self.groups.opened
        return {**state_of(self.world), **own, "fading": fading, "values": self.values}

    def take_state(self, state: Mapping[str, Any]) -> None:
        """Go on from there, as if `set` had then been called with this field's options."""
        thrower, artist = self.thrower, self.artist
        thrower.shapes, thrower.ends = [*state["shapes"]], [*state["ends"]]
        if thrower.shapes:
            thrower.keep_moving()
        for name, (kind, values) in state.get("groups", {}).items():
            self.groups.open(name, kind, values)
        restore(self.world, state)
        artist.fade, artist.fading = tuple(state["fade"]), [Fading(*f) for f in state["fading"]]
        # The scenery's bodies are there already, and have just taken their state.
        then = {name: frozen(value) for name, value in state["values"].items()}
        self._take(self.values, {**then, "scenery": self.values["scenery"]})


def frozen(value: Any) -> Any:
    """JSON has turned tuples into lists."""
    return tuple(frozen(item) for item in value) if isinstance(value, list) else value
