"""Formations: the ambient motion that biases a whole field."""

from __future__ import annotations

from typing import NamedTuple


class Formation(NamedTuple):
    drift: float = 0.0
    wander: float = 0.0
    orbit: float = 0.0
    spread: float = 0.0
    pull: float = 0.0
    # Scales what keeps a long-running field alive: halos around wells, bands instead of lines.
    ambience: float = 1.0


FORMATIONS = {
    "ambient": Formation(wander=1, orbit=0.1),
    "wells": Formation(wander=0.7, orbit=0.85),
    "lanes": Formation(drift=0.55, wander=0.5),
    "scatter": Formation(wander=1.7, spread=0.6),
    "accretion": Formation(wander=0.6, orbit=0.4, pull=0.6),
    "none": Formation(ambience=0),
}
SUMMARIES = {
    "ambient": "A slow, even wander.",
    "wells": "Particles orbit whatever attracts them.",
    "lanes": "A steady drift to the right.",
    "scatter": "Restless, with each particle drawn back to a home of its own.",
    "accretion": "Everything falls toward the first sink.",
    "none": "No ambient motion, halos or renewal: the laws and nothing else.",
}
