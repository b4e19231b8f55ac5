"""One field on a page: takes the page's updates, steps, draws and reports back."""

from __future__ import annotations

from collections.abc import Mapping
from time import perf_counter
from typing import TYPE_CHECKING, Any

from ..engine.population import CLEAR
from ..engine.runner import run_once
from ..errors import PyfieldError
from ..field.body import Body
from ..markup.values import read_choice, read_whole
from .chapters import enter_chapters
from .elements import Elements
from .handover import adopt
from .options import PageOptions
from .paint import pack
from .shapes import GENTLE_POINTER, is_at_picture

if TYPE_CHECKING:
    from .mechanics import Mechanics

MOST_STEPS_PER_CALL = 1_000_000
BURST_OPTIONS = ("radius", "power", "count", "color", "life")
# These looks draw the forces, so they have a picture with no particles.
LOOKS_OF_FORCES = ("streamlines", "vectors")
# Where a container has no size yet.
DEFAULT_SIZE = (300.0, 150.0)


class FieldHost:
    def __init__(self, update: Mapping[str, Any], options: Mapping[str, Any]) -> None:
        self.size: tuple[float, float] = tuple(update.get("size", DEFAULT_SIZE)[:2])
        self.options = PageOptions()
        self.warnings: list[str] = []
        # A warning for each option that is wrong, unless the user's module makes it right.
        self._doubts = self.options.read_markup(update.get("options", {}))
        self.options.set(options)
        self.field = self.options.open_field(*self.size)
        self.field.body_limit += 1  # The pointer takes no place from an element.
        self.elements = Elements(self.field)
        self.namespace: dict[str, Any] = {}
        self.mechanics: Mechanics | None = None
        self._pointer: Body | None = None
        self._pointer_markup: dict[str, object] = {}
        self._chapter_problems: list[tuple[int, str]] = []
        self._drawn_shapes: tuple[str, ...] = ()
        self._has_own_particles = self._still = False
        self.receive({key: value for key, value in update.items() if key != "options"})

    def do(self, job: Mapping[str, Any]) -> dict[str, object]:
        field, method, steps = self.field, job.get("method"), job.get("steps", 0)
        self.receive(job["update"])
        if field.density != (density := job.get("density", field.density)):
            field.density = density
        answer: dict[str, object] = {}
        if method == "step":
            steps = _read_steps(*job["args"])
        elif method:
            answer["result"] = getattr(self, method)(*job.get("args", ()))
        started, taken = perf_counter(), 0
        while taken < steps and (perf_counter() - started) * 1000 < job.get("budgetMs", 1e9):
            some = min(10, steps - taken) if "budgetMs" in job else steps
            field.step(some)
            taken += some
        answer |= {"steps": taken, "stepMs": (perf_counter() - started) * 1000}
        if (draw := job.get("draw")) and not (draw["unlessQuiet"] and self._is_quiet()):
            answer["pictures"] = packed = []
            for background, thrown in draw["views"][field.thrown > 0]:
                picture = field.draw(draw["blend"], background and tuple(background), thrown)
                packed.append(pack(picture))
                self._drawn_shapes = picture.shapes
        return answer

    def receive(self, update: Mapping[str, Any]) -> None:
        field = self.field
        if "size" in update and tuple(update["size"][:2]) != self.size:
            self.size = tuple(update["size"][:2])
            field.resize(*self.size)
        if "background" in update:
            field.set(background=update["background"])
        if "options" in update:
            self.warnings += self.options.read_markup(update["options"])
        self._still = update.get("still", self._still)
        if "chapter" in update:
            self._chapter_problems += enter_chapters(
                field, self.options, update["chapter"], at_once=self._still
            )
        self.elements.update(update)
        if update.keys() & {"shapes", "order"}:
            has_picture = any(body.picture for body in field.bodies)
            self.options.usual_pointer = GENTLE_POINTER if has_picture else {}
        self._fit_pointer()
        if not update.get("keeps"):
            self._follow_pointer(update.get("pointer"))
            field.scrolling = update.get("scrolling", False)
        if "scrolled" in update and self.options["anchor"] == "page":
            field.shift(*(-distance for distance in update["scrolled"]))
        for x, y in update.get("clicks", ()):
            field.burst(x, y)
        if "motion" in update:
            self.need_mechanics().receive(update["motion"])

    def outline(self) -> object:
        """Changes when a program has done something that a paused field should show."""
        return self.field.steps, self.field.count, self.field.options

    def particle_bytes(self) -> dict[str, bytes]:
        store = self.field.internals.world.store
        store.show_in_order()
        return {name: store[name].tobytes() for name in store.kept}

    def after_module(self, particles: Mapping[str, bytes]) -> None:
        """The user's module has run. `particles` are what the field had before."""
        now = self.particle_bytes()
        self._has_own_particles |= any(now[name] != old for name, old in particles.items())
        if self._doubts:
            self._doubts = self.options.read_markup(dict(self.options.refused))

    def news(self) -> dict[str, object]:
        elements, field = self.elements, self.field
        warnings, self.warnings, self._doubts = self._doubts + self.warnings, [], []
        problems = [(0, warning) for warning in warnings] + self._chapter_problems
        self._chapter_problems = []
        report = {
            "problems": problems + elements.take_problems(),
            "needs": elements.take_needs(),
            "events": elements.take_events(),
            "motion": self.mechanics.reply() if self.mechanics else None,
        }
        return {
            "quiet": self._is_quiet(),
            "bursting": field.thrown > 0,
            "settings": self.options.settings()
            | {"speed": field.options.speed, "scenery": field.options.scenery},
            # While a chapter dissolves, the picture has the old shapes too.
            "shapes": self._drawn_shapes if field.is_easing else field.shapes,
            "feedback": elements.feedback(),
            "report": {key: value for key, value in report.items() if value},
        }

    def need_mechanics(self) -> Mechanics:
        if self.mechanics is None:
            from .mechanics import Mechanics

            self.mechanics = self.namespace["mechanics"] = Mechanics(self.field)
        return self.mechanics

    # What a job's `method` can name.

    def prepare(self) -> None:
        """Compile the plan, so that the first frame after the handover is no slower than others."""
        if not self._has_own_particles:
            self.field.internals.world.runner  # noqa: B018
            self.field.draw()

    def adopt(self, state: Mapping[str, Any], columns: Mapping[str, Any]) -> None:
        if not self._has_own_particles:
            adopt(self.field, state, columns, self.elements.bodies(), self._pointer)

    def set(self, options: Mapping[str, object]) -> None:
        self.options.set(options)
        self._fit_pointer()

    def burst(self, x: float, y: float, options: Mapping[str, Any]) -> None:
        given = {read_choice(k, BURST_OPTIONS, "burst option"): v for k, v in options.items()}
        self.field.burst(x, y, **given)

    def confetti(self, options: Mapping[str, Any]) -> None:
        self.field.confetti(**options)

    def clearBursts(self) -> None:  # noqa: N802 - the page's name for it
        run_once(self.field.internals.world.store, CLEAR)

    def snapshot(self) -> dict[str, object]:
        particles = self.field.particles
        columns = {name: getattr(particles, name).copy() for name in ("x", "y", "vx", "vy")}
        return columns | {"bodies": self.elements.describe()}

    def stats(self) -> dict[str, object]:
        return {
            "particles": self.field.count,
            "bodies": sum(body is not self._pointer for body in self.field.bodies),
            "steps": self.field.steps,
            "kernels": self.field.kernel_report(),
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
        spawns = any(d.kind == "source" for d in field.internals.world.planner.declarations)
        return not spawns and all(getattr(layer, "resting", False) for layer in field.layers)

    def _fit_pointer(self) -> None:
        markup = self.options.pointer_markup()
        if markup != self._pointer_markup:
            self._pointer_markup = markup
            if self._pointer in self.field.bodies and self._pointer:
                self.field.remove_body(self._pointer)
            self._pointer = None
            if markup:
                self._pointer = self.field.add_body()
                self._pointer.read_markup(markup)
                self._pointer.visible = False

    def _follow_pointer(self, pointer: tuple[float, float, bool] | None) -> None:
        if self._pointer:
            if pointer and self.options["pointer"] is None:
                pointer = pointer if is_at_picture(self.field.bodies, *pointer[:2]) else None
            self._pointer.visible = pointer is not None
            if pointer:
                x, y, self._pointer.touched = pointer
                self._pointer.place((x, y, 0, 0))


def _read_steps(steps: object) -> int:
    count = read_whole(steps)
    if not 0 <= count <= MOST_STEPS_PER_CALL:
        raise PyfieldError(f"step takes 0 to {MOST_STEPS_PER_CALL:,} steps, not {count:,}")
    return count
