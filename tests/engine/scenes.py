"""Each force and preset as its catalog entry shows it: a plain element in the middle of a page."""

import numpy as np

from pyfield import Field, catalog

WIDTH, HEIGHT = 1440, 900
DAMPING, COOLING = 0.95, 0.972
X, Y = WIDTH / 2, HEIGHT / 2
ELEMENT = (X - 90, Y - 32, 180, 64)
BESIDE = (X + 220, Y - 170, 40, 40)


def example_field(name, count=2000, *, without=False, **options):
    """`without` leaves the force itself out, to compare with."""
    field = Field(WIDTH, HEIGHT, count=count, seed=1, **options)
    if name not in catalog():
        field.add_body(rect=ELEMENT, preset="" if without else name)
        return field
    declaration, other = catalog()[name], None
    if declaration.beside:
        other = field.add_body(rect=BESIDE)
        other.read_markup(declaration.beside)
    body = field.add_body(rect=ELEMENT)
    forces = [
        force for force in declaration.example["body"].split() if not without or force != name
    ]
    body.read_markup({**declaration.example, "body": " ".join(forces)})
    body.pair = other
    return field


def bare(forces, rect=(X, Y, 0, 0), **attributes):
    """An empty field with the laws and nothing else, and one body in its middle."""
    field = Field(WIDTH, HEIGHT, count=0, formation="none")
    field.add_body(forces, rect, **attributes)
    return field


def pushed(field, x, y, **state):
    """Add particles at these offsets from the middle, and give their velocity before damping."""
    field.add_particles(X + np.asarray(x, float), Y + np.asarray(y, float), **state)
    field.step()
    return field.particles.vx / DAMPING, field.particles.vy / DAMPING


def distances(field):
    return np.hypot(field.particles.x - X, field.particles.y - Y)


def cloud(count, radius, speed=0.0, seed=0):
    """Keywords for `add_particles`: an even disc in the middle, with random velocities."""
    rng = np.random.default_rng(seed)
    spots = radius * np.sqrt(rng.random(count)) * np.exp(2j * np.pi * rng.random(count))
    vx, vy = rng.uniform(-speed, speed, (2, count))
    return {"x": X + spots.real, "y": Y + spots.imag, "vx": vx, "vy": vy}
