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

# A notebook keeps a copy of what it shows.
_LARGEST_SHOWN = 20_000_000


class AnimationFile(_Path):
    def _repr_html_(self) -> str | None:
        kind = self.suffix.lower().removeprefix(".")
        # Paths derived from this one, such as its parent, have this class too.
        if kind not in ("gif", "webp", "png", "mp4", "webm") or not self.is_file():
            return None
        if kind in ("mp4", "webm"):
            if self.stat().st_size > _LARGEST_SHOWN:
                return None
            return f'<video src="data:video/{kind};base64,{self._text()}" controls loop></video>'
        source = f"data:image/{kind};base64,{self._text()}"
        return f'<img src="{source}" alt="An animation of a particle field">'

    def _text(self) -> str:
        return b64encode(self.read_bytes()).decode()
