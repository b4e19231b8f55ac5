"""Notice a user's law whose result depends on more than its arguments."""

from __future__ import annotations

from functools import cache
from weakref import WeakSet

from ..compiler.purity import Inputs
from .declarations import Declaration

fickle: WeakSet[Declaration] = WeakSet()


@cache
def inputs_of(declaration: Declaration) -> Inputs:
    return Inputs(declaration.law)


def has_changed(declaration: Declaration) -> bool:
    if inputs_of(declaration).changed():
        fickle.add(declaration)
    return declaration in fickle
