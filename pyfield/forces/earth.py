"""Where the Earth has land, from Natural Earth's map, which is in the public domain."""

from __future__ import annotations

import zlib
from base64 import b64decode

import numpy as np

from ..laws import Table, Value

_COLUMNS, _ROWS = 192, 96
# A bit for each cell, in rows from the north, each from 180° west.
_LAND = """
eNrFlb1uE0EQx+dygXNhZS0aHClkQ0WJWyTEhvegcKgoLVHgwvguVRokeAGUR4CWipWgoAslFIiTKJICKScF4Q05btmZ/bi1
Y3eRmOJy/mV2bmb2v7MAV2kygyZbwjVacgmX+kxrAVLgj+2AbwymNfIipZgeF9OfXGnN6Z1Bw90SmQ451JYPodIMOi76fW04
w/fByCTAa/PWsG7ztGEKuQLjjsZhH/+cv+YVpqm5yrU1Tk82VaKAQrf2gp5HvMoqkMezwKnUHLZKk7u6aP1prZCZTGJ+zOCB
RH4Hk1Q/HM4fA/ShMatyrKk8dzwdA6yZkvQRZjkcKceTMS7/g9x89ovHmvWRU4mGl3895x3P8+sQlXXT9c1kZLojA09tn6k+
8v99tsDvIs9zl2k/cPRQHyYfyV+0HLWget/0WZsOcWoDfNXYibzftfvu+Ei4TDeve1XlVIcAW/EnJ71Gk6CU7li+5wTkNBLa
4wWpeM/+W+uLmJ+wng2nL2audrLPzIt69ibmBfPpznLT3DwInu05fqpL3bAg9MN91/7TvBD1tcCbxPl/FwWvkxCnyhw/ZEX2
K03mPoz8fQpZlaYhUHfNctMnw9dbrt2hzCB7lawFrrSt1/CNAWy05xp7UtN+dnZ22zgFnqK+on1+MozmAHW6pFaOxvGBdxxl
PelFPG+fk4cRN5mYJ+6nfLfPIs78V4okFRHnmBXtM4NJm0/E+/BokbsARVsXxvdcbkY8w1WCFHiyGQ04y0mB9b3Aa8tf0pY0
Yp4X+oC4lbHjaeDYpiRwciReRaO0pqWapFD6A4lcWA5LOelrnlNnGrjEqeW2j/Kg/a6d8lYI0sUjnsbzvYadWNHBxuC1Ml24
Eby/mKND6Lu37QX/rj9hC9xNCOArLiq2gmfJcr6xwn8L/o/truCD0GGQz5tbi9ycmDqeWHZn1amZKDQRXdvX4ZmbA95wu9+y
BpUa34IolNpeoO1YtR+wFyvIUs9zCpsX1e0YC3vrGKuaBS71Mkv1Fdk/uAEVqw==
"""
_BYTES = Table(np.frombuffer(zlib.decompress(b64decode(_LAND)), np.uint8))


def is_land(east: Value, south: Value) -> Value:
    """Both run from 0 to 1 across the map."""
    cell = np.floor(south * (_ROWS - 0.01)) * _COLUMNS + np.floor(east * (_COLUMNS - 0.01))
    byte = np.floor(cell / 8)
    shifted = np.floor(_BYTES[byte] / np.rint(np.exp2(cell - 8 * byte)))
    return shifted > 2 * np.floor(shifted / 2)
