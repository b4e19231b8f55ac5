"""Find all that a function can reach besides its arguments."""

from __future__ import annotations

import builtins
import sys
import types
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple, NoReturn

import numpy as np

from .bytecode import Reference, nested_code, references
from .libraries import (
    IMPURE_FUNCTIONS,
    PURE_LIBRARIES,
    is_written_in_c,
    library_named,
    library_of,
    library_of_globals,
)
from .snapshots import (
    UNSET,
    ArrayContents,
    Attribute,
    ClassAttributes,
    Items,
    NamespaceEntry,
    Snapshot,
)

# Past these, looking for a change before every step would cost more than a kernel saves.
_MOST_VALUES, _MOST_BYTES = 20_000, 2**20

_IMMUTABLE = (
    *(type(None), type(...), type(NotImplemented), bool, int, float, complex, str, bytes, range),
    *(object, slice, np.ufunc, types.UnionType, types.GenericAlias, types.MemberDescriptorType),
    *(types.GetSetDescriptorType, types.MethodDescriptorType, types.WrapperDescriptorType),
    type(vars(NamedTuple("Sample", [("field", int)]))["field"]),
)
_CONTAINERS = (list, dict, set, deque, defaultdict, OrderedDict, types.MappingProxyType)
# Classes written in C that hide nothing from us.
_TRANSPARENT = (*_IMMUTABLE, *_CONTAINERS, tuple, frozenset, types.SimpleNamespace)
# What these call is in the attributes named.
_WRAPPERS: dict[type, tuple[str, ...]] = {
    types.MethodType: ("__func__", "__self__"),
    partial: ("func", "args", "keywords"),
    property: ("fget", "fset", "fdel"),
    staticmethod: ("__func__",),
    classmethod: ("__func__",),
}
# Methods that dataclasses write, with `id` and `type`. If one is called after all, `trace` sees it.
_SELDOM_CALLED = ("__repr__", "__setattr__", "__delattr__", "__annotate_func__", "_abc_impl")


class UnwatchableError(Exception):
    """Its message is the reason that users are given."""


def _refuse(name: str) -> NoReturn:
    raise UnwatchableError(f'it uses "{name}", which may do something else at each step')


class Dependencies:
    """Follows every reference from a function, and takes a snapshot of all that can change."""

    def __init__(self) -> None:
        self.snapshots: list[tuple[Snapshot, str]] = []
        self.code: set[types.CodeType] = set()
        self._pending: list[tuple[Any, str]] = []
        self._seen: dict[int, object] = {}
        self._entries: dict[tuple[int, str], NamespaceEntry] = {}
        self._values = 0

    def run(self, function: Callable[..., Any]) -> None:
        self._add([function], getattr(function, "__name__", "self"))
        while self._pending:
            value, name = self._pending.pop()
            if id(value) not in self._seen:
                self._seen[id(value)] = value
                self._visit(value, name)

    def _add(self, values: Iterable[Any], name: str) -> None:
        for value in values:
            self._values += 1
            if self._values > _MOST_VALUES:
                raise UnwatchableError(f'it reads "{name}", which is too large to watch')
            if type(value) not in _IMMUTABLE:
                self._pending.append((value, name))

    def _watch_entry(self, namespace: dict[str, Any], key: str, name: str) -> Any:
        if (id(namespace), key) not in self._entries:
            entry = self._entries[id(namespace), key] = NamespaceEntry(namespace, key)
            self.snapshots.append((entry, name))
        return namespace.get(key, UNSET)

    def _watch_attribute(self, attribute: Attribute, name: str) -> Any:
        self.snapshots.append((attribute, name))
        return attribute.value

    def _visit(self, value: Any, name: str) -> None:
        cls = type(value)
        if isinstance(value, np.number | np.bool_ | np.str_ | np.dtype):
            return
        if getattr(cls, "is_constant_input", False):
            return
        if cls is types.FunctionType:
            self._visit_function(value, name)
        elif cls in _WRAPPERS:
            self._add([getattr(value, part) for part in _WRAPPERS[cls]], name)
        elif cls in (types.BuiltinFunctionType, types.MethodWrapperType, type(np.where)):
            owner = getattr(value, "__self__", None)
            if owner is None or isinstance(owner, types.ModuleType):
                _require_pure(
                    library_named(getattr(owner, "__name__", value.__module__)), value, name
                )
            else:
                self._add([owner], name)
        elif isinstance(value, type):
            self._visit_class(value, name)
        elif isinstance(value, types.ModuleType):
            if library_named(value.__name__):
                _refuse(name)
            self._watch_items(vars(value), name, skip=lambda key: key.startswith("__"))
        elif cls is np.ndarray and not value.dtype.hasobject:
            if value.nbytes > _MOST_BYTES:
                raise UnwatchableError(f'it reads "{name}", which is too large to watch')
            self.snapshots.append((ArrayContents(value), name))
        elif library_of(cls) == "pyfield" and not isinstance(value, tuple):
            self._visit_ours(value, name)
        else:
            self._visit_object(value, name)

    def _visit_function(self, function: types.FunctionType, name: str) -> None:
        if library := library_of_globals(function.__globals__):
            _require_pure(library, function, name)
            # A library's decorator may hold a user's function.
            if library != "pyfield":
                self._add([getattr(function, "__wrapped__", None)], name)
            return
        for code in nested_code(function.__code__):
            self.code.add(code)
            if "errstate" in code.co_names and "raise" in code.co_consts:
                raise UnwatchableError("it asks numpy to raise errors, which kernels cannot do")
        for part in ("__code__", "__defaults__", "__kwdefaults__"):
            self._watch_attribute(Attribute(function, part), name)
        code, defaults = function.__code__, function.__defaults__ or ()
        for parameter, default in zip(
            reversed(code.co_varnames[: code.co_argcount]), reversed(defaults), strict=False
        ):
            self._add([default], parameter)
        self._add([function.__kwdefaults__, vars(function)], name)
        for reference in references(code):
            if reference.assigns:
                raise UnwatchableError(f'it changes the {reference.scope} "{reference.name}"')
            self._follow(self._look_up(function, reference), reference)

    def _look_up(self, function: types.FunctionType, reference: Reference) -> Any:
        name = reference.name
        if reference.scope == "import":
            return sys.modules.get(name) or _refuse(name)
        if reference.scope == "nonlocal":
            cell = (function.__closure__ or ())[function.__code__.co_freevars.index(name)]
            return self._watch_attribute(Attribute.of_cell(cell), name)
        value = self._watch_entry(function.__globals__, name, name)
        if value is UNSET:
            value = self._watch_entry(vars(builtins), name, name)
        return None if value is UNSET else value

    def _follow(self, value: Any, reference: Reference) -> None:
        """Of `settings.gain`, only the gain is watched."""
        name = reference.name
        for attribute in reference.attributes:
            if isinstance(value, types.ModuleType):
                library = library_named(value.__name__)
                if library == "pyfield":
                    getattr(value, attribute, None)  # Our own names load on first use.
                is_lazy = attribute not in vars(value) and "__getattr__" in vars(value)
                if is_lazy or (library and library not in PURE_LIBRARIES):
                    _refuse(f"{name}.{attribute}")
            elif library_of(type(value)) == "pyfield":
                # Of a field or a body, a plain number such as the width can be watched.
                reading = Attribute(value, attribute)
                if isinstance(reading.value, int | float | str):
                    self._watch_attribute(reading, f"{name}.{attribute}")
                    return
                break
            elif not _is_plain_attribute(value, attribute):
                break
            name = f"{name}.{attribute}"
            value = self._watch_entry(vars(value), attribute, name)
        self._add([value], name)

    def _visit_class(self, cls: type, name: str) -> None:
        if library := library_of(cls):
            _require_pure(library, cls, name)
            return
        if is_written_in_c(cls):
            _refuse(name)
        self.snapshots.append((ClassAttributes(cls), name))
        self._add(cls.__bases__, name)
        if not library_of(type(cls)):
            self._add([type(cls)], name)
        for key, value in vars(cls).items():
            is_code = isinstance(value, (types.FunctionType, *_WRAPPERS))
            if key not in _SELDOM_CALLED and (is_code or not key.startswith("__")):
                self._add([value], f"{name}.{key}")

    def _visit_ours(self, value: object, name: str) -> None:
        """A declared force or a formula stays as it is. A field or a body does not."""
        if hasattr(value, "__wrapped__"):
            self._add([value.__wrapped__], name)
        elif not type(value).__module__.startswith(("pyfield.laws", "pyfield.formulas")):
            _refuse(name)

    def _visit_object(self, value: Any, name: str) -> None:
        classes = type(value).__mro__
        if any(is_written_in_c(cls) and cls not in _TRANSPARENT for cls in classes):
            _refuse(name)
        if type(value) not in _TRANSPARENT:
            self._add([type(value)], name)
        if isinstance(value, tuple | frozenset):
            self._add(value, name)
        elif isinstance(value, _CONTAINERS):
            self._watch_items(value, name)
        if isinstance(value, defaultdict):
            self._add([value.default_factory], name)
        if type(value).__dictoffset__:
            self._add([vars(value)], name)
        for cls in classes:
            for key, slot in vars(cls).items() if "__slots__" in vars(cls) else ():
                if isinstance(slot, types.MemberDescriptorType):
                    self._add([self._watch_attribute(Attribute(value, key), name)], name)

    def _watch_items(
        self, container: Any, name: str, skip: Callable[[str], bool] | None = None
    ) -> None:
        items = Items(container)
        self.snapshots.append((items, name))
        self._add(
            [container[key] for key in container if not skip(key)] if skip else items.values, name
        )


def _require_pure(library: str, value: Any, name: str) -> None:
    # The last three would tell a symbol from an array.
    if value.__name__ in ("print", "type", "id", "dir") and library == "builtins":
        raise UnwatchableError(f"it calls {value.__name__}")
    if library not in PURE_LIBRARIES or value.__name__ in IMPURE_FUNCTIONS:
        _refuse(name)


def _is_plain_attribute(value: Any, attribute: str) -> bool:
    """Whether reading it is no more than a look in the object's own dict."""
    cls = type(value)
    if cls is types.SimpleNamespace:
        return attribute in vars(value)
    if isinstance(value, type) or library_of(cls) or not cls.__dictoffset__:
        return False
    is_plain = not any("__getattribute__" in vars(base) for base in cls.__mro__[:-1])
    is_described = hasattr(type(getattr(cls, attribute, None)), "__get__")
    return is_plain and not is_described and attribute in vars(value)
