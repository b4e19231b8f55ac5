"""Each force and preset as its catalog entry shows it: a plain element in the middle of a page."""

from pyfield import Field, catalog

WIDTH, HEIGHT = 1440, 900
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
