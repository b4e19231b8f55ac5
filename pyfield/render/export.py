"""A field as a picture or an animation, outside the browser. Needs the `image` extra (Pillow)."""

from __future__ import annotations

import io
import math
from collections.abc import Collection, Iterator
from os import PathLike
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from ..errors import PyfieldError
from ..limits import check_limit
from ..markup.colors import Color, read_color
from ..markup.values import clean, quote, read_number, read_whole
from .animation_file import AnimationFile
from .blurs import Layer, bloom, density_map, stretched
from .film import Film
from .progress import with_progress
from .raster import Canvas
from .sketch import Picture

try:
    from PIL import Image
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "Drawing a field outside the browser needs Pillow: pip install pillow", name="PIL"
    ) from error

from .atlas import make_atlas

STEP_MS = 1000 / 60
MAX_PICTURE_PIXELS = 50_000_000
MAX_ANIMATION_PIXELS = 500_000_000
MAX_VIDEO_SIDE = 8192
NOTEBOOK_SIDE = 1440
FORMATS = {".png": "PNG", ".webp": "WEBP", ".gif": "GIF", ".jpg": "JPEG", ".jpeg": "JPEG"}
VIDEO = {".mp4": "MP4", ".webm": "WebM"}
ANIMATED = (".gif", ".webp", ".png", *VIDEO)


class Drawable(Protocol):
    """What this needs of a `Field`."""

    artist: Any

    @property
    def options(self) -> Any: ...

    @property
    def width(self) -> float: ...

    @property
    def height(self) -> float: ...

    def step(self, steps: int = 1) -> None: ...

    def draw(self, blend: float = 1.0, background: Color | None = None) -> Picture: ...


def to_image(field: Drawable, scale: float = 1.0, background: object = None) -> Image.Image:
    """`background` is a colour or "transparent", and by default the field's own."""
    return _render(field, scale, background, 1.0, Film(*_size(field, scale), read_number(scale)))


def _render(
    field: Drawable, scale: float, background: object, blend: float, film: Film
) -> Image.Image:
    size = _size(field, scale)
    transparent = _is_transparent(background)
    paper = (
        field.options.background if background is None or transparent else read_color(background)
    )
    picture = field.draw(blend, background=paper)
    light, canvas = picture.light, Canvas(*size, read_number(scale), picture.light.adds > 0)
    with np.errstate(all="ignore"):
        _lay_soft_parts(canvas, picture, (field.width, field.height))
        if light.trail:
            strokes = field.artist.strokes_after(film.step)
            film.fade(light.step, light.trail)
            if strokes:
                film.lay(strokes, canvas.adds)
            canvas.add(film.shown(canvas.adds))
        for segments in picture.segments:
            canvas.segments(segments)
        for points in picture.points:
            canvas.points(points)
        for sprites in picture.sprites:
            canvas.sprites(sprites, make_atlas(picture.shapes))
    image = Image.new("RGBA", size, (*paper, 0 if transparent else 255))
    image.alpha_composite(Image.fromarray(canvas.rgba()))
    return image if transparent else image.convert("RGB")


def _lay_soft_parts(canvas: Canvas, picture: Picture, size: tuple[float, float]) -> None:
    def lay(layer: Layer, adds: bool = False) -> None:
        (left, top, width, height), (rows, columns, _) = layer.box, layer.pixels.shape
        x, y = ((np.arange(side) + 0.5) / canvas.scale for side in (canvas.width, canvas.height))
        places = (y - top) * (rows / height), (x - left) * (columns / width)
        canvas.lay(stretched(layer.pixels, *places), adds)

    if picture.image is not None:
        pixels = picture.image / np.float32(255)
        pixels[..., :3] *= pixels[..., 3:]
        lay(Layer(pixels, (0, 0, *size)))
    ramp = np.array([value for name, value in picture.light._asdict().items() if "ramp" in name])
    for mark in picture.density:
        lay(density_map(mark, ramp, size))
    if picture.light.bloom:
        lay(bloom(picture, size), canvas.adds)


def png_bytes(field: Drawable) -> bytes:
    """What a notebook shows."""
    scale = min(1.0, NOTEBOOK_SIDE / max(field.width, field.height))
    return _encode(to_image(field, scale), "PNG")


def save(
    field: Drawable, path: str | PathLike[str], scale: float = 1.0, background: object = None
) -> Path:
    """Write a PNG, WebP, GIF or JPEG file, as the name's ending says."""
    target, kind = _destination(path, FORMATS, background)
    target.write_bytes(_encode(to_image(field, scale, background), kind))
    return target


def animate(
    field: Drawable,
    path: str | PathLike[str],
    steps: int = 120,
    every: int = 2,
    scale: float = 1.0,
    background: object = None,
    progress: bool = True,
) -> Path:
    """Advance the field by `steps`, and write an animation or a video that plays in real time.

    It has a frame after each `every` steps. The field's `speed` multiplies both numbers, so the
    animation is as long at any speed. With `progress`, a long job says how far it has come.
    """
    target, kind = _destination(path, ANIMATED, background)
    steps, every = read_whole(steps), read_whole(every)
    if steps < 1 or every < 1:
        raise PyfieldError(f"steps and every must be at least 1, not {steps} and {every}")
    if kind == "GIF" and every < 2:
        raise PyfieldError("A GIF cannot show 60 frames a second; use every=2, or a .webp file")
    width, height = _size(field, scale)
    starts = range(0, steps, every)
    if kind in VIDEO.values():
        check_limit(max(width, height), MAX_VIDEO_SIDE, "pixels along a video's side")
    else:
        check_limit(len(starts) * width * height, MAX_ANIMATION_PIXELS, "pixels in an animation")
    if background is not None and not _is_transparent(background):
        read_color(background)  # refuse it before the field has moved

    def drawn() -> Iterator[Image.Image]:
        taken, film = 0, Film(width, height, read_number(scale))
        for start in with_progress(starts, target.name) if progress else starts:
            due = round(min(start + every, steps) * field.options.speed, 6)
            field.step(math.ceil(due) - taken)
            taken = math.ceil(due)
            yield _render(field, scale, background, 1 - (taken - due), film)

    if kind in VIDEO.values():
        from .video import write_video

        write_video(target, drawn(), (width, height), every)
        return AnimationFile(target)
    frames = list(drawn())
    # Rounding the times, not the lengths, keeps the rounding from adding up.
    tick = 10 if kind == "GIF" else 1
    times = np.rint(np.arange(len(frames) + 1) * every * STEP_MS / tick).astype(int) * tick
    options = {"save_all": True, "append_images": frames[1:], "duration": np.diff(times).tolist()}
    target.write_bytes(_encode(frames[0], kind, loop=0, **options))
    return AnimationFile(target)


def _is_transparent(background: object) -> bool:
    return clean(background) == "transparent"


def _size(field: Drawable, scale: float) -> tuple[int, int]:
    factor = read_number(scale)
    if factor <= 0:
        raise PyfieldError(f"scale must be above 0, not {quote(scale)}")
    width, height = field.width * factor, field.height * factor
    check_limit(width * height, MAX_PICTURE_PIXELS, "pixels in a picture")
    return max(1, round(width)), max(1, round(height))


def _destination(
    path: str | PathLike[str], endings: Collection[str], background: object
) -> tuple[Path, str]:
    target = Path(path).expanduser()
    if target.suffix.lower() not in endings:
        raise PyfieldError(f"{quote(target.name)} must end in one of {', '.join(endings)}")
    if not target.parent.is_dir():
        raise PyfieldError(f"The folder {target.parent} does not exist")
    kind = (FORMATS | VIDEO)[target.suffix.lower()]
    if kind in ("GIF", "JPEG", *VIDEO.values()) and _is_transparent(background):
        raise PyfieldError(f"{kind} has no partial transparency; use a .png or .webp file")
    return target, kind


def _encode(image: Image.Image, kind: str, **options: Any) -> bytes:
    """Encoding in memory means that a failure cannot damage an existing file."""
    encoded = io.BytesIO()
    image.save(encoded, kind, quality=90, **options)
    return encoded.getvalue()
