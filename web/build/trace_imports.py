"""Runs in Pyodide, and finds the files of the standard library and numpy that the engine needs."""

import ast
import importlib
import sys
import traceback
import warnings
from importlib.util import decode_source
from pathlib import Path

from pyodide.code import eval_code


def imported_names(source: str) -> list[str]:
    """Every module that the source may import, also from inside a function."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return names


def rehearse_mistakes() -> None:
    """Reporting a mistake imports modules of its own, and must not wait for a download."""
    import numpy as np

    for mistake in ("1 +", "prnt(1)", "(1).rael", "1 / 0 + 1"):
        try:
            eval_code(mistake)
        except Exception:
            traceback.format_exc()
    warnings.formatwarning(f"{np.arange(3.0)!r}", RuntimeWarning, __name__, 1)


def rehearse_decoding() -> None:
    """Files in the encodings that editors commonly save must not wait for a download either."""
    for start in (b"\xef\xbb\xbf", b"# coding: cp1252", b"# coding: latin-1"):
        decode_source(start)


def trace_imports(package_folder: str) -> list[str]:
    package = Path(package_folder)
    for path in sorted(package.rglob("*.py")):
        own_name = ".".join(path.relative_to(package.parent).with_suffix("").parts)
        for name in [own_name.removesuffix(".__init__"), *imported_names(path.read_text())]:
            try:
                importlib.import_module(name)
            except ImportError:
                continue  # a name inside a module, an optional extra, or a browser's global
            except Exception as error:
                print(f"warning: importing {name} raised {error!r}", file=sys.stderr)
    rehearse_mistakes()
    rehearse_decoding()
    paths = (getattr(module, "__file__", None) for module in list(sys.modules.values()))
    return sorted({path for path in paths if path})
