"""A program: all that Python has decided about forces, looks and options.

In Python it follows the declarations as they are made. In the worker it is read from a file.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from ..markup.params import Param

# A step, in order. Within a phase, passes keep the order of their bodies.
PHASES = (
    "modifiers",  # their factor for what acts at the body
    "births",
    "scratch",  # is set to its first values
    "start",
    "forces",
    "move",
    "edges",
    "moved",
    "end",
    "tick",  # the clock advances, and mortal particles die
    "renewal",
    "resupply",
    "sort",
)


class Pass(NamedTuple):
    """One kernel or routine, and the names of what it works on.

    "role.name" is a number in the block that plays that role, and "role/name" is an array there.
    The role "" is that of the particles, so a bare name is a column.
    """

    action: str
    kernel: Any = None
    phase: str = ""
    # It is skipped while this number is 0.
    when: str = ""
    # The first of four numbers (left, top, right, bottom), outside which it changes nothing.
    bounds: str = ""
    # A number by which the corners of the bounds may be rounded off.
    corner: str = "field.zero"
    # The role whose rows it runs over, and whether over those alone that were just added.
    rows: str = ""
    new: bool = False
    # It changes nothing where this column is 0, which is nearly everywhere.
    only: str = ""
    # For a routine. For "each": a column, the key in it of the only rows that matter, and scratch.
    arguments: tuple[str | int, ...] = ()
    # The block that plays each role. Any other role is the name of one of the store's blocks.
    blocks: tuple[tuple[str, Any], ...] = ()

    def __repr__(self) -> str:
        details = {name: getattr(self, name) for name in ("when", "bounds", "rows", "only")}
        words = [self.phase, self.action, repr(self.kernel or self.arguments)]
        words += [f"{key}={value}" for key, value in (*details.items(), *self.blocks) if value]
        return " ".join(word for word in words if word)


class Variant(NamedTuple):
    """What shapes a kernel besides its function. Numbers are not here."""

    engaged: bool = False
    shaped: bool = False
    # Its body has several forces, which all measure from where the first one found a particle.
    grouped: bool = False
    # Modifiers scale its strength; conditions or modifiers limit where it acts.
    modulated: bool = False
    filtered: bool = False
    has_mass: bool = False
    has_held: bool = False
    ambient: bool = False
    # Pairs see across the field's edges.
    periodic: bool = False
    # The names of further parts that it has, such as "wander" for the move.
    terms: tuple[str, ...] = ()
    # The values of its parameters that are not numbers.
    texts: tuple[tuple[str, Hashable], ...] = ()

    def __repr__(self) -> str:
        return "|".join(name for name, on in self._asdict().items() if on) or "plain"


class Column(NamedTuple):
    initial: float = 0.0
    # Whether it returns to `initial` when an ambient particle starts again elsewhere.
    renewed: bool = False
    # Scratch space lasts for one step, and is not kept in line with the particles.
    scratch: bool = False
    # The values that `add_particles` accepts. None keeps it out of `field.particles`.
    bounds: tuple[float, float] | None = None
    # The force or look that declared it, or "" for the engine.
    owner: str = ""
    # Whether it counts toward the limit on kinds of state.
    counted: bool = False


class Option(NamedTuple):
    """A default of None is automatic. `number` names where in a block its value goes."""

    type: str
    default: Any
    about: str
    number: str = ""
    bounds: Param = Param(0)
    choices: Collection[str] = ()
    # Only a page has a use for it.
    of_page: bool = False
    in_chapters: bool = True


class Force(Protocol):
    """`pyfield.laws.Declaration` says what these mean."""

    name: str
    kind: str
    scope: str
    params: Mapping[str, Param]
    # The numbers that it keeps, with what they start at.
    kept: dict[str, float]
    # Each event's name, and the names of its details.
    details: list[tuple[str, list[str]]]
    # The side of a cell, by the grid's name.
    cells: dict[str, float]
    buffers: tuple[str, ...]
    needs: tuple[str, ...]
    # The forces for which it has further stages.
    feeds: tuple[str, ...]
    boxed: bool
    holds: bool
    gathers: bool
    checked: bool
    # One of its stages acts at the body, with one strength for all particles.
    acts_at_body: bool
    # It reads one particle at a time and nothing else, so a probe can stand in for one.
    is_local: bool
    # Why only Python can run it, in a program that runs without.
    needs_python: str


class Look(Protocol):
    """`pyfield.render.looks.Look` says what these mean."""

    name: str
    over: str
    dots: bool
    force: str
    always: bool
    checked: bool
    needs_python: str


class Program(Protocol):
    # The one variant that a file has of each kernel. Where a feature is off, its numbers make it
    # change nothing. Python has None, and compiles the variant that each body needs.
    general: Variant | None
    # By the name that markup gives.
    forces: Mapping[str, Force]
    # What the engine and the presets mean by a name, where that is not what markup means.
    stock: Mapping[str, Force]
    looks: Mapping[str, Look]
    # The looks that no option names: those of the particles themselves, and those of forces.
    other_looks: Mapping[str, Look]
    columns: Mapping[str, Column]
    options: Mapping[str, Option]
    # For each preset: a force, its values and whether it is always engaged.
    presets: Mapping[str, Sequence[tuple[str, Mapping[str, float], bool]]]
    # For each scenery: its options, and the attributes of its bodies.
    sceneries: Mapping[str, tuple[Mapping[str, str], Sequence[Mapping[str, str]]]]
    formations: Mapping[str, Mapping[str, float]]
    # The first numbers of the blocks "field", "style" and "mesh".
    blocks: Mapping[str, Mapping[str, float]]
    # The kinds of mark in the order that they are painted, and the number for each of a painter's
    # other settings.
    kinds: Sequence[str]
    light: Mapping[str, str]
    # The number that each CSS variable shows.
    variables: Mapping[str, str]

    @property
    def revision(self) -> int:
        """Goes up when something is declared."""

    def passes(self, job: str, variant: Variant, owner: Any = None) -> Sequence[Pass]:
        """Those that do this job for the field, or for the force or look that is their owner."""

    def marks(self, look: Any) -> Sequence[tuple[str, Sequence[str | float]]]:
        """The kind of each mark, and for each of its fields an array's name or one number."""


def stock_force(program: Program, name: str) -> Force:
    """A user's force takes over a built-in's name in markup, and nowhere else."""
    return program.stock.get(name) or program.forces[name]


def assigned(passes: Sequence[Pass], blocks: Mapping[str, Any]) -> list[Pass]:
    roles = tuple(blocks.items())
    return [one._replace(blocks=roles) for one in passes]
