"""Where, how large and in what colour each particle is drawn. Every look starts from this."""

from __future__ import annotations

import numpy as np

from ..compiler.graph import Value
from ..compiler.kernel import Results, Source, whole_index
from ..core.world import MARGIN
from ..engine.population import AREA_PER_PARTICLE, SIZES
from ..forces.halo import beyond_ordinary
from ..laws.columns import AMBIENT, CHANNELS, THROWN
from ..laws.effect import pack, unpack, wave
from ..limits import MAX_SPECIES
from ..markup.colors import brightness
from .lighting import is_dots
from .style import RGB, hue, ramp, warmed

COLOR_BY = ("none", "speed", "heat", "species", "z")
_FADE_STEPS = 40
_FAST = 4.0
_CROWDING_OF_DUST = 10


def fraction(value: Value) -> Value:
    return value - np.floor(value)


def find_species(source: Source) -> Results:
    return Results(sums={"style.has_species": source.column("species") > 0})


def appearance(source: Source, has: tuple[str, ...]) -> Results:
    """`has` names the optional columns that the field has, and "mapped" if it uses a colormap."""
    column, number = source.column, source.number
    seed, size, now = column("seed"), column("size"), number("field.step")
    z, back = column("z"), number("style.blend") - 1
    dx, dy = column("x") - column("last_x"), column("y") - column("last_y")
    x, y, speed = column("x") + dx * back, column("y") + dy * back, np.sqrt(dx * dx + dy * dy)
    heat = column("heat")
    warmth = np.minimum(np.maximum(1.25 * heat, speed * 0.16 - 0.12), 1)
    life = np.minimum(now - column("appeared"), column("expires") - now)
    presence = np.clip(life * (1 / _FADE_STEPS), 0, 1)

    if "holder" in has:
        # Held particles all sit at the centre. Drawn, they circle it, as a core that grows.
        held = column("holder") != 0
        turns = seed * 499 + now * (0.02 - 0.016 * seed)
        core = 8 + 30 * np.sqrt(np.minimum(number("field.fullest"), 1))
        orbit = np.where(held, np.sqrt(seed) * core, 0)
        x, y = x + orbit * wave(turns + 0.25), y + orbit * wave(turns)
        presence, warmth = np.where(held, 1, presence), np.where(held, 1 - 0.6 * seed, warmth)
        heat = np.where(held, 0.9 * warmth, heat)
    shown = np.where(
        column("origin") == THROWN, number("style.shows_thrown"), number("style.shows_ambient")
    )
    presence = presence * shown
    if "opacity" in has:
        presence = presence * column("opacity")

    # A link or a large shape would otherwise blink out as it wraps round.
    ambient = column("origin") == AMBIENT
    width, height = number("field.width"), number("field.height")
    outside = np.maximum(abs(x - width / 2) - width / 2, abs(y - height / 2) - height / 2)
    presence = presence * np.where(ambient, np.clip(1 - outside * (1 / MARGIN), 0, 1), 1)

    # Only the ambient crowd thins as it grows; what was placed or thrown keeps its size.
    crowding = np.maximum(number("field.ambient") * AREA_PER_PARTICLE / (width * height), 0.35)
    scale = np.where(ambient, np.maximum(1.2 * crowding**-0.24, 0.4), 1) * (1 + 0.2 * warmth)
    flush = warmth * number("style.warmth")
    usual = 0.52 + 0.1 * np.minimum(size, 3) + 0.3 * flush
    usual = usual * np.where(ambient, number("style.ink") * crowding**-0.12, 1)
    is_unsized = number("field.size_given") == 0
    radius = size * np.where(is_unsized, scale, 1)

    # As it speeds up among trails, a dot becomes the head of a hairline, and most are faint.
    is_hairline, near = (number("style.hairlines") > 0) & ambient, np.square(0.5 + 0.5 * z)
    pace = np.clip(np.maximum(speed - 0.35, 3 * heat), 0, 1)
    light = (0.3 + 0.9 * near) * np.minimum(crowding**-0.45, 1.2)
    light = light * (1.25 - 0.25 * number("style.adds"))
    # In ink a head is no wider than its tail. A size that a law has raised still shows.
    head = (0.75 + near * (0.15 + 0.3 * number("style.adds"))) * np.maximum(size / SIZES[1], 1)
    # Beside a halo, the rest of the page is quiet.
    loud = 1 - number("field.quiet")
    still = 0.3 * light + loud * (0.2 + 0.25 * near) * usual
    dot = head + loud * np.maximum(0.7 * radius - head, 0)
    usual = np.where(is_hairline, still + pace * (light - still), usual)
    radius = np.where(is_hairline, dot + pace * (head - dot), radius)

    # A great crowd is dust with a few stars in it. What moves catches the light.
    excess = beyond_ordinary(number("field.ambient")) * (is_unsized & is_dots(source))
    denser = 1 + excess * crowding * (1 / _CROWDING_OF_DUST)
    thinned = np.sqrt(np.sqrt(denser)) / denser
    dust = thinned * (1 + 4 * excess * pace) / np.sqrt(fraction(seed * 149) + 1e-6)
    # In ink, bright stars would look like specks of dirt.
    dust = np.where(ambient, np.minimum(dust, 1 + 2 * excess * number("style.adds")), 1)
    usual, radius = usual * dust, radius * np.sqrt(np.maximum(dust, 1))

    low, high = number("style.opacity_low"), number("style.opacity_high")
    alpha = np.where(
        number("style.opacity_given") > 0, low + (high - low) * fraction(seed * 53), usual
    )
    # Unless it is asked for, only the usual opacity twinkles.
    twinkle = number("style.twinkle")
    flicker = wave(
        seed * 211 + now * (0.25 / 60) * np.where(twinkle < 0, 1, 0.6 + fraction(seed * 71))
    )
    subtle = np.where((number("style.opacity_given") > 0) | is_hairline, 0, np.float32(0.12))
    alpha = np.where(
        twinkle < 0, alpha + subtle * dust * flicker, alpha * (1 - twinkle * (0.5 + 0.5 * flicker))
    )
    depth = number("field.depth")
    nearness = 1 + 0.42 * depth * z
    x = x + z * (number("field.lean_x") + back * number("field.leaning_x"))
    y = y + z * (number("field.lean_y") + back * number("field.leaning_y"))
    return Results(
        {
            "_drawn_x": x,
            "_drawn_y": y,
            "_drawn_radius": radius * nearness * nearness,
            "_drawn_color": pack(*_color(source, has, speed, heat, warmth)),
            "_drawn_alpha": np.minimum(alpha, 1) * presence * (1 + 0.6 * depth * np.minimum(z, 0)),
        }
    )


def _color(source: Source, has: tuple[str, ...], speed: Value, heat: Value, warmth: Value) -> RGB:
    column, number = source.column, source.number
    cools, by = number("style.cools"), number("style.color_by")
    own = fraction(column("seed") * 97)
    color = source.lookup("style.cool0", whole_index(own * cools, cools))
    has_hue = number("style.is_usual") > number("style.is_chosen")
    if "charge" in has:
        color = np.where(column("charge") > 0, number("style.charged"), color)
        has_hue = has_hue & (column("charge") <= 0)
    if "species" in has:
        of_species = source.lookup("style.species0", whole_index(column("species"), MAX_SPECIES))
        by_species = by == COLOR_BY.index("species")
        color = np.where(by_species | (number("style.has_species") > 0), of_species, color)
        warmth = np.where(by_species, 0, warmth)
        has_hue = has_hue & ~by_species & (number("style.has_species") == 0)
    channels = warmed(source, unpack(color), warmth)
    # Speed takes it as far as pink, and only heat beyond.
    level = np.maximum(np.minimum(0.235 * speed - 0.1, 0.76), 1.1 * heat)
    channels = _choose(
        has_hue,
        hue(source, level * number("style.warmth") + own * (0.3 - 0.2 * np.minimum(speed, 1))),
        channels,
    )
    if "mapped" in has:
        level, is_mapped = _level(source, speed)
        on_map = ramp(source, level)
        lift = np.maximum(number("style.dimmest") - brightness(on_map), 0)
        channels = _choose(is_mapped, [np.minimum(c + lift, 255) for c in on_map], channels)
    if "red" in has:
        channels = _choose(column("red") >= 0, [column(name) for name in CHANNELS], channels)
    return channels


def _level(source: Source, speed: Value) -> tuple[Value, Value]:
    """A particle's place on the colormap, and whether that is its colour."""
    low, high, given, by = (
        source.number(f"style.color_{name}")
        for name in ("range_low", "range_high", "range_given", "by")
    )
    span = np.where(high == low, np.float32(1e-6), high - low)
    heat, species = (by == COLOR_BY.index(name) for name in ("heat", "species"))
    value = np.where(
        heat, source.column("heat"), np.where(species, source.column("species"), speed)
    )
    usual = np.where(heat, 1, np.where(species, source.number("style.colormaps") - 1, _FAST))
    # Any other column has been copied to `_level`.
    is_other = by == len(COLOR_BY)
    value = np.where(is_other, source.column("_level"), value)
    by_depth, z = by == COLOR_BY.index("z"), source.column("z")
    level = np.where(by_depth, 0.5 + 0.5 * z, value / usual)
    level = np.where(is_other | (given > 0), (np.where(by_depth, z, value) - low) / span, level)
    has_map = source.number("style.colormaps") > 0
    return level, has_map | ((by > 0) & ~species)


def _choose(mask: Value, yes: Value, no: Value) -> RGB:
    red, green, blue = (np.where(mask, a, b) for a, b in zip(yes, no, strict=True))
    return red, green, blue
