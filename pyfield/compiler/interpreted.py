"""Run a stage as plain numpy: the reference, the CPython path and the fallback."""

from __future__ import annotations

import numpy as np

from .graph import Value
from .stage import BLOCK, EVERYWHERE, Floats, Stage, padded

# Under this many particles, numpy's cost per call outweighs what skipping blocks saves.
SKIP_FROM = 4096


class Interpreter:
    def __init__(self, x: Floats, y: Floats) -> None:
        self._x, self._y = x, y
        self._boxes: list[Floats] = []

    def forget_positions(self) -> None:
        self._boxes = []

    def run(self, stage: Stage, count: int) -> None:
        stage.numpy_sums = {}
        skips = stage.elementwise and count >= SKIP_FROM and stage.reach is not EVERYWHERE
        source = _Blocks(stage, count, self._reached(stage, count)) if skips else _All(stage, count)
        if source.count == 0:
            return
        with np.errstate(all="ignore"):
            results = stage.recipe(source)
            for name, value in results.sums.items():
                each = np.asarray(value)
                stage.numpy_sums[name] = float(each.sum() if each.ndim else each * source.count)
            # A result may be one of the columns, and so change when that one is written.
            kept = {name: _detached(value) for name, value in results.writes.items()}
            for name, value in kept.items():
                source.write(name, value)
        if "x" in kept or "y" in kept:
            self.forget_positions()

    def _reached(self, stage: Stage, count: int) -> Value:
        if not self._boxes:
            starts = np.arange(0, count, BLOCK)
            columns = self._x[:count], self._y[:count]
            self._boxes = [f.reduceat(c, starts) for f in (np.fmin, np.fmax) for c in columns]
        left, top, right, bottom = self._boxes
        reach = stage.reach
        meets = (right >= reach[0]) & (bottom >= reach[1]) & (left <= reach[2]) & (top <= reach[3])
        return np.flatnonzero(meets)


def _detached(value: Value) -> Value:
    return value.copy() if getattr(value, "base", None) is not None else value


class _All:
    def __init__(self, stage: Stage, count: int) -> None:
        self._stage = stage
        self.count = count

    def column(self, name: str) -> Floats:
        return self._stage.columns(name)[: self.count]

    def uniform(self, name: str) -> Value:
        block, entry = name.split(".", 1)
        return self._stage.uniforms[block][entry]

    def write(self, name: str, value: Value) -> None:
        self.column(name)[:] = value


class _Blocks(_All):
    """Only the blocks in reach, copied out as they are read."""

    def __init__(self, stage: Stage, count: int, blocks: Value) -> None:
        self._length = padded(count)
        holds_last = len(blocks) and blocks[-1] == self._length // BLOCK - 1
        super().__init__(stage, BLOCK * len(blocks) - (self._length - count if holds_last else 0))
        self._blocks = blocks
        self._copies: dict[str, Floats] = {}

    def _rows(self, name: str) -> Floats:
        return self._stage.columns(name)[: self._length].reshape(-1, BLOCK)

    def column(self, name: str) -> Floats:
        if name not in self._copies:
            self._copies[name] = np.asarray(self._rows(name).take(self._blocks, axis=0))
        return self._copies[name].reshape(-1)[: self.count]

    def write(self, name: str, value: Value) -> None:
        super().write(name, value)
        self._rows(name)[self._blocks] = self._copies[name]
