"""The numbers that looks go by: the options, and colours that read on the page behind them."""

from __future__ import annotations

import colorsys

import numpy as np

from ..compiler.graph import Value
from ..compiler.kernel import Results, Source, whole_index
from ..laws.columns import CHANNELS
from ..laws.effect import pack, unpack
from ..limits import MAX_COLORS, MAX_SPECIES
from ..markup.colors import Color, brightness

RGB = tuple[Value, Value, Value]

# A background with less brightness than this, out of 255, is dark.
DARK_BELOW = 140
RAMP_STOPS = 8


def _others(lightness: float, saturation: float) -> list[Color]:
    """For species 3 and up: hues apart from the blue, pink and green of the first three."""
    hues = (40, 272, 188, 8, 84, 305, 24, 125, 205, 56, 250, 350, 170)
    shades = (lightness * (1 if i < 6 else 0.72 + 0.5 * (i % 2)) for i in range(len(hues)))
    found = (colorsys.hls_to_rgb(h / 360, s, saturation) for h, s in zip(hues, shades, strict=True))
    return [(round(255 * red), round(255 * green), round(255 * blue)) for red, green, blue in found]


# Each on a light page, then on a dark one.
_COOL = (
    ((58, 88, 232), (116, 156, 255)),
    ((118, 76, 236), (176, 144, 255)),
    ((16, 140, 224), (96, 212, 250)),
)
# The hues of particles that nothing has styled, from still to hot.
_HUES = (
    ((0, 146, 214), (44, 208, 246)),
    ((38, 78, 236), (66, 124, 255)),
    ((112, 52, 236), (142, 88, 255)),
    ((222, 36, 150), (255, 88, 196)),
    ((240, 96, 24), (255, 196, 120)),
)
_WARM = ((250, 84, 36), (255, 168, 72))
_SPECIES = (
    _COOL[0],
    ((226, 44, 126), (255, 116, 172)),
    ((0, 156, 112), (92, 230, 170)),
    *zip(_others(0.42, 0.92), _others(0.66, 0.95), strict=True),
)
# Added halfway to hot, where blue and orange would otherwise meet in grey.
_BLUSH = ((50, -40, 20), (62, -44, 26))
# A brand colour mixed with orange is mud, so it only deepens on paper, or brightens in the dark.
_HOT_BRAND, _BRAND_WARMING = ((20, 10, 40), (255, 250, 235)), (0.35, 0.6)


def _list(name: str, length: int = MAX_COLORS) -> list[str]:
    return [*(f"{name}{index}" for index in range(length)), f"{name}s"]


_OF_A_DRAWING = """background blend shows_ambient shows_thrown has_species fade first_shape
appeared_by last_beyond resized trail_steps
bloom_gain adds is_usual hairlines shifted_x shifted_y """ + " ".join(
    f"ramp{stop}" for stop in range(RAMP_STOPS)
)
_DERIVED = ["warm", "charged", "warming", "ink", "dimmest", "is_chosen"]
_DERIVED += [f"hue{index}" for index in range(len(_HUES))]
_DERIVED += [f"{name}_{channel}" for name in ("hot", "blush") for channel in CHANNELS]
# The options add theirs.
STYLE_NUMBERS = dict.fromkeys(
    (
        *_OF_A_DRAWING.split(),
        *(*_DERIVED, *_list("cool"), *_list("species", MAX_SPECIES)),
    ),
    0.0,
) | {"fade": 1.0}


def palette(source: Source) -> Results:
    """The closer a page is to mid grey, the closer the default colours go to white or black."""
    light = brightness(unpack(source.number("style.background")))
    dark = light < DARK_BELOW
    extreme = np.where(dark, np.float32(255), np.float32(0))
    share = np.maximum(np.where(dark, (light - 30) / 125, (225 - light) / 150), 0)

    def either(on_light: float, on_dark: float) -> Value:
        return np.where(dark, np.float32(on_dark), np.float32(on_light))

    def adjusted(colors: tuple[Color, Color]) -> Value:
        channels = map(either, *colors)
        return pack(*(channel + (extreme - channel) * share for channel in channels))

    for_dark = dark & (source.number("style.dark_colors") > 0)
    count: Value = np.where(
        for_dark, source.number("style.dark_colors"), source.number("style.colors")
    )
    is_chosen = count > 0

    def chosen(place: int) -> Value:
        index = whole_index(place - count * np.floor((place + 0.5) / count), MAX_COLORS)
        lists = (source.lookup(f"style.{name}0", index) for name in ("dark_color", "color"))
        return np.where(for_dark, *lists)

    warm, cool = adjusted(_WARM), [adjusted(colors) for colors in _COOL]
    numbers = {f"cool{i}": np.where(is_chosen, chosen(i), cool[i % 3]) for i in range(MAX_COLORS)}
    numbers |= {f"hue{index}": adjusted(colors) for index, colors in enumerate(_HUES)}
    for species, colors in enumerate(_SPECIES):
        numbers[f"species{species}"] = np.where(is_chosen, chosen(species), adjusted(colors))
    for index, (channel, warmest) in enumerate(zip(CHANNELS, unpack(warm), strict=True)):
        brand, blush = (either(a[index], b[index]) for a, b in (_HOT_BRAND, _BLUSH))
        numbers[f"hot_{channel}"] = np.where(is_chosen, brand, warmest)
        numbers[f"blush_{channel}"] = np.where(is_chosen, 0, blush)
    numbers |= {
        "cools": np.where(is_chosen, count, len(_COOL)),
        "is_chosen": is_chosen,
        "warm": warm,
        "charged": adjusted(_SPECIES[1]),
        "warming": np.where(is_chosen, either(*_BRAND_WARMING), 1) * source.number("style.warmth"),
        # A faint point fades into white sooner than into black.
        "ink": either(1.08, 1.0),
        # Many colormaps start near black, which a dark page would swallow.
        "dimmest": np.where(light < 80, light + 55, 0),
    }
    return Results(numbers={f"style.{name}": value for name, value in numbers.items()})


def warmed(source: Source, color: RGB, warmth: Value) -> RGB:
    """What heat and speed turn a colour into."""
    warmth = warmth * source.number("style.warming")

    def channel(cool: Value, name: str) -> Value:
        hot, blush = source.number(f"style.hot_{name}"), source.number(f"style.blush_{name}")
        return np.clip(cool + warmth * (hot - cool + (1 - warmth) * (4 * blush)), 0, 255)

    return channel(color[0], "red"), channel(color[1], "green"), channel(color[2], "blue")


def _along(source: Source, first: str, stops: Value, level: Value) -> RGB:
    place = np.clip(level, 0, 1) * (stops - 1)
    index = whole_index(place, np.maximum(stops - 1, 1))
    low, high = (unpack(source.lookup(first, index + i)) for i in (0, 1))
    red, green, blue = (a + (b - a) * (place - index) for a, b in zip(low, high, strict=True))
    return red, green, blue


def hue(source: Source, level: Value) -> RGB:
    """From 0 to 1: cyan, blue, violet, pink and orange."""
    return _along(source, "style.hue0", len(_HUES), level)


def ramp(source: Source, level: Value) -> RGB:
    """From 0 to 1 along the colormap or, without one, from the first colour to its hottest."""
    stops = source.number("style.colormaps")
    mapped = _along(source, "style.colormap0", stops, level)
    plain = warmed(source, unpack(source.number("style.cool0")), np.clip(level, 0, 1))
    is_chosen, usual = (
        source.number("style.is_chosen") > 0,
        hue(source, 0.25 + 0.75 * np.maximum(level, 0)),
    )
    own = [np.where(is_chosen, a, b) for a, b in zip(plain, usual, strict=True)]
    red, green, blue = (np.where(stops > 0, a, b) for a, b in zip(mapped, own, strict=True))
    return red, green, blue
