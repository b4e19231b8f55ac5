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
from ..core.program import Column
from ..errors import PyfieldError
from ..limits import MAX_STATE_COLUMNS, check_limit
from ..markup.params import STANDARD, Param
from ..markup.values import quote, read_choice, read_number
from .columns import ANYWHERE, ENGINE_COLUMNS
from .grids import Grid
from .params import completed

Law = Callable[..., Any]
L = TypeVar("L", bound=Law)

KINDS = ("local", "pair", "contact", "source", "modifier")
# A stage is called for each particle, once, with whole arrays, for two particles at a time, or for
# each entry of the force's buffers.
STAGE_KINDS = ("each", "once", "arrays", "pair", "contact", "buffer")
# When it runs: before any law, in its body's turn, after the move, last, or as the body goes.
TIMES = ("start", "before", "law", "after", "moved", "end", "leave")
# These kinds of stage have one strength: that at their body.
AT_THE_BODY = ("once", "rate", "source", "buffer")
# What `p` and `q` have besides columns, which state must not hide.
_NOT_STATE = """dx dy d ux uy w speed slack approach random normal held mine sample gradient
color life radius alpha"""
# What a sum over neighbours that may be estimated keeps: a survey of the crowd, and its choice.
_OF_AN_ESTIMATE = "_seekers _sources _sum_x _sum_y _sum_squares _exact _meshed"
# How many forces are calling one another.
_depth, _MOST_NESTED = ContextVar("depth", default=0), 24


class Engaged(NamedTuple):
    """Factors on range and strength while the body is hovered, focused, pressed or active."""

    range: float = 1.0
    strength: float = 1.0


class Traced:
    """A function that is compiled if it can be. If `checked`, it is searched for what it reads."""

    def __init__(self, function: Law, checked: bool) -> None:
        self.function, self.checked, self._has_run = function, checked, False

    def __repr__(self) -> str:
        return str(getattr(self.function, "__name__", self.function))

    def __call__(self, *args: Any) -> Any:
        if not self.checked:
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


class Gathering(NamedTuple):
    """The arguments of `Declaration.gather`."""

    names: tuple[str, ...] = ()
    radius: str | None = "radius"
    mean: bool = False
    least: bool = False
    where: str = ""
    among: str = ""
    most: int = 0
    estimate: tuple[str, ...] | None = None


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
        ranks: str = "",
        length: str = "",
    ) -> None:
        super().__init__(function, declaration.checked)
        self.declaration, self.kind, self.at = declaration, kind, at
        self.when, self.everywhere, self.feeds = when, everywhere, feeds
        self.ranks, self.length, self.gathering = ranks, length, Gathering()
        self.marked = ""

    def __call__(self, *args: Any) -> Any:
        if self.kind == "arrays" and is_tracing():
            raise NotTraceable("it works on whole arrays")
        return super().__call__(*args)


class Declaration:
    """A force. The keywords are those of `@force`.

    params      attributes besides strength and range, as a `Param` or just a default;
                None hides one that the law ignores. A pair law with no radius is over all pairs
    at          when the law runs, as for `stage`
    engaged     factors on range and strength while the body is engaged
    state       values that each particle keeps, with what they start at
    scratch     the same, for values that start afresh at every step
    sums        the names of `Effect(sums=)`, which `body` then has
    body_state  numbers that the body keeps, with what they start at
    events      for each event, the body's number that says `when`, and those that are its details
    grids       the grids that it writes or reads
    buffers     the names of arrays that the body keeps
    rate        for a source, `rate(body)` is how many it makes in a step; the default is strength
    scope       for a modifier, "body" acts on its own body's forces, and "field" on all others
    reach       how far from the body it acts, given the parameters; the default is the range
    boxed       it acts on the body's box, `reach` beyond it, and says where with `Effect.where`
    carries     it sweeps particles out of its range, so a formation should resupply it
    gathers     it keeps a cloud, which a formation should save from the field's edges
    holds       it uses `Effect(hold=)`
    needs       what a page must find for it: "pair", "shape", or "map" for a shape that
                only `data-target` can name
    checked     False promises that its functions are elementwise, pure and finite, and skips the
                checks for that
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
        buffers: Iterable[str] = (),
        rate: Law | None = None,
        scope: str = "body",
        reach: Callable[[Mapping[str, Any]], Any] | None = None,
        boxed: bool = False,
        carries: bool = False,
        gathers: bool = False,
        holds: bool = False,
        needs: Iterable[str] = (),
        checked: bool = True,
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
        self.checked, own = checked, "each" if self.kind == "local" else self.kind
        self.stages = [Stage(self, law, own, read_choice(at, TIMES, "time"))]
        if self.kind == "source":
            self.stages.insert(0, Stage(self, rate or _strength, "rate"))
        self.params: Mapping[str, Param] = completed(
            STANDARD if params is None else params, self.kind
        )
        self.engaged = engaged or Engaged()
        self.columns = read_state(state, self) | read_state(scratch, self, scratch=True)
        kept = dict.fromkeys([sums] if isinstance(sums, str) else sums, 0.0) | {
            **(body_state or {})
        }
        self.body_state = {name: read_number(value) for name, value in kept.items()}
        # All that `body` has as numbers of this force.
        self.numbers = {*STANDARD, *self.params, *self.body_state, "hx", "hy"}
        self.events, self.grids, self.needs = dict(events or {}), tuple(grids), tuple(needs)
        self.buffers = (buffers,) if isinstance(buffers, str) else tuple(buffers)
        self.details = [(n, [k for k in keys if k != "when"]) for n, keys in self.events.items()]
        self.cells = {grid.named(self.name): grid.cell for grid in self.grids}
        self.advances = {g.name: Stage(self, g.advance or _unchanged, "grid") for g in self.grids}
        for name in self.body_state.keys() & {*self.params, *STANDARD}:
            raise PyfieldError(f"{quote(name)} is a parameter, so the body cannot keep it too")
        for details in self.events.values():
            for number in (details.get("when"), *details.values()):
                self._kept(number)
        self.scope = read_choice(scope, ("body", "field"), "scope")
        self.reach, self.boxed, self.holds = reach, boxed, holds
        self.carries, self.gathers = carries, gathers
        self.needs_python = ""
        self.layer: Traced | None = None
        self.summary = " ".join((law.__doc__ or "").split("\n\n")[0].split())
        self.formula, self.use, self.beside = formula, use, beside
        self.options = dict(options or {})
        self.example = {"body": self.name, **(example or {})}
        self._survey()

    def _survey(self) -> None:
        """What a loader must know of its stages."""
        kinds = {stage.kind for stage in self.stages}
        self.feeds = tuple(dict.fromkeys(stage.feeds for stage in self.stages if stage.feeds))
        self.acts_at_body = not kinds.isdisjoint(AT_THE_BODY)
        self.is_local = kinds <= {"each", "once", "modifier"} and not self.grids
        own = [f"_sums_{name}" for name in self.columns] * ("pair" in kinds)
        if any(stage.gathering.estimate is not None for stage in self.stages):
            own += _OF_AN_ESTIMATE.split()
        self.kept = dict.fromkeys(own, 0.0) | self.body_state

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
        ranks: str = "",
        length: str = "",
        marked: str = "",
    ) -> Callable[[L], L]:
        """Add a function to each step of this force.

        when        a number of the body; the stage is skipped while that is 0
        everywhere  it acts on every particle, and not only within the body's reach
        feeds       it runs only while a force of that name is at work
        ranks       a column or a buffer that it fills with keys from 0 to 255. Those above 0 are
                    then replaced by 1, 2, 3 and so on, from the least key to the greatest
        length      for the kind "buffer": the body's number that says how many entries there are
        marked      a state; the stage acts only where that is `body.key`, and skips the rest
        """
        at, kind = read_choice(at, TIMES, "time"), read_choice(kind, STAGE_KINDS, "kind of stage")
        if ranks:
            read_choice(ranks, self.buffers if kind == "buffer" else self.columns, "thing to rank")
        if kind == "buffer":
            self._kept(length)
        if marked:
            read_choice(marked, self.columns, "state")

        def add(function: L) -> L:
            gate = when and self._kept(when)
            stage = Stage(self, function, kind, at, gate, everywhere, feeds, ranks, length)
            stage.marked = marked
            self._add(stage)
            return function

        return add

    def gather(self, *names: str, when: str = "", **how: Any) -> Callable[[L], L]:
        """Before the law, sum `function(p, q, body)` over each particle's neighbours.

        It gives a value for each name, and `p` and `q` then have the sums by those names.

        radius    the body's number that says how near a neighbour is; "radius" by default.
                  With None, every other particle is one
        mean      take means, which are 0 for a particle that is alone
        least     take all values from the neighbour with the least first one; infinity is none
        where     a column: only particles where it is above 0 gather
        among     a column: only particles where it is above 0 are neighbours
        most      in a crowd, look at about three times this many at most
        estimate  in a crowd, sum over a mesh. The function then reads only offsets, and is linear
                  in the columns of `q` that this tuple names
        """
        gathering = Gathering(names, **how)
        if not names or not all(isinstance(name, str) for name in names):
            raise PyfieldError(f'name what is gathered, as in @{self.name}.gather("crowd")')
        if gathering.radius is not None and gathering.radius not in self.numbers:
            raise PyfieldError(f'to gather, declare params={{"{gathering.radius}": 40}}')

        def add(function: L) -> L:
            stage = Stage(self, function, "gather", "before", when and self._kept(when))
            stage.gathering = gathering
            registry.columns |= read_state(dict.fromkeys(names, 0), self, scratch=True)
            self._add(stage)
            return function

        return add

    def _add(self, stage: Stage) -> None:
        self.stages.append(stage)
        self._survey()
        registry.revision += 1

    def ambience(self, function: L) -> L:
        """`function(p, body, effect)` adjusts the law's effect in every formation but `none`."""
        self.layer = Traced(function, self.checked)
        registry.revision += 1
        return function

    def _kept(self, name: str | None) -> str:
        if name not in self.body_state:
            raise PyfieldError(f"the body keeps no {quote(name)}; declare it in body_state=")
        return name


def _strength(body: Any) -> Any:
    return body.strength


def _unchanged(nodes: Any) -> Any:
    return nodes.values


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
        columns[name] = Column(first, not scratch, scratch, bounds, owner, declarer.checked)
    check_limit(len(columns), MAX_STATE_COLUMNS, "kinds of state")
    return columns


class Registry:
    def __init__(self) -> None:
        self.declarations: dict[str, Declaration] = {}
        # The first of each name. The engine and the presets go on using it whatever comes later.
        self.first: dict[str, Declaration] = {}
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
        registry.first.setdefault(declaration.name, declaration)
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
    `Declaration` lists the keywords. It replaces any force of the same name, built in or not.
    """

    def declare(law: Law) -> Declaration:
        declaration = Declaration(law, **options)
        name = declaration.name
        if not re.fullmatch(r"[^\W\d][\w-]*", name):
            raise PyfieldError(f'{quote(name)} cannot go in data-body; use @force(name="one-word")')
        registry.first.setdefault(name, declaration)
        registry.declarations[name] = declaration
        registry.columns |= declaration.columns
        registry.revision += 1
        return declaration

    return declare if law is None else declare(law)
