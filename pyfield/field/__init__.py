"""The public `Field` and `Body`, which put the engine, the catalog and the looks together."""

from .body import Body
from .description import describe
from .field import Field

__all__ = ["Body", "Field", "describe"]
