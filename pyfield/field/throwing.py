"""Confetti in a field: its pieces, their shapes, and the force that moves them while they last."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..engine.bodies import Actor, ForceSettings
from ..engine.world import World
from ..forces.confetti import confetti, flutter
from ..limits import MAX_PARTICLES, check_limit
from ..markup.shapes import MAX_SHAPES
from ..render import Artist
from .body import color_numbers
from .confetti import read_confetti


class Thrower:
    def __init__(self, world: World, artist: Artist) -> None:
        self._world, self._artist = world, artist

    def throw(self, options: Mapping[str, Any]) -> None:
        world, (count, (across, down), colors, shapes, numbers) = (
            self._world,
            read_confetti(options),
        )
        check_limit(world.store.count + count, MAX_PARTICLES, "particles")
        self.tidy()
        known = self._artist.extra_shapes
        places = (i for i in range(len(known)) if known[i : i + len(shapes)] == shapes)
        first = next(places, len(known))
        if first == len(known):
            check_limit(len(self._artist.shapes + known + shapes), MAX_SHAPES, "shapes at once")
            self._artist.extra_shapes = known + shapes
        self.keep_moving()
        settings = ForceSettings(
            confetti, numbers | {"first_shape": first, "shape_count": len(shapes)}
        )
        world.apply_once(
            settings, across * world.width, down * world.height, color_numbers(colors), count
        )

    def keep_moving(self) -> None:
        world = self._world
        if not world.for_thrown:
            body = Actor(world.new_box())
            force = world.new_force(flutter, body)
            force.configure(ForceSettings(flutter, {}), engaged=False)
            body.stacks, body.is_near = [[force]], True
            body.box.place((0, 0, 0, 0), (0, 0, 0, 0), (), None, [force])
            world.for_thrown = [body]
            world.replan()

    def tidy(self) -> None:
        """Once the last piece has gone, a step costs what it did before."""
        if self._world.for_thrown and not self._world.numbers["thrown"]:
            self._world.for_thrown, self._artist.extra_shapes = [], ()
            self._world.replan()
