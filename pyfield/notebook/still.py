"""The picture that a saved notebook keeps."""

from __future__ import annotations

import io
from base64 import b64encode

from ..field import Field

LONGEST_SIDE = 800

# A notebook that is opened again has lost its widgets, and JupyterLab says so above the picture.
_HIDE_LOST_WIDGET = (
    "<style>.jp-OutputArea-child:has(+ * .pyfield-still):not(:has(.jp-OutputArea-output *))"
    " { display: none }</style>"
)


def scale_of(field: Field) -> float:
    return min(1.0, LONGEST_SIDE / max(field.width, field.height))


def png_of(field: Field) -> bytes:
    encoded = io.BytesIO()
    field.to_image(scale_of(field)).save(encoded, "PNG")
    return encoded.getvalue()


def output(field: Field, png: bytes, name: str) -> dict[str, str]:
    """An output's data. The live view hides the HTML, which it finds by the class `name`."""
    data = b64encode(png).decode()
    image = f'<img src="data:image/png;base64,{data}" alt="A still picture of a particle field">'
    html = f'<div class="pyfield-still {name}">{image}{_HIDE_LOST_WIDGET}</div>'
    return {"text/html": html, "image/png": data, "text/plain": repr(field)}
