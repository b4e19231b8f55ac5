"""Movers in three dimensions, in seconds, with z up."""

from __future__ import annotations

from typing import Any, overload

from ..field import Field
from . import scene_file
from .scene_view import SceneView
from .simulation import Simulation

_WIDTH, _HEIGHT = 720, 400


class Scene(Simulation):
    """Takes `gravity`, `dt`, `ground`, `friction`, `restitution` and `constants`, as `set` does."""

    def to_json(self) -> str:
        return scene_file.write(self)

    @classmethod
    def from_json(cls, text: str | bytes) -> Scene:
        scene_file.read(text, scene := cls())
        return scene

    def load(self, text: str | bytes) -> None:
        """Become the scene in `text`. If that is refused, nothing changes."""
        self._become(self.from_json(text))

    def revise(self, text: str | bytes) -> None:
        """Take the settings in `text`, and go on with the run. Movers that stay keep flying."""
        self._revise(self.from_json(text))

    @overload
    def show(self, field: Field, **settings: Any) -> SceneView: ...

    @overload
    def show(self, field: None = None, **settings: Any) -> Any: ...

    def show(self, field: Field | None = None, **settings: Any) -> Any:
        """Run in real time in `field`, and be drawn there. With no field, play in a notebook."""
        if field is None:
            return self._play(**settings)
        field.layers.append(view := SceneView(self, field, **settings))
        return view

    def _play(
        self,
        *,
        width: float = _WIDTH,
        height: float = _HEIGHT,
        background: object = None,
        paused: object = False,
        **settings: object,
    ) -> Any:
        field = Field(width, height, count=0, background=background)
        return field.show(pointer=None, paused=paused, on_drag=self.show(field, **settings).orbit)

    def _repr_png_(self) -> bytes | None:
        self.show(field := Field(_WIDTH, _HEIGHT, count=0))
        return field._repr_png_()
