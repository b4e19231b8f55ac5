"""Turn a field into a picture, in the look its options ask for."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from ..engine.world import World
from .dots import Dots
from .flow import Streamlines, Vectors
from .images import Heatmap, Metaballs
from .inspect import draw_inspection
from .lines import Links, Trails
from .look import Look, Nothing
from .palette import palette_for
from .sketch import Picture, Sketch

if TYPE_CHECKING:
    from ..field.options import Options

LOOKS: dict[str, type[Look]] = {
    "dots": Look,
    "trails": Trails,
    "links": Links,
    "metaballs": Metaballs,
    "streamlines": Streamlines,
    "heatmap": Heatmap,
    "vectors": Vectors,
    "none": Nothing,
}


class Artist:
    def __init__(self, world: World, options: Options) -> None:
        self._world = world
        self._dots = Dots(world)
        self._look = Look(world)
        self.restyle(options)

    def restyle(self, options: Options) -> None:
        if type(self._look) is not LOOKS[options.render]:
            self._look.close()
            self._look = LOOKS[options.render](self._world)
            self._world.followers = self._look.followers
        self._world.background = options.background
        self._palette = palette_for(options.background, options.color)
        self._dots.recolor(self._palette)
        self._inspects = options.inspect

    def draw(self, blend: float, layers: Iterable[Callable[[Sketch], None]]) -> Picture:
        sketch, look = Sketch(self._palette.cool[0], self._palette.warm), self._look
        if not isinstance(look, Nothing):
            companions = self._world.plan.companions
            dots, glows = self._dots.dress(blend)
            look.draw(sketch, dots, self._palette)
            if look.shows_dots:
                sketch.picture.points.extend((glows, dots))
                for companion in companions:
                    companion.draw(sketch)
        for draw in layers:
            draw(sketch)
        if self._inspects:
            draw_inspection(sketch, self._world)
        return sketch.picture
