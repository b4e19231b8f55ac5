"""Sources that hold their particles in a turning figure, to which they spring back."""

from __future__ import annotations

import math

import numpy as np

from ..laws import AMBIENT, BodyView, Effect, Param, ParticleView, Value, noise, rotated
from .earth import is_land
from .stock import force

_FOR_GOOD = 1e9
# A box that is no taller than this has been given no size, so a globe goes by the field.
_LINE_OF_TEXT = 30


def _fills(body: BodyView) -> Value:
    return body.cap


def _dots(default: int) -> Param:
    return Param(default, "particles", 0, 100_000, (1000, 30_000), "how many it makes")


def _held_at(p: ParticleView, body: BodyView, x: Value, y: Value, effect: Effect) -> Effect:
    """Each keeps its offset from a moving place, and that offset dies away like a spring's."""
    is_new = p.home_of != body.key
    takes_place = is_new & (p.mine | (body.field.step - np.maximum(p.appeared, 0) < 3))
    off_x, off_y = (
        np.where(is_new, p.x - x, p.x - p.home_x),
        np.where(is_new, p.y - y, p.y - p.home_y),
    )
    off_x, off_y = np.where(takes_place, 0, off_x), np.where(takes_place, 0, off_y)
    state = {"home_of": body.key, "home_x": x, "home_y": y, "unbounded": 1, "trail_share": 0}
    return effect._replace(
        position=(x + off_x, y + off_y),
        push=(-0.012 * off_x, -0.012 * off_y),
        drag=0.9,
        state={**state, **effect.state},
    )


def _let_go(p: ParticleView, body: BodyView) -> Effect:
    """Its own die, and the field's are soon renewed."""
    return Effect(where=p.mine | (p.home_of == body.key), life=np.where(p.mine, 0, 40 * p.random()))


def _outshone(p: ParticleView, radius: Value) -> Effect:
    """The field's own particles are faint around a figure, and pass behind it."""
    away = p.d / radius - 1
    shows = np.clip(0.6 * away, 0, 0.15) + 0.85 * np.square(np.clip(away / 2, 0, 1))
    return Effect(where=(p.origin == AMBIENT) & (p.home_of == 0) & (away < 2.1), opacity=shows)


def _reveal(p: ParticleView, body: BodyView) -> Effect:
    return Effect(where=p.origin == AMBIENT, opacity=1)


def _born(p: ParticleView, body: BodyView) -> Effect:
    return Effect(life=_FOR_GOOD, opacity=0)


_STATE = {"home_of": 0, "home_x": 0, "home_y": 0}


@force(
    kind="source",
    params={
        "strength": Param(1, "", -100, 100, (-4, 4), "how fast it turns"),
        "range": 400,
        "angle": -20,
        "cap": _dots(15_000),
        "arms": Param(2, "index", 1, 8, about="how many arms it has"),
        "tilt": Param(58, "deg", 0, 90, about="0 is seen from above, and 90 edge on"),
    },
    formula="stars lie on an exponential disc of radius r, most of them near logarithmic arms",
    use="A galaxy behind a logo.",
    rate=_fills,
    state=_STATE,
)
def spiral(p: ParticleView, body: BodyView) -> Effect:
    """Makes a spiral galaxy, of its own stars and of the particles in range."""
    return _born(p, body)


def _disc_radius(body: BodyView) -> Value:
    return np.minimum(body.range, 0.62 * body.field.width)


@spiral.stage("law", everywhere=True)
def wind_arms(p: ParticleView, body: BodyView) -> Effect:
    own = [noise(p.seed, 31.0 + index) for index in range(6)]
    in_bulge, in_arm = own[0] < 0.08, own[0] > 0.26
    # The sum of two exponential numbers has the spread of radii of an exponential disc.
    out = -0.285 * np.log((0.05 + 0.95 * own[1]) * (0.07 + 0.93 * own[2]))
    out = np.where(in_bulge, 0.2 * out, out)
    # The arms turn as one, so they never wind up. The stars between them go faster inside.
    stray = own[3] - 0.5
    stray = stray * (0.55 + 4 * stray * stray) * (2.3 / body.arms)
    arm = (np.floor(own[4] * body.arms) * math.tau) / body.arms - 3.3 * np.log(out + 0.09) + stray
    turned = 0.07 * body.strength * body.t
    angle = np.where(in_arm, arm + turned, math.tau * own[4] + turned / (0.35 + out))
    radius = _disc_radius(body)
    tilt, depth = np.radians(body.tilt), out * np.sin(angle)
    thickness = (own[5] - 0.5) * np.where(in_bulge, 0.07, 0.04)
    down = depth * np.cos(tilt) + thickness * np.sin(tilt)
    x, y = rotated(radius * out * np.cos(angle), radius * down, np.radians(body.angle))
    # A few are far brighter than the rest.
    shine = np.square(np.square(np.square(noise(p.seed, 38.0))))
    glow = np.minimum(radius / 400, 1) * (0.62 + 0.6 * shine)
    # Some are wide and very faint, and give the arms their haze.
    is_gas = p.mine & (noise(p.seed, 39.0) < 0.07) & (out < 1)
    glow = np.where(is_gas, 0.04 * np.minimum(radius / 400, 1) * (1.15 - out), np.minimum(glow, 1))
    joins = (p.origin == AMBIENT) & (p.home_of == 0) & (p.d < radius)
    effect = Effect(
        where=p.mine | joins | (p.home_of == body.key),
        z=np.clip(depth * np.sin(tilt), -1, 1),
        size=np.where(p.mine, np.where(is_gas, 7, 0.55 + 0.7 * shine * shine), p.size),
        opacity=np.minimum(glow, p.opacity + 0.03),
        state={"heat": np.clip(1.08 * np.exp(-2 * out) - 0.12, 0, 0.92)},
    )
    return _held_at(p, body, body.x + x, body.y + y, effect)


@spiral.stage("law", everywhere=True)
def outshine(p: ParticleView, body: BodyView) -> Effect:
    return _outshone(p, _disc_radius(body))


spiral.stage("leave", everywhere=True)(_let_go)
spiral.stage("leave", everywhere=True)(_reveal)


@force(
    kind="source",
    params={
        "strength": Param(1, "", -100, 100, (-4, 4), "how fast it turns"),
        "range": None,
        "cap": _dots(14_000),
        "tilt": Param(20, "deg", -90, 90, about="how far its north pole leans toward you"),
    },
    boxed=True,
    reach=lambda values: 40,
    formula="dots lie on a Fibonacci sphere that fills the box, and those on land are lit",
    use="A globe beside a claim to be everywhere.",
    rate=lambda body: _globe_dots(body) - body.made,
    needs=("map",),
    state={**_STATE, "ordinal": -1},
    scratch={"dot_serial": 0},
    sums=("made", "unnumbered"),
)
def sphere(p: ParticleView, body: BodyView) -> Effect:
    """Makes a turning globe of dots."""
    return _born(p, body)


@sphere.stage("start", when="unnumbered", everywhere=True, ranks="dot_serial")
def line_up(p: ParticleView, body: BodyView) -> Effect:
    return Effect(state={"dot_serial": p.mine})


@sphere.stage("start", when="unnumbered", everywhere=True)
def take_numbers(p: ParticleView, body: BodyView) -> Effect:
    return Effect(where=p.mine, state={"ordinal": p.dot_serial - 1})


def _is_lit(body: BodyView, east: Value, south: Value) -> Value:
    """On a map of the author's own, what differs from the middle of its left edge: the Pacific."""
    shape = body.shape
    *own, cover = shape.pixel(east * shape.columns, south * shape.rows)
    *sea, sea_cover = shape.pixel(0.02 * shape.columns, 0.5 * shape.rows)
    tint = sum(abs(a - b) for a, b in zip(own, sea, strict=True)) * np.minimum(cover, sea_cover)
    differs = abs(cover - sea_cover) + tint / 255 > 100
    return np.where(shape.columns > 0, differs, is_land(east, south))


def _globe_radius(body: BodyView) -> Value:
    side = np.minimum(body.width, body.height)
    return 0.48 * np.where(
        side > _LINE_OF_TEXT, side, 0.8 * np.minimum(body.field.width, body.field.height)
    )


def _globe_dots(body: BodyView) -> Value:
    """A small globe has fewer, so that they stay apart."""
    return np.minimum(body.cap, np.floor(0.5 * np.square(_globe_radius(body))))


@sphere.stage("law", everywhere=True)
def eclipse(p: ParticleView, body: BodyView) -> Effect:
    return _outshone(p, _globe_radius(body))


@sphere.stage("law", everywhere=True)
def turn_globe(p: ParticleView, body: BodyView) -> Effect:
    radius, count = _globe_radius(body), np.maximum(_globe_dots(body), 1)
    north = np.clip(1 - (2 * p.ordinal + 1) / count, -1, 1)
    ring, east = np.sqrt(1 - north * north), p.ordinal * 0.381966
    east = east - np.floor(east)
    is_lit = _is_lit(body, east, np.arccos(north) / math.pi)
    angle = math.tau * (east - 0.45 + body.strength * body.t / 70)
    up, z = rotated(north, ring * np.cos(angle), np.radians(body.tilt))
    x, y = rotated(ring * np.sin(angle), -up, 0.2)
    nearness = radius * 0.98 / (1 - 0.2 * z)
    spacing = radius * np.sqrt(4 * math.pi / count)
    # The far side shows faintly through.
    facing = np.clip(0.2 + 5 * (z - 0.12), 0.1, 1)
    rim = np.maximum(1 - 3 * abs(z - 0.2), 0)
    light = np.where(is_lit, 1.25 * facing, 0.34 * facing + 0.3 * rim)
    effect = Effect(
        where=p.mine,
        z=z,
        size=spacing * np.where(is_lit, 0.24, 0.15) * (0.8 + 0.25 * z),
        opacity=np.minimum(np.minimum(light, 1), p.opacity + 0.03),
        state={"heat": np.clip(0.2 + 0.22 * y + 0.12 * x, 0, 1)},
        life=np.where(p.ordinal < count, _FOR_GOOD, 0),
        sums={"made": p.ordinal < count, "unnumbered": p.ordinal < 0},
    )
    return _held_at(p, body, body.x + nearness * x, body.y + nearness * y, effect)


sphere.stage("leave", everywhere=True)(_let_go)
sphere.stage("leave", everywhere=True)(_reveal)
