"""One field on a page: takes the page's updates and calls, steps, and reports back."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from time import perf_counter
from typing import Any

from ...errors import LimitError, PyfieldError
from ...markup.attributes import as_keyword
from ...markup.values import read_whole
from ..options import Values, read_options
from ..program import Program
from ..simulation import Simulation
from .elements import Elements
from .engines import EngineChoice
from .options import check_script_options, mistake_in, warning

_MOST_STEPS_PER_CALL = 1_000_000
# A job draws at most so many strokes between two pictures. It then skips steps, of which a painter
# bridges up to so many.
_MOST_STROKES, _MOST_BRIDGED = 3_000_000, 4
# Where a container has no size yet.
_DEFAULT_SIZE = (300.0, 150.0)
# What scatters words and pictures in a field that says nothing about the pointer.
_GENTLE_POINTER = {"body": "repel", "strength": 2.2, "range": 120}
_NEAR_A_PICTURE = 40
# Python may never come.
_MOST_MOTIONS = 4096
# The parts of an update that hold until the next one names them.
_LASTING = ("size", "background", "still", "chapter")
_SETTINGS = ("layer", "anchor", "fps", "painter", "paused", "adaptive", "speed", "scenery")


class Host:
    def __init__(
        self,
        program: Program,
        open_field: Callable[[float, float, Values], Any],
        update: Mapping[str, Any],
        given: Mapping[str, Any],
    ) -> None:
        """Made in one go, a page's field runs exactly as `Field` does with the same arguments."""
        self._program, self.most_between = program, 600
        check_script_options(given)
        markup = {as_keyword(name): value for name, value in update.get("options", {}).items()}
        # The latest value that markup or a script has given each option, right or wrong.
        self._written = {**markup, **{as_keyword(name): value for name, value in given.items()}}
        # A warning for each that is wrong. A user's Python may yet make it right.
        self._mistakes = {name: mistake_in(program, name, markup[name]) for name in markup}
        self._untold = list(markup)
        sound = {n: v for n, v in markup.items() if n in program.options and not self._mistakes[n]}
        values = {**read_options(program, sound), **read_options(program, given)}
        size = update.get("size", _DEFAULT_SIZE)
        self.field: Simulation = open_field(size[0], size[1], values)
        self.field.body_limit += 1  # The pointer takes no place from an element.
        self.elements = Elements(self.field)
        self.engine = EngineChoice(self.field)
        self.problems: list[tuple[int, str]] = []
        self._latest: dict[str, Any] = {"size": size}
        self._pointer: Any = None
        self._pointer_markup: Mapping[str, object] = {}
        self._pictures: list[Any] = []
        # What the page has said of elements that move, which only Python can act on.
        self._motion: list[Any] = []
        self._motions_told = 0
        self.receive({key: value for key, value in update.items() if key != "options"})

    def receive(self, update: Mapping[str, Any]) -> None:
        field, latest = self.field, self._latest
        if "size" in update and update["size"][:2] != latest["size"][:2]:
            field.resize(update["size"][0], update["size"][1])
        latest.update({key: update[key] for key in _LASTING if key in update})
        if "background" in update:
            field.set_options({"background": update["background"]})
        for name, value in update.get("options", {}).items():
            self._read_markup(as_keyword(name), value)
        if "chapter" in update:
            self._enter_chapters(latest.get("still", False))
        is_scrolling = "scrolled" in update and "now" in update
        bodies = field.world.planner.haloed if is_scrolling else []
        haloes = [(body.box, body.box["x"], body.box["y"]) for body in bodies]
        self.elements.receive(update)
        for name, rect, given in update.get("groups", ()):
            field.groups.move(name, rect, given)
        if "shapes" in update or "order" in update or "markup" in update:
            self._pictures = [one for one in self.elements.by_id.values() if one.body.has_picture]
        if not update.get("keeps"):
            latest.update({key: update.get(key) for key in ("pointer", "scrolling")})
            field.scrolling = bool(latest["scrolling"])
        self._follow_pointer()
        field.world.numbers["still"] = latest.get("still", False)
        if "scrolled" in update:
            self._scroll(update["scrolled"][0], update["scrolled"][1], haloes)
        for x, y in update.get("clicks", ()):
            if field.values["click"] == "push":
                field.thrower.push(x, y)
            else:
                field.thrower.burst(x, y, {})
        if update.get("motion") is not None:
            self.receive_motion(update["motion"])

    def _scroll(self, across: float, down: float, haloes: list[Any]) -> None:
        """`haloes` are the boxes of the bodies that have one, each with where it was."""
        field, numbers = self.field, self.field.world.numbers
        field.scroll(across, down, 0 if numbers["still"] else field.values["parallax"])
        # A halo goes with its element, and most of the old light is its own.
        slips = [abs(box["x"] - x + across) + abs(box["y"] - y + down) for box, x, y in haloes]
        if field.values["anchor"] != "page" and any(slip < 2 for slip in slips):
            numbers["towed_x"] -= across
            numbers["towed_y"] -= down

    def receive_motion(self, motion: Any) -> None:
        if len(self._motion) < _MOST_MOTIONS:
            self._motion.append(motion)

    def _read_markup(self, name: str, value: object) -> None:
        self._written[name], mistake = value, mistake_in(self._program, name, value)
        try:
            if name in self._program.options:
                self.field.set_options({name: value})
        except PyfieldError as error:
            mistake = warning(name, value, str(error))
            if not isinstance(error, LimitError):  # Past a limit, what was running runs on.
                self.field.set_options({name: None})
        self._mistakes[name] = mistake
        self._untold.append(name)

    def _enter_chapters(self, at_once: bool) -> None:
        """Inner chapters come last, and win."""
        accepted, number, options = {}, 0, self._program.options
        for number, attributes in self._latest.get("chapter", ()):
            for written, value in attributes.items():
                name = as_keyword(written)
                mistake = mistake_in(self._program, name, value)
                if name in options and not options[name].in_chapters:
                    mistake = warning(
                        name, value, "a chapter cannot change it; put it on the field"
                    )
                if mistake:
                    self.problems.append((number, mistake))
                elif name in options:
                    accepted[name] = value
        try:
            self.field.set_chapter(accepted, at_once)
        except PyfieldError as error:
            self.problems.append((number, str(error)))

    def _follow_pointer(self) -> None:
        field, values, pointer = self.field, self.field.values, self._latest.get("pointer")
        field.world.numbers["has_pointer"] = pointer is not None
        if pointer:
            field.world.numbers.update({"pointer_x": pointer[0], "pointer_y": pointer[1]})
        tuning = {"strength": values["pointer_strength"], "range": values["pointer_range"]}
        markup = {"body": values["pointer"], **tuning} if values["pointer"] else {}
        if values["pointer"] is None and self._pictures:
            markup = _GENTLE_POINTER
            pointer = pointer if pointer and self._is_at_picture(pointer[0], pointer[1]) else None
        if markup != self._pointer_markup:
            if self._pointer in field.world.bodies:
                field.remove_body(self._pointer)
            self._pointer_markup, self._pointer = markup, None
            if markup:
                self._pointer = field.open_body("pointer")
                self._pointer.read_markup(markup)
                field.world.bodies.append(self._pointer)
        if self._pointer:
            self._pointer.visible = pointer is not None
            if pointer:
                self._pointer.touched = pointer[2]
                self._pointer.move((pointer[0], pointer[1], 0, 0))

    def _is_at_picture(self, x: float, y: float) -> bool:
        return any(
            max(left - x, x - left - width, top - y, y - top - height) < _NEAR_A_PICTURE
            for left, top, width, height in [one.rect for one in self._pictures if one.body.visible]
        )

    def review(self) -> None:
        """A user's Python has run, and may have declared what markup names."""
        self.field.follow_declarations()
        self.elements.review_needs()
        for problem in self.field.take_problems():
            if problem.attribute and problem.body:
                problem.body.reread(True)
            else:
                self.field.world.problems.append(problem)
        if any(number < 0 for number, _ in self.problems):
            self.problems = [problem for problem in self.problems if problem[0] >= 0]
            self._enter_chapters(True)
        for name, mistake in [*self._mistakes.items()]:
            if mistake and not mistake_in(self._program, name, self._written[name]):
                self._read_markup(name, self._written[name])

    def begin(self, job: Mapping[str, Any]) -> object:
        """Take the update of a job, which web/worker/engine.d.ts describes, and make its call."""
        field, method, args = self.field, job.get("method"), job.get("args", ())
        self.engine.choose()
        self.receive(job["update"])
        if abs(field.density - job.get("density", field.density)) > 1e-6:
            field.density = job["density"]
        if method == "set":
            check_script_options(args[0])
            field.set_options(args[0])
            for name, value in args[0].items():
                self._written[as_keyword(name)], self._mistakes[as_keyword(name)] = value, ""
            self._follow_pointer()
        elif method == "burst":
            field.thrower.burst(args[0], args[1], args[2])
        elif method == "confetti":
            field.thrower.confetti(args[0], len(field.values["shape"] or ()))
        elif method == "group":
            field.groups.edit(args[0], args[1], args[2], args[3])
            field.groups.move(args[0], args[4], args[5])
        elif method == "ungroup":
            field.groups.close(args[0])
        elif method == "pick":
            return field.groups.pick(args[0], args[1], args[2])
        elif method == "clearBursts":
            field.thrower.clear()
        elif method == "snapshot":
            columns = {name: field.world.store.in_order(name) for name in ("x", "y", "vx", "vy")}
            return {**columns, "bodies": self.elements.describe()}
        elif method == "stats":
            bodies = len([body for body in field.world.bodies if body is not self._pointer])
            counts = {"particles": field.count, "bodies": bodies, "steps": field.steps}
            return {**counts, **self.engine.stats(), "kernels": field.kernel_report()}
        return None

    def step(self, job: Mapping[str, Any], between: Callable[[], None]) -> dict[str, float]:
        """`between` is called after the steps whose strokes the picture needs, bar the last."""
        self.engine.choose()
        if self.engine.gpu:
            self.engine.gpu.is_frame = "now" in job["update"]
        self.field.groups.settle()
        steps, budget = job.get("steps", 0), job.get("budgetMs")
        if job.get("method") == "step":
            steps = read_whole(job["args"][0])
            if not 0 <= steps <= _MOST_STEPS_PER_CALL:
                most = f"{_MOST_STEPS_PER_CALL:,.0f}"
                raise PyfieldError(f"step takes 0 to {most} steps, not {steps:,.0f}")
        trail = self.field.artist.trail_steps() if steps > 1 and job.get("draw") else 0
        pictures = max(min(self.most_between, _MOST_STROKES // max(self.field.count, 1)), 1)
        stride = min(math.ceil(min(trail, steps) / pictures), _MOST_BRIDGED)
        drawn = min(trail, pictures * stride)
        spent, taken = 0.0, 0
        while taken < steps and not (budget and spent > budget):
            left, started = steps - taken, perf_counter()
            some = left - drawn if left > drawn else min(stride, left)
            some = min(10, some) if budget else some
            self.field.advance(some)
            spent, taken = spent + (perf_counter() - started) * 1000, taken + some
            if 0 < steps - taken <= drawn:
                between()
        return {"steps": taken, "stepMs": spent}

    @property
    def needs_python(self) -> str:
        """What in the markup only Python can run, or ""."""
        values = self.field.values
        look = self._program.looks[values["render"]]
        reasons = [f'the force "{name}"' for name in self.field.world.unrunnable]
        reasons += [f'the look "{look.name}"'] if look.needs_python else []
        reasons += ["inspect"] * values["inspect"] + ['kernels="false"'] * (not values["kernels"])
        return next(iter(reasons), "mechanics" if self._motion else "")

    @property
    def is_quiet(self) -> bool:
        """Whether the picture would stay as it is, however long the field ran."""
        field = self.field
        if field.count or field.is_easing or field.values["inspect"]:
            return False
        if self._program.looks[field.values["render"]].over == "flow":
            return False
        return not any(force.kind == "source" for force in field.world.planner.forces)

    def take_problems(self) -> list[tuple[int, str]]:
        problems = [(0, self._mistakes[name]) for name in self._untold if self._mistakes[name]]
        problems += self.problems + self.elements.take_problems() + self.engine.take_problems()
        self._untold, self.problems = [], []
        return problems

    def news(self) -> dict[str, Any]:
        """All but the problems, which wait while a user's Python may yet solve them."""
        field, elements = self.field, self.elements
        settings = {name: field.values[name] for name in _SETTINGS}
        settings["click"] = field.values["click"] != "none"
        # A user's look may read it too.
        is_read = (
            field.values["parallax"] > 0 or self._program.looks[field.values["render"]].checked
        )
        return {
            "quiet": self.is_quiet,
            "bursting": field.thrown > 0,
            "laws": f"{field.world.numbers['last_key']:.0f} {len(field.world.bodies)}",
            "settings": {**settings, "pointer": self._pointer is not None or is_read},
            "shapes": field.artist.shapes,
            "feedback": elements.feedback(),
            "report": {
                "needs": elements.take_needs(),
                "events": elements.take_events(),
                "groups": field.groups.news(),
            },
        }

    def markup(self, with_motions: bool) -> dict[str, Any]:
        """One update that says all that the page and its scripts have said so far."""
        motion = self._motion[self._motions_told :] if with_motions else []
        self._motions_told += len(motion)
        update = {**self._latest, **self.elements.as_update(), "options": self._written}
        return {**update, "motions": motion, "replaced": list(self._program.stock)}

    def catch_up(self, markup: Mapping[str, Any]) -> None:
        """Take another host's `markup`. What Python has set since the last one stays."""
        written = markup["options"].items()
        changes = {n: v for n, v in written if n not in self._written or self._written[n] != v}
        self.receive({**markup, "options": changes})
        for motion in markup["motions"]:
            self.receive_motion(motion)
