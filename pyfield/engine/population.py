"""Who is in the field: kernels that fit the ambient crowd to it, and for births and deaths."""

from __future__ import annotations

import numpy as np

from ..compiler.graph import Value
from ..compiler.kernel import Results, Source, whole_index
from ..compiler.noise import noise
from ..core.program import Variant
from ..core.store import BLOCK
from ..laws.columns import AMBIENT, EMITTED, LEAVING, THROWN
from ..laws.declarations import Stage
from ..laws.effect import unpack
from ..laws.lifting import blamed
from ..laws.views import BodyView, moved, random
from ..limits import MAX_PARTICLES
from .plan import action, each, once

AREA_PER_PARTICLE, MOST_BY_DEFAULT = 800, 6000
LARGE_SHARE = 0.15
SIZES = (0.7, 2.5)
# Renewing and sorting go together, so that a block's particles are neighbours between sorts.
TIDY_EVERY = 32
# Under this many particles, sorting and skipping blocks cost more than they save.
SKIP_FROM = 4096
# Those that a chapter does without go within this many steps of its end, when they have faded.
_LEAVING_STEPS = 35


def _field(source: Source, *names: str) -> list[Value]:
    return [source.number(f"field.{name}") for name in names]


def seeded(source: Source) -> Results:
    return Results(numbers={"field.phase": noise(*_field(source, "seed_low", "seed_high"))})


def aim(source: Source) -> Results:
    """How many ambient particles the field should have at its new size, and where."""
    width, height, ambient = _field(source, "new_width", "new_height", "ambient")
    wanted, amount, density, count = _field(source, "wanted", "amount", "density", "count")
    automatic = np.minimum(width * height / AREA_PER_PARTICLE, MOST_BY_DEFAULT) * amount
    # Shapes with no size are drawn large, so fewer fill the field.
    large = (source.number("style.shapes") > 0) & (source.number("field.size_given") == 0)
    automatic = automatic * np.where(large, LARGE_SHARE, 1)
    automatic = np.rint(np.minimum(automatic, MAX_PARTICLES - (count - ambient)) * density)
    target = np.where(wanted < 0, automatic, wanted)
    return Results(
        numbers={"field.target": target, "field.missing": np.maximum(target - ambient, 0)}
    )


def first_size(source: Source) -> Value:
    low, high, given = _field(source, "size_low", "size_high", "size_given")
    share = noise(source.column("seed"), 3.0)
    # Mostly small with a few large reads as depth.
    return low + (high - low) * share * np.where(given > 0, np.sqrt(share), share)


def _first_depth(source: Source) -> Value:
    return 2 * noise(source.column("seed"), 4.0) - 1


def _unplaced(source: Source) -> Results:
    looks = {"size": first_size(source), "z": _first_depth(source)}
    return Results({"origin": AMBIENT, "x": np.inf, **looks})


def _mark_inside(source: Source) -> Results:
    inside = (source.column("origin") == AMBIENT) & (source.column("x") < np.inf)
    for axis, side in (("x", "width"), ("y", "height")):
        old, new = _field(source, side, f"new_{side}")
        inside = inside & ((new >= old) | (source.column(axis) <= new))
    return Results({"_rank": inside}, sums={"field.inside": inside})


def _shares(source: Source) -> list[Value]:
    """The size of the ground that is kept, how many belong there, and how many stay."""
    width, height, new_width, new_height = _field(
        source, "width", "height", "new_width", "new_height"
    )
    target, inside = _field(source, "target", "inside")
    width, height = np.minimum(width, new_width), np.minimum(height, new_height)
    belong = np.rint(target * (width / new_width) * (height / new_height))
    return [width, height, belong, np.minimum(belong, inside)]


def _choose_leavers(source: Source) -> Results:
    """Those that stay are evenly spaced in the list, so no part of the field is favoured."""
    rank, share = (
        source.column("_rank"),
        _shares(source)[3] / np.maximum(*_field(source, "inside", "one")),
    )
    stays = (rank > 0) & (np.floor(rank * share + 0.5) > np.floor((rank - 1) * share + 0.5))
    return Results({"_rank": (source.column("origin") == AMBIENT) & ~stays})


def _place(source: Source) -> Results:
    """Leavers fill the kept ground, then new ground on the right, then below. The rest go."""
    width, height, belong, staying = _shares(source)
    new_width, new_height, target = _field(source, "new_width", "new_height", "target")
    # Between two steps, a second resize must not draw the numbers that placed them at the first.
    old_width, old_height = _field(source, "width", "height")
    salt = (new_width - old_width + (new_height - old_height) * 0.37) / 64
    place, (u, v) = source.column("_rank") + staying, _spot(source, salt)
    kept, right = place <= belong, place <= belong + np.rint(target * (1 - width / new_width))
    x = np.where(right & ~kept, width + u * (new_width - width), u * width)
    y = np.where(
        kept, v * height, np.where(right, v * new_height, height + v * (new_height - height))
    )
    leaves = source.column("_rank") > 0
    numbers = {"field.width": new_width, "field.height": new_height, "field.ambient": target}
    dead = leaves & (place > target)
    return Results({**moved_to(source, leaves, x, y), "_dead": dead}, numbers, {"field.dead": dead})


def _spot(source: Source, salt: Value = 0.0) -> tuple[Value, Value]:
    return random(source, salt - 2.0), random(source, salt - 3.0)


def moved_to(source: Source, which: Value, x: Value, y: Value) -> dict[str, Value]:
    """Put particles somewhere, so that nothing takes it for a flight."""
    places = {"x": x, "y": y, "last_x": x, "last_y": y}
    return {name: np.where(which, place, source.column(name)) for name, place in places.items()}


def scattered(source: Source, which: Value) -> dict[str, Value]:
    (u, v), (width, height) = _spot(source), _field(source, "width", "height")
    return moved_to(source, which, u * width, v * height)


def _scatter(source: Source) -> Results:
    ambient = source.column("origin") == AMBIENT
    return Results({**scattered(source, ambient), "_renewed": ambient})


def _resize(source: Source) -> Results:
    ambient = source.column("origin") == AMBIENT
    return Results({"size": np.where(ambient, first_size(source), source.column("size"))})


def _mark_ambient(source: Source) -> Results:
    return Results({"_rank": source.column("origin") == AMBIENT})


def _send_off(source: Source) -> Results:
    """Ambient particles past the target become mortal, from all over the field."""
    target, ambient, end, mortals = _field(source, "target", "ambient", "eased_by", "mortals")
    rank, share = source.column("_rank"), np.minimum(target / np.maximum(ambient, 1), 1)
    leaves = (rank > 0) & (np.floor(rank * share + 0.5) == np.floor((rank - 1) * share + 0.5))
    last = np.floor(end - 1 - _LEAVING_STEPS * source.column("seed"))
    columns = {
        "origin": np.where(leaves, LEAVING, source.column("origin")),
        "expires": np.where(leaves, last, source.column("expires")),
    }
    surplus = np.maximum(ambient - target, 0)
    return Results(
        columns, {"field.ambient": ambient - surplus, "field.mortals": mortals + surplus}
    )


def _expire_thrown(source: Source) -> Results:
    is_thrown = source.column("origin") == THROWN
    return Results({"expires": np.where(is_thrown, -np.inf, source.column("expires"))})


_RANK = action("rank", "_rank", "_ranks")
_REMOVE = action("remove", "_dead", when="field.dead", phase="tick")
# After `aim`, and room for what is missing: fit the crowd to the field, disturbing the fewest.
FIT = (
    action("append", "field.missing"),
    each(_unplaced, new=True),
    each(_mark_inside),
    _RANK,
    each(_choose_leavers),
    _RANK,
    each(_place),
    _REMOVE._replace(phase=""),
)
RESEED = (once(seeded), each(_scatter), action("reset", "_renewed"))
RESIZE = (each(_resize),)
THIN_OUT = (once(aim), each(_mark_ambient), _RANK, each(_send_off))


def births(source: Source, stage: Stage, variant: Variant) -> Results:
    """Fractions of a source's rate add up, so that 0.1 makes one in ten steps."""
    with blamed(stage.declaration, stage.function):
        rate = stage(BodyView(source, stage, variant))
        due = source.number("force._due") + np.minimum(np.where(rate > 0, rate, 0), MAX_PARTICLES)
        room = np.maximum(source.number("force.cap") - source.number("force._alive"), 0)
        amount = np.minimum(np.floor(due), room)
    (x, y), (moved_x, moved_y) = map(source.number, ("box.origin_x", "box.origin_y")), moved(source)
    numbers = {"_due": due - np.floor(due), "_amount": amount, "_x": x, "_y": y}
    numbers |= {"_moved_x": moved_x, "_moved_y": moved_y, "_next": source.number("field.step") + 1}
    return Results(numbers={f"force.{name}": value for name, value in numbers.items()})


def spread_newborn(source: Source) -> Results:
    """Along the way that their source has come, which would otherwise be a row of beads."""
    back = noise(source.column("seed"), 6.0)
    return Results(
        {
            name: source.column(name) - back * source.number(f"force._moved_{name[-1]}")
            for name in ("x", "y", "last_x", "last_y")
        }
    )


def newborn(source: Source, origin: int, has_life: bool) -> Results:
    """At rest at the body, until the source's law says otherwise."""
    x, y, amount = map(source.number, ("box.origin_x", "box.origin_y", "force._amount"))
    columns = {
        "x": x,
        "y": y,
        "last_x": x,
        "last_y": y,
        "origin": origin,
        "size": first_size(source),
        "z": _first_depth(source),
    }
    # They take `data-color`, unless the source's law gives them another.
    colors = source.number("box.colors")
    index = whole_index(noise(source.column("seed"), 5.0) * colors, np.maximum(colors, 1))
    red, green, blue = unpack(source.lookup("box.color0", index))
    columns |= {"red": np.where(colors > 0, red, -1), "green": green, "blue": blue}
    columns["expires"] = source.number("field.step") + (
        source.number("force.life") if has_life else 1
    )
    counters = ("field.mortals", "field.thrown") if origin == THROWN else ("field.mortals",)
    numbers = {name: source.number(name) + amount for name in counters}
    return Results({**columns, "maker": source.number("force._key")}, numbers)


def count_offspring(source: Source) -> Results:
    own = source.column("maker") == source.number("force._key")
    lives_on = source.column("expires") > source.number("field.step") + 1
    return Results(sums={"force._alive": own & lives_on})


def _clock(source: Source) -> Results:
    beat, count, load = _field(source, "beat", "count", "load")
    tidy = beat - TIDY_EVERY * np.floor(beat / TIDY_EVERY) == 1
    numbers = {"tidy": tidy, "sorts": tidy & (count >= SKIP_FROM), "fullest": load, "load": 0}
    return Results(numbers={f"field.{name}": value for name, value in numbers.items()})


def _die(source: Source) -> Results:
    origin, over = source.column("origin"), source.column("expires") <= source.number("field.step")
    dead = (origin >= EMITTED) & over
    alive = {
        "field.mortals": (origin >= EMITTED) & ~over,
        "field.thrown": (origin == THROWN) & ~over,
    }
    return Results({"_dead": dead}, sums={"field.dead": dead, **alive})


def _sort_keys(source: Source) -> Results:
    """Places along strips that snake down the field, each about a block tall."""
    count, width, height = _field(source, "count", "width", "height")
    strips = np.clip(np.rint(np.sqrt(count / BLOCK * height / width)), 1, 64)
    places = np.minimum(np.floor(count / strips), 511)
    strip = whole_index(source.column("y") * (strips / height), strips)
    along = whole_index(source.column("x") * (places / width), places)
    along = np.where(strip > 2 * np.floor(strip * 0.5), places - 1 - along, along)
    # Mortals go last, where removing them moves no other particle.
    return Results(
        {"_near": (strip + strips * (source.column("origin") >= EMITTED)) * places + along}
    )


EVERY_STEP = (
    action("tick", phase="tick"),
    once(_clock, phase="tick"),
    each(_die, when="field.mortals", phase="tick"),
    _REMOVE,
    each(_sort_keys, when="field.sorts", phase="sort"),
    action("sort", when="field.sorts", phase="sort"),
)
REMOVE_EXPIRED = (each(_die), _REMOVE._replace(phase=""))
CLEAR_THROWN = (each(_expire_thrown), *REMOVE_EXPIRED)
