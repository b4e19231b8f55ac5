"""What defines a scene and each of its movers, with the defaults and bounds."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..errors import PyfieldError
from ..formulas import Formula
from ..limits import check_limit
from ..markup.colors import Color, read_color
from ..markup.readers import FARTHEST, PIXELS, Reader, one_of, several
from ..markup.values import quote, read_flag
from .quantities import (
    DURATIONS,
    KILOGRAMS,
    METRES,
    METRES_PER_SECOND,
    METRES_PER_SECOND_SQUARED,
    quantity,
)
from .reading import Formulas, read_formulas, under

MAX_MOVERS = 1_000
MAX_FORCES = 32
MAX_TRAIL_SECONDS = 30.0
MAX_NAME_LENGTH = 100

# Mid-tones, which read on white and on black alike.
GRAY: Color = (128, 134, 150)
PALETTE: tuple[Color, ...] = (
    (59, 130, 246),
    (244, 114, 54),
    (16, 185, 129),
    (236, 72, 153),
    (139, 92, 246),
    (234, 179, 8),
    (6, 182, 212),
)


@dataclass(frozen=True)
class SceneSettings:
    gravity: float = 9.80665
    dt: float = 0.01
    ground: bool = False
    friction: float = 0.2
    restitution: float = 0.0


@dataclass(frozen=True)
class MoverSettings:
    """`position` and `velocity` are those of the launch."""

    name: str
    color: Color
    mode: str = "dynamic"
    position: tuple[float, ...] = (0.0, 0.0, 0.0)
    velocity: tuple[float, ...] = (0.0, 0.0, 0.0)
    mass: float = 1.0
    forces: tuple[Formulas, ...] = ()
    path: Formulas = (Formula(0), Formula(0), Formula(0))
    radius: float = 7.0
    trail: float = 3.0


def read_name(value: object) -> str:
    name = str(value).strip()
    check_limit(len(name), MAX_NAME_LENGTH, "characters in a name")
    if not name or re.search(r"[\x00-\x1f\ud800-\udfff]", name):
        raise PyfieldError(f"{quote(ascii(name)[1:-1])} is not a name; use one line of text")
    return name


def read_forces(value: object, constants: Mapping[str, float]) -> tuple[Formulas, ...]:
    if not isinstance(value, list | tuple) or any(isinstance(force, str) for force in value):
        raise PyfieldError(f'{quote(value)} is not a list of forces, such as [("-x", "0", "0")]')
    check_limit(len(value), MAX_FORCES, "forces on one mover")
    forces = []
    for index, force in enumerate(value):
        with under(index):
            forces.append(read_formulas(force, constants))
    return tuple(forces)


def scene_readers(constants: Mapping[str, float]) -> dict[str, Reader[Any]]:
    return {
        "gravity": quantity(-1e6, 1e6, METRES_PER_SECOND_SQUARED, constants),
        "dt": quantity(1e-9, 1e6, DURATIONS, constants),
        "ground": read_flag,
        "friction": quantity(0, 100, {}, constants),
        "restitution": quantity(0, 1, {}, constants),
    }


def mover_readers(constants: Mapping[str, float]) -> dict[str, Reader[Any]]:
    return {
        "name": read_name,
        "color": read_color,
        "mode": one_of("mode", "dynamic", "kinematic"),
        "position": several(3, quantity(-FARTHEST, FARTHEST, METRES, constants)),
        "velocity": several(3, quantity(-FARTHEST, FARTHEST, METRES_PER_SECOND, constants)),
        "mass": quantity(1e-40, 1e40, KILOGRAMS, constants),
        "forces": partial(read_forces, constants=constants),
        "path": partial(read_formulas, constants=constants),
        "radius": quantity(0, 200, PIXELS, constants),
        "trail": quantity(0, MAX_TRAIL_SECONDS, DURATIONS, constants),
    }


SCENE_READERS, MOVER_READERS = scene_readers({}), mover_readers({})
