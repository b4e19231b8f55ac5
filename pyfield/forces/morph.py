"""Particles that draw a mark, or that form words and pictures.

A mark, an outline or a shape of opacities is drawn by the field's own particles. Words and coloured
pictures get one particle for each dot of a pattern, and the force makes those that it lacks.
"""

from __future__ import annotations

import numpy as np

from ..laws import BodyView, Effect, Pair, Param, ParticleView, Value, noise, wave
from . import stipple
from .effects import smooth
from .marks import MARKS, outline
from .stipple import LEAST_COVER, Pattern
from .stock import force

_POINTS = 8192
# The outline stands this far off the element, or an opaque one would hide half of it.
_OUTLINE_GAP = 8
# A mark can be larger than the range, so morph also acts this far around its box.
_HOLD = 40
_LEAST_REACH = 280
_FADE_STEPS = 24
_LIFE = 100.0 * _FADE_STEPS
# Dots are given out often only while particles come and go.
_OFTEN, _SELDOM = 12, 96
# Rain and leaves are too heavy to be held as dots.
_LARGEST = 4
_HAZE = 22
# When less than this share of the dots could stay, all flow to the new picture. Each waits for up
# to `_STAGGER` steps, and then travels for `_FLOW_STEPS`.
_LEAST_STAYING, _STAGGER, _FLOW_STEPS = 0.7, 30, 48
_FORMING_STEPS = 40
# The value of `is_stray` for one that fades as it flows.
_LEAVES = 2
# Each is 1 while the stages that wait for it are to run.
_GATES = "changed new_mark has_mark has_dots due moved flows is_flowing formed turns".split()  # noqa: SIM905
_GATES += ["deals", "tidies"]
_SEEN = "was_x was_y was_width was_height was_shape was_target was_radius was_cap".split()  # noqa: SIM905


def _lacking(body: BodyView) -> Value:
    return body.lacking * body.has_dots


@force(
    kind="source",
    params={
        "strength": 0.5,
        "life": None,
        "cap": Param(9000, "particles", 1, 16_000, (500, 16_000), "the most dots in a picture"),
        "target": Param(-1, about="what it forms", words=tuple(MARKS)),
        "sequence": Param(-1, about="what it forms in turn, apart by |", words=("",)),
        "interval": Param(3, "s", 0.1, 3600, (1.5, 10), "the time for each of those"),
    },
    rate=_lacking,
    boxed=True,
    reach=lambda values: np.maximum(values["range"], _LEAST_REACH),
    formula="v += 0.02·S·(target − p), with a jitter of ±0.15·S that fades over the last 40 px",
    use="A heading, a logo or a photo made of particles.",
    needs=("shape",),
    # The key of the force whose dot it is, that dot as an offset from the body, and how far it is
    # drawn as that dot, from 0 to 1. A stray shares a dot with another particle.
    state=dict.fromkeys(("dot_of", "dot_x", "dot_y", "dot_radius", "inked", "is_stray"), 0)
    | {"dot_color": -1, "from_x": 0, "from_y": 0}
    # On its way to a new picture: the offset from its dot at which it began, the share of the way
    # that is left, and the colour that it had.
    | {"way_x": 0, "way_y": 0, "way_left": 0, "old_color": -1},
    scratch={"freed": 0, "turn": 0, "dealer": 0},
    # For a mark, "taken" and "queue" end up as the x and the y of its points.
    buffers=("taken", "queue", "listed", "old_x", "old_y"),
    sums=(*stipple.SUMS, "kept", "dots", "vacant", "spares", "staying", "loosed", "fading"),
    events={"formed": {"when": "formed"}, "turn": {"when": "turns"}},
    body_state=dict.fromkeys((*_GATES, *_SEEN, "pixels", "room", "lacking", "has_cleared"), 0)
    | stipple.KEPT
    | {"points": _POINTS, "was_width": -1, "age": 0, "had": 0, "is_new": 0},
)
def morph(p: ParticleView, body: BodyView) -> Effect:
    """Forms `data-target`, or the element's own words or picture, or else its outline."""
    return Effect(size=0.2, opacity=0, life=_FADE_STEPS)


@morph.stage("start", "once")
def schedule(body: BodyView) -> dict[str, Value]:
    shape = body.shape
    # With conditions on particles, those that it would make might never be moved.
    has_dots = (shape.colors > 0) & (body.target < 0) & ~body.is_conditional
    seen = {"width": body.width, "height": body.height, "radius": body.corner_radii[0]}
    seen |= {"shape": 2 * shape.revision + has_dots, "target": body.target, "cap": body.cap}
    changed = sum(abs(now - getattr(body, f"was_{name}")) for name, now in seen.items()) > 0.5
    beat = body.field.step / np.where(
        (body.kept != body.dots) | body.is_given("range"), _OFTEN, _SELDOM
    )
    is_due = (beat == np.floor(beat)) | (body.lacking > 0) | (body.dots > body.cap)
    is_new = seen["shape"] != body.was_shape
    # The steps since the picture came.
    age = np.where(is_new, 0, body.age + 1)
    takes = np.where(body.had > 0, _STAGGER + _FLOW_STEPS, _FORMING_STEPS)
    turns = age / np.maximum(np.rint(60 * body.interval), 1)
    return {
        "is_new": is_new,
        "age": age,
        "is_flowing": (body.had > 0) & (age <= takes),
        "formed": (age == takes) & (shape.rows > 0),
        "turns": body.is_given("sequence") & (age > 0) & (turns == np.floor(turns)),
        **{
            f"was_{n}": np.where(changed, now, getattr(body, f"was_{n}")) for n, now in seen.items()
        },
        "changed": changed,
        "new_mark": changed & ~has_dots,
        "has_mark": ~has_dots,
        "has_dots": has_dots | (body.kept > 0),
        "due": (has_dots | (body.kept > 0)) & (is_due | changed),
        "moved": ((body.x != body.was_x) | (body.y != body.was_y)) & (body.kept > 0),
        "flows": 0,
        "deals": 0,
        "tidies": ~has_dots | (body.fading > 0),
        "room": body.buffer_length,
        "pixels": shape.columns * shape.rows,
        "was_x": body.x,
        "was_y": body.y,
    }


morph.stage("start", "buffer", when="changed", length="pixels")(stipple.survey_ground)
morph.stage("start", "once", when="changed")(stipple.find_ground)
morph.stage("start", "buffer", when="changed", length="pixels", ranks="queue")(stipple.survey_ink)
morph.stage("start", "once", when="changed")(stipple.fit_spacing)


def _list_queue(index: Value, body: BodyView) -> Effect:
    turn = body.buffer("queue", index)
    return Effect(
        deposit={"listed": (turn - 1, np.where(turn > 0, index, 0))}, sums={"vacant": turn > 0}
    )


morph.stage("start", "buffer", when="new_mark", length="pixels")(_list_queue)


@morph.stage("start", "buffer", when="new_mark", length="points")
def find_points(index: Value, body: BodyView) -> Effect:
    t, u, v = (index + 0.5) / _POINTS, noise(index, 1.0), noise(index, 2.0)
    gap, radius = _OUTLINE_GAP, np.minimum(body.width, body.height) / 2
    point = outline(t, body.width + 2 * gap, body.height + 2 * gap, body.corner_radii[0] + gap)
    choices = [
        (
            body.vacant > 0,
            1,
            stipple.pixel_place(body.buffer("listed", t * body.vacant), body, u, v),
        )
    ]
    choices += [(body.target == at, radius, mark(t, u)) for at, mark in enumerate(MARKS.values())]
    for is_chosen, scale, (x, y) in choices:
        point = np.where(is_chosen, scale * x, point[0]), np.where(is_chosen, scale * y, point[1])
    return Effect(state={"taken": point[0], "queue": point[1]})


def _past_edges(p: ParticleView) -> dict[str, Value]:
    """For this move. One that overshot an edge would come in opposite, and never arrive."""
    return {"unbounded": p.unbounded + 1, "freed": p.freed + 1}


@morph.stage("law", when="has_mark")
def draw_mark(p: ParticleView, body: BodyView) -> Effect:
    to_x = body.x + body.buffer("taken", p.seed * _POINTS) - p.x
    to_y = body.y + body.buffer("queue", p.seed * _POINTS) - p.y
    jitter = 0.3 * np.minimum(np.sqrt(to_x * to_x + to_y * to_y) / 40, 1)
    beyond = np.maximum(abs(p.x - body.x) - body.width / 2, abs(p.y - body.y) - body.height / 2)
    return Effect(
        where=((p.w > 0) | (beyond < _HOLD)) & (p.dot_of == 0) & (p.opacity > 0),
        push=(
            body.strength * (0.02 * to_x + jitter * (p.random() - 0.5)),
            body.strength * (0.02 * to_y + jitter * (p.random() - 0.5)),
        ),
        state=_past_edges(p),
    )


def _is_own(p: ParticleView, body: BodyView) -> Value:
    return p.dot_of == body.key


@morph.stage("start", when="moved", everywhere=True, marked="dot_of")
def keep_up(p: ParticleView, body: BodyView) -> Effect:
    """Words must stay legible while the page scrolls."""
    return Effect(position=(body.x + p.from_x, body.y + p.from_y))


@morph.stage("start", "once", when="due")
def lay_out(body: BodyView) -> dict[str, Value]:
    """The spacing is from an estimate, which may have given too many dots."""
    is_over = (body.dots > body.cap) & (body.changed == 0)
    spacing = body.spacing * np.where(is_over, 1.01 * np.sqrt(body.dots / body.cap), 1)
    return {"spacing": spacing}


@morph.stage("start", "once", when="due")
def count_nodes(body: BodyView) -> dict[str, Value]:
    return {"nodes": Pattern(body).nodes * (body.has_mark == 0)}


@morph.stage("start", "buffer", when="due", length="nodes")
def clear(index: Value, body: BodyView) -> Effect:
    return Effect(state={"taken": 0, "listed": 0})


def _node_of(p: ParticleView, body: BodyView) -> Value:
    """That of its dot, or -1 if the pattern has none there now."""
    pattern = Pattern(body)
    node = pattern.node_at(p.dot_x, p.dot_y)
    has_one = _is_own(p, body) & (p.is_stray == 0) & (pattern.dot(node).cover > LEAST_COVER)
    return np.where(has_one & (body.has_mark == 0), node, -1)


@morph.stage("start", when="due", everywhere=True, marked="dot_of")
def claim(p: ParticleView, body: BodyView) -> Effect:
    node = _node_of(p, body)
    life = np.where(p.mine, _LIFE, p.expires - body.field.step)
    return Effect(where=node >= 0, life=life, deposit={"taken": (node, 1)}, sums={"staying": 1})


@morph.stage("start", "once", when="due")
def decide(body: BodyView) -> dict[str, Value]:
    """A small edit leaves the other dots alone. Otherwise, none keeps its place."""
    flows = (body.is_new > 0) & (body.staying < _LEAST_STAYING * body.kept) & (body.has_mark == 0)
    had = np.where(flows, body.kept, np.where(body.is_new > 0, 0, body.had))
    return {"flows": flows, "had": had, "is_flowing": flows | ((body.is_flowing > 0) & (had > 0))}


@morph.stage("start", "buffer", when="flows", length="room")
def release(index: Value, body: BodyView) -> Effect:
    return Effect(state={"taken": 0, "old_x": 0, "old_y": 0})


@morph.stage("start", "buffer", when="due", length="nodes", ranks="queue")
def find_vacancies(index: Value, body: BodyView) -> Effect:
    is_dot = Pattern(body).dot(index).cover > LEAST_COVER
    return Effect(
        state={"queue": is_dot & (body.buffer("taken", index) != 1)}, sums={"dots": is_dot}
    )


morph.stage("start", "buffer", when="due", length="nodes")(_list_queue)


@morph.stage("start", "once", when="due")
def check(body: BodyView) -> dict[str, Value]:
    """Dealing looks at every particle in the field, so it is left out while all is in order."""
    is_whole = (body.vacant == 0) & (body.staying == body.kept) & (body.has_cleared > 0)
    return {"deals": ~is_whole | (body.changed > 0) | body.is_given("range")}


def _available(p: ParticleView, body: BodyView) -> Pair:
    """Whether it may be given a dot, and whether it stays even without one."""
    own, (left, top, width, height) = _is_own(p, body), stipple.frame(body)
    across, down = abs(p.x - body.x - left - width / 2), abs(p.y - body.y - top - height / 2)
    near = np.maximum(across - width / 2, down - height / 2) < _HOLD
    # With a range of the author's own, it takes all within it, and some share a dot.
    gathered = body.is_given("range") & (own | near | (p.w > 0)) & ~p.mine & (body.dots > 0)
    # It clears its ground once. To go on would drain the field.
    in_the_way = near & (body.has_cleared == 0) & (p.size < _LARGEST)
    free = (p.dot_of == 0) & (p.mine | ((p.maker == 0) & ~p.held & (gathered | in_the_way)))
    return own | free, gathered


@morph.stage("start", when="deals", everywhere=True)
def call_up(p: ParticleView, body: BodyView) -> Effect:
    return Effect(state={"dealer": body.key * _available(p, body)[0], "turn": 0})


def _candidates(p: ParticleView, body: BodyView) -> tuple[Value, Value, Value]:
    """The node that it keeps or -1, whether it is free for another, and whether it stays anyway."""
    node, (_, gathered) = _node_of(p, body), _available(p, body)
    node = np.where(body.buffer("taken", node) == 1, node, -1)
    is_leaving = (p.is_stray == _LEAVES) & (p.way_left > 0) & (body.flows == 0)
    return node, (node < 0) & ~is_leaving, gathered


@morph.stage("start", when="deals", everywhere=True, ranks="turn", marked="dealer")
def queue_up(p: ParticleView, body: BodyView) -> Effect:
    """Both they and the vacancies go from left to right, so that none has far to fly."""
    _, is_spare, _ = _candidates(p, body)
    # In a flow, a little disorder makes the streams cross.
    x = p.x - body.x + 60 * body.flows * (p.seed - 0.5)
    place = np.clip(x / (body.width + 2 * _HOLD) + 0.5, 0, 1)
    return Effect(state={"turn": np.where(is_spare, 1 + 254 * place, 0)}, sums={"spares": is_spare})


@morph.stage("start", when="deals", everywhere=True, marked="dealer")
def give_dots(p: ParticleView, body: BodyView) -> Effect:
    (node, is_spare, gathered), own = _candidates(p, body), _is_own(p, body)
    share = body.vacant / np.maximum(body.spares, 1)
    turn = np.floor(p.turn * share + 0.5)
    gets_one = is_spare & (turn > np.floor((p.turn - 1) * share + 0.5))
    node = np.where(gets_one, body.buffer("listed", turn - 1), node)
    # One with no dot of its own tries a few nodes, and keeps beside the first that has a dot.
    pattern, is_stray = Pattern(body), is_spare & gathered & ~gets_one
    # One that the new picture has no room for goes along with a neighbour, and fades on the way.
    is_surplus = (body.flows > 0) & own & is_spare & ~gets_one & ~is_stray & (body.vacant > 0)
    node = np.where(is_surplus, body.buffer("listed", turn - 1), node)
    for draw in (613, 389, 977):
        lot = np.floor((p.seed * draw - np.floor(p.seed * draw)) * body.nodes)
        node = np.where(is_stray & (node < 0) & (pattern.dot(lot).cover > LEAST_COVER), lot, node)
    stays = own & ~is_spare & (node < 0)
    dot, has_one, astray = pattern.dot(node), node >= 0, np.where(is_stray, body.spacing, 0)
    values = {
        "dot_x": dot.x + astray * (p.seed * 7919 % 1 - 0.5),
        "dot_y": dot.y + astray * (p.seed * 3571 % 1 - 0.5),
        "dot_radius": dot.radius * np.where(is_stray, 0.6, 1),
        "dot_color": dot.color,
        "is_stray": is_stray,
    }
    state = {name: np.where(has_one, value, getattr(p, name)) for name, value in values.items()}
    state["is_stray"] = np.where(is_surplus, _LEAVES, state["is_stray"])
    state["dot_of"] = np.where(has_one, body.key, np.where(own & ~stays, 0, p.dot_of))
    # Its own live while they keep a dot. One of the field's that is let go starts again elsewhere.
    lasts = np.where(has_one, _LIFE, _FADE_STEPS)
    changes = (p.mine & has_one) | (own & ~has_one & ~stays)
    # A new one starts in a haze around its dot.
    born, (off_x, off_y) = p.mine & ~own & has_one & (p.inked == 0), p.normal()
    # During a flow, it starts in the old picture instead, as far along as it is in the new one.
    joins, old = born & (body.is_flowing > 0), np.floor(p.turn / (body.spares + 1) * body.had)
    x = np.where(joins, body.buffer("old_x", old) + 0.6 * off_x, state["dot_x"] + _HAZE * off_x)
    y = np.where(joins, body.buffer("old_y", old) + 0.6 * off_y, state["dot_y"] + _HAZE * off_y)
    x, y = np.where(born, body.x + x, p.x), np.where(born, body.y + y, p.y)
    leaves = (body.flows > 0) & is_spare
    flow = {"way_x": x - body.x - state["dot_x"], "way_y": y - body.y - state["dot_y"]}
    flow |= {"way_left": 1, "old_color": np.where(joins, state["dot_color"], p.dot_color)}
    starts = has_one & (joins | (leaves & own))
    state |= {name: np.where(starts, value, getattr(p, name)) for name, value in flow.items()}
    life = np.where(changes, lasts, p.expires - body.field.step)
    places = {"old_x": p.x - body.x, "old_y": p.y - body.y}
    return Effect(
        state=state,
        life=np.where(is_surplus & p.mine, _STAGGER + _FLOW_STEPS, life),
        position=(x, y),
        deposit={name: (p.turn - 1, np.where(leaves, at, 0)) for name, at in places.items()},
        sums={"loosed": own & ~has_one & ~stays},
    )


@morph.stage("start", "once", when="due")
def count_lacking(body: BodyView) -> dict[str, Value]:
    lacking = np.maximum(body.vacant - body.spares, 0) * (body.dots <= body.cap)
    return {"lacking": lacking, "has_cleared": 1, "tidies": body.tidies + body.loosed * body.deals}


def _detour(p: ParticleView, left: Value) -> Pair:
    """Where it should be, from its dot, with that much of its way left."""
    # Eddies that neighbours share, and a little of its own.
    phase, size = p.dot_x / 230 + p.dot_y / 170, 4 * left * (1 - left)
    size = size * (14 + 0.1 * np.minimum(abs(p.way_x) + abs(p.way_y), 200) + 16 * p.seed)
    turns = 0.55 * wave(phase) + 0.45 * left + 0.16 * noise(p.seed, 1.0)
    return left * p.way_x + size * wave(turns + 0.25), left * p.way_y + size * wave(turns)


@morph.stage("before", when="is_flowing", everywhere=True, marked="dot_of")
def flow(p: ParticleView, body: BodyView) -> Effect:
    """The left goes first."""
    across = np.clip(p.dot_x / np.maximum(body.width, 1) + 0.5, 0, 1)
    left = 1 - smooth((body.age - _STAGGER * (0.7 * across + 0.3 * p.seed)) / _FLOW_STEPS)
    (was_x, was_y), (x, y) = _detour(p, p.way_left), _detour(p, left)
    return Effect(
        where=p.way_left > 0,
        position=(p.x + x - was_x, p.y + y - was_y),
        state={"way_left": left},
    )


@morph.stage("law", when="has_dots", marked="dot_of")
def pull(p: ParticleView, body: BodyView) -> Effect:
    """Stiff near its dot, so that no breeze blurs it, and soft beyond, so that it can scatter."""
    off_x, off_y = _detour(p, p.way_left * body.is_flowing)
    to_x, to_y = body.x + p.dot_x + off_x - p.x, body.y + p.dot_y + off_y - p.y
    distance = np.sqrt(to_x * to_x + to_y * to_y) + 1e-6
    # Each gives way by its own amount, or they would part in a hard ring.
    grip = 0.44 / distance + 0.004 + 0.05 * p.seed * p.seed * p.seed
    stiffness = np.minimum(body.strength * grip, 0.14)
    stir = 2 * body.strength * np.minimum(distance / 30, 1)
    return Effect(
        push=(
            stiffness * to_x + stir * (p.random() - 0.5),
            stiffness * to_y + stir * (p.random() - 0.5),
        ),
        drag=0.96 - 0.2 / (1 + 0.3 * distance),
        state=_past_edges(p),
    )


def _inked(p: ParticleView, body: BodyView, way: int, changes: Value) -> Effect:
    """As it comes to be drawn as a dot, it fades from the field's own look."""
    inked = np.clip(p.inked + way / _FADE_STEPS, 0, 1)
    inked = np.where(p.is_stray == _LEAVES, np.minimum(inked, 2 * p.way_left), inked)
    state = {"inked": inked, "from_x": p.x - body.x, "from_y": p.y - body.y}
    state["way_left"] = p.way_left * body.is_flowing
    state = {name: np.where(changes, value, getattr(p, name)) for name, value in state.items()}
    return Effect(
        opacity=np.where(changes, np.where(p.maker == 0, 1 - inked, 0), p.opacity),
        state={**state, "unbounded": p.unbounded - p.freed, "freed": 0},
    )


@morph.stage("moved", everywhere=True, marked="dot_of")
def ink(p: ParticleView, body: BodyView) -> Effect:
    return _inked(p, body, 1, True)._replace(sums={"kept": 1})


@morph.stage("moved", when="tidies", everywhere=True)
def fade(p: ParticleView, body: BodyView) -> Effect:
    """For those that it has let go, and those that draw a mark."""
    fades = p.inked > 0
    return _inked(p, body, -1, fades)._replace(where=p.dot_of == 0, sums={"fading": fades})


@morph.stage("leave", everywhere=True)
def let_go(p: ParticleView, body: BodyView) -> Effect:
    """The field gets its particles back, all over it. The others die."""
    field = body.field
    return Effect(
        where=_is_own(p, body) | p.mine | ((p.dot_of == 0) & (p.inked > 0)),
        position=(field.width * p.random(), field.height * p.random()),
        velocity=(0, 0),
        opacity=np.where(p.maker == 0, 1, 0),
        life=np.where(p.maker == 0, np.inf, 0),
        state={"dot_of": 0, "inked": 0, "appeared": field.step},
    )
