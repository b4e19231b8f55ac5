"""Forces that make particles, colour them, or move them elsewhere."""

from __future__ import annotations

import math
from collections import deque

import numpy as np

from ..engine.companion import Companion
from ..engine.parts import Site
from ..laws.declarations import force
from ..laws.effect import Effect, rotated
from ..laws.params import Param
from ..laws.views import BodyView, ParticleView
from ..limits import MAX_PARTICLES, MAX_SPECIES
from .sink import ABSORB

_CHANNELS = ("red", "green", "blue")
_DEFAULT_PIGMENT = (236, 64, 140)
_STAINING, _LEAST_CONTRAST = 0.08, 70


class Emitter(Companion):
    def __init__(self, site: Site) -> None:
        super().__init__(site)
        # The step at which each batch dies, and its size.
        self._batches: deque[tuple[float, int]] = deque()
        self._alive = 0

    def before_step(self) -> None:
        population, values, part = self.world.population, self.site.values, self.site.part
        while self._batches and self._batches[0][0] <= population.now:
            self._alive -= self._batches.popleft()[1]
        if not part.engaged:
            return
        wanted = max(1, math.floor(2 * self.site.strength_at_centre() + 0.5))
        count = min(wanted, values["cap"] - self._alive, MAX_PARTICLES - self.pool.count)
        if count > 0:
            aside = population.random.uniform(count, -values["spread"], values["spread"])
            angle = np.radians(values["angle"] + aside)
            speed = population.random.uniform(count, 2 / 3, 4 / 3) * values["speed"]
            state = {"x": part.box.x, "y": part.box.y, "heat": 0.6}
            state |= {"vx": speed * np.cos(angle), "vy": speed * np.sin(angle)}
            if values["species"]:
                state["species"] = values["species"]
            population.add_mortal(count, values["life"], state)
            self._batches.append((population.now + values["life"], count))
            self._alive += count


@force(
    kind="source",
    params={
        "strength": 1,
        "range": None,
        "angle": 0,
        "speed": Param(3, "px/step", 0, 9, about="their mean speed"),
        "spread": Param(17, "deg", 0, 180, about="how far to either side they fly"),
        "life": Param(90, "steps", 1, 36_000, (10, 600), "how long each one lives"),
        "cap": Param(1000, "particles", 0, MAX_PARTICLES, (10, 3000), "the most alive at once"),
        "species": Param(0, "index", 0, MAX_SPECIES - 1, about="the species it makes"),
    },
    formula="engaged: emit max(1, round(2S)) a step along ĥ ± 0.3 rad at speed 2 to 4",
    use="A spray from a button while it is pressed.",
    example={"active": "", "angle": "-90", "speed": "7"},
    companion=Emitter,
)
def spawn(p: ParticleView, body: BodyView) -> Effect:
    """Sprays short-lived particles while engaged."""
    return Effect()


class Ink(Companion):
    extras = _CHANNELS

    def needs(self) -> frozenset[str]:
        return frozenset({"color"})

    def before_step(self) -> None:
        own = self.body.own_color
        # A white card on a white page would make particles vanish.
        shows = own is not None and math.dist(own, self.world.background) > _LEAST_CONTRAST
        color = self.body.settings.color or (own if own and shows else _DEFAULT_PIGMENT)
        self.site.uniforms.update(**dict(zip(_CHANNELS, color, strict=True)))


@force(
    params={"strength": None},
    reach=lambda values: 0.6 * values["range"],
    formula="within 0.6r, colour moves 8% a step toward data-color; at once, if unstained",
    use="Let each section tint the field in its own colour.",
    beside={"body": "stream", "range": "0", "strength": "0.1"},
    companion=Ink,
)
def pigment(p: ParticleView, body: BodyView) -> Effect:
    """Dyes passing particles, which carry the colour away."""
    rate = np.where(p.column("red") < 0, 1, _STAINING)
    return Effect(
        columns={c: p.column(c) + rate * (getattr(body, c) - p.column(c)) for c in _CHANNELS}
    )


class Exit(Companion):
    extras = ("exit_x", "exit_y", "exit_radius")

    def needs(self) -> frozenset[str]:
        return frozenset({"pair"})

    def before_step(self) -> None:
        pair = self.body.pair
        self.site.uniforms["exit_radius"] = 0
        if pair is not None and pair is not self.body and pair.visible:
            left, top, width, height = pair.rect
            mouths = [c.site.reach for c in pair.companions if isinstance(c, Exit)]
            radius = max(mouths, default=self.site.reach) + 6
            self.site.uniforms.update(
                exit_x=left + width / 2, exit_y=top + height / 2, exit_radius=radius
            )


@force(
    params={
        "strength": None,
        "range": None,
        "absorb": ABSORB,
        "twist": Param(0, "deg", usual=(-180, 180), about="how far it turns what passes"),
    },
    reach=lambda values: values["absorb"],
    formula="within absorb: come out beside data-pair, direction and velocity turned by twist",
    use="Join two related places on a page.",
    example={"pair": "#exit"},
    beside={"id": "exit", "body": "stream", "range": "0", "strength": "0.2"},
    companion=Exit,
)
def warp(p: ParticleView, body: BodyView) -> Effect:
    """A portal: what falls in comes out at the body named by `data-pair`."""
    twist = np.radians(body.twist)
    # It leaves on the far side, so that it flies on instead of into the other mouth.
    out_x, out_y = rotated(np.where(p.d > 1, p.ux, 1), np.where(p.d > 1, p.uy, 0), twist)
    return Effect(
        where=body.exit_radius > 0,
        position=(body.exit_x + body.exit_radius * out_x, body.exit_y + body.exit_radius * out_y),
        velocity=rotated(p.vx, p.vy, twist),
    )
