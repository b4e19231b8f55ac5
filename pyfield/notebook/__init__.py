"""A live view of a field in a notebook. It needs the `notebook` extra, so it loads on first use."""

from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from ..field import Field

if TYPE_CHECKING:
    from .view import View as View


def _view_class() -> type[View]:
    needed = {"anywidget": "anywidget", "PIL": "pillow"}
    if missing := [package for module, package in needed.items() if find_spec(module) is None]:
        raise ModuleNotFoundError(
            f"A live view needs pyfield's notebook extra. Run `%pip install {' '.join(missing)}`, "
            "restart the kernel and reload the page."
        )
    from .view import View

    return View


def __getattr__(name: str) -> Any:
    if name != "View":
        raise AttributeError(f"module 'pyfield.notebook' has no attribute {name!r}")
    return _view_class()


def show(field: Field, **settings: Any) -> View:
    """What `Field.show` does."""
    return _view_class()(field, **settings).show()
