"""An app outside the checkout, with the packed npm file installed in it."""

import json
import re
import shutil
import subprocess
from contextlib import contextmanager

from build_wheel import write_npm_package
from tests.hosting import ROOT

TOOLS = ROOT / "node_modules"
EXAMPLE = re.compile(r"^```tsx?\n(// (\S+)\n.*?)^```", re.MULTILINE | re.DOTALL)
COLOURS = re.compile(r"\x1b\[[\d;]*m")


def run(folder, program, *arguments, **options):
    """Run a program of the app, the checkout or the machine, and give what it prints."""
    result = subprocess.run(
        [find(folder, program), *arguments], cwd=folder, capture_output=True, text=True, **options
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


def find(folder, program):
    places = [folder / "node_modules/.bin", TOOLS / ".bin", None]
    return next(filter(None, (shutil.which(program, path=place) for place in places)))


def install(folder, dist, *packages):
    """Install pyfield and `packages`, and write the manual's examples under their names."""
    packed = write_npm_package(dist / "pyfield", folder)
    (folder / "package.json").write_text(json.dumps({"private": True, "type": "module"}))
    run(
        folder,
        "npm",
        "install",
        "--no-audit",
        "--no-fund",
        "--no-update-notifier",
        "--ignore-scripts",
        packed,
        *packages,
    )
    for source, name in EXAMPLE.findall((ROOT / "docs/npm.md").read_text(encoding="utf-8")):
        (folder / name).write_text(source, encoding="utf-8")
    return folder


def lend(folder, *packages):
    """Give the app the checkout's copies of these, which saves a download."""
    for name in packages:
        (folder / "node_modules" / name).symlink_to(TOOLS / name, target_is_directory=True)


@contextmanager
def serving(folder, program, *arguments, **options):
    """Start a server, and give the loopback URL that it prints."""
    command = [find(folder, program), *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "stdin": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, text=True, **pipes, **options) as server:
        try:
            lines = (COLOURS.sub("", line) for line in server.stdout)
            found = filter(None, (re.search(r"http://127\.0\.0\.1:\d+", line) for line in lines))
            yield next(found)[0]
        finally:
            server.terminate()


def size_of(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
