"""Read a colormap: a name, or the colours that it runs through."""

from __future__ import annotations

from ..errors import PyfieldError
from .colors import Color, read_colors
from .values import clean, nearest, quote

# Viridis, magma, plasma and inferno are samples of the maps by Nathaniel Smith and Stéfan van der
# Walt, which are in the public domain.
COLORMAPS = {
    "viridis": "#440154 #46327e #365c8d #277f8e #1fa187 #4ac16d #a0da39 #fde725",
    "magma": "#000004 #221150 #5f187f #982d80 #d3436e #f8765c #febb81 #fcfdbf",
    "plasma": "#0d0887 #5302a3 #8b0aa5 #b83289 #db5c68 #f48849 #febd2a #f0f921",
    "inferno": "#000004 #280b53 #65156e #9f2a63 #d44842 #f57d15 #fac228 #fcffa4",
    "fire": "#7a1405 #d6300a #ff7a18 #ffc53d #fff3c4",
    "ice": "#1b2f8f #2470d6 #46b8f0 #c8f3ff",
    "rainbow": "#7b3ff2 #2f6bff #12b5cb #2fbf5b #f2c511 #ff7a18 #ee2f4b",
    "coolwarm": "#3b4cc0 #8db0fe #dddddd #f49a7b #b40426",
}


def read_colormap(value: object) -> tuple[Color, ...]:
    name = clean(value)
    # As in matplotlib.
    if name.endswith("_r") and name[:-2] in COLORMAPS:
        return tuple(reversed(read_colormap(name[:-2])))
    try:
        colors = read_colors(COLORMAPS.get(name, value))
    except PyfieldError:
        if not name.isalpha():
            raise
        close = nearest(name, COLORMAPS, 0.7)
        cure = f'did you mean "{close}"?' if close else f"use {', '.join(COLORMAPS)} or colours"
        raise PyfieldError(f"{quote(value)} is not a known colormap; {cure}") from None
    if len(colors) < 2:
        raise PyfieldError(f"{quote(value)} is one colour; a colormap runs through two or more")
    return colors
