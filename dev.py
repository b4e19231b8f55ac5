#!/usr/bin/env python3
"""Work on pyfield. Needs Python 3.11 and Node 20.12, and sets up everything else on first use.

play [--port N]    build, then serve the playground on loopback
check              lint, check types and run the quick tests, which need no browser
test [PYTEST ARGS] lint, check types and run the tests; with arguments, only pytest
lint               lint and check types
build [--quick]    write the wheel, the npm package, the drop-in folder and the playground to dist/
bench [NAME...]    run the benchmarks
setup              only install the Python tools into .venv
"""

import hashlib
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# Whole files go to a worker, as the tests of a file share a booted page.
SPREAD = ["--numprocesses=2", "--dist=loadfile", "--no-loadscope-reorder"]


def run(*command: str | Path) -> int:
    return subprocess.run(command, cwd=ROOT, check=False).returncode


def require(*command: str | Path) -> None:
    if status := run(*command):
        sys.exit(status)


def set_up_python() -> None:
    stamp = VENV / "pyproject.sha256"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing the Python tools into .venv", flush=True)
    require(sys.executable, "-m", "venv", VENV)
    # Most of the tools' modules are never imported, so compiling them ahead is wasted.
    require(PYTHON, "-m", "pip", "install", "--quiet", "--no-compile", "--editable", ".[dev]")
    stamp.write_text(wanted)


def set_up_browser() -> None:
    require(PYTHON, "-m", "pyfield.testing")


def setup(_: list[str]) -> int:
    """`main` has done it, as for every command."""
    return 0


def build(arguments: list[str]) -> int:
    return run(PYTHON, "build_wheel.py", *arguments)


def play(arguments: list[str]) -> int:
    return build(["--quick"]) or run(PYTHON, "-m", "pyfield", "serve", *arguments)


def lint(_: list[str]) -> int:
    require(PYTHON, "build_wheel.py", "--tools-only")
    npx = shutil.which("npx") or "npx"
    with ThreadPoolExecutor() as beside:
        mypy = beside.submit(run, PYTHON, "-m", "mypy")
        statuses = [
            run(PYTHON, "-m", "ruff", "check"),
            run(PYTHON, "-m", "ruff", "format", "--check"),
            run(npx, "--no", "--", "biome", "check", "--error-on-warnings"),
            run(npx, "--no", "--", "tsc"),
            mypy.result(),
        ]
    return int(any(statuses))


def check(_: list[str]) -> int:
    lint_status = lint([])
    quick = ["--ignore=tests/browser", "-m", "not slow and not long"]
    return run(PYTHON, "-m", "pytest", *SPREAD, *quick) or lint_status


def test(arguments: list[str]) -> int:
    set_up_browser()
    if arguments:
        return run(PYTHON, "-m", "pytest", *arguments)
    lint_status = lint([])
    return run(PYTHON, "-m", "pytest", *SPREAD) or lint_status


def bench(arguments: list[str]) -> int:
    set_up_browser()
    return build([]) or run(PYTHON, "-m", "tests.benchmarks", *arguments)


def main() -> int:
    commands = {each.__name__: each for each in (play, check, test, lint, build, bench, setup)}
    name, *arguments = sys.argv[1:] or ["--help"]
    if name not in commands:
        print(__doc__)
        return 0 if name in ("-h", "--help") else 2
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is how old Pythons find out
        sys.exit("pyfield needs Python 3.11 or later.")
    # The build and the tests start Python many times, and each would compile its imports anew.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    set_up_python()
    return commands[name](arguments)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
