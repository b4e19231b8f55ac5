"""Which names outside itself a function reads and assigns, going by its bytecode."""

from __future__ import annotations

import dis
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import takewhile
from types import CodeType
from typing import Literal, NamedTuple

_GLOBAL_LOADS = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS")
_FREE_LOADS = ("LOAD_DEREF", "LOAD_CLASSDEREF", "LOAD_FROM_DICT_OR_DEREF")
_ATTRIBUTE_LOADS = ("LOAD_ATTR", "LOAD_METHOD")


class Reference(NamedTuple):
    """A name and the attributes taken from it at once: `np.linalg.norm` is one reference."""

    scope: Literal["global", "nonlocal", "import"]
    name: str
    attributes: tuple[str, ...] = ()
    assigns: bool = False


@lru_cache(maxsize=256)
def references(code: CodeType) -> tuple[Reference, ...]:
    """Those of the functions, lambdas and comprehensions inside it are included."""
    outer = {name: Reference("nonlocal", name) for name in code.co_freevars}
    return tuple(dict.fromkeys(_references(code, outer)))


def nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def _references(code: CodeType, outer: Mapping[str, Reference]) -> Iterator[Reference]:
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    imports = list(_imports(steps))
    known = {name: outer[name] for name in code.co_freevars if name in outer} | dict(imports)
    # A name that two imports bind may be either.
    yield from (imported for name, imported in imports if known[name] != imported)
    for index, step in enumerate(steps):
        op, name = step.opname, step.argval
        if op in ("STORE_GLOBAL", "DELETE_GLOBAL"):
            yield Reference("global", name, assigns=True)
        elif op in ("STORE_DEREF", "DELETE_DEREF"):
            if name in known and known[name].scope == "nonlocal":
                yield known[name]._replace(assigns=True)
        elif op in _GLOBAL_LOADS:
            yield Reference("global", name, _attributes(steps, index))
        elif op in _FREE_LOADS or "LOAD_FAST" in op:
            # One instruction may load two locals, and the attributes are those of the second.
            *first, last = name if isinstance(name, tuple) else (name,)
            yield from (known[each] for each in first if each in known and each not in outer)
            if last in known and (
                op in _FREE_LOADS or last not in code.co_freevars + code.co_cellvars
            ):
                attributes = known[last].attributes + _attributes(steps, index)
                yield known[last]._replace(attributes=attributes)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _references(constant, known)


def _attributes(steps: list[dis.Instruction], index: int) -> tuple[str, ...]:
    loads = takewhile(lambda step: step.opname in _ATTRIBUTE_LOADS, steps[index + 1 :])
    return tuple(step.argval for step in loads)


def _imports(steps: list[dis.Instruction]) -> Iterator[tuple[str, Reference]]:
    """The local names that import statements bind."""
    module, bound = "", None
    for index, step in enumerate(steps):
        if step.opname == "IMPORT_NAME":
            # `import a.b` binds a, and `import a.b as c` goes on from a.
            is_from = steps[index - 1].argval is not None
            module = step.argval if is_from else step.argval.partition(".")[0]
            bound = Reference("import", module)
        elif step.opname == "IMPORT_FROM":
            bound = Reference("import", module, (*(bound.attributes if bound else ()), step.argval))
        elif bound and step.opname.startswith("STORE_"):
            yield step.argval[0] if isinstance(step.argval, tuple) else step.argval, bound
            bound = None
