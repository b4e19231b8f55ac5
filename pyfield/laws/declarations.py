"""`@force` and the catalog. One declaration feeds validation, the manual and the playground."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, overload

from ..errors import PyfieldError
from ..markup.values import quote, read_choice
from .params import STANDARD, Param

if TYPE_CHECKING:
    from ..engine.companion import Companion

Law = Callable[[Any, Any], Any]
KINDS = ("local", "neighbour", "grid", "source", "modifier")
# Attributes and `body.` names that a parameter must not hide.
_RESERVED = frozenset(
    {"body", "preset", "active", "hot", "feedback", "shaped", "when", "affects", "color", "target"}
    | {"pair", "field", "forces", "rect", "x", "y", "width", "height", "hx", "hy", "t", "engaged"}
    | {"orbit", "ambience"}
)


class Engaged(NamedTuple):
    """Factors on range and strength while the body is hovered, focused, pressed or active."""

    range: float = 1.0
    strength: float = 1.0


@dataclass(frozen=True, eq=False, repr=False)
class Declaration:
    name: str
    law: Law
    kind: str
    summary: str
    formula: str
    params: Mapping[str, Param]
    engaged: Engaged
    use: str
    example: Mapping[str, str]
    beside: Mapping[str, str] | None
    reach: Callable[[Mapping[str, Any]], float] | None
    boxed: bool
    carries: bool
    guarded: bool
    companion: type[Companion] | None

    @property
    def __wrapped__(self) -> Law:
        return self.law

    @property
    def built_in(self) -> bool:
        return _is_ours(self.law)

    @property
    def modulates(self) -> bool:
        """Whether its law returns a `Modulation` for the other forces of its own body."""
        return self.kind == "modifier" and self.companion is None

    def __call__(self, p: Any, body: Any) -> Any:
        """One law can build on another by calling it."""
        return self.law(p, body)

    def __repr__(self) -> str:
        return f"<force {self.name}>"


class Registry:
    def __init__(self) -> None:
        self.declarations: dict[str, Declaration] = {}
        # Fields compare this to notice a new or redeclared force.
        self.revision = 0


registry = Registry()


def catalog() -> Mapping[str, Declaration]:
    """Every force by name: the built-in ones, then yours."""
    return MappingProxyType(registry.declarations)


@overload
def force(law: Law, /) -> Declaration: ...
@overload
def force(
    *,
    name: str | None = None,
    params: Mapping[str, Param | float | None] | None = None,
    engaged: Engaged | None = None,
    formula: str = "",
    use: str = "",
    example: Mapping[str, str] | None = None,
    beside: Mapping[str, str] | None = None,
    kind: str = "local",
    reach: Callable[[Mapping[str, Any]], float] | None = None,
    boxed: bool = False,
    carries: bool = False,
    guarded: bool = False,
    companion: type[Companion] | None = None,
) -> Callable[[Law], Declaration]: ...
def force(
    law: Law | None = None,
    /,
    *,
    name: str | None = None,
    params: Mapping[str, Param | float | None] | None = None,
    engaged: Engaged | None = None,
    formula: str = "",
    use: str = "",
    example: Mapping[str, str] | None = None,
    beside: Mapping[str, str] | None = None,
    kind: str = "local",
    reach: Callable[[Mapping[str, Any]], float] | None = None,
    boxed: bool = False,
    carries: bool = False,
    guarded: bool = False,
    companion: type[Companion] | None = None,
) -> Declaration | Callable[[Law], Declaration]:
    """Declare `law(p, body)` as a force, usable at once in `data-body` and `add_body`.

    The law is elementwise numpy. It returns the push `(dvx, dvy)`, or an `Effect`.

    params     attributes besides strength and range, as a `Param` or just a default;
               None hides one that the law ignores
    engaged    factors on range and strength while the body is engaged
    formula    the law as the manual shows it; `use` is a sentence on what it is good for
    example    attributes of a body that shows it well; `beside` describes a second body
    reach      how far from the centre it acts, given the parameters; the default is the range
    boxed      it acts on the body's box, `reach` beyond it, and says where with `Effect.where`
    carries    it sweeps particles out of its range, so a formation should resupply it
    guarded    a result that is not finite counts as 0 and is reported; always so for your laws
    companion  state and whole-array work that goes with the law
    """

    def declare(law: Law) -> Declaration:
        if not callable(law):
            raise PyfieldError(f"@force goes on a function; to name it, use name={quote(law)}")
        label = _free_name(law.__name__ if name is None else name)
        declaration = registry.declarations[label] = Declaration(
            name=label,
            law=law,
            kind=read_choice(kind, KINDS, "kind of force"),
            summary=" ".join((law.__doc__ or "").split("\n\n")[0].split()),
            formula=formula,
            params=_completed(STANDARD if params is None else params),
            engaged=engaged or Engaged(),
            use=use,
            example={"body": label, **(example or {})},
            beside=beside,
            reach=reach,
            boxed=boxed,
            carries=carries,
            guarded=guarded or not _is_ours(law),
            companion=companion,
        )
        registry.revision += 1
        return declaration

    return declare if law is None else declare(law)


def _is_ours(law: Law) -> bool:
    return str(getattr(law, "__module__", "")).startswith("pyfield.")


def _free_name(name: str) -> str:
    label = name.lower()
    if not re.fullmatch(r"[^\W\d][\w-]*", label):
        raise PyfieldError(f'{quote(name)} cannot go in data-body; use @force(name="one-word")')
    if label in registry.declarations and registry.declarations[label].built_in:
        raise PyfieldError(f'"{label}" is a built-in force; call yours "my_{label}", say')
    return label


def _completed(params: Mapping[str, Param | float | None]) -> Mapping[str, Param]:
    completed = {name: STANDARD[name] for name in ("strength", "range")}
    for written, given in params.items():
        name = written.lower().replace("-", "_")
        if name in _RESERVED or not name.isidentifier():
            raise PyfieldError(f"{quote(written)} is not free to name a parameter")
        if given is None:
            completed.pop(name, None)
            continue
        if not isinstance(given, Param):
            given = STANDARD.get(name, Param(0))._replace(default=given)
        completed[name] = (
            given if given.read else given._replace(default=given.parse(given.default))
        )
    return MappingProxyType(completed)
