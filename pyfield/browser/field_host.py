"""What Python adds to a field on a page: mechanics, a user's programs, and pictures as bytes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.applied import AppliedForce
from ..core.page.host import Host
from ..core.program import stock_force
from ..field import Field
from ..field.program import PROGRAM
from ..limits import MAX_PARTICLES_ON_GPU
from ..render.sketch import Light, Picture, Strokes
from . import garbage
from .paint import pack

if TYPE_CHECKING:
    from .mechanics import Mechanics

# Each picture of strokes costs Python a drawing and a copy.
_MOST_BETWEEN = 72


class FieldHost(Host):
    field: Field

    def __init__(self, update: Mapping[str, Any], options: Mapping[str, Any]) -> None:
        self.namespace: dict[str, Any] = {}
        self.mechanics: Mechanics | None = None
        self._has_own_particles = False
        super().__init__(PROGRAM, Field.of_a_page, update, options)
        self.most_between = _MOST_BETWEEN

    def do(self, job: Mapping[str, Any]) -> dict[str, object]:
        try:
            return self._do(job)
        finally:
            # A user's program may step the field before the next job, and must see all of that.
            if self.engine.gpu:
                self.engine.gpu.is_frame = False

    def _do(self, job: Mapping[str, Any]) -> dict[str, object]:
        bodies = len(self.elements.by_id)
        answer: dict[str, object] = {"result": self.begin(job)}
        garbage.discard(bodies=max(bodies - len(self.elements.by_id), 0))
        if job.get("method") in ("adopt", "motion"):
            answer["result"] = getattr(self, job["method"])(*job["args"])
        draw, between = job.get("draw", {}), []

        def whole(background: Any, thrown: bool | None) -> Picture:
            return self.field.picture(draw["blend"], background and tuple(background), thrown)

        answer |= self.step(job, lambda: between.append(self._paint(draw, self._strokes, False)))
        if draw and not (draw["unlessQuiet"] and self.is_quiet):
            answer |= {"between": between, "pictures": self._paint(draw, whole, True)["pictures"]}
        return answer

    def _paint(
        self, draw: Mapping[str, Any], picture_of: Callable[..., Picture], is_shown: bool
    ) -> dict[str, object]:
        """A picture for each view, unless the GPU has painted them."""
        is_bursting, gpu = self.field.thrown > 0, self.field.world.store.gpu
        if gpu:
            gpu.paint(picture_of, is_shown)
        views = [] if gpu else draw["views"][is_bursting]
        return {"bursting": is_bursting, "pictures": [pack(picture_of(*view)) for view in views]}

    def _strokes(self, background: Any, thrown: bool | None) -> Picture:
        artist = self.field.artist
        with np.errstate(all="ignore"):
            marks = artist.draw_strokes(background or self.field.values["background"], thrown)
        strokes = [Strokes(*mark.values) for mark in marks]
        return Picture(None, [], [], strokes=strokes, light=Light(**artist.light()))

    def use_gpu(self, port: Any, screens: Any, to_js: Callable[[object], Any]) -> None:
        from .gpu import PythonGpu  # Most fields never meet a GPU.

        engine = self.engine
        engine.gpu = engine.gpu or PythonGpu(self.field, engine, port, screens, to_js)
        engine.choose()

    def adopt(
        self, markup: Mapping[str, Any], state: dict[str, Any] | None, arrays: Mapping[str, Any]
    ) -> None:
        """Take over from the worker. With no state yet, compile, so that no frame waits for it."""
        self.catch_up(markup)
        if self._has_own_particles:
            return
        if state is None:
            self.field.world.runner  # noqa: B018
            self.field.picture()
            return
        bits = {name: np.asarray(array).view(np.uint32) for name, array in arrays.items()}
        # The worker has every optional column, and kernels here are faster without the unused ones.
        state["arrays"] = {name: array for name, array in bits.items() if _is_used(name, array)}
        # The worker may have had a GPU's count, while a law in numpy keeps this field on the CPU.
        store = self.field.world.store
        most, store.most_particles = store.most_particles, MAX_PARTICLES_ON_GPU
        self.field.take_state(state)
        self.field.set_limit(most)
        self._dismiss_built_ins(markup["replaced"])

    def _dismiss_built_ins(self, replaced: Sequence[str]) -> None:
        """Where a user's force has the name of a built-in, the worker has run the built-in, unless
        a bake `replaced` it. That must let go of what it has made or holds."""
        world = self.field.world
        for one in world.planner.applied:
            built_in = stock_force(PROGRAM, one.force.name)
            if built_in is not one.force and one.force.name not in replaced:
                ran = AppliedForce(world.store, built_in, one.body)
                ran.numbers["_key"] = one.numbers["_key"]
                world.dismiss([ran])

    def motion(self, method: str, arguments: list[Any]) -> object:
        return self._need_mechanics().call(method, arguments)

    def receive_motion(self, motion: Any) -> None:
        self._need_mechanics().receive(motion)

    def _need_mechanics(self) -> Mechanics:
        if self.mechanics is None:
            from .mechanics import Mechanics

            self.mechanics = self.namespace["mechanics"] = Mechanics(self.field)
        return self.mechanics

    def outline(self) -> object:
        """Changes when a program has done something that a paused field should show."""
        return self.field.steps, self.field.count, self.field.options

    def particle_bytes(self) -> dict[str, bytes]:
        store = self.field.world.store
        return {name: store.in_order(name).tobytes() for name in store.kept}

    def note_own_particles(self, before: Mapping[str, bytes]) -> None:
        """If the user's module has changed the particles, the field goes on from those."""
        now = self.particle_bytes()
        self._has_own_particles |= any(now[name] != old for name, old in before.items())

    @property
    def is_quiet(self) -> bool:
        layers = self.field.layers
        return super().is_quiet and all(getattr(layer, "resting", False) for layer in layers)

    def news(self) -> dict[str, Any]:
        news, motion = super().news(), self.mechanics.reply() if self.mechanics else None
        report = {**news["report"], "problems": self.take_problems(), "motion": motion}
        news["feedback"]["values"] = np.array(news["feedback"]["values"], np.float32)
        return news | {"report": {key: value for key, value in report.items() if value}}


def _is_used(name: str, bits: Any) -> bool:
    block, _, entry = name.rpartition("/")
    column = PROGRAM.columns.get(entry) if block == "field" and entry != "id" else None
    return column is None or bool((bits.view(np.float32) != np.float32(column.initial)).any())
