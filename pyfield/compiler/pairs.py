"""Apply a recipe to nearby particles a pair at a time, each pair after the one before."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from itertools import islice

import numpy as np

from .compiled import Host, address_of, compiler
from .emitter import HEADER_BYTES
from .graph import Value
from .neighbours import disjoint_rounds, near_pairs
from .pair_loop import CELLS_PER_ROW, JOB, pair_module
from .stage import Floats, Recipe, Stage, Uniforms

# In a crowd, pairs past these bounds wait for a later step.
_CANDIDATES_EACH_WAY, _ROUNDS = 3, 2
_FIRST_WORD = HEADER_BYTES // 4


@cache
def _loop_slot(host: Host, columns: int) -> int:
    return host.load(pair_module(columns))


class Pairs:
    """The recipe reads and writes `a_<name>` and `b_<name>` for each of `columns`, x and y first.

    Only particles that are not 0 in `members` take part.
    """

    def __init__(
        self,
        recipe: Recipe,
        columns: Mapping[str, Floats],
        members: Floats,
        uniforms: Mapping[str, Uniforms],
        *,
        kernels: bool,
    ) -> None:
        self._columns, self._members = columns, members
        names = [f"{side}_{name}" for side in "ab" for name in columns]
        self._lanes = np.ones((len(names), 4), np.float32)
        self._stage = Stage(recipe, lambda name: self._lanes[names.index(name)], uniforms)
        if kernels:
            compiler.bind(self._stage)
        if self._stage.record and compiler.host:
            room = min(len(members), *map(len, columns.values()))
            self._chain = np.zeros(room, np.uint32)
            self._cells = np.zeros(1 << max(room, 2 * CELLS_PER_ROW + 3).bit_length(), np.uint32)
            arrays = {"members": members, "cells": self._cells, "chain": self._chain}
            words = {name: address_of(array) for name, array in arrays.items()}
            words |= {"kernel": self._stage.record.address, "lanes": address_of(self._lanes)}
            words["mask"] = len(self._cells) - 1
            header = (_loop_slot(compiler.host, len(columns)), 0, 0, 0)
            job = (*header, *(words.get(n, 0) for n in JOB), *map(address_of, columns.values()))
            self._job = np.array(job, np.uint32)
            self._entry = np.array([address_of(self._job)], np.uint32)
            self._entry_address = address_of(self._entry)

    def run(self, count: int, radius: float, *, exact: bool) -> None:
        """Unless `exact`, each particle meets a bounded number of others."""
        if exact or not (self._stage.record and compiler.host):
            self._run_numpy(count, radius, exact)
            return
        self._cells.fill(0)
        self._job[_FIRST_WORD + JOB.index("bytes")] = 4 * min(count, len(self._chain))
        self._job.view(np.float32)[_FIRST_WORD + JOB.index("radius")] = radius
        compiler.host.drive(self._entry_address, self._entry_address + 4, 0, 0, 0)

    def _run_numpy(self, count: int, radius: float, exact: bool) -> None:
        members = np.flatnonzero(self._members[:count])
        x, y = (column[members] for column in islice(self._columns.values(), 2))
        i, j = near_pairs(x, y, radius, None if exact else _CANDIDATES_EACH_WAY)
        both = _Both(self._columns, self._stage.uniforms, members[i], members[j])
        with np.errstate(all="ignore"):
            # Rounds are few, so none should be spent on a pair that is near but does nothing.
            trial = self._stage.recipe(both).writes
            acts = np.any([value != both.column(name) for name, value in trial.items()], axis=0)
            rounds = disjoint_rounds(i[acts], j[acts], len(members))
            for a, b in islice(rounds, None if exact else _ROUNDS):
                both.sides = {"a": members[a], "b": members[b]}
                for name, value in self._stage.recipe(both).writes.items():
                    self._columns[name[2:]][both.sides[name[0]]] = value


class _Both:
    def __init__(
        self, columns: Mapping[str, Floats], uniforms: Mapping[str, Uniforms], a: Value, b: Value
    ) -> None:
        self._columns, self._uniforms = columns, uniforms
        self.sides = {"a": a, "b": b}

    def column(self, name: str) -> Value:
        return self._columns[name[2:]][self.sides[name[0]]]

    def uniform(self, name: str) -> Value:
        block, entry = name.split(".", 1)
        return self._uniforms[block][entry]
