"""The path of an animation, which a notebook plays."""

from __future__ import annotations

from base64 import b64encode
from pathlib import Path
from typing import TYPE_CHECKING

# Before Python 3.12, only the platform's own kind of Path can be subclassed.
if TYPE_CHECKING:
    _Path = Path
else:
    _Path = type(Path())


class AnimationFile(_Path):
    def _repr_html_(self) -> str | None:
        kind = self.suffix.lower().removeprefix(".")
        # Paths derived from this one, such as its parent, have this class too.
        if kind not in ("gif", "webp", "png") or not self.is_file():
            return None
        source = f"data:image/{kind};base64,{b64encode(self.read_bytes()).decode()}"
        return f'<img src="{source}" alt="An animation of a particle field">'
