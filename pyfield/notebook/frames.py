"""A picture as bytes, with the painter calls that draw it from them."""

from __future__ import annotations

import mimetypes
from base64 import b64encode
from pathlib import Path
from typing import Any

import numpy as np

from ..browser.paint import pack
from ..markup.shapes import image_address
from ..render import Picture
from ..render.raster import LEAST_ALPHA
from ..render.sketch import KINDS, Mark, parts


def pack_picture(picture: Picture) -> tuple[list[list[Any]], bytes]:
    """Each call is a painter's method and its arguments after `memory`, which is the bytes."""
    marks: dict[str, Any] = {kind: [*map(_visible, getattr(picture, kind))] for kind in KINDS}
    packed = pack(picture._replace(**marks))
    return packed["calls"], packed["bytes"].tobytes()


def _visible(mark: Mark) -> Mark:
    """Half of a usual picture is glows that are out, and they need not travel."""
    alphas = [getattr(mark, name) for name in mark._fields if name.startswith("alpha")]
    seen = np.max(alphas, axis=0) >= LEAST_ALPHA
    columns, settings = parts(mark)
    return type(mark)(*(column[seen] for column in columns), *settings)


def embed_file(shape: str) -> str:
    """The browser cannot read the kernel's files, so a shape that names one carries its bytes."""
    address = image_address(shape)
    try:
        data = Path(address or "").expanduser().read_bytes()
    except OSError:
        return shape  # It is no image, a web address, or missing, which the browser reports.
    return f'url("data:{mimetypes.guess_type(address or "")[0]};base64,{b64encode(data).decode()}")'
