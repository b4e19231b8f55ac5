"""Run passes in order: runs of kernels as one call, everything else through Python."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import groupby

from .compiled import Batch, compiler
from .interpreted import Interpreter
from .stage import Floats, Stage

# A pass that is not a stage works on whole arrays, as a neighbour search does.
Pass = Stage | Callable[[], None]


def _raise(error: Exception) -> None:
    raise error


class Program:
    def __init__(self, passes: Iterable[Pass], x: Floats, y: Floats, *, kernels: bool) -> None:
        self._interpreter = Interpreter(x, y)
        self._passes: list[Pass | Batch] = []
        passes = list(passes)
        for stage in passes:
            if isinstance(stage, Stage) and not (stage.record or stage.why_numpy):
                if kernels:
                    compiler.bind(stage)
                else:
                    stage.why_numpy = "kernels are turned off"
        for compiled, run in groupby(passes, lambda p: isinstance(p, Stage) and bool(p.record)):
            if compiled and compiler.host:
                records = [
                    stage.record for stage in run if isinstance(stage, Stage) and stage.record
                ]
                self._passes.append(Batch(records, x, y, compiler.host))
            else:
                self._passes.extend(run)

    def run(self, count: int, on_error: Callable[[Exception], None] = _raise) -> None:
        """A stage that raises writes nothing; the rest run on if `on_error` returns."""
        self._interpreter.forget_positions()
        for step in self._passes:
            if isinstance(step, Stage):
                try:
                    self._interpreter.run(step, count)
                except Exception as error:
                    on_error(error)
                continue
            if isinstance(step, Batch):
                step.run(count)
            else:
                step()
            self._interpreter.forget_positions()
