"""`@force` and the catalog. One declaration feeds the engine, validation and the manual."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar, overload

from ..compiler.graph import NotTraceable
from ..compiler.kernel import is_tracing
from ..errors import PyfieldError
from ..markup.values import quote, read_choice, read_number
from .columns import ANYWHERE, ENGINE_COLUMNS, Column
from .grids import Grid
from .params import STANDARD, Param, completed

Law = Callable[..., Any]
L = TypeVar("L", bound=Law)

KINDS = ("local", "pair", "contact", "neighbour", "grid", "source", "modifier")
# A stage is called for each particle, once, with whole arrays, or for two particles at a time.
STAGE_KINDS = ("each", "once", "arrays", "pair", "contact")
# When it runs: before any law, in its body's turn, after the move, last, or as the body goes.
TIMES = ("start", "before", "law", "after", "moved", "end", "leave")
# What `p` and `q` have besides columns, which state must not hide.
_NOT_STATE = """dx dy d ux uy w speed slack approach random normal column held mine sample gradient
color life radius alpha"""

# Released programs may have forces of these names, so yours can replace ours.
_REPLACEABLE = ("drift", "settle", "fireworks")
# How many forces are calling one another.
_depth, _MOST_NESTED = ContextVar("depth", default=0), 24


class Engaged(NamedTuple):
    """Factors on range and strength while the body is hovered, focused, pressed or active."""

    range: float = 1.0
    strength: float = 1.0


class Traced:
    """A function that is compiled if it can be. Yours are searched for what they read."""

    def __init__(self, function: Law) -> None:
        self.function, self._has_run = function, False
        self.built_in = str(getattr(function, "__module__", "")).startswith("pyfield.")

    def __repr__(self) -> str:
        return str(getattr(self.function, "__name__", self.function))

    def __call__(self, *args: Any) -> Any:
        if self.built_in:
            return self.function(*args)
        inputs = self._inputs
        if is_tracing():
            return inputs.trace(*args)
        self._has_run = True
        return self.function(*args)

    def change(self) -> str:
        """Why what was compiled no longer does what the function would, or ""."""
        changed = "_inputs" in vars(self) and self._inputs.changed()
        return self._inputs.change if changed else ""

    def leaves_no_trace(self) -> bool:
        """Whether it has run, and changed nothing, so that an extra call does no harm."""
        return self._has_run and not (self._inputs.reason or self.change())

    @cached_property
    def _inputs(self) -> Any:
        from ..compiler.purity import Inputs  # Most pages have no law of their own.

        return Inputs(self.function)


class Stage(Traced):
    """One function of a force. Its law is one, and `Declaration.stage` adds more."""

    def __init__(
        self,
        declaration: Declaration,
        function: Law,
        kind: str,
        at: str = "law",
        when: str = "",
        everywhere: bool = False,
        feeds: str = "",
    ) -> None:
        super().__init__(function)
        self.declaration, self.kind, self.at = declaration, kind, at
        self.when, self.everywhere, self.feeds = when, everywhere, feeds

    def __call__(self, *args: Any) -> Any:
        if self.kind == "arrays" and is_tracing():
            raise NotTraceable("it works on whole arrays")
        return super().__call__(*args)


class Declaration:
    """A force. The keywords are those of `@force`.

    params      attributes besides strength and range, as a `Param` or just a default;
                None hides one that the law ignores
    at          when the law runs, as for `stage`
    engaged     factors on range and strength while the body is engaged
    state       values that each particle keeps, with what they start at
    scratch     the same, for values that start afresh at every step
    sums        the names of `Effect(sums=)`, which `body` then has
    body_state  numbers that the body keeps, with what they start at
    events      for each event, the body's number that says `when`, and those that are its details
    grids       the grids that it writes or reads
    rate        for a source, `rate(body)` is how many it makes in a step; the default is strength
    scope       for a modifier, "body" acts on its own body's forces, and "field" on all others
    reach       how far from the body it acts, given the parameters; the default is the range
    boxed       it acts on the body's box, `reach` beyond it, and says where with `Effect.where`
    carries     it sweeps particles out of its range, so a formation should resupply it
    gathers     it keeps a cloud, which a formation should save from the field's edges
    holds       it uses `Effect(hold=)`
    needs       what a page must find for it: "pair" or "shape"
    guarded     a result that is not finite counts as 0 and is reported; always so for your laws
    formula     the law as the manual shows it; `use` is a sentence on what it is good for
    example     attributes of a body that shows it well; `beside` describes a second body
    options     the field's options for that example, if it needs any
    """

    def __init__(
        self,
        law: Law,
        *,
        name: str | None = None,
        kind: str = "local",
        at: str = "law",
        params: Mapping[str, Param | float | None] | None = None,
        engaged: Engaged | None = None,
        state: Mapping[str, float] | None = None,
        scratch: Mapping[str, float] | None = None,
        sums: Iterable[str] = (),
        body_state: Mapping[str, float] | None = None,
        events: Mapping[str, Mapping[str, str]] | None = None,
        grids: Iterable[Grid] = (),
        rate: Law | None = None,
        scope: str = "body",
        reach: Callable[[Mapping[str, Any]], Any] | None = None,
        boxed: bool = False,
        carries: bool = False,
        gathers: bool = False,
        holds: bool = False,
        needs: Iterable[str] = (),
        guarded: bool = False,
        formula: str = "",
        use: str = "",
        example: Mapping[str, str] | None = None,
        beside: Mapping[str, str] | None = None,
        options: Mapping[str, str] | None = None,
    ) -> None:
        if not callable(law):
            raise PyfieldError(f"@force goes on a function; to name it, use name={quote(law)}")
        if reach and not callable(reach):
            raise PyfieldError(f"reach= takes a function, such as lambda values: {reach}")
        if rate and not callable(rate):
            raise PyfieldError(f"rate= takes a function, such as lambda body: {rate}")
        self.law = self.__wrapped__ = law
        self.name = (law.__name__ if name is None else name).lower()
        self.kind = read_choice(kind, KINDS, "kind of force")
        own = self.kind if self.kind in ("pair", "contact", "source", "modifier") else "each"
        self.stages = [Stage(self, law, own, read_choice(at, TIMES, "time"))]
        self.built_in = self.stages[0].built_in
        if self.kind == "source":
            self.stages.insert(0, Stage(self, rate or _strength, "rate"))
        self.params = completed(STANDARD if params is None else params, self.kind)
        self.engaged = engaged or Engaged()
        self.columns = read_state(state, self) | read_state(scratch, self, scratch=True)
        kept = dict.fromkeys([sums] if isinstance(sums, str) else sums, 0.0) | {
            **(body_state or {})
        }
        self.body_state = {name: read_number(value) for name, value in kept.items()}
        # All that `body` has as numbers of this force.
        self.numbers = {*STANDARD, *self.params, *self.body_state, "hx", "hy"}
        self.events, self.grids, self.needs = dict(events or {}), tuple(grids), frozenset(needs)
        for name in self.body_state.keys() & {*self.params, *STANDARD}:
            raise PyfieldError(f"{quote(name)} is a parameter, so the body cannot keep it too")
        for details in self.events.values():
            for number in (details.get("when"), *details.values()):
                self._kept(number)
        self.scope = read_choice(scope, ("body", "field"), "scope")
        self.reach, self.boxed, self.holds = reach, boxed, holds
        self.carries, self.gathers = carries, gathers
        self.guarded = guarded or not self.built_in
        self.layer: Traced | None = None
        self.summary = " ".join((law.__doc__ or "").split("\n\n")[0].split())
        self.formula, self.use, self.beside = formula, use, beside
        self.options = dict(options or {})
        self.example = {"body": self.name, **(example or {})}

    def __repr__(self) -> str:
        return f"<force {self.name}>"

    def __call__(self, *args: Any) -> Any:
        """One law can build on another by calling it."""
        # In a browser, Python's own limit comes too late to save the runtime.
        if _depth.get() > _MOST_NESTED:
            raise RecursionError(f'the force "{self.name}" calls itself without end')
        token = _depth.set(_depth.get() + 1)
        try:
            result = self.law(*args)
        finally:
            _depth.reset(token)
        return self.layer.function(*args, result) if self.layer else result

    def stage(
        self,
        at: str,
        kind: str = "each",
        *,
        when: str = "",
        everywhere: bool = False,
        feeds: str = "",
    ) -> Callable[[L], L]:
        """Add a function to each step of this force.

        when        a number of the body; the stage is skipped while that is 0
        everywhere  it acts on every particle, and not only within the body's reach
        feeds       it runs only while a force of that name is at work
        """
        at, kind = read_choice(at, TIMES, "time"), read_choice(kind, STAGE_KINDS, "kind of stage")

        def add(function: L) -> L:
            gate = when and self._kept(when)
            self.stages.append(Stage(self, function, kind, at, gate, everywhere, feeds))
            registry.revision += 1
            return function

        return add

    def ambience(self, function: L) -> L:
        """`function(p, body, effect)` adjusts the law's effect in every formation but `none`."""
        self.layer = Traced(function)
        registry.revision += 1
        return function

    def _kept(self, name: str | None) -> str:
        if name not in self.body_state:
            raise PyfieldError(f"the body keeps no {quote(name)}; declare it in body_state=")
        return name


def _strength(body: Any) -> Any:
    return body.strength


def read_state(
    given: Mapping[str, float] | None, declarer: Any, *, scratch: bool = False
) -> dict[str, Column]:
    if not isinstance(given or {}, Mapping):
        raise PyfieldError('state is a dict of names and first values, such as {"age": 0}')
    columns, owner = {}, declarer.name
    for name, initial in (given or {}).items():
        known = registry.columns.get(name)
        taken = known and (not known.owner or (known.owner != owner and known.scratch != scratch))
        if taken or name in _NOT_STATE.split() or not re.fullmatch(r"[^\W\d_]\w*", str(name)):
            raise PyfieldError(f"{quote(name)} is not free to name a particle's state")
        first = read_number(float(initial) if isinstance(initial, bool) else initial)
        bounds = None if scratch else ANYWHERE
        columns[name] = Column(first, owner, not scratch, scratch, bounds, declarer.built_in)
    return columns


class Registry:
    def __init__(self) -> None:
        self.declarations: dict[str, Declaration] = {}
        # Forces that declare the same name share the column.
        self.columns = dict(ENGINE_COLUMNS)
        # Fields compare this to notice a new or redeclared force.
        self.revision = 0


registry = Registry()


def catalog() -> Mapping[str, Declaration]:
    """Every force by name: the built-in ones, then yours."""
    return MappingProxyType(registry.declarations)


def unlisted_force(**options: Any) -> Callable[[Law], Declaration]:
    """As `@force`, for one that markup cannot name."""

    def declare(law: Law) -> Declaration:
        declaration = Declaration(law, **options)
        registry.columns |= declaration.columns
        return declaration

    return declare


@overload
def force(law: Law, /) -> Declaration: ...
@overload
def force(**options: Any) -> Callable[[Law], Declaration]: ...
def force(law: Law | None = None, /, **options: Any) -> Any:
    """Declare `law(p, body)` as a force, usable at once in `data-body` and `add_body`.

    The law is elementwise numpy. It returns the push `(dvx, dvy)`, or an `Effect`.
    `Declaration` lists the keywords.
    """

    def declare(law: Law) -> Declaration:
        declaration = Declaration(law, **options)
        name = declaration.name
        if not re.fullmatch(r"[^\W\d][\w-]*", name):
            raise PyfieldError(f'{quote(name)} cannot go in data-body; use @force(name="one-word")')
        known = registry.declarations.get(name)
        if known and known.built_in and name not in _REPLACEABLE:
            raise PyfieldError(f'"{name}" is a built-in force; call yours "my_{name}", say')
        registry.declarations[name] = declaration
        registry.columns |= declaration.columns
        registry.revision += 1
        return declaration

    return declare if law is None else declare(law)
