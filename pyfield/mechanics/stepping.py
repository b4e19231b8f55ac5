"""One step of a scene, divided where a force changes too quickly for one step of Velocity Verlet.

Verlet's error is a series in even powers of its step. So a span is crossed in 1, 2, 3... steps, and
the results are extrapolated to a step of zero, as in the method of Bulirsch and Stoer. Where they
do not come to agree, as at a bounce or beside a sun, the span is halved.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..compiler.graph import Value
from .arrays import Flags, Floats
from .motion import Motion, Move, State

_GENTLE = 2e-3  # For a spring this is (ω·dt)², and its energy is then within a quarter of it.
_TOLERANCE = 1e-6  # Of the velocity, between the last two extrapolations.
_MOST_RUNS = 5
_MOST_MOVES = 1_000  # For one mover in one step, and five times that for all together.
_SHORTEST = 2.0**-40  # Of a step.


class _Piece(NamedTuple):
    """A part of the step that `movers` cross by extrapolating so many `runs`."""

    offset: float
    start: State
    runs: int
    movers: Flags


class Step:
    """From `start` to `end`. `lost` are the columns of the movers that it could not follow."""

    def __init__(self, motion: Motion, start: State, dt: float, time: float) -> None:
        self.motion, self.start, self.dt = motion, start, dt
        self.lost: list[int] = []
        self._pieces: list[_Piece] = []
        move = motion.advance(start, dt, time)
        self.end, self.impact = move.end, move.impact
        if motion.has_forces and (rough := _is_rough(start, move, dt) & ~motion.lost).any():
            self._moves, self._all_moves = np.zeros(len(rough)), 0
            self._speed = _speeds(start, dt) + 1e-9 * _speeds(move.end, 0)
            if self.impact is not None:
                self.impact = np.where(rough, np.inf, self.impact)
            self.end = _choose(rough, self._cross(start, 0, dt, rough), move.end)

    def at(self, span: Value) -> State:
        """So far into the step: one number, or one for each mover."""
        state = self.motion.advance(self.start, span, self.start.time + span).end
        done: Value = False
        for offset, start, runs, movers in reversed(self._pieces):
            if (here := movers & (span > offset) & np.logical_not(done)).any():
                row: list[Floats] = []
                for _ in range(runs):
                    row, _ = self._extrapolate(start, np.maximum(span - offset, 0), row)
                state, done = _choose(here, _unpack(row[-1], start), state), done | here
        return state

    def _cross(self, start: State, offset: float, span: float, movers: Flags) -> State:
        move = self.motion.carry(start, start.carrier, span, start.time + span)
        end, row = move.end, [_pack(move.end)]
        left, hopeful = movers.copy(), movers & ~_landed(move)
        error: Value = np.inf
        moves = 1
        while hopeful.any() and len(row) < _MOST_RUNS:
            row, landed = self._extrapolate(start, span, row)
            moves += len(row)
            state = _unpack(row[-1], start)
            doubt = abs(row[-1] - row[-2])
            speed = _speeds(start, span) + _speeds(state, span) + 1e-300
            before, error = error, (np.maximum(doubt[:3] / span, doubt[3:6]) / speed).max(axis=0)
            hopeful &= ~landed
            if (agreed := hopeful & (error < _TOLERANCE)).any():
                self._pieces.append(_Piece(offset, start, len(row), agreed))
                end, left = _choose(agreed, state, end), left & ~agreed
            hopeful &= ~agreed & (error < before / 8)
        self._moves += moves * movers
        self._all_moves += moves
        if not left.any():
            return end

        # What is not smooth is crossed in one plain step, once that is short enough.
        is_short = _is_gentle(start, move, span, self._speed + _speeds(start, span))
        is_spent = self._all_moves > 5 * _MOST_MOVES or span < _SHORTEST * self.dt
        lost = left & ~is_short & ((self._moves > _MOST_MOVES) | is_spent)
        self.lost += np.flatnonzero(lost & ~self.motion.lost).tolist()
        self.motion.lost |= lost
        if (plain := left & (is_short | lost)).any():
            self._pieces.append(_Piece(offset, start, 1, plain))
            if move.impact is not None and self.impact is not None:
                landing = np.where(plain, offset + move.impact, np.inf)
                self.impact = np.minimum(landing, self.impact)
        if (left := left & ~plain).any():
            middle = self._cross(start, offset, span / 2, left)
            end = _choose(left, self._cross(middle, offset + span / 2, span / 2, left), end)
        return end

    def _extrapolate(
        self, start: State, span: Value, row: list[Floats]
    ) -> tuple[list[Floats], Flags]:
        """The next row of Neville's table, from one more step than `row` took, and who landed."""
        count, state = len(row) + 1, start
        landed = np.zeros(start.seen.shape[1], bool)
        for index in range(1, count + 1):
            time = start.time + span * (index / count)
            move = self.motion.carry(state, state.carrier, span / count, time)
            state, landed = move.end, landed | _landed(move)
        new = [_pack(state)]
        for order, old in enumerate(row, 1):
            new.append(new[-1] + (new[-1] - old) / ((count / (count - order)) ** 2 - 1))
        return new, landed


def _speeds(state: State, span: float) -> Floats:
    """What an error along each axis is compared with. The rounding of a place counts too."""
    speeds: Floats = abs(state.carrier[3:]) + abs(state.acceleration) * span
    return speeds + 1e-9 / span * abs(state.carrier[:3]) if span else speeds


def _is_rough(start: State, move: Move, dt: float) -> Flags:
    """It reads the same backwards, so a reversed run is divided at the same steps."""
    size, push = (
        abs(start.carrier) + abs(move.end.carrier),
        start.acceleration + move.end.acceleration,
    )
    return ~_is_gentle(start, move, dt, (size[3:] + abs(push) * dt + 1e-9 / dt * size[:3]) / 2)


def _is_gentle(start: State, move: Move, span: float, speed: Floats) -> Flags:
    jolt = abs(move.end.acceleration - start.acceleration) * span
    gentle = jolt <= _GENTLE * speed
    if move.guessed is not None:  # Under a strong drag, even a tiny error grows at each step.
        gentle &= abs(move.end.acceleration - move.guessed) * span <= 0.2 * jolt + 1e-7 * speed
    return np.asarray(gentle.all(axis=0))


def _landed(move: Move) -> Value:
    return np.False_ if move.impact is None else move.impact < np.inf


def _pack(state: State) -> Floats:
    return np.concatenate((state.carrier, state.acceleration, state.work))


def _unpack(table: Floats, start: State) -> State:
    """Without its time, which `_choose` takes from elsewhere."""
    return start._replace(
        seen=table[:6], carrier=table[:6], acceleration=table[6:9], work=table[9:]
    )


def _choose(movers: Flags, one: State, other: State) -> State:
    """`one` for these movers, and `other` for the rest."""
    return State(other.time, *(np.where(movers, *p) for p in zip(one[1:], other[1:], strict=True)))
