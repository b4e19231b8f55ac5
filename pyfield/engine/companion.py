"""The part of a force that is not elementwise: its state, and its work on whole arrays."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from ..compiler.program import Pass
    from ..render.sketch import Sketch
    from .parts import Site
    from .plan import Plan


class Companion:
    """One per force and body. It outlives changes to the body's numbers. Every hook is optional."""

    # Numbers it keeps in `site.uniforms`, which the law reads from `body`.
    extras: ClassVar[tuple[str, ...]] = ()
    # Whether it holds particles out of the other bodies' reach.
    holds: ClassVar[bool] = False

    def __init__(self, site: Site) -> None:
        self.site = site
        self.body = site.part.body
        self.world = self.body.world
        self.pool = self.world.pool

    def needs(self) -> frozenset[str]:
        """What a page must supply to the body: "color", "shape" or "pair"."""
        return frozenset()

    def before_step(self) -> None:
        """The only hook that may add particles."""

    def passes_before(self, plan: Plan) -> Iterable[Pass]:
        """What runs just before the body's laws."""
        return ()

    def passes_after(self, plan: Plan) -> Iterable[Pass]:
        """What runs just after them."""
        return ()

    def after_step(self) -> None:
        """The law's tallies are in `site.tally` now."""

    def load(self) -> float:
        """How full it is, for `--load`."""
        return 0.0

    def draw(self, sketch: Sketch) -> None:
        """Anything it shows besides the particles."""

    def leave(self) -> None:
        """The body was removed, hidden or moved far away. It may come back."""
