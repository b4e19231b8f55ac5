"""The pictures of sprites' shapes, made with Pillow as web/paint/atlas.js makes them in a page."""

from __future__ import annotations

import io
import json
import re
import unicodedata
import warnings
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps, UnidentifiedImageError

from ..errors import PyfieldError
from ..markup.shapes import SHAPES, image_address, shape_text
from ..markup.values import quote
from .film import Reals
from .raster import TEXTURE_SIDE, Cell

MAX_IMAGE_PIXELS = 4096 * 4096
MAX_IMAGE_BYTES = 100_000_000
PATIENCE_SECONDS = 10
# Pillow's polygons have hard edges, so they are drawn this many times too large.
_OVERSAMPLING = 4
# Pillow looks for these in the system's folders. A bitmap font opens only at a size that it has.
_EMOJI_FONTS = (("NotoColorEmoji.ttf", 109), ("Apple Color Emoji.ttc", 160), ("seguiemj.ttf", 256))
_TEXT_FONTS = tuple(
    (name, 256)
    for name in (
        *("DejaVuSans.ttf", "NotoSans-Regular.ttf", "Arial.ttf", "arial.ttf", "seguisym.ttf"),
        *("Arial Unicode.ttf", "Apple Symbols.ttf", "NotoSansCJK-Regular.ttc", "msyh.ttc"),
    )
)


def make_atlas(shapes: tuple[str, ...]) -> list[Cell]:
    """A cell for each of `read_shapes`' results, and last the dot that stands for any other."""
    return [_cell(shape, _modified(shape)) for shape in (*shapes, "circle")]


def _modified(shape: str) -> float | None:
    try:
        return Path(image_address(shape) or "\0").expanduser().stat().st_mtime
    except (OSError, ValueError):
        return None


# The cache also keeps an animation from warning at each frame. A file that changes is read again.
@lru_cache(maxsize=128)
def _cell(shape: str, modified: float | None) -> Cell:
    if shape in SHAPES:
        return _outline_cell(**_outlines()[shape])
    try:
        address = image_address(shape)
        return _image_cell(address) if address else _text_cell(shape_text(shape))
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        name = quote(image_address(shape) or shape_text(shape))
        warnings.warn(f"The shape {name} is drawn as dots: {error}.", stacklevel=2)
        return _cell("circle", None)


@cache
def _outlines() -> Any:
    """Each shape's half width and height in radii, and its layers in hundredths of the radius.

    A layer is a `radial` list of distances and opacities, or an SVG `path` of absolute M, L and C
    commands, which is filled with `alpha` at `turns` evenly spaced angles.
    """
    return json.loads(Path(__file__).with_name("outlines.json").read_text("utf-8"))


def _outline_cell(extent: list[float], layers: list[dict[str, Any]]) -> Cell:
    side = TEXTURE_SIDE * _OVERSAMPLING
    across = (np.arange(side) + 0.5) * 200 / side - 100
    clear = np.ones((side, side))
    for layer in layers:
        if "radial" in layer:
            distance = np.hypot(across * extent[0], across[:, None] * extent[1])
            cover = np.interp(distance, *np.transpose(layer["radial"]))
        else:
            mask, turns = Image.new("1", (side, side)), layer.get("turns", 1)
            for turn in range(turns):
                points = _flattened(layer["path"]) * np.exp(2j * np.pi * turn / turns)
                spots = (np.column_stack((points.real, points.imag)) / extent + 100) * side / 200
                ImageDraw.Draw(mask).polygon(spots.ravel().tolist(), 1)
            cover = np.asarray(mask)
        clear *= 1 - cover * layer.get("alpha", 1)
    image = Image.new("RGBA", (side, side))
    image.putalpha(Image.fromarray(np.rint(255 * (1 - clear)).astype(np.uint8)))
    return Cell(_texels(image.reduce(_OVERSAMPLING)), (extent[0], extent[1]), tinted=True)


def _flattened(path: str) -> Any:
    """The corners of a polygon that follows the path, as complex numbers."""
    points: list[complex] = []
    t = np.linspace(0, 1, 33)[1:]
    for command, numbers in re.findall(r"([MLC])([^MLC]+)", path):
        given = np.array(numbers.split(), float).view(complex)
        if command == "C":
            weights = [(1 - t) ** 3, 3 * (1 - t) ** 2 * t, 3 * (1 - t) * t**2, t**3]
            given = np.dot([points[-1], *given], weights)
        points.extend(given)
    return np.array(points)


@cache
def _font(name: str, size: int) -> ImageFont.FreeTypeFont | None:
    try:
        return ImageFont.truetype(name, size)
    except OSError:
        return None


def _written(text: str, font: Any, fill: str) -> Image.Image:
    left, top, right, bottom = map(int, font.getbbox(text, mode="RGBA"))
    # Pillow blends edges with the colour of the clear pixels, so that has to be the fill's.
    image = Image.new("RGBA", (right - left + 2, bottom - top + 2), f"{fill}0")
    ImageDraw.Draw(image).text((1 - left, 1 - top), text, fill, font, embedded_color=True)
    return image.crop(image.getbbox())


def _has_glyphs(font: Any, text: str) -> bool:
    missing = _written("\U0010ffff", font, "#000")
    visible = (c for c in text if unicodedata.category(c) not in ("Zs", "Cf", "Mn", "Me"))
    return all(_written(character, font, "#000") != missing for character in visible)


def _text_cell(text: str) -> Cell:
    is_emoji = "\ufe0f" in text or text[0] >= "\U0001f000"
    is_emoji |= unicodedata.east_asian_width(text[0]) == "W" and "\ufe0e" not in text
    names = _EMOJI_FONTS + _TEXT_FONTS if is_emoji else _TEXT_FONTS + _EMOJI_FONTS
    fonts: list[Any] = [
        *filter(None, (_font(*name) for name in names)),
        ImageFont.load_default(256),
    ]
    for font in fonts:
        if _has_glyphs(font, text) and (black := _written(text, font, "#000")).getbbox():
            # Only the font knows whether a character is in colour. If so, it ignores the fill.
            texels, white = _texels(black), _texels(_written(text, font, "#fff"))
            tinted = bool(np.median((white - texels)[..., 0][texels[..., 3] > 0]) > 0.5)
            size = font.size if tinted else black.height
            return Cell(texels, (black.width / size, black.height / size), tinted)
    raise PyfieldError("no font here draws it; for emoji, install Noto Color Emoji")


def _read(address: str) -> bytes:
    if not re.match(r"(https?|data|file):", address, re.IGNORECASE):
        with Path(address.replace("%22", '"')).expanduser().open("rb") as file:
            return file.read(MAX_IMAGE_BYTES + 1)
    # The build follows import statements, and would add these to every page's download.
    request, client = import_module("urllib.request"), import_module("http.client")
    try:
        with request.urlopen(address.replace(" ", "%20"), timeout=PATIENCE_SECONDS) as reply:
            return bytes(reply.read(MAX_IMAGE_BYTES + 1))
    except client.HTTPException as error:
        raise PyfieldError(f"the image did not load ({error!r})") from error


def _image_cell(address: str) -> Cell:
    content = _read(address)
    if len(content) > MAX_IMAGE_BYTES:
        raise PyfieldError(f"the file is past the limit of {MAX_IMAGE_BYTES // 10**6} MB")
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            opened = Image.open(io.BytesIO(content))
    except UnidentifiedImageError:
        raise PyfieldError("Pillow cannot read it; an SVG works only in a page") from None
    if opened.width * opened.height > MAX_IMAGE_PIXELS:
        size = f"{opened.width} × {opened.height}"
        raise PyfieldError(f"the image has {size} pixels, and the limit is 4096 × 4096")
    image = ImageOps.exif_transpose(opened).convert("RGBA")
    longer = max(image.size)
    return Cell(_texels(image), (image.width / longer, image.height / longer), tinted=False)


def _texels(image: Image.Image) -> Reals:
    square = image.convert("RGBa").resize((TEXTURE_SIDE, TEXTURE_SIDE), Image.Resampling.BILINEAR)
    return np.asarray(square, np.float32) / 255
