"""Parsed formulas and conditions, ready to be evaluated."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from ..compiler.graph import Expression, Value, in_order
from ..errors import PyfieldError
from ..markup.values import quote
from .parser import Parsed, parse
from .tokens import Language
from .vocabulary import VARIABLES, function_of, operate

NO_CONSTANTS: Mapping[str, float] = {}


class Evaluator:
    """A graph put in order once, because a mover evaluates the same one at every step."""

    def __init__(self, root: Expression) -> None:
        nodes = in_order([root])
        slot = {node: index for index, node in enumerate(nodes)}
        self.names = frozenset(node.value for node in nodes if node.op == "variable")
        self._slots = [node.value for node in nodes]
        self._inputs = [(slot[node], node.value) for node in nodes if node.op == "variable"]
        self._steps = [
            (slot[node], function_of(node.op), [slot[arg] for arg in node.args])
            for node in nodes
            if node.args
        ]

    def run(self, variables: Mapping[str, Value]) -> Value:
        slots = self._slots.copy()
        for index, name in self._inputs:
            slots[index] = variables[name]
        for index, ufunc, args in self._steps:
            slots[index] = ufunc(*[slots[arg] for arg in args])
        return slots[-1]


class Formula:
    """Call it with numbers or arrays for `t x y z vx vy vz`. Those left out are 0.

    `reading` is the formula as it was read, and `notes` says where that may be a surprise.
    With `units`, as in a scene, a number may have one.
    """

    def __init__(
        self,
        text: str | float,
        constants: Mapping[str, float] = NO_CONSTANTS,
        *,
        units: bool = False,
    ) -> None:
        self.text = text if isinstance(text, str) else str(text).removesuffix(".0")
        parsed, self.program = _compile(self.text, tuple(constants.items()), units=units)
        self.graph, _, self.reading, self.notes, self.constants, _ = parsed
        self._warned = False

    @property
    def names(self) -> frozenset[str]:
        """The variables that it reads."""
        return self.program.names

    @property
    def is_zero(self) -> bool:
        return self.graph.op == "constant" and self.graph.value == 0

    @property
    def not_finite(self) -> str:
        """What to report when it has no finite value."""
        return f"the formula {quote(self.text)} gave a value that is not finite, which counts as 0"

    def positional_part(self) -> Evaluator | None:
        """The terms that read neither time nor velocity: `-4x` of `-4x - 0.2vx + cos(t)`."""
        parts: dict[Expression, Expression | None] = {}
        for node in in_order([self.graph]):
            parts[node] = _positional(node, [parts[arg] for arg in node.args])
        part = parts[self.graph]
        return None if part is None or _is_left_over(part, self.graph) else Evaluator(part)

    def __call__(self, **variables: Value) -> Value:
        if unknown := sorted(variables.keys() - set(VARIABLES)):
            raise PyfieldError(f"a formula has no {quote(unknown[0])}; use {', '.join(VARIABLES)}")
        given = {name: np.asarray(value, np.float64) for name, value in variables.items()}
        shape = np.broadcast_shapes(*(value.shape for value in given.values()))
        with np.errstate(all="ignore"):
            result = np.broadcast_to(self.program.run(dict.fromkeys(VARIABLES, 0.0) | given), shape)
        finite = np.isfinite(result)
        if not (self._warned or finite.all()):
            self._warned = True
            warnings.warn(self.not_finite, RuntimeWarning, stacklevel=2)
        result = np.where(finite, result, 0.0)
        return result if shape else float(result)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and other.text == self.text and other.graph is self.graph

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return f"formula({self.text!r})"


class Condition:
    """Comparisons joined by `and` and `or`. It may also read `speed`."""

    def __init__(self, text: str, constants: Mapping[str, float] = NO_CONSTANTS) -> None:
        parsed = parse(text, Language((*VARIABLES, "speed"), constants, {}), compares=True)
        logic, comparisons, self.reading, self.notes, self.constants, _ = parsed
        self.text = text
        self.relations = [comparison.relation for comparison in comparisons]
        self.margins = [Evaluator(comparison.margin) for comparison in comparisons]
        self.names = frozenset[str]().union(*(margin.names for margin in self.margins))
        self._logic = Evaluator(logic)

    def holds(self, truths: Sequence[Value]) -> Value:
        """The whole condition, given whether each of its comparisons holds."""
        return self._logic.run({str(index): truth for index, truth in enumerate(truths)})

    def needs_negative(self, name: str) -> bool:
        """Whether it can hold only while the variable `name` is below zero, as `z < 0` can."""
        probes = np.array([-1e9, 0, *(10 ** np.arange(-6, 9.1, 0.25))])
        possible = []
        for relation, margin in zip(self.relations, self.margins, strict=True):
            if margin.names != {name}:
                possible.append(True)
                continue
            with np.errstate(all="ignore"):
                sign = np.sign(margin.run({name: probes}))
            # Equality holds on passing through.
            holds = sign * sign[1] <= 0 if relation == "equal" else getattr(np, relation)(sign, 0)
            possible.append(holds[1:].any() or not holds[0])
        return not self.holds(possible)


def formula(text: str | float, constants: Mapping[str, float] = NO_CONSTANTS) -> Formula:
    """Parse a formula, as in `formula("2*cos(t)")(t=1.0)`. A mistake raises `FormulaError`."""
    return Formula(text, constants)


def parse_number(text: str, constants: Mapping[str, float], units: Mapping[str, float]) -> Parsed:
    """A formula with no variables, such as `20cos(45°) m/s`. Its value may not be finite."""
    return parse(text, Language((), constants, units))


@lru_cache(maxsize=256)
def _compile(
    text: str, constants: tuple[tuple[str, float], ...], *, units: bool
) -> tuple[Parsed, Evaluator]:
    parsed = parse(text, Language(VARIABLES, dict(constants), {} if units else None))
    return parsed, Evaluator(parsed.graph)


def _is_left_over(part: Expression | None, whole: Expression) -> bool:
    """The 5 of `vx - 5` is the speed of a wind, and belongs to the drag."""
    return part is not None and part is not whole and part.op == "constant"


def _positional(node: Expression, parts: list[Expression | None]) -> Expression | None:
    """The positional part of `node`, given those of its arguments. None is nothing."""
    if node.op == "variable":
        return node if node.value in ("x", "y", "z") else None
    whole = [part is arg for part, arg in zip(parts, node.args, strict=True)]
    if all(whole):
        return node
    # The left side of a sum is the sum so far, which a term of position may yet join.
    open_ended = node.op in ("add", "subtract")
    parts = [
        None if _is_left_over(part, arg) and not (open_ended and index == 0) else part
        for index, (part, arg) in enumerate(zip(parts, node.args, strict=True))
    ]
    found = [part for part in parts if part is not None]
    if node.op in ("add", "subtract") and len(found) == 1:
        negates = node.op == "subtract" and parts[0] is None
        return operate("negative", *found) if negates else found[0]
    distributes = node.op in ("add", "subtract", "negative", "multiply")
    if len(found) == len(parts) and (distributes or (node.op == "divide" and whole[1])):
        return operate(node.op, *found)
    return None
