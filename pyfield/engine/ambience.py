"""What every formation but `none` adds to the whole field, so that it stays alive for hours."""

from __future__ import annotations

import math

import numpy as np

from ..compiler.kernel import Results, Source, is_tracing
from ..core.world import MARGIN
from ..forces.formations import Formation
from ..laws.columns import AMBIENT
from ..laws.views import random
from .plan import action, each, once
from .population import moved_to, scattered

_EASING = 0.03
# An ambient particle fades out after this many steps and starts again somewhere else. Without
# that, whatever a body has gathered would stay gathered and the rest of the page would empty.
_LIFETIME, _SHORTEST_FIRST_LIFE = (600, 1500), 90
_RIDE_STEPS = (110, 260)
# The rest start anywhere, which balances the particles that wander in.
_RETURNING, _FILLED = 0.86, 0.85


def _ease(source: Source) -> Results:
    now = {name: source.number(f"field.{name}") for name in Formation._fields}
    gaps = {name: source.number(f"field.goal_{name}") - value for name, value in now.items()}
    easing = sum(abs(gap) for gap in gaps.values()) > 1e-3
    numbers = {
        f"field.{name}": np.where(
            easing, now[name] + _EASING * gap, source.number(f"field.goal_{name}")
        )
        for name, gap in gaps.items()
    }
    return Results(numbers={**numbers, "field.easing": easing})


def _renew(source: Source) -> Results:
    now, renews = source.number("field.step"), source.number("field.goal_ambience") > 0
    ambient, expires = source.column("origin") == AMBIENT, source.column("expires")
    due = ambient & renews & (expires <= now) & (source.column("holder") == 0)
    shortest = np.where(due, np.float32(_LIFETIME[0]), np.float32(_SHORTEST_FIRST_LIFE))
    lease = now + shortest + (_LIFETIME[1] - shortest) * random(source, -4.0)
    expires = np.where(ambient & (due | (expires == np.inf)), lease, expires)
    carrier = source.column("carrier")
    return Results(
        {
            **scattered(source, due),
            "appeared": np.where(due, now, source.column("appeared")),
            "expires": np.where(ambient & ~renews, np.inf, expires),
            "carrier": np.where(due, 0, carrier),
            "_carried_by": np.where(due, carrier, 0),
            "_renewed": due,
        }
    )


def _resupply(source: Source) -> Results:
    """A current would soon have carried everything out of its range, leaving a hole with a ridge
    around it. So what it carries fades early, and mostly starts again inside."""
    key, radius = source.number("force._key"), _FILLED * source.number("force._reach")
    centre_x, centre_y = source.number("box.origin_x"), source.number("box.origin_y")
    angle, distance = math.tau * random(source, -5.0), radius * np.sqrt(random(source, -6.0))
    x, y = centre_x + distance * np.cos(angle), centre_y + distance * np.sin(angle)
    width, height = source.number("field.width"), source.number("field.height")
    returns = (source.column("_carried_by") == key) & (random(source, -7.0) < _RETURNING)
    columns = moved_to(source, returns & (x > 0) & (x < width) & (y > 0) & (y < height), x, y)

    shaped = source.number("box.shaped")
    dx = np.maximum(abs(columns["x"] - centre_x) - shaped * source.number("box.half_width"), 0)
    dy = np.maximum(abs(columns["y"] - centre_y) - shaped * source.number("box.half_height"), 0)
    boards = (dx * dx + dy * dy < radius * radius) & (source.column("origin") == AMBIENT)
    boards = boards & (source.column("carrier") == 0) & (source.number("field.goal_ambience") > 0)
    boards = boards & (radius < np.inf)
    ride = _RIDE_STEPS[0] + (_RIDE_STEPS[1] - _RIDE_STEPS[0]) * random(source, -8.0)
    ends = np.where(boards, source.number("field.step") + ride, np.inf)
    columns["expires"] = np.minimum(source.column("expires"), ends)
    return Results({**columns, "carrier": np.where(boards, key, source.column("carrier"))})


def _keep_cloud(source: Source) -> Results:
    """What circles out over an edge comes back where its circle does, and not on the far side."""
    number, column = source.number, source.column
    centre_x, centre_y, reach = map(number, ("box.origin_x", "box.origin_y", "force._reach"))
    width, height = number("field.width"), number("field.height")
    # Each edge's outward normal, and how far out from the body particles turn back at it.
    edges = [
        (1, 0, width - centre_x + (MARGIN - 1)),
        (0, 1, height - centre_y + (MARGIN - 1)),
        (-1, 0, centre_x + (MARGIN - 1)),
        (0, -1, centre_y + (MARGIN - 1)),
    ]
    if not is_tracing() and not (edges := [edge for edge in edges if edge[2] < reach]):
        return Results()
    wraps = column("_wraps")
    down = np.rint(wraps / 3)
    from_x = column("x") + (wraps - 3 * down) * (width + 2 * MARGIN) - centre_x
    from_y = column("y") + down * (height + 2 * MARGIN) - centre_y
    squared, circles = from_x * from_x + from_y * from_y, number("field.ambience") > 0
    left = (wraps != 0) & (squared < reach * reach) & (circles & (reach < np.inf))
    if not is_tracing() and not np.count_nonzero(left):
        return Results()

    turning = np.where(from_x * column("vy") > from_y * column("vx"), np.float32(1), np.float32(-1))
    x, y = from_x, from_y
    for out_x, out_y, line in edges * min(len(edges), 2):  # twice, for the far side of a corner
        beyond = (x * out_x if out_x else y * out_y) > line
        if not is_tracing() and not np.count_nonzero(beyond):
            continue
        along = turning * np.sqrt(squared - line * line)
        x = np.where(beyond, out_x * line if out_x else -out_y * along, x)
        y = np.where(beyond, out_y * line if out_y else out_x * along, y)
    inside = abs(x + (centre_x - width / 2)) < width / 2 + MARGIN
    back = left & inside & (abs(y + (centre_y - height / 2)) < height / 2 + MARGIN)

    cos, sin = (from_x * x + from_y * y) / squared, (from_x * y - from_y * x) / squared
    # One whose whole circle is out of sight is renewed.
    lost = left & ~back & (column("origin") == AMBIENT)
    return Results(
        {
            **moved_to(source, back, centre_x + x, centre_y + y),
            "vx": np.where(back, column("vx") * cos - column("vy") * sin, column("vx")),
            "vy": np.where(back, column("vx") * sin + column("vy") * cos, column("vy")),
            "expires": np.where(lost, number("field.step"), column("expires")),
            "_wraps": np.where(back, 0, wraps),
        }
    )


AMBIENCE = (
    once(_ease, when="field.easing", phase="modifiers"),
    each(_renew, when="field.tidy", phase="renewal"),
    action("reset", "_renewed", when="field.tidy", phase="renewal"),
)
RESUPPLY = each(_resupply, when="field.tidy", phase="resupply")
KEEP_CLOUD = each(_keep_cloud, only="_wraps", phase="edges")
