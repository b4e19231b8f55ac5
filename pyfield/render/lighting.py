"""What the options `trail`, `bloom`, `blend` and `parallax` come to, for one drawing."""

from __future__ import annotations

import numpy as np

from ..compiler.graph import Value
from ..compiler.kernel import Results, Source
from ..laws.effect import pack, unpack
from ..markup.colors import brightness
from .style import DARK_BELOW, RAMP_STOPS, ramp

BLENDS = ("auto", "add", "normal")
# The places of these looks among the choices of `render`.
_DOTS, _TRAILS = 0, 1
# In seconds.
_USUAL_TRAIL, _TRAIL_OF_TRAILS = 2.4, 1.5
# A denser crowd than this has its own texture, and trails would only blot it out.
_MOST_TRAILED = 12_000
# At a parallax of 1, the nearest particles move this share of the pointer's way.
_POINTER_SHARE, _EASING = 0.12, 0.06


def trail_steps(source: Source) -> Value:
    number = source.number
    ambient = number("field.ambient")
    usual = np.where(
        _is_usual(source) & (ambient > 0) & (ambient <= _MOST_TRAILED), _USUAL_TRAIL, 0
    )
    usual = np.where(number("style.look") == _TRAILS, _TRAIL_OF_TRAILS, usual)
    return 60 * np.where(number("style.trail") < 0, usual, number("style.trail"))


def _is_usual(source: Source) -> Value:
    """Whether nothing says how particles look, so that they are drawn as light."""
    number = source.number
    plain = (number("field.size_given") == 0) & (number("style.shapes") == 0)
    # Bursts that have a canvas to themselves are over the page, and stay crisp.
    alive = (number("field.goal_ambience") > 0) & (number("style.shows_ambient") > 0)
    return plain & alive & is_dots(source)


def is_dots(source: Source) -> Value:
    """Whether the look is the particles and nothing else."""
    return (source.number("style.look") == _DOTS) | (source.number("style.look") == _TRAILS)


def lighting(source: Source) -> Results:
    number, steps = source.number, trail_steps(source)
    blend, is_dark = number("style.blending"), brightness(unpack(number("style.background")))
    adds = (blend == BLENDS.index("add")) | (
        (blend == BLENDS.index("auto")) & (is_dark < DARK_BELOW)
    )
    # Ink hardly spreads, so its bloom is not worth what it costs.
    bloom = np.where(_is_usual(source) & adds, np.float32(0.7), 0)
    numbers = {
        "trail_steps": steps,
        "bloom_gain": np.where(number("style.bloom") < 0, bloom, number("style.bloom")),
        "adds": adds,
        "is_usual": _is_usual(source),
        "hairlines": _is_usual(source) & (steps > 0),
    }
    for axis in "xy":
        numbers[f"shifted_{axis}"] = number(f"field.shifted_{axis}") + number(f"field.towed_{axis}")
    # Without parallax, nothing would ease these back.
    leaning = (f"field.{name}_{axis}" for name in ("lean", "leaning") for axis in "xy")
    kept = {name: number(name) * (number("field.parallax") > 0) for name in leaning}
    return Results(numbers={f"style.{name}": value for name, value in numbers.items()} | kept)


def sample_ramp(source: Source) -> Results:
    """For the painter of a map of density."""
    levels = np.linspace(0, 1, RAMP_STOPS, dtype=np.float32)
    return Results(
        numbers={f"style.ramp{i}": pack(*ramp(source, at)) for i, at in enumerate(levels)}
    )


def follow_pointer(source: Source) -> Results:
    """Eases how far the nearest particles are drawn from their places. It runs at every step."""
    numbers: dict[str, Value] = {}
    for axis, side in (("x", "width"), ("y", "height")):
        away = source.number(f"field.pointer_{axis}") - source.number(f"field.{side}") / 2
        goal = -_POINTER_SHARE * source.number("field.parallax") * away
        goal = np.where(source.number("field.has_pointer") > source.number("field.still"), goal, 0)
        now = source.number(f"field.lean_{axis}")
        move = np.where(abs(goal - now) > 0.01, _EASING * (goal - now), goal - now)
        numbers |= {f"field.lean_{axis}": now + move, f"field.leaning_{axis}": move}
    return Results(numbers=numbers)


def follow_haloes(source: Source) -> Results:
    """Eases how faint the rest of the page is, as a halo comes into view or leaves."""
    quiet, goal = source.number("field.quiet"), np.minimum(source.number("field.haloes"), 1)
    rate = np.where(source.number("field.step") < 30, np.float32(1), np.float32(0.02))
    return Results(numbers={"field.quiet": quiet + np.clip(goal - quiet, -rate, rate)})
