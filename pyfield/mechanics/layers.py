"""What a scene or a rig needs of the field that shows it."""

from __future__ import annotations

from typing import Any, Protocol


class LayerHost(Protocol):
    """Steps and draws each of its `layers`, as a `Field` does."""

    layers: list[Any]

    @property
    def width(self) -> float: ...

    @property
    def height(self) -> float: ...
