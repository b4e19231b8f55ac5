"""Where, how large and in what colour each particle is drawn. This too runs as a kernel."""

from __future__ import annotations

import numpy as np

from ..compiler.graph import Value
from ..compiler.program import Program
from ..compiler.stage import Results, Source, Stage, Uniforms, recipe
from ..engine.integrator import wave
from ..engine.pool import AMBIENT
from ..engine.population import AREA_PER_PARTICLE
from ..engine.world import STEPS_PER_SECOND, World
from ..limits import MAX_COLORS
from .palette import Palette, warmed
from .sketch import Points, pack

_FADE_STEPS = 40
_SOFTNESS = 0.45
# About this many particles have a glow, whatever the count.
_GLOWING = 150
_SWATCHES = ("hot", "blush", "accent0", "accent1", *(f"cool{i}" for i in range(MAX_COLORS)))
_STYLE = ("now", "blend", "scale", "opacity", "glow_share", "warming", "hold_radius")


def _fraction(value: Value) -> Value:
    return value - np.floor(value)


@recipe
def _dress(colors: int, has: frozenset[str], source: Source) -> Results:
    """`has` names the optional columns that the field has."""

    def style(name: str) -> Value:
        return source.uniform(f"style.{name}")

    column = source.column
    seed, size, now = column("seed"), column("size"), style("now")
    dx, dy = column("x") - column("last_x"), column("y") - column("last_y")
    x, y = column("x") + dx * (style("blend") - 1), column("y") + dy * (style("blend") - 1)
    warmth = np.minimum(
        np.maximum(1.25 * column("heat"), np.sqrt(dx * dx + dy * dy) * 0.16 - 0.12), 1
    )
    life = np.minimum(now - column("born"), column("expires") - now)
    presence = np.clip(life * (1 / _FADE_STEPS), 0, 1)

    if "holder" in has:
        # Held particles all sit at the centre. Drawn, they circle it, as a core that grows.
        held = column("holder") != 0
        turns = seed * 499 + now * (0.02 - 0.016 * seed)
        orbit = np.where(held, np.sqrt(seed) * style("hold_radius"), 0)
        x, y = x + orbit * wave(turns + 0.25), y + orbit * wave(turns)
        presence, warmth = np.where(held, 1, presence), np.where(held, 1 - 0.6 * seed, warmth)

    # Only the ambient crowd thins as it grows; what was placed or thrown keeps its size.
    ambient = column("origin") == AMBIENT
    radius = size * np.where(ambient, style("scale"), 1) * (1 + 0.2 * warmth)
    twinkle = 0.12 * wave(seed * 211 + now * (0.25 / STEPS_PER_SECOND))
    alpha = (0.52 + 0.1 * size + twinkle + 0.3 * warmth) * np.where(ambient, style("opacity"), 1)
    alpha = np.minimum(alpha, 1) * presence
    glows = _fraction(seed * 37) < style("glow_share")
    return Results(
        {
            "dot_x": x,
            "dot_y": y,
            "dot_radius": radius,
            "dot_color": pack(
                *(_channel(source, name, warmth, colors, has) for name in ("red", "green", "blue"))
            ),
            "dot_alpha": alpha,
            "glow_radius": 2 + 2.6 * size,
            "glow_alpha": np.where(glows, 0.17 * presence, 0),
        }
    )


def _channel(
    source: Source, channel: str, warmth: Value, colors: int, has: frozenset[str]
) -> Value:
    def swatch(name: str) -> Value:
        return source.uniform(f"style.{name}_{channel}")

    pick = _fraction(source.column("seed") * 97) * colors
    value = swatch("cool0")
    for index in range(1, colors):
        value = np.where(pick >= index, swatch(f"cool{index}"), value)
    if "charge" in has:
        value = np.where(source.column("charge") > 0, swatch("accent0"), value)
    if "species" in has:
        species = source.column("species")
        accent = np.where(_fraction(species * 0.5) > 0, swatch("accent0"), swatch("accent1"))
        value = np.where(species > 0, accent, value)
    warmth = warmth * source.uniform("style.warming")
    if "red" in has:
        stained = source.column("red") >= 0
        value, warmth = (
            np.where(stained, source.column(channel), value),
            np.where(stained, 0, warmth),
        )
    return warmed(value, swatch("hot"), swatch("blush"), warmth)


class Dots:
    def __init__(self, world: World) -> None:
        self._world = world
        channels = (
            f"{name}_{channel}" for name in _SWATCHES for channel in ("red", "green", "blue")
        )
        self._style = Uniforms((*_STYLE, *channels))
        self._colors, self._opacity = 1, 1.0
        self._program: Program | None = None
        self._made_for: tuple[object, ...] = ()

    def recolor(self, palette: Palette) -> None:
        swatches = np.ravel([palette.hot, palette.blush, *palette.accents, *palette.cool])
        self._style.array[len(_STYLE) :][: len(swatches)] = swatches
        self._colors, self._opacity = len(palette.cool), palette.opacity
        self._style["warming"] = palette.warming

    def dress(self, blend: float) -> tuple[Points, Points]:
        """The particles, and the glows that go under them."""
        world, pool = self._world, self._world.pool
        dress = _dress(
            self._colors, frozenset(n for n in ("holder", "charge", "species", "red") if n in pool)
        )
        wanted = (dress, pool.capacity, world.kernels)
        if self._program is None or wanted != self._made_for:
            stage = Stage(dress, pool.column, {"style": self._style})
            self._program = Program(
                [stage], pool.column("x"), pool.column("y"), kernels=world.kernels
            )
            self._made_for = wanted

        crowding = max(0.35, pool.count * AREA_PER_PARTICLE / (world.width * world.height))
        fullest = max((sink.load() for sink in world.plan.sinks), default=0.0)
        self._style.update(
            now=world.population.now,
            blend=blend,
            scale=max(0.4, 1.2 * crowding**-0.24),
            opacity=self._opacity * crowding**-0.12,
            glow_share=min(0.09, _GLOWING / max(pool.count, 1)),
            hold_radius=8 + 30 * min(fullest, 1) ** 0.5,
        )
        self._program.run(pool.count)
        x, y, color = pool["dot_x"], pool["dot_y"], pool["dot_color"]
        return (
            Points(x, y, pool["dot_radius"], color, pool["dot_alpha"], _SOFTNESS),
            Points(x, y, pool["glow_radius"], color, pool["glow_alpha"], 1.0),
        )
