"""Runs in Pyodide, so that the bytecode is that of the browser's Python."""

import importlib.util
import io
import marshal
import re
import zipfile

# Nothing in a browser can use these.
LEFT_OUT = re.compile(
    r"/(tests|include|_pyinstaller|_examples)/"
    r"|\.(pyi|pxd|a|h|c|ini|pc|build)$"
    r"|(?<!_multiarray)_tests\.cpython"
    r"|/(RECORD|in-place\.js)$"
)
# All that these do is attach docstrings, which the other modules lose as well.
EMPTIED = re.compile(r"/numpy/_core/_add_newdocs(_scalars)?\.py$")
# Nobody reads or steps through these in a page, so they need no source.
INTERNAL = re.compile(
    r"/pyfield/(core|compiler|markup|formulas|browser|engine)/(?!routines)"
    r"|/pyfield/render/(appearance|atlas|blurs|film|history|lettering|lighting|passes|raster)\.py"
)
# numpy loads LAPACK as it is imported. That is a quarter of its download, and few pages need it.
LINALG = "/numpy/linalg/_linalg.py"
EAGER_LAPACK = b"from numpy.linalg import _umath_linalg\n"
LAZY_LAPACK = (
    b"_umath_linalg = type('Lapack', (), {'__getattr__': lambda _, name: "
    b"getattr(__import__('numpy.linalg._umath_linalg', fromlist=[name]), name)})()\n"
)
UNCHECKED_HASH = (1).to_bytes(4, "little") + bytes(8)


def bytecode(source: bytes, path: str, optimize: int) -> bytes:
    code = compile(source, path, "exec", dont_inherit=True, optimize=optimize)
    return importlib.util.MAGIC_NUMBER + UNCHECKED_HASH + marshal.dumps(code)


def precompile(archive: bytes, folder: str, keep_source: bool) -> dict[str, bytes]:
    """An archive's files by their paths under `folder`, with bytecode for each module.

    Without `keep_source`, the bytecode replaces the source and loses its docstrings.
    """
    files = {}
    with zipfile.ZipFile(io.BytesIO(archive)) as members:
        for name in sorted(members.namelist()):
            path = f"{folder}/{name}"
            if name.endswith("/") or LEFT_OUT.search(path):
                continue
            content = b"" if EMPTIED.search(path) else members.read(name)
            if path.endswith(LINALG):
                before, after = content.split(EAGER_LAPACK)
                content = before + LAZY_LAPACK + after
            if not name.endswith(".py"):
                files[path] = content
            elif keep_source and not INTERNAL.search(path):
                files[path] = content
                files[importlib.util.cache_from_source(path)] = bytecode(content, path, 0)
            else:
                files[f"{path}c"] = bytecode(content, path, 2)
    return files
