"""Build the wheel, the npm package, the drop-in folder and the site into dist/ (or $PYFIELD_DIST).

There are two wheels. The one inside the drop-in folder is the engine alone, for micropip. The one
at the top of dist/ also carries the built site, so `pyfield bundle` needs no Node and no network.
"""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent

try:
    from hatchling.builders.hooks.plugin.interface import BuildHookInterface
    from hatchling.builders.wheel import WheelBuilder
except ModuleNotFoundError:
    sys.exit(
        "The build tools are not in this Python. `python3 dev.py build` installs and runs them."
    )

DESKTOP_ONLY = [
    "pyfield/__main__.py",
    "pyfield/distribution",
    "pyfield/notebook",
    "pyfield/testing",
]
NEEDS_NODE = "Building pyfield needs Node 20.12 or later"


def run(program: str, *arguments: str | Path, capture: bool = False) -> str:
    executable = shutil.which(program)
    if executable is None:
        sys.exit(f"{NEEDS_NODE}, and `{program}` is not on PATH.")
    output = subprocess.PIPE if capture else None
    result = subprocess.run([executable, *arguments], cwd=ROOT, stdout=output, text=True)
    if result.returncode:
        sys.exit(result.returncode)
    return result.stdout.strip() if capture else ""


def read_pyproject() -> dict[str, Any]:
    return tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


def install_node_tools() -> None:
    version = run("node", "--print", "process.versions.node", capture=True)
    if tuple(map(int, version.split(".")[:2])) < (20, 12):
        sys.exit(f"{NEEDS_NODE}, and this is {version}.")
    stamp = ROOT / "node_modules" / ".lock.sha256"
    wanted = hashlib.sha256((ROOT / "package-lock.json").read_bytes()).hexdigest()
    if not stamp.exists() or stamp.read_text() != wanted:
        print("Installing the JavaScript tools into node_modules", flush=True)
        run("npm", "install", "--no-save", "--include=dev", "--ignore-scripts", "--loglevel=error")
        stamp.write_text(wanted)


def write_wheel(folder: Path, extra_files: dict[str, str], exclude: list[str]) -> Path:
    config = read_pyproject()
    target = config["tool"]["hatch"]["build"]["targets"]["wheel"]
    del target["hooks"]
    target.update({"force-include": extra_files, "exclude": exclude})
    if exclude:
        del config["project"]["scripts"], config["project"]["entry-points"]
    builder = WheelBuilder(str(ROOT), config=config)
    return Path(next(iter(builder.build(directory=str(folder), versions=["standard"]))))


def write_npm_package(drop_in: Path, folder: Path) -> Path:
    with tempfile.TemporaryDirectory(prefix="pyfield-npm-") as package:
        run("node", "web/build/npm.js", drop_in, package, read_pyproject()["project"]["version"])
        options = ["--pack-destination", str(folder), "--loglevel=error"]
        return folder / run("npm", "pack", package, *options, capture=True)


def build_site(work: Path) -> dict[str, str]:
    """Write work/site, and give the built files that the full wheel carries, by their paths."""
    install_node_tools()
    run("node", "web/build/raster.js")
    in_place = work / "in-place.js"
    run("node", "web/build/in-place.js", in_place)
    files = {str(in_place): "pyfield/browser/in-place.js"}
    engine_wheel = write_wheel(work, files, DESKTOP_ONLY)
    site = work / "site"
    options = ["--wheel", str(engine_wheel), "--python", sys.executable, "--out", str(site)]
    kernels = work / "kernels"
    run(sys.executable, "-m", "pyfield.distribution.precompile", kernels)
    run("node", "web/build/main.js", *options, "--kernels", kernels)
    for path in site.rglob("*"):
        # A file with a gzip copy travels as that copy alone.
        if path.is_file() and not path.with_name(f"{path.name}.gz").exists():
            files[str(path)] = f"pyfield/distribution/site/{path.relative_to(site).as_posix()}"
    run("node", "web/build/notebook.js", site / "notebook.js")
    return files | {str(site / "notebook.js"): "pyfield/notebook/notebook.js"}


def publish(site: Path, dist: Path) -> None:
    """Replace the entries of `dist` that the build makes, and leave any others."""
    dist.mkdir(parents=True, exist_ok=True)
    for entry in site.iterdir():
        if entry.is_dir():
            shutil.rmtree(dist / entry.name, ignore_errors=True)
        shutil.move(entry, dist / entry.name)


class SiteHook(BuildHookInterface):  # type: ignore[type-arg]
    """Puts the built site into the wheel when pip builds from source."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            self.work = tempfile.TemporaryDirectory(prefix="pyfield-build-")
            build_data["force_include"].update(build_site(Path(self.work.name)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="light compression, no packages")
    parser.add_argument("--tools-only", action="store_true", help="only fill node_modules")
    options = parser.parse_args()
    if options.tools_only:
        install_node_tools()
        return
    if options.quick:
        os.environ["PYFIELD_BROTLI_QUALITY"] = "4"
    dist = Path(os.environ.get("PYFIELD_DIST", ROOT / "dist")).resolve()
    with tempfile.TemporaryDirectory(prefix="pyfield-build-") as name:
        site = Path(name) / "site"
        files = build_site(Path(name))
        if not options.quick:
            write_wheel(site, files, exclude=[])
            write_npm_package(site / "pyfield", site)
        publish(site, dist)
    print(f"Built {dist}")


if __name__ == "__main__":
    main()
