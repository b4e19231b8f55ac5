"""What `morph` is for words and coloured pictures: each dot of a pattern gets one particle.

The field seldom has enough nearby, so the force makes the rest.
"""

from __future__ import annotations

from itertools import count

import numpy as np

from ..laws import Array, BodyView, Effect, ParticleView, Value, unlisted_force
from .morph import CAP, HOLD, bound_again, past_edges
from .stipple import Dots, stipple

# `place` is a multiple of this, which tells whose particle it is, plus the index of its dot.
_PLACES = 2**15
_serials = count()
_LEAST_REACH = 280
_FADE_STEPS = 24
# Places are given out in numpy, so that is done often only while particles come and go.
_OFTEN, _SELDOM = 12, 96
# Rain and leaves are too heavy to be held as dots.
_LARGEST = 4
_LEAST_CONTRAST = 40
_HAZE = 22


def _lacking(body: BodyView) -> Value:
    return body.lacking


@unlisted_force(
    name="morph",
    kind="source",
    params={"strength": 0.5, "cap": CAP},
    rate=_lacking,
    boxed=True,
    reach=lambda values: max(values["range"], _LEAST_REACH),
    needs=("shape",),
    # Its dot, as an offset from the body, and how far it is drawn as that dot, from 0 to 1.
    state={"place": -1, "dot_x": 0, "dot_y": 0, "dot_radius": 0, "dot_color": -1, "inked": 0}
    | {"from_x": 0, "from_y": 0},
    scratch={"freed": 0},
    sums=("kept",),
    body_state={"lacking": 0, "first": 0, "dots": 0, "due": 0, "moved": 0, "changed": 1}
    | {"was_x": 0, "was_y": 0, "was_width": 0, "was_height": 0},
)
def picture(p: ParticleView, body: BodyView) -> Effect:
    return Effect(size=0.2, opacity=0, life=_FADE_STEPS)


def _is_own(p: ParticleView, body: BodyView) -> Value:
    return (p.place >= body.first) & (p.place < body.first + _PLACES) & (body.first > 0)


@picture.stage("start", "once")
def schedule(body: BodyView) -> dict[str, Value]:
    resized = abs(body.width - body.was_width) + abs(body.height - body.was_height) > 0.5
    changed = resized | (body.changed > 0)
    is_busy = (body.kept != body.dots) | body.is_given("range")
    beat = body.field.step / np.where(is_busy, _OFTEN, _SELDOM)
    return {
        "due": (beat == np.floor(beat)) | (body.lacking > 0) | changed,
        "changed": 0,
        "was_width": np.where(resized, body.width, body.was_width),
        "was_height": np.where(resized, body.height, body.was_height),
        "moved": (body.x != body.was_x) | (body.y != body.was_y),
        "was_x": body.x,
        "was_y": body.y,
    }


@picture.stage("start", when="moved", everywhere=True)
def keep_up(p: ParticleView, body: BodyView) -> Effect:
    """Words must stay legible while the page scrolls."""
    return Effect(where=_is_own(p, body), position=(body.x + p.from_x, body.y + p.from_y))


def _colors(dots: Dots, body: BodyView) -> Array:
    """Packed. -1 leaves a particle the field's colour."""
    colors = dots.color
    if body.colors > 0:
        colors = np.array(body.pick_color(np.arange(len(dots.x), dtype=np.float32) * 0.618 % 1))
    else:
        # A black icon from elsewhere would not show on a black page.
        drawn = body.cache["picture"]
        contrast = abs(colors - np.reshape(body.field.background, (3, 1))).max(axis=0)
        if not drawn.colored or not (drawn.within or (contrast > _LEAST_CONTRAST).any()):
            return np.full(len(dots.x), -1, np.float32)
    return np.asarray(colors[0] + 256 * colors[1] + 65536 * colors[2])


def _same_places(old: Dots, new: Dots) -> Array:
    """For each old dot, the new one at its place or else -1, so that unchanged letters stay."""
    if not len(new.x):
        return np.full(len(old.x), -1)
    cell = 0.4 * new.spacing
    before, after = (np.rint(d.x / cell) * 2**20 + np.rint(d.y / cell) for d in (old, new))
    order = np.argsort(after)
    nearest = order.take(np.searchsorted(after[order], before), mode="clip")
    return np.where(after[nearest] == before, nearest, -1)


def _dots(body: BodyView, index: Array) -> tuple[Dots, Array]:
    """The pattern, and where in it the particles that had these indices belong."""
    cache, size = body.cache, (round(float(body.width)), round(float(body.height)), int(body.cap))
    if cache.get("size") != size or cache["drawn"] is not cache["picture"]:
        old = cache.get("dots")
        new = stipple(cache["picture"], *size, old.spacing if old else 0)
        cache.update(size=size, drawn=cache["picture"], dots=new)
        moved = np.append(_same_places(old, new) if old else [], -1).astype(np.intp)
        index = moved[np.where(index < len(moved), index, -1)]
    return cache["dots"], index


def _spread(length: int, wanted: int) -> Array:
    return np.arange(wanted) * length // max(wanted, 1)


@picture.stage("start", "arrays", when="due", everywhere=True)
def give_places(p: ParticleView, body: BodyView) -> Effect:
    # It clears its ground once. To go on would drain the field.
    if is_new := "first" not in body.cache:
        body.cache["first"] = (next(_serials) % 500 + 1) * _PLACES
    first, x, y = body.cache["first"], p.x - body.x, p.y - body.y
    own = (p.place >= first) & (p.place < first + _PLACES)
    dots, index = _dots(body, np.where(own, p.place - first, -1).astype(np.intp))
    total = len(dots.x)
    # One particle keeps each dot.
    keeper = np.full(total, -1)
    placed = np.flatnonzero((index >= 0) & (index < total))
    keeper[index[placed]] = placed
    vacant = np.flatnonzero(keeper < 0)

    left, top, across, down = body.cache["picture"].frame(float(body.width), float(body.height))
    outside = np.maximum(
        abs(x - left - across / 2) - across / 2, abs(y - top - down / 2) - down / 2
    )
    near = outside < HOLD
    # With a range of the author's own, it takes all within it, and some share a dot.
    gathered = body.is_given("range") & (own | near | (p.w > 0)) & ~p.mine & (total > 0)
    free = (p.place < 0) & (p.maker == 0) & ~p.held
    spare = (
        own | (p.mine & (p.place < 0)) | (free & (gathered | (near & is_new & (p.size < _LARGEST))))
    )
    spare[keeper[keeper >= 0]] = False
    # Both go from left to right, so that none has far to fly.
    comers = np.flatnonzero(spare) if len(vacant) else vacant
    comers, some = comers[np.argsort(x[comers])], min(len(comers), len(vacant))
    keeper[vacant[_spread(len(vacant), some)]] = comers[_spread(len(comers), some)]

    index = np.where(spare & gathered, total + (p.seed * total).astype(np.intp), -1)
    index[keeper[keeper >= 0]] = np.flatnonzero(keeper >= 0)
    body.cache["lacking"] = len(vacant) - some
    state = {"place": np.where(index >= 0, first + index, np.where(own, -1, p.place))}
    if total:
        dot, astray = index % total, np.where(index >= total, dots.spacing, 0)
        values = {
            "dot_x": dots.x[dot] + astray * (p.seed * 7919 % 1 - 0.5),
            "dot_y": dots.y[dot] + astray * (p.seed * 3571 % 1 - 0.5),
            "dot_radius": dots.radius[dot] * np.where(index >= total, 0.6, 1),
            "dot_color": _colors(dots, body)[dot],
        }
        state |= {n: np.where(index >= 0, value, p.column(n)) for n, value in values.items()}
    # Its own live while they keep a dot. One of the field's that is let go starts again elsewhere.
    lasts = np.where(index >= 0, 100.0 * _FADE_STEPS, _FADE_STEPS)
    changes = (p.mine & (index >= 0)) | (own & (index < 0))
    life = np.where(changes, lasts, p.expires - body.field.step)
    # A new one starts in a haze around its dot.
    born = p.mine & ~own & (index >= 0) & (p.inked == 0)
    start_x, start_y = (
        np.where(born, centre + state.get(f"dot_{axis}", 0) + _HAZE * off, p.column(axis))
        for axis, centre, off in zip("xy", (body.x, body.y), p.normal(), strict=True)
    )
    return Effect(state=state, life=life, position=(start_x, start_y))


@picture.stage("start", "once", when="due")
def count_vacancies(body: BodyView) -> dict[str, Value]:
    cache = body.cache
    return {"lacking": cache["lacking"], "first": cache["first"], "dots": len(cache["dots"].x)}


@picture.stage("law")
def pull(p: ParticleView, body: BodyView) -> Effect:
    """Stiff near its dot, so that no breeze blurs it, and soft beyond, so that it can scatter."""
    to_x, to_y = body.x + p.dot_x - p.x, body.y + p.dot_y - p.y
    distance = np.sqrt(to_x * to_x + to_y * to_y) + 1e-6
    # Each gives way by its own amount, or they would part in a hard ring.
    grip = 0.44 / distance + 0.004 + 0.05 * p.seed * p.seed * p.seed
    stiffness = np.minimum(body.strength * grip, 0.14)
    stir = 2 * body.strength * np.minimum(distance / 30, 1)
    return Effect(
        where=_is_own(p, body),
        push=(
            stiffness * to_x + stir * (p.random() - 0.5),
            stiffness * to_y + stir * (p.random() - 0.5),
        ),
        drag=0.96 - 0.2 / (1 + 0.3 * distance),
        state=past_edges(p),
    )


@picture.stage("moved", everywhere=True)
def ink(p: ParticleView, body: BodyView) -> Effect:
    """As it comes to be drawn as a dot, it fades from the field's own look."""
    own = _is_own(p, body)
    let_go = (p.place < 0) & (p.inked > 0)
    inked = np.clip(p.inked + np.where(own, 1, -1) / _FADE_STEPS, 0, 1)
    return Effect(
        where=own | let_go,
        opacity=np.where(p.maker == 0, 1 - inked, 0),
        state={"inked": inked, "from_x": p.x - body.x, "from_y": p.y - body.y},
        sums={"kept": own},
    )


picture.stage("moved", everywhere=True)(bound_again)


@picture.stage("leave", everywhere=True)
def let_go(p: ParticleView, body: BodyView) -> Effect:
    """The field gets its particles back, all over it. The others die."""
    field = body.field
    return Effect(
        where=_is_own(p, body) | p.mine | ((p.place < 0) & (p.inked > 0)),
        position=(field.width * p.random(), field.height * p.random()),
        velocity=(0, 0),
        opacity=np.where(p.maker == 0, 1, 0),
        life=np.where(p.maker == 0, np.inf, 0),
        state={"place": -1, "inked": 0, "appeared": field.step},
    )
