"""Read colours. A page resolves every other CSS colour to `rgb()` before it gets here."""

from __future__ import annotations

import colorsys
import re
from typing import Any

from ..errors import PyfieldError
from ..limits import MAX_COLORS, check_limit
from .color_names import HEX_BY_NAME
from .values import clean, is_list, nearest, quote, read_angle, read_number

Color = tuple[int, int, int]

OUT_OF_255 = "red, green and blue go from 0 to 255, so multiply them by 255"
_HEX = re.compile(r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")
_FUNCTION = re.compile(r"(rgb|hsl)a? ?\(([^()]*)\)")
_ONE_COLOR = re.compile(r"[a-z]+ ?\([^()]*\)|[^ ,;]+")


def read_color(value: Any) -> Color:
    """Red, green and blue in 0..255, from a name, hex, `rgb()`, `hsl()` or three numbers."""
    if is_list(value) and len(value) == 3:
        numbers = [read_number(channel) for channel in value]
        if 0 < max(numbers) <= 1:
            raise PyfieldError(f"{quote(value)} would be black; {OUT_OF_255}")
        return _rounded(*numbers)
    text = clean(value)
    if text in HEX_BY_NAME:
        text = "#" + HEX_BY_NAME[text]
    if match := _HEX.fullmatch(text):
        digits = match[1] if len(match[1]) > 4 else "".join(digit * 2 for digit in match[1])
        return _rounded(*(int(digits[at : at + 2], 16) for at in (0, 2, 4)))
    if (match := _FUNCTION.fullmatch(text)) and len(parts := re.findall("[^ ,/]+", match[2])) > 2:
        if match[1] == "rgb":
            return _rounded(*(read_number(part, {"%": 2.55}) for part in parts[:3]))
        saturation, lightness = (read_number(part, {"%": 1}) / 100 for part in parts[1:3])
        channels = colorsys.hls_to_rgb(read_angle(parts[0]) / 360 % 1, lightness, saturation)
        return _rounded(*(255 * channel for channel in channels))
    close = nearest(text, HEX_BY_NAME, 0.7)
    cure = f'did you mean "{close}"?' if close else "use a name, #rrggbb, rgb() or hsl()"
    raise PyfieldError(f"{quote(value)} is not a colour; {cure}")


def read_colors(value: object, most: int = MAX_COLORS) -> tuple[Color, ...]:
    """One colour or several, as a list or as text separated by commas or spaces."""
    entries: list[object]
    if isinstance(value, str):
        entries = _ONE_COLOR.findall(clean(value)) or [value]
    elif isinstance(value, tuple | list) and value and isinstance(value[0], str | tuple | list):
        entries = list(value)
    else:
        entries = [value]
    check_limit(len(entries), most, "colours")
    return tuple(map(read_color, entries))


def pack_color(color: Color) -> int:
    """As one number, which float32 holds exactly."""
    return color[0] + 256 * color[1] + 65536 * color[2]


def brightness(color: tuple[Any, Any, Any]) -> Any:
    red, green, blue = color
    return 0.299 * red + 0.587 * green + 0.114 * blue


def _rounded(*channels: float) -> Color:
    red, green, blue = (round(min(255, max(0, channel))) for channel in channels)
    return red, green, blue
