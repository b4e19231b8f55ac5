"""What Python adds to drawing: looks that stay in numpy, layers, the inspector and saved trails."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ..compiler.kernel import Kernel
from ..core import artist
from ..core.throwing import Thrower
from ..core.world import World
from ..engine.linker import layout_of
from ..engine.machine import compiler
from ..engine.memory import Memory
from ..engine.rows import Names, Rows
from ..laws.effect import unpack
from ..laws.lifting import LawError, blamed
from ..markup.colors import Color
from .appearance import appearance
from .history import History
from .inspect import draw_inspection
from .passes import look_passes
from .sketch import KINDS, Light, Mark, Picture, Sketch, Strokes, columns, kind_of, parts

_MARKS = {kind.__name__.lower(): kind for kind in Mark.__args__}


class Artist(artist.Artist):
    def __init__(self, world: World, store: Memory, thrower: Thrower) -> None:
        super().__init__(world, thrower)
        self._memory, self.history = store, History(store)

    def picture(
        self,
        blend: float,
        background: Color,
        thrown: bool | None,
        layers: Iterable[Callable[[Sketch], None]],
    ) -> Picture:
        with np.errstate(all="ignore"):
            marks = self.draw(blend, background, thrown)
        ink, warm = (tuple(map(int, unpack(self.style[name]))) for name in ("cool0", "warm"))
        sketch = Sketch(ink, warm)  # type: ignore[arg-type]
        by_kind: Any = {k: [_MARKS[k](*m.values) for m in marks if m.kind == k] for k in KINDS}
        image = next((mark.values[0] for mark in reversed(marks) if mark.kind == "image"), None)
        light = Light(**self.light())
        sketch.picture = Picture(image, shapes=tuple(self.shapes), light=light, **by_kind)
        for draw in () if thrown else layers:
            draw(sketch)
        if self._values["inspect"] and not thrown:
            draw_inspection(sketch, self._world)
        return sketch.picture

    def strokes_after(self, step: float) -> Strokes | None:
        """Those of the steps since then, in the style of the latest picture."""
        return self.history.strokes(step, Kernel(appearance, (self.appearance.terms,)))

    def copy(self, value: Any, name: str) -> Any:
        if self._memory.gpu:
            return super().copy(value, name)
        return value.copy() if isinstance(value, np.ndarray) else value

    def marks_of(self, look: Any) -> list[artist.Mark]:
        """One that is not compiled is called directly, as its marks may have any length."""
        can_compile = compiler.machine and self._world.kernels and not look.change()
        if can_compile and not isinstance(layout_of(look_passes(look, "marks")[0]), str):
            return super().marks_of(look)
        names = Names(self._memory, self.prepare(look))
        try:
            found = look.marks(Rows(names, slice(names.count(look.rows))))
            with blamed(look, look.function):
                return [_as_columns(mark) for mark in found]
        except LawError as error:
            if not look.checked:
                raise error.cause from None
            self._world.disable(look, error.located())
            return []


def _as_columns(mark: Any) -> artist.Mark:
    if not isinstance(mark, Mark):
        return artist.Mark("image", [np.ascontiguousarray(mark, np.uint8)])
    values, settings = parts(mark)
    return artist.Mark(kind_of(mark), [*columns(*values), *map(float, settings)])
