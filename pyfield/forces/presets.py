"""Presets: several bodies stacked on one box."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple


class Entry(NamedTuple):
    force: str
    values: Mapping[str, float]
    always_engaged: bool = False


class Preset(NamedTuple):
    summary: str
    entries: tuple[Entry, ...]


def _entry(force: str, strength: float, reach: float, **more: float) -> Entry:
    return Entry(force, {"strength": strength, "range": reach, **more})


def _preset(summary: str, *entries: Entry) -> Preset:
    return Preset(summary, entries)


_SPRAY = {"life": 170, "speed": 9, "spread": 34}

PRESETS = {
    "blackhole": _preset(
        "Winds particles in, swallows them, and throws them all out when it is full.",
        _entry("attract", 1.4, 340),
        _entry("swirl", 1, 300),
        Entry("sink", {"absorb": 42, "patience": 630}),
        _entry("lens", 0.5, 380, core=0.95),
    ),
    "whitehole": _preset(
        "Pours out light and drives everything away, with a wind to one side.",
        _entry("repel", 1.4, 340),
        _entry("stream", 0.6, 300),
        Entry("spawn", {"strength": 0.5, "life": 60, "spread": 180}, always_engaged=True),
    ),
    "star": _preset(
        "Gravity pulling in and heat pushing out.",
        _entry("gravity", 300, 320, grip=0.55),
        _entry("thermal", 1, 220),
    ),
    "quasar": _preset(
        "A black hole with a jet from each pole.",
        _entry("attract", 0.7, 340),
        _entry("swirl", 1.2, 300),
        Entry("sink", {"absorb": 40}),
        _entry("lens", 0.5, 380, core=0.93),
        _entry("jet", 2.5, 280, angle=-90, focus=1, side=-1),
        _entry("jet", 2.5, 280, angle=90, focus=1, side=1),
    ),
    "galaxy": _preset("A spiral of stars that turns slowly.", _entry("spiral", 1, 400)),
    "globe": _preset("A turning ball of dots that fills the box.", Entry("sphere", {})),
    "nebula": _preset(
        "A warm, restless cloud in which large particles rise and small ones sink.",
        Entry("attract", {"strength": 0.13, "range": 260}, always_engaged=True),
        _entry("curl", 3.2, 380, scale=150),
        _entry("thermal", 0.002, 320),
        _entry("viscosity", 0.5, 320),
        _entry("buoyancy", 0.12, 240),
    ),
    "tornado": _preset(
        "A vortex with an updraught.",
        _entry("swirl", 1.6, 300),
        _entry("stream", 0.8, 280, angle=-90),
        _entry("viscosity", 0.3, 300),
    ),
    "fountain": _preset(
        "A spray that rises and falls in an arc.",
        Entry("spawn", {"strength": 1.2, "angle": -90, **_SPRAY}, always_engaged=True),
        _entry("stream", 0.2, 420, angle=90),
    ),
}
