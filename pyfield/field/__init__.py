"""The public `Field` and `Body`, which put the engine, the catalog and the looks together."""

from .field import Field

__all__ = ["Field"]
