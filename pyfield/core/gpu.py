"""Keep a page's field on the GPU while it should and can be there.

A loader completes `Gpu`, as it does `Store`. The *port* is `GpuPort` in web/worker/gpu/, which has
a copy of the field's arrays. The core and its blocks stay on the CPU.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..limits import MAX_PARTICLES, MAX_PARTICLES_ON_GPU
from .page.engines import EngineChoice
from .program import Look, Pass, Variant
from .simulation import Simulation
from .store import Array, Blame, Runner

# A field with a few bodies and trails has about so many columns, with its scratch space.
_COLUMNS = 60
_NO_PARTICLES = {"count": 0, "ambient": 0, "mortals": 0, "thrown": 0, "dead": 0, "sorted": 0}


class GpuRunner:
    def __init__(self, gpu: Gpu, passes: Sequence[Pass], split: int, job: str) -> None:
        """The passes before `split` run on the CPU. The job is "step", "draw" or "once"."""
        self._gpu, self._version = gpu, gpu.store.version
        # They keep their blocks alive.
        self._passes = passes
        self._first = gpu.store.bind_on_cpu(passes[:split], job != "once") if split else None
        self._link = gpu.port.link(gpu.plain([gpu.described(one) for one in passes[split:]]), job)
        self._laws = gpu.watched(passes)
        self.why_numpy: dict[Pass, str] = {}

    @property
    def is_outdated(self) -> bool:
        return self._version != self._gpu.store.version or any(law.change() for law in self._laws)

    def run(self, steps: int, blame: Blame) -> int:
        if self._first:
            self._first.run(steps, blame)
        self._gpu.run(self._link, steps)
        return steps


class Gpu:
    def __init__(self, field: Simulation, engine: EngineChoice, port: Any) -> None:
        self._field, self._engine, self.port, self.store = field, engine, port, field.world.store
        # A frame waits for nothing that it can do without: a new shader, or feedback.
        self.is_frame = False

    # What a loader adds.

    def compiled(self, one: Pass) -> tuple[str | None, Sequence[Any]]:
        """Its shader, which is None if it cannot have one, and the words of its record."""
        raise NotImplementedError

    def place(self, array: Array, kind: str) -> list[Any]:
        """The address and the length of the whole array or block, where this starts in it, and
        whether that is an "array", a "block" or "scratch"."""
        raise NotImplementedError

    def place_of_table(self, table: Any) -> list[Any]:
        raise NotImplementedError

    def plain(self, value: Any) -> Any:
        """Lists as the port can take them."""
        return value

    def watched(self, passes: Sequence[Pass]) -> Sequence[Any]:
        """Users' functions in them, which may come to differ from what was compiled."""
        return []

    def choose(self) -> None:
        """Move the field if it is on the wrong side."""
        field, engine, store, port = self._field, self._engine, self.store, self.port
        field.world.catch_up()
        if store.gpu and port.failure:
            self._start_again()
        if engine.wants_gpu:
            refusal = port.refusal(field.values["engine"])
            engine.obstacle = refusal or (self._obstacle() if port.isReady else "")
        belongs = bool(engine.wants_gpu and port.isReady and not engine.obstacle)
        if belongs and not store.gpu:
            block = self.plain(self.place(store.field.array, "block"))
            port.enter(block, store.address(store.table))
            store.gpu, store.version = self, store.version + 1
        if belongs != engine.on_gpu:
            engine.on_gpu = belongs
            field.set_limit(self._most_particles() if belongs else MAX_PARTICLES)
        if not belongs:
            self._leave()

    def _obstacle(self) -> str:
        """What in the field the GPU cannot do, or ""."""
        field, planner = self._field, self._field.world.planner
        if min(field.asked_count, MAX_PARTICLES_ON_GPU) > self._most_particles():
            return "the GPU has too little memory"
        if not field.values["kernels"]:
            return "kernels are turned off"
        if not self._can_run(planner.plan):
            ours = [one for one, passes in planner.passes_of.items() if not self._can_run(passes)]
            what = f'the force "{ours[0].force.name}"' if ours else "a law"
            return f"{what} cannot run on the GPU"
        looks = [look for look in field.artist.looks if not self._can_draw(look)]
        return f'the look "{looks[0].name}" cannot be drawn on the GPU' if looks else ""

    def bind(self, passes: Sequence[Pass], is_repeated: bool) -> Runner | None:
        """None if they are for the CPU, which then has what they need."""
        if not self._can_run(passes):
            self._leave()
            return None
        if any(one.action == "tick" for one in passes):
            return GpuRunner(self, passes, 0, "step")
        # Outside a step, the core reads at once what it has had worked out from numbers.
        others = [at for at, one in enumerate(passes) if not self._has_only_numbers(one)]
        job = "draw" if is_repeated else "once"
        return GpuRunner(self, passes, others[0], job) if others else None

    def described(self, one: Pass) -> list[Any]:
        """The pass as the port takes it: its action, shader, most rows and words."""
        (shader, words), roles = self.compiled(one), dict(one.blocks)
        capacity = self.store.find(f"{one.rows}.capacity", roles).item(0)
        more = [self._word(name, roles) for name in ("x", "y", "_order")]
        return [one.action, shader, capacity, [self._word(word, roles) for word in words], more]

    def run(self, link: Any, steps: int) -> None:
        self.port.run(link, steps, self.is_frame)

    def settle(self) -> None:
        """Wait for the numbers that the GPU has changed."""
        self.port.settle()

    def fetch(self, array: Array) -> None:
        self.port.fetch(self.store.address(array))
        if self.port.failure:
            self.choose()

    def copy(self, source: Array, target: Array) -> None:
        places = [self.plain(self.place(array, "array")) for array in (source, target)]
        self.port.copy(places[0], places[1], len(source))

    def outgrow(self, column: Array) -> None:
        """A longer one has taken its place, and the scratch space is new too."""
        self.port.outgrow(self.store.address(column))

    def extremes(self, name: str) -> Sequence[float]:
        """In a frame, they are those of the frame before."""
        column = self.plain(self.place(self.store.located(name), "array"))
        return list(self.port.extremes(column, self.store.count, self.is_frame))

    def _word(self, word: Any, roles: Any) -> Any:
        if not isinstance(word, str):
            return word if isinstance(word, int) else self.place_of_table(word)
        # Only the CPU copies neighbours in the order of their cells.
        if "_sorted_" in word or word.endswith("_cell_of"):
            return 0
        # The log is read with the numbers.
        if "." in word or word.startswith("log/"):
            return self.place(self.store.find(word, roles), "block")
        is_scratch = "/" not in word and self.store.declared(word).scratch
        return self.place(self.store.find(word, roles), "scratch" if is_scratch else "array")

    def _can_run(self, passes: Sequence[Pass]) -> bool:
        actions = self.port.actions.split()
        return all(one.action in actions and self.compiled(one)[0] is not None for one in passes)

    def _can_draw(self, look: Look) -> bool:
        passes = self.store.program.passes("marks", Variant(), look)
        return look.over == "particles" and self._can_run(passes)

    def _has_only_numbers(self, one: Pass) -> bool:
        names = [word for word in self.compiled(one)[1] if isinstance(word, str)]
        return one.action == "once" and all("." in name for name in names)

    def _most_particles(self) -> int:
        return int(min(self.port.mostWords // _COLUMNS, MAX_PARTICLES_ON_GPU))

    def _leave(self) -> None:
        if self.store.gpu and self.port.leave():
            self.store.gpu, self.store.version = None, self.store.version + 1
        elif self.store.gpu:
            self._start_again()

    def _start_again(self) -> None:
        """The particles are lost with the GPU."""
        field, store = self._field, self.store
        self.port.close()
        store.gpu, store.version, self._engine.on_gpu = None, store.version + 1, False
        store.resume_order()
        store.field.update(_NO_PARTICLES)
        for body in field.world.all_bodies:
            for one in body.all_applied:
                one.numbers.update({**one.force.kept, "_alive": 0})
        field.set_limit(MAX_PARTICLES)
        field.resize(field.width, field.height)
