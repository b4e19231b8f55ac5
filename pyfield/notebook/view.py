"""The widget. Frames flow only as the browser asks, so a hidden view costs nothing."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from traceback import format_exception_only
from typing import Any, ClassVar, Self

import anywidget
import numpy as np
import traitlets
from IPython.display import display

from ..errors import PyfieldError
from ..field import Field
from ..markup.values import read_flag
from . import kernel, still
from .frames import embed_file, pack_picture
from .player import Player
from .stream import Stream


def _read_script() -> str:
    """The copy in the installed package or, in a checkout, the output of its build."""
    here = Path(__file__).resolve().parent
    for folder in (here, Path(os.environ.get("PYFIELD_DIST", here.parents[1] / "dist"))):
        with suppress(FileNotFoundError):
            return (folder / "notebook.js").read_text(encoding="utf-8")
    raise PyfieldError("This checkout has no browser files yet. Run `python3 dev.py build` in it.")


def _status(field: Field) -> str:
    counted = f"{field.count:,} particle{'s' * (field.count != 1)}, " if field.count else ""
    return f"{counted}step {field.steps:,}"


class View(anywidget.AnyWidget):
    """Plays `field`. `pointer` names the forces that follow the pointer, or is None."""

    paused = traitlets.Bool(False).tag(sync=True)
    _still_name = traitlets.Unicode().tag(sync=True)
    _size = traitlets.List(traitlets.Float()).tag(sync=True)
    _shapes = traitlets.List(traitlets.Unicode()).tag(sync=True)
    # The latest run of each cell that has shown views, and those views.
    _by_cell: ClassVar[dict[str, tuple[str | None, list[View]]]] = {}

    def __init__(
        self,
        field: Field,
        *,
        pointer: object = "repel",
        pointer_strength: object = None,
        pointer_range: object = None,
        paused: object = False,
        on_drag: Callable[[float, float], None] | None = None,
    ) -> None:
        self.comm = None  # The finalizer of a widget that was refused looks for this.
        self.field = field
        self._player = Player(field, pointer, pointer_strength, pointer_range)
        self._on_drag = on_drag
        self._stream = Stream(self._send_frame)
        # What the browser has asked for since the last frame.
        self._pointer: list[float] | None = None
        self._steps, self._drag = 0, np.zeros(2)
        self._shown_in: str | None = None
        self._stills: list[Any] = []
        self._sent_shapes: tuple[str, ...] = ()
        self._esm = _read_script()
        super().__init__(paused=read_flag(paused), _size=[field.width, field.height])
        self._still_name = f"pyfield-{self.model_id}"
        self._hooks = {"pre_run_cell": self._drop_pointer, "post_run_cell": self._announce_change}
        for event, hook in self._hooks.items() if kernel.shell() else ():
            kernel.shell().events.register(event, hook)
        self.on_msg(self._receive)

    def __repr__(self) -> str:
        return f"<View of {self.field!r}>"

    def pause(self) -> None:
        self.paused = True

    def resume(self) -> None:
        self.paused = False

    def step(self, steps: int = 1) -> None:
        """Pause, and advance by `steps`."""
        self.paused = True
        self.field.step(steps)
        self._announce_change()

    def show(self) -> Self:
        """Display it now, and close the views from the previous run of this cell."""
        if kernel.shell():
            self._ipython_display_()
            cell, self._shown_in = kernel.current_run()
            if cell:
                run, views = self._by_cell.get(cell, (None, []))
                while run != self._shown_in and views:
                    views.pop().close()
                self._by_cell[cell] = self._shown_in, [*views, self]
        return self

    def close(self) -> None:
        """Stop for good, and leave the still picture."""
        if self.comm is not None:
            self._stream.stop()
            self._drop_pointer()
            for event, hook in self._hooks.items() if kernel.shell() else ():
                kernel.shell().events.unregister(event, hook)
        super().close()

    def _ipython_display_(self) -> None:
        # `show` gives the view back, and a cell displays its last value.
        if self._shown_in and self._shown_in == kernel.current_run()[1]:
            return
        picture = still.output(self.field, still.png_of(self.field), self._still_name)
        if self.comm is not None:
            data, metadata = self._repr_mimebundle_() or ({}, {})
            display(data, metadata=metadata, raw=True)
        self._stills.append(display(picture, raw=True, display_id=True))  # type: ignore[no-untyped-call]

    def _drop_pointer(self, *_: object) -> None:
        self._player.follow(None)

    def _announce_change(self, *_: object) -> None:
        self.send({"type": "changed"})

    def _receive(self, _: object, message: dict[str, Any], buffers: Sequence[bytes]) -> None:
        if message["type"] == "frames":
            self._pointer = message["pointer"]
            self._steps += message["steps"]
            self._drag += message["drag"]
            self._stream.allow(message["until"], refresh=message["refresh"])
        elif message["type"] == "hidden":
            self._stream.stop()
            self._pointer = None
            kernel.between_cells(self._drop_pointer)
            self._announce_change()  # Any other output of this view then asks again.
        elif message["type"] == "still":
            for output in self._stills:
                output.update(still.output(self.field, buffers[0], self._still_name), raw=True)

    def _send_frame(self, number: int) -> bool:
        if not kernel.between_cells(lambda: self._draw(number)):
            self.send({"type": "busy"})
            return False
        if self.paused:
            self._stream.stop()
        return True

    def _draw(self, number: int) -> None:
        field = self.field
        # Nobody would see what is raised or warned of here, so the view shows it.
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", RuntimeWarning)
            try:
                picture = field.draw(self._advance())
            except Exception as error:
                self.paused = True
                self.send({"type": "error", "note": format_exception_only(error)[-1]})
                return
        if picture.shapes != self._sent_shapes:
            self._sent_shapes = picture.shapes
            self._shapes = [embed_file(shape) for shape in picture.shapes]
        calls, memory = pack_picture(picture)
        frame = {
            "type": "frame",
            "number": number,
            "calls": calls,
            "light": picture.light._asdict(),
            "size": (field.width, field.height),
            "background": field.options.background,
            "stillScale": still.scale_of(field),
            "status": _status(field),
            "note": "\n".join(dict.fromkeys(str(warning.message) for warning in caught)),
        }
        self.send(frame, [memory])

    def _advance(self) -> float:
        """Do what was asked, and give the blend to draw."""
        steps, drag = self._steps, self._drag
        self._steps, self._drag = 0, np.zeros(2)
        self._player.follow(None if self.paused else self._pointer)
        if self._on_drag and drag.any():
            self._on_drag(*drag.tolist())
        self.field.step(steps)
        return 1.0 if self.paused else self._player.play(1000 * perf_counter())
