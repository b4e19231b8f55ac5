"""A picture as bytes, with the painter calls that draw it from them."""

from __future__ import annotations

import mimetypes
from base64 import b64encode
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..markup.shapes import image_address
from ..render import Picture
from ..render.sketch import kind_of, parts

# Anything fainter cannot change an 8-bit pixel.
LEAST_ALPHA = 1 / 255


def pack_picture(picture: Picture) -> tuple[list[list[Any]], bytes]:
    """Each call is a painter's method and its arguments after `memory`, which is the bytes."""
    memory = bytearray()

    def address(array: NDArray[Any]) -> int:
        start = len(memory)
        memory.extend(array.tobytes())
        return start

    calls: list[list[Any]] = []
    if picture.image is not None:
        height, width, _ = picture.image.shape
        calls.append(["image", address(picture.image), width, height])
    for mark in picture.marks():
        # Half of a usual picture is glows that are out, and they need not travel.
        alphas = [getattr(mark, name) for name in mark._fields if name.startswith("alpha")]
        seen = np.flatnonzero(np.max(alphas, axis=0) >= LEAST_ALPHA)
        columns, settings = parts(mark)
        if len(seen):
            calls.append(
                [kind_of(mark), len(seen), *(address(c[seen]) for c in columns), *settings]
            )
    return calls, bytes(memory)


def embed_file(shape: str) -> str:
    """The browser cannot read the kernel's files, so a shape that names one carries its bytes."""
    address = image_address(shape)
    try:
        data = Path(address or "").expanduser().read_bytes()
    except OSError:
        return shape  # It is no image, a web address, or missing, which the browser reports.
    return f'url("data:{mimetypes.guess_type(address or "")[0]};base64,{b64encode(data).decode()}")'
