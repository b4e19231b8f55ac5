"""Labels made of segments, since text is not one of the primitives."""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise

import numpy as np

from ..laws.grids import Array

# Strokes on a grid 4 wide and 6 tall: each point is two digits, and a space lifts the pen.
_GLYPHS = {
    "a": "062046 1434",
    "b": "06003041423303 3344453606",
    "c": "4130100105163645",
    "d": "00304145360600",
    "e": "40000646 0333",
    "f": "400006 0333",
    "g": "41301001051636454323",
    "h": "0006 4046 0343",
    "i": "1030 2026 1636",
    "j": "4045361605",
    "k": "0006 400346",
    "l": "000646",
    "m": "0600234046",
    "n": "06004640",
    "o": "103041453616050110",
    "p": "06003041423303",
    "q": "103041453616050110 2446",
    "r": "06003041423303 2346",
    "s": "413010010213334445361605",
    "t": "0040 2026",
    "u": "000516364540",
    "v": "002640",
    "w": "0016223640",
    "x": "0046 4006",
    "y": "002340 2326",
    "z": "00400646",
    "0": "103041453616050110 3214",
    "1": "112026 1636",
    "2": "01103041420646",
    "3": "01103041423323 334445361605",
    "4": "36300444",
    "5": "4000033344453606",
    "6": "30100105163645443303",
    "7": "004016",
    "8": "13020110304142331304051636454433",
    "9": "16364541301001021343",
    "-": "1333",
    "_": "0646",
    " ": "",
}
_UNKNOWN = "0040460600"
ADVANCE, HEIGHT = 6, 6


@lru_cache(maxsize=256)
def strokes(text: str) -> Array:
    """Rows of x0, y0, x1, y1, with the text's top left at the origin."""
    lines = []
    for place, letter in enumerate(text):
        for stroke in _GLYPHS.get(letter, _UNKNOWN).split():
            points = [
                (int(x) + ADVANCE * place, int(y))
                for x, y in zip(stroke[::2], stroke[1::2], strict=True)
            ]
            lines += [(*start, *end) for start, end in pairwise(points)]
    return np.array(lines, float).reshape(-1, 4).T
