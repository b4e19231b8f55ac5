"""A disc of stars, in which each pulls on every other."""

import numpy as np

from pyfield import force


# With no radius, a law is over all pairs. `soft`
# keeps the pull finite when two come close.
@force(kind="pair", params={"radius": None, "strength": 0.08, "soft": 6})
def stars(p, q, body):
    squared = q.d**2 + body.soft**2
    pull = body.strength * p.mass * q.mass / (squared * np.sqrt(squared))
    return pull * q.dx, pull * q.dy


def fill(field):
    """Each circles the mass that is inside its orbit."""
    count = 1500
    x, y, rank = field.width / 2, field.height / 2, np.arange(1, count)
    r, turn = min(x, y) * (0.15 + 0.7 * rank / count), np.exp(2.4j * rank)
    place, pace = r * turn, 1j * turn * np.sqrt(0.08 * (8 * count + rank) / r)
    field.add_particles(x, y, mass=8 * count, size=5)
    field.add_particles(x + place.real, y + place.imag, pace.real, pace.imag)
