"""Python's loader for the GPU: it compiles shaders as they are needed, and paints from there."""

from __future__ import annotations

import json
import weakref
from collections.abc import Callable, Sequence
from typing import Any

from numpy import ndarray

from ..compiler.table import Table
from ..core.gpu import Gpu
from ..core.page.engines import EngineChoice
from ..core.program import Pass
from ..engine.interpreter import checked_functions
from ..engine.linker import layout_of, shader_of
from ..field import Field
from ..render.sketch import Picture
from .paint import calls_of


class PythonGpu(Gpu):
    def __init__(
        self,
        field: Field,
        engine: EngineChoice,
        port: Any,
        screens: Any,
        to_js: Callable[[object], Any],
    ) -> None:
        """`screens` paints its pictures. It is `Screens` in web/worker/gpu/."""
        super().__init__(field, engine, port)
        self._screens, self._to_js = screens, to_js
        # By address: what tells the port when that array is freed.
        self._releases: dict[int, Any] = {}
        # The revision at which each was last sent.
        self._tables: weakref.WeakKeyDictionary[Table, int | None] = weakref.WeakKeyDictionary()

    def plain(self, value: Any) -> Any:
        return self._to_js(value)

    def compiled(self, one: Pass) -> tuple[str | None, Sequence[Any]]:
        layout = layout_of(one)
        if isinstance(layout, str) or any(law.change() for law in checked_functions(one.kernel)):
            return None, ()
        return shader_of(one), layout.words

    def place(self, array: Any, kind: str) -> list[Any]:
        whole = array.base if isinstance(array.base, ndarray) else array
        address = self.store.address(whole)
        if address not in self._releases:
            release = weakref.finalize(whole, _release, self.port, self._releases, address)
            self._releases[address], release.atexit = release, False
        return [address, whole.nbytes // 4, (self.store.address(array) - address) // 4, kind]

    def place_of_table(self, table: Table) -> list[Any]:
        self._tables.setdefault(table, None)
        return self.place(table.entries, "array")

    def watched(self, passes: Sequence[Pass]) -> Sequence[Any]:
        return list({law for one in passes for law in checked_functions(one.kernel)})

    def run(self, link: Any, steps: int) -> None:
        for table, revision in self._tables.items():
            if table.revision is None or table.revision != revision:
                self._tables[table] = table.revision
                self.fetch(table.entries)
        super().run(link, steps)

    def picture(self, picture: Picture) -> Any:
        """As the worker's painters take it."""

        def locate(array: Any) -> object:
            is_image = array is picture.image
            return self.store.address(array) if is_image else self.place(array, "array")

        calls = calls_of(picture, locate)
        return self.port.picture(self.plain(calls), self.plain(picture.light._asdict()))

    def paint(self, draw: Callable[..., Picture], is_shown: bool) -> None:
        """`draw` takes a view, which is a background and which particles to show."""

        # An image must stay in memory until it has been painted.
        drawn = []

        def picture_of(view: str) -> Any:
            picture = draw(*json.loads(view))
            drawn.append(picture)
            # Drawing may have met a look that is only for the CPU.
            return self.picture(picture) if self.store.gpu else None

        self._screens.paint(self._field.thrown > 0, picture_of, is_shown)

    def close(self) -> None:
        self.port.close()
        for release in self._releases.values():
            release.detach()


def _release(port: Any, releases: dict[int, Any], address: int) -> None:
    del releases[address]
    port.forget(address)
