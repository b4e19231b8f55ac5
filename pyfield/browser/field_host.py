"""One field on a page: takes the page's updates, steps, draws and reports back."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from time import perf_counter
from typing import TYPE_CHECKING, Any

from ..errors import PyfieldError
from ..field.body import Body
from ..markup.values import read_choice, read_whole
from .chapters import enter_chapters
from .elements import Elements
from .options import PageOptions
from .shapes import GENTLE_POINTER, is_at_picture
from .timing import STEP_MS, Clock, Quality, RecentMean

if TYPE_CHECKING:
    from .mechanics import Mechanics

Paint = Callable[[Any, Any], None]

SETTLING_STEPS = 240
SETTLING_SECONDS = 2.0
MOST_PIXELS = 12_000_000
LONGEST_SIDE = 8192
MOST_STEPS_PER_CALL = 1_000_000
BURST_OPTIONS = ("radius", "power", "count", "color", "life")
# These looks draw the forces, so they have a picture with no particles.
LOOKS_OF_FORCES = ("streamlines", "vectors")
# What makes a field at rest worth painting again.
REPAINTS = {"size", "options", "background", "shapes", "chapter", "still", "repaint"}
# Where a container has no size yet.
DEFAULT_SIZE = (300.0, 150.0, 1.0)


class FieldHost:
    def __init__(self, update: Mapping[str, Any], options: Mapping[str, Any], paint: Paint) -> None:
        self.id: int = update["field"]
        self.size: tuple[float, float, float] = tuple(update.get("size", DEFAULT_SIZE))
        self.options = PageOptions()
        self.warnings = self.options.read_markup(update.get("options", {}))
        self.options.set(options)
        self.field = self.options.open_field(*self.size[:2])
        self.field.body_limit += 1  # The pointer takes no place from an element.
        self.elements = Elements(self.field)
        self.namespace: dict[str, Any] = {}
        self.mechanics: Mechanics | None = None
        self.quality = Quality()
        self.frames = 0
        self._paint = paint
        self._canvases: Any = None
        self._painted_size: tuple[float, float, float] | None = None
        self._clock = Clock()
        self._step_ms = RecentMean()
        self._frame_ms = RecentMean()
        self._pointer: Body | None = None
        self._pointer_markup: dict[str, object] = {}
        self._settings: dict[str, object] = {}
        self._chapter_problems: list[tuple[int, str]] = []
        self._still = False
        self._settled = False
        self._shows_rest = False
        self._activity = {"bursting": False, "resting": False}
        self.receive({key: value for key, value in update.items() if key != "options"})

    def attach(self, canvases: Any) -> None:
        """`canvases` is the `Canvases` of web/worker/canvases.js."""
        self._canvases = canvases
        self._painted_size = None

    def receive(self, update: Mapping[str, Any]) -> None:
        field = self.field
        if "size" in update and tuple(update["size"]) != self.size:
            self.size = tuple(update["size"])
            field.resize(*self.size[:2])
        if "background" in update:
            field.set(background=update["background"])
        if "options" in update:
            self.warnings += self.options.read_markup(update["options"])
        self._still = update.get("still", self._still)
        self._settled = self._settled and "shapes" not in update
        if "chapter" in update:
            self._chapter_problems += enter_chapters(
                field, self.options, update["chapter"], at_once=self._still
            )
        self.elements.update(update)
        if update.keys() & {"shapes", "order"}:
            has_picture = any(body.picture for body in field.bodies)
            self.options.usual_pointer = GENTLE_POINTER if has_picture else {}
        self._follow_pointer(update.get("pointer"))
        field.scrolling = update.get("scrolling", False)
        if "scrolled" in update and self.options["anchor"] == "page":
            field.shift(*(-distance for distance in update["scrolled"]))
        for x, y in update.get("clicks", ()):
            field.burst(x, y)
        if "motion" in update:
            self.need_mechanics().receive(update["motion"])

    def frame(self, update: Mapping[str, Any]) -> None:
        self.receive(update)
        if "now" in update:
            started = perf_counter()
            self._advance(self._steps_until(update["now"]))
            if not (self._shows_rest and self._is_quiet()) or update.keys() & {*REPAINTS, "motion"}:
                self.draw(self._clock.blend)
            self._frame_ms.add((perf_counter() - started) * 1000, 1)
            self._settled = True
            return
        self._clock.stop()
        restyled = update.keys() & REPAINTS
        if not self._still or restyled or "edits" in (update.get("motion") or ()):
            self.show(True)

    def adapt(self, frame_cost_ms: float) -> None:
        if self.options["adaptive"]:
            self.quality.record(frame_cost_ms / self._frames_merged(), self.size[2])
        elif self.quality.level:
            self.quality = Quality()
        if self.field.density != self.quality.density:
            self.field.density = self.quality.density

    def draw(self, blend: float = 1.0) -> None:
        if self._canvases is None:
            return

        def paint(painters: Iterable[Any], background: Any, thrown: bool | None) -> None:
            picture = self.field.draw(blend, background and tuple(background), thrown)
            for painter in painters:
                self._paint(painter, picture)

        size = (*self.size[:2], self._pixel_ratio())
        if size != self._painted_size:
            self._canvases.resize(*size)
            self._painted_size = size
        self._canvases.paint(self.field.thrown > 0, paint)
        self._shows_rest = self._is_quiet()
        self.frames += 1

    def outline(self) -> object:
        """Changes when a program has done something that a paused field should show."""
        return self.field.steps, self.field.count, self.field.options

    def report(self) -> dict[str, object]:
        """What the page has not been told yet."""
        elements, settings = self.elements, self.options.settings()
        feedback = elements.take_feedback()
        resting = self._shows_rest and self._is_quiet() and not elements.is_easing()
        activity = {"bursting": self.field.thrown > 0, "resting": resting}
        problems = [(0, warning) for warning in self.warnings] + self._chapter_problems
        self._chapter_problems = []
        news = {
            "activity": activity if activity != self._activity else None,
            "settings": settings if settings != self._settings else None,
            "problems": problems + elements.take_problems(),
            "needs": elements.take_needs(),
            "feedback": feedback,
            "events": elements.take_events(),
            "motion": self.mechanics.reply() if self.mechanics else None,
        }
        self._settings, self._activity, self.warnings = settings, activity, []
        return {key: value for key, value in news.items() if value}

    def need_mechanics(self) -> Mechanics:
        if self.mechanics is None:
            from .mechanics import Mechanics

            self.mechanics = self.namespace["mechanics"] = Mechanics(self.field)
        return self.mechanics

    # The calls of the JavaScript handle.

    def show(self, on_screen: bool) -> None:
        """Draw the field as it is; under reduced motion, once it has settled."""
        if self._still and not self._settled and not self.options["paused"]:
            deadline = perf_counter() + SETTLING_SECONDS
            for _ in range(SETTLING_STEPS // 10):
                if perf_counter() < deadline:
                    self._advance(10)
            self._settled = True
        if on_screen or self._still:
            self.draw()

    def step(self, steps: object) -> None:
        count = read_whole(steps)
        if not 0 <= count <= MOST_STEPS_PER_CALL:
            raise PyfieldError(f"step takes 0 to {MOST_STEPS_PER_CALL:,} steps, not {count:,}")
        self._clock.stop()
        self._advance(count)
        self.draw()

    def set(self, options: Mapping[str, object]) -> None:
        self.options.set(options)
        if not self.options["adaptive"]:
            self.adapt(0.0)
        self.draw()

    def burst(self, x: float, y: float, options: Mapping[str, Any]) -> None:
        given = {read_choice(k, BURST_OPTIONS, "burst option"): v for k, v in options.items()}
        self.field.burst(x, y, **given)

    def confetti(self, options: Mapping[str, Any]) -> None:
        self.field.confetti(**options)

    def snapshot(self) -> dict[str, object]:
        particles = self.field.particles
        columns = {name: getattr(particles, name).copy() for name in ("x", "y", "vx", "vy")}
        return columns | {"bodies": self.elements.describe()}

    def stats(self) -> dict[str, object]:
        return {
            "particles": self.field.count,
            "bodies": sum(body is not self._pointer for body in self.field.bodies),
            "steps": self.field.steps,
            "frames": self.frames,
            "stepMs": self._step_ms.value,
            "frameMs": self._frame_ms.value,
            "painter": self._canvases.name if self._canvases else None,
            "kernels": self.field.kernel_report(),
            "pixelRatio": self._pixel_ratio(),
            "density": self.quality.density,
        }

    def motion(self, method: str, arguments: list[Any]) -> object:
        return self.need_mechanics().call(method, arguments)

    def _is_quiet(self) -> bool:
        """Whether the picture would stay as it is, however long the field ran."""
        field = self.field
        if field.count or self.options.usual_pointer or field.is_easing:
            return False
        if field.options.inspect or field.options.render in LOOKS_OF_FORCES:
            return False
        spawns = any(body.acts and "spawn" in body.forces for body in field.bodies)
        return not spawns and all(getattr(layer, "resting", False) for layer in field.layers)

    def _frames_merged(self) -> int:
        """How many frames of a 60 Hz display one frame stands for, under `fps`."""
        return math.ceil(60 / (self.options["fps"] or 60))

    def _steps_until(self, now: float) -> int:
        """The clock hears of the frames that `fps` left out, or it would take them for a stall."""
        times = (now - STEP_MS * left for left in reversed(range(self._frames_merged())))
        return sum(self._clock.advance(time, self._step_ms.value) for time in times)

    def _advance(self, steps: int) -> None:
        if steps:
            started = perf_counter()
            self.field.step(steps)
            self._step_ms.add((perf_counter() - started) * 1000, steps)

    def _pixel_ratio(self) -> float:
        width, height, device_ratio = self.size
        fits = min(math.sqrt(MOST_PIXELS / (width * height)), LONGEST_SIDE / max(width, height))
        return min(self.quality.pixel_ratio(device_ratio), fits)

    def _follow_pointer(self, pointer: tuple[float, float, bool] | None) -> None:
        markup = self.options.pointer_markup()
        if markup != self._pointer_markup:
            self._pointer_markup = markup
            if self._pointer in self.field.bodies and self._pointer:
                self.field.remove_body(self._pointer)
            self._pointer = None
            if markup:
                self._pointer = self.field.add_body()
                self._pointer.read_markup(markup)
        if self._pointer:
            if pointer and self.options["pointer"] is None:
                pointer = pointer if is_at_picture(self.field.bodies, *pointer[:2]) else None
            self._pointer.visible = pointer is not None
            if pointer:
                x, y, self._pointer.touched = pointer
                self._pointer.place((x, y, 0, 0))
