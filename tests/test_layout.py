"""A package imports only from those before it, for types too."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import pyfield

PACKAGE = Path(pyfield.__file__).parent
HOSTS = ("browser", "notebook", "distribution", "testing")
ORDER = """errors limits markup core compiler formulas laws forces engine render field
mechanics""".split()  # noqa: SIM905
SOURCES = {
    ".".join(("pyfield", *path.relative_to(PACKAGE).with_suffix("").parts)): path
    for path in PACKAGE.rglob("*.py")
}


def imports(module):
    for node in ast.walk(ast.parse(SOURCES[module].read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            name = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            named = (f"{name}.{alias.name}" for alias in node.names)
            yield from (full if full in SOURCES else name for full in named)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def packages_used_by(package):
    modules = [module for module in SOURCES if module.split(".")[1] == package]
    found = {name for module in modules for name in imports(module) if name.startswith("pyfield")}
    return {f"{name}.".split(".")[1] for name in found} - {package}


def test_every_package_has_its_place():
    assert {name.split(".")[1] for name in SOURCES} == {*ORDER, *HOSTS, "__init__", "__main__"}


@pytest.mark.parametrize("package", ORDER)
def test_a_package_imports_only_from_those_before_it(package):
    assert packages_used_by(package) <= set(ORDER[: ORDER.index(package)])


def test_the_mechanics_and_the_notebook_do_not_know_each_other():
    assert "mechanics" not in packages_used_by("notebook")
    for module, path in SOURCES.items():
        if module.startswith("pyfield.mechanics"):
            assert "import_module" not in path.read_text("utf-8"), module


def test_the_catalog_is_written_with_laws_alone():
    assert packages_used_by("forces") <= {"errors", "limits", "markup", "formulas", "laws"}


@pytest.mark.parametrize(
    "package", ["compiler", "formulas", "laws", "forces", "engine", "render", "field", "mechanics"]
)
def test_its_modules_form_no_cycle(package):
    graph = {module: set(imports(module)) for module in SOURCES if module.split(".")[1] == package}
    assert set(TopologicalSorter(graph).static_order()) >= graph.keys()


def test_the_engine_knows_no_force_by_name():
    for module, path in SOURCES.items():
        if module.split(".")[1] in ("compiler", "engine"):
            texts = {
                n.value
                for n in ast.walk(ast.parse(path.read_text("utf-8")))
                if isinstance(n, ast.Constant)
            }
            assert not texts & pyfield.catalog().keys(), module
