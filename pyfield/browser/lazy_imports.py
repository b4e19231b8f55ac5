"""Runs in the lean runtime, and brings in the modules that were left out when they are imported."""

import ast
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder

from pyodide.ffi import JsException


class LazyFinder:
    """Stands last on sys.meta_path, so it only sees imports that were about to fail."""

    def __init__(self, install_pack_with: Callable[[str], bool]) -> None:
        self.install_pack_with = install_pack_with

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        try:
            if not self.install_pack_with(name):
                return None
        except JsException as error:
            raise ImportError(f"{name} could not be loaded: {error.message}", name=name) from None
        return PathFinder.find_spec(name, path)


def modules_named_in(source: str) -> str:
    """The modules that the source seems to use, separated by spaces."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return ""  # running it will say what is wrong
    names = []
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=aliases):
                names += [alias.name for alias in aliases]
            case ast.ImportFrom(module=module, names=aliases):
                names += [f"{module}.{alias.name}" for alias in aliases]
            case ast.Attribute(value=ast.Name(id="np" | "numpy"), attr=submodule):
                names.append(f"numpy.{submodule}")
    return " ".join(names)


def enable(install_pack_with: Callable[[str], bool]) -> None:
    sys.meta_path.append(LazyFinder(install_pack_with))
