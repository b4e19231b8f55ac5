"""Motion over the plane z = 0: bounces, sliding and sticking.

Velocity Verlet is a step at constant acceleration followed by a correction of the velocity. At
constant acceleration the moments of impact and of stopping have closed forms, so a bounce keeps
its height and a slide its length whatever the time step.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .arrays import Flags, Floats

_TINY = 1e-300
_ROUNDING = 1e-6  # Metres. A mover that was stopped at z = 0 may be this far past it.


@dataclass(frozen=True)
class Ground:
    restitution: float
    friction: float
    shortest_hop: float  # Seconds. Ever smaller bounces would never end.

    def glide(self, p: Floats, v: Floats, a: Floats, span: float | Floats) -> Floats:
        """Advance `p` and `v` in place at the free acceleration `a`. Gives the times of impact."""
        under = below(p)
        if not under.any():
            return self._glide(p, v, a, span)
        # It holds only what is above it. To lift the rest would be a jump.
        free_p, free_v = p + (v + 0.5 * a * span) * span, v + a * span
        impact = self._glide(p, v, a, span)
        np.copyto(p, free_p, where=under)
        np.copyto(v, free_v, where=under)
        return np.where(under, np.inf, impact)

    def _glide(self, p: Floats, v: Floats, a: Floats, span: float | Floats) -> Floats:
        left = np.zeros(p.shape[1]) + span
        p[2] = np.maximum(p[2], 0)
        impact = time_to_impact(p, v, a)
        # A span that is meant to end at the impact does so, whatever the rounding.
        left = np.where(abs(impact - left) < 1e-12 * self.shortest_hop, impact, left)
        landing = impact <= left
        self._fly(p, v, a, left, impact)
        if landing.any():
            self._fly(p, v, a, left, time_to_impact(p, v, a))
        for _ in range(2):  # A push may stop a slide and then start one the other way.
            if left.any():
                self._slide(p, v, a, left)
        return np.where(landing, impact, np.inf)

    def correct(
        self, p: Floats, v: Floats, before: Floats, after: Floats, span: float | Floats
    ) -> Floats:
        """The velocity after Verlet's correction for the change in free acceleration."""
        airborne = v + (after - before) * (0.5 * span)
        down = resting(p, v, before)
        if not down.any():
            return airborne
        change = self.acceleration(p, v, after) - self.acceleration(p, v, before)
        sliding = v + change * (0.5 * span)
        onward = (sliding[:2] * v[:2]).sum(axis=0) > 0
        return np.where(down, np.where(onward, sliding, v), airborne)

    def acceleration(self, p: Floats, v: Floats, a: Floats) -> Floats:
        """The free acceleration `a` with the normal force and friction added."""
        down = resting(p, v, a)
        if not down.any():
            return a
        grip = self.friction * -a[2]
        speed, push = np.hypot(v[0], v[1]), np.hypot(a[0], a[1])
        sliding = a[:2] - grip * (v[:2] / np.maximum(speed, _TINY))
        starting = np.maximum(push - grip, 0) * (a[:2] / np.maximum(push, _TINY))
        supported = np.zeros_like(a)
        supported[:2] = np.where(speed > 0, sliding, starting)
        return np.where(down, supported, a)

    def _fly(self, p: Floats, v: Floats, a: Floats, left: Floats, impact: Floats) -> None:
        span = np.where(resting(p, v, a), 0, np.minimum(left, impact))
        bouncing = impact < left
        p += (v + 0.5 * a * span) * span
        v += a * span
        p[2] = np.where(impact <= left, 0, np.maximum(p[2], 0))
        left -= span
        if bouncing.any():
            rebound = -self.restitution * v[2]
            rebound[2 * rebound <= -a[2] * self.shortest_hop] = 0
            v[2] = np.where(bouncing, rebound + 0.0, v[2])

    def _slide(self, p: Floats, v: Floats, a: Floats, left: Floats) -> None:
        net = self.acceleration(p, v, a)
        squared = v[0] ** 2 + v[1] ** 2
        braking = -(net[:2] * v[:2]).sum(axis=0)
        stops = resting(p, v, a) & (a[2] * self.friction < 0) & (squared < braking * left)
        span = np.where(stops, squared / np.maximum(braking, _TINY), left)
        p += (v + 0.5 * net * span) * span
        v += net * span
        v[:, stops] = 0
        p[2] = np.maximum(p[2], 0)
        left -= span


def below(p: Floats) -> Flags:
    under: Flags = p[2] < -_ROUNDING
    return under


def resting(p: Floats, v: Floats, a: Floats) -> Flags:
    """Which movers lie on the ground and are not being lifted off it."""
    down: Flags = (p[2] <= 0) & ~below(p) & (v[2] == 0) & (a[2] <= 0)
    return down


def time_to_impact(p: Floats, v: Floats, a: Floats) -> Floats:
    """Seconds until each mover comes down to z = 0, or infinity."""
    z, vz, az = p[2], v[2], a[2]
    root = np.sqrt(vz * vz - 2 * az * z)
    # Two forms of one root, each free of cancellation on its side.
    time = np.where(vz < 0, 2 * z / (root - vz), (vz + root) / -az)
    return np.where((time >= 0) & ((vz < 0) | (az < 0)) & ~resting(p, v, a), time, np.inf)
