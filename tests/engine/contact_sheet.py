"""A picture of every force, preset and scenery, side by side."""

from PIL import Image, ImageDraw, ImageFont

from pyfield import Field, catalog
from pyfield.forces.presets import PRESETS
from tests.engine.scenes import X, Y, example_field

CROP = (X - 400, Y - 320, X + 400, Y + 320)
TILE, GAP = (400, 320), 4
DARK = "#0c0f1c"
FILL_THEIR_BOX = {"ribbon", "plume", "sphere", "globe"}


def names():
    return list(catalog()) + list(PRESETS)


def tile(field, label):
    image = field.to_image()
    left, top, width, height = field.bodies[-1].rect
    box = (left, top, left + width, top + height)
    ImageDraw.Draw(image).rectangle(box, outline="#7c8299", width=2)
    image = image.crop(CROP).resize(TILE, Image.Resampling.LANCZOS)
    paper = field.options.background
    ink = tuple(255 - channel for channel in paper)
    font = ImageFont.load_default(22)
    ImageDraw.Draw(image).text((12, 8), label, ink, font, stroke_width=4, stroke_fill=paper)
    return image


def sheet(tiles, columns=6):
    width, height = (side + GAP for side in tiles[0].size)
    rows = -(-len(tiles) // columns)
    image = Image.new("RGB", (columns * width - GAP, rows * height - GAP), "#2a2f45")
    for place, picture in enumerate(tiles):
        image.paste(picture, (place % columns * width, place // columns * height))
    return image


def settled_tile(name, count=3000, steps=400, background=DARK):
    own = name in catalog() and catalog()[name].options
    field = example_field(
        name, background=background, **{"count": None, **own} if own else {"count": count}
    )
    if name in FILL_THEIR_BOX:
        field.bodies[-1].rect = X - 400, Y - 300, 800, 600
    field.step(steps)
    return tile(field, name)


def scenery_tile(name):
    """Half on a light page and half on a dark one, around a wall."""
    field, card = Field(640, 480, scenery=name), (210, 300, 220, 70)
    field.add_body("wall").place(card, 12)
    field.step(830)
    image, font = Image.new("RGB", (640, 480)), ImageFont.load_default(28)
    for left, paper, fill, ink in (
        (0, "white", "#e9ecf5", "black"),
        (320, DARK, "#262c45", "white"),
    ):
        half = field.to_image(background=paper)
        ImageDraw.Draw(half).rounded_rectangle((210, 300, 430, 370), 12, fill)
        ImageDraw.Draw(half).text((320, 335), name, ink, font, anchor="mm")
        image.paste(half.crop((left, 0, left + 320, 480)), (left, 0))
    return image


def figure_tile(name):
    field = Field(900, 560, background=DARK)
    field.add_body(rect=(190, 20, 520, 520), preset=name)
    field.step(200)
    return field.to_image()
