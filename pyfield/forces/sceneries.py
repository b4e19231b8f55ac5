"""Sceneries: ready-made sets of options, with forces that act on the whole field.

A page runs them before Python has loaded, so their forces are kernels alone and their values are
in plain spelling.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple


class Scenery(NamedTuple):
    summary: str
    # As on the script tag, without "data-".
    options: Mapping[str, str]
    # The attributes of bodies that are as large as the field.
    bodies: tuple[Mapping[str, str], ...] = ()


SCENERIES = {
    "snow": Scenery(
        "Soft flakes that drift down and settle on walls.",
        {
            "count-factor": "0.6",
            "color": "#8fb2e0 #a9c4ea #7aa2d8",
            "dark-color": "#ffffff #e3edff",
            "size": "1.2 3.4",
            "opacity": "0.7 1",
            "depth": "0.85",
            "parallax": "0.3",
            "warmth": "0",
        },
        ({"body": "drift settle", "strength": "0.046", "angle": "84", "life": "800"},),
    ),
    "rain": Scenery(
        "Slanting rain that splashes on walls.",
        {
            "count-factor": "0.4",
            "color": "#4f76ad #7394c2",
            "dark-color": "#a9c6f0 #d3e3fa",
            "shape": "streak",
            "turn": "follow",
            "size": "7 19",
            "opacity": "0.35 0.85",
            "max-speed": "18",
            "depth": "0.6",
            "warmth": "0",
        },
        (
            {
                "body": "drift settle",
                "strength": "0.18",
                "angle": "100",
                "sway": "0",
                "life": "0",
                "depth": "0",
            },
        ),
    ),
    "stars": Scenery(
        "A twinkling sky that slides slowly by.",
        {
            "count-factor": "0.5",
            "color": "#4a55b8 #7a6ad0 #d69a1e #3f7fcf",
            "dark-color": "#ffffff #cfe0ff #ffe9c2 #a9c2ff",
            "shape": "glow glow glow glow glow glow glow sparkle",
            "turn": "none",
            "size": "3.5 10",
            "opacity": "0.8 1",
            "twinkle": "0.6",
            "depth": "0.4",
            "parallax": "0.4",
            "damping": "0.85",
            "warmth": "0",
        },
        ({"body": "drift", "strength": "0.005", "angle": "190", "sway": "0"},),
    ),
    "fireflies": Scenery(
        "Warm lights that wander, flare and go dark.",
        {
            "count-factor": "0.08",
            "color": "#e0a000 #9db300 #eb8f00",
            "dark-color": "#f4ff7a #ffe066 #c6ff6b",
            "shape": "glow",
            "turn": "none",
            "size": "12 30",
            "opacity": "1",
            "twinkle": "0.95",
            "depth": "0.5",
            "parallax": "0.3",
            "warmth": "0",
        },
        ({"body": "drift", "strength": "0", "sway": "0.04", "period": "420"},),
    ),
    "bubbles": Scenery(
        "Bubbles that wobble upward.",
        {
            "count-factor": "0.07",
            "color": "#2f9fd8 #4fb8c9 #7f8fe6",
            "dark-color": "#9fe0ff #b8fff0 #c9c8ff",
            "shape": "bubble",
            "turn": "sway",
            "size": "4 28",
            "depth": "0.4",
            "opacity": "0.55 0.95",
            "warmth": "0",
        },
        ({"body": "drift settle", "strength": "0.013", "angle": "-90", "life": "120"},),
    ),
    "embers": Scenery(
        "Sparks that rise from below, flicker and die.",
        {
            "count-factor": "0.5",
            "color": "#e8420e #f57c00 #c92a0a",
            "dark-color": "#ff7a2b #ffb347 #ff4d1f #ffd98a",
            "size": "0.8 2.4",
            "opacity": "0.8 1",
            "trail": "0.7",
            "bloom": "1.6",
            "glow": "0.5",
            "depth": "0.6",
            "twinkle": "0.4",
            "warmth": "0",
        },
        (
            {
                "body": "drift settle",
                "strength": "0.085",
                "angle": "-82",
                "sway": "0.05",
                "period": "170",
                "fade": "1",
                "life": "40",
            },
            {"body": "curl", "strength": "0.7", "scale": "200"},
        ),
    ),
    "leaves": Scenery(
        "Autumn leaves that tumble down and gather on walls.",
        {
            "count-factor": "0.08",
            "color": "#d9641e #e8a020 #b5371c #a8742a #9a9a2a",
            "dark-color": "#f07f2e #f5b83d #d9502e #c98f3d #b5b53d",
            "shape": "leaf",
            "turn": "tumble",
            "size": "9 19",
            "blend": "normal",
            "depth": "0.4",
            "opacity": "0.85 1",
            "warmth": "0",
        },
        (
            {
                "body": "drift settle",
                "strength": "0.016",
                "angle": "70",
                "life": "500",
                "sway": "0.06",
            },
        ),
    ),
    "network": Scenery(
        "Wandering points, joined by lines when they are near.",
        {
            "count-factor": "0.13",
            "render": "links",
            "color": "#3a58e8 #108ce0",
            "dark-color": "#8fb0ff #60d4fa",
            "size": "1.5 3.5",
            "opacity": "0.85 1",
            "link-distance": "150",
            "link-width": "1.4",
        },
        ({"body": "drift", "strength": "0", "sway": "0.02", "period": "900"},),
    ),
    "fireworks": Scenery(
        "Rockets that climb and burst.",
        {
            "count-factor": "0",
            "color": "#e8234f #f08c00 #1f7ae8 #9b30e0 #00a36c",
            "dark-color": "#ff5c7a #ffc94d #5cb8ff #c98cff #5cf0b0",
            "size": "1 1.8",
            "trail": "1.3",
            "bloom": "1",
            "opacity": "1",
            "glow": "0.2",
            "twinkle": "0.2",
            "warmth": "0.7",
        },
        (
            # Periods with no common factor, so that the show does not repeat. There are three, each
            # over a second, so that no second has more than three flashes.
            {"body": "fireworks", "every": "67", "room": "1200"},
            {"body": "fireworks", "every": "89"},
            {
                "body": "fireworks",
                "every": "137",
                "strength": "1.4",
                "sparks": "340",
                "room": "1600",
            },
            {"body": "drift", "strength": "0.022", "sway": "0"},
        ),
    ),
    "silk": Scenery(
        "Fine threads that weave a waving band.",
        {
            "count-factor": "5",
            "color-by": "z",
            "colormap": "#10c8e0 #2f7bff #7a4dff #e040c8 #ff5a7a #ffa63d",
            "size": "0.6 0.8",
            "opacity": "0.08 0.42",
            "trail": "6",
            "bloom": "0.6",
            "warmth": "0",
        },
        ({"body": "ribbon"},),
    ),
    "dust": Scenery(
        "Slow motes that drift in and out of focus.",
        {
            "count-factor": "0.45",
            "color": "#c08a3e #a98a68 #8794b8",
            "dark-color": "#ffe2b0 #fff4de #ffc98a",
            "size": "0.7 5",
            "opacity": "0.45 0.95",
            "depth": "1",
            "parallax": "0.5",
            "bloom": "0.6",
            "twinkle": "0.35",
            "warmth": "0",
        },
        (
            {"body": "drift", "strength": "0.002", "sway": "0.004", "period": "900", "bob": "1"},
            {"body": "curl", "strength": "0.2", "scale": "360"},
        ),
    ),
    "smoke": Scenery(
        "Wisps that rise, curl and thin out.",
        {
            "count-factor": "0",
            "color": "#3f56a8 #6050b0",
            "dark-color": "#b8c8f0 #cfc8f5",
            "size": "0.9",
            "opacity": "0.05 0.15",
            "trail": "3",
            "bloom": "1",
            "warmth": "0",
        },
        (
            {"body": "plume", "place": "0.16", "strength": "4", "life": "1000"},
            {"body": "plume", "place": "0.46", "strength": "2.5", "life": "700"},
            {"body": "plume", "place": "0.8", "strength": "4", "life": "1100"},
            {"body": "drift", "strength": "0.05", "angle": "-90", "sway": "0.004"},
            {"body": "curl", "strength": "0.85", "scale": "280"},
            {"body": "curl", "strength": "0.45", "scale": "90"},
        ),
    ),
    "hyperspace": Scenery(
        "Stars that streak past from the middle.",
        {
            "count-factor": "1",
            "color": "#3a58e8 #764cec #108ce0",
            "dark-color": "#ffffff #9fc0ff #78dcff #b9a0ff",
            "size": "0.7 1.5",
            "opacity": "0.7 1",
            "trail": "0.7",
            "depth": "0.45",
            "max-speed": "60",
            "warmth": "0",
        },
        ({"body": "rush", "strength": "1.6"},),
    ),
}
