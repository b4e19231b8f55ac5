"""Build the wheel, the npm package, the drop-in folder and the site into dist/ (or $PYFIELD_DIST).

There are two wheels. The one inside the drop-in folder is the engine alone, for micropip. The one
at the top of dist/ also carries the built site, so `pyfield bundle` needs no Node and no network.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent
# pip loads this file by its path.
sys.path.insert(0, str(ROOT))

try:
    from filelock import FileLock
    from hatchling.builders.hooks.plugin.interface import BuildHookInterface
    from hatchling.builders.wheel import WheelBuilder

    from web.build.bake import PIECES, add_baked_folder
    from web.build.steps import digest, files_in, forget_unused_files, step
except ModuleNotFoundError:
    sys.exit(
        "The build tools are not in this Python. `python3 dev.py build` installs and runs them."
    )

DESKTOP_ONLY = [
    "pyfield/__main__.py",
    "pyfield/distribution",
    "pyfield/engine/gpu.py",
    "pyfield/engine/shaders",
    "pyfield/engine/heap.py",
    "pyfield/engine/native.py",
    "pyfield/notebook",
    "pyfield/render/video.py",
    "pyfield/testing",
]
TRANSLATED = [f"pyfield/{name}" for name in ("core", "markup", "errors.py", "limits.py")]
TRANSLATED += ["web/worker/loader/builtins.js"]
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


def lacks_node_tools() -> bool:
    installed = ROOT / "node_modules" / ".package-lock.json"
    if not installed.exists():
        return True
    have = json.loads(installed.read_bytes())["packages"]
    wanted = json.loads((ROOT / "package-lock.json").read_bytes())["packages"]
    return any(
        have.get(name, {}).get("version") != package["version"]
        for name, package in wanted.items()
        if name and (name in have or not package.get("optional"))
    )


def install_node_tools() -> None:
    node = run("node", "--version", capture=True).removeprefix("v")
    if tuple(map(int, node.split(".")[:2])) < (20, 12):
        sys.exit(f"{NEEDS_NODE}, and this is {node}.")
    if lacks_node_tools():
        print("Installing the JavaScript tools into node_modules", flush=True)
        run("npm", "install", "--no-save", "--include=dev", "--ignore-scripts", "--loglevel=error")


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
    number = read_pyproject()["project"]["version"]

    def inputs() -> list[str]:
        own = sources("web/npm", "docs/npm.md", "LICENSE")
        return [own, number, digest(files_in(".", root=drop_in), drop_in)]

    def pack(out: Path) -> None:
        with tempfile.TemporaryDirectory(prefix="pyfield-npm-") as package:
            run("node", "web/build/npm.js", drop_in, package, number)
            run("npm", "pack", package, "--pack-destination", out, "--loglevel=error", capture=True)

    (packed,) = step("npm", inputs, pack).iterdir()
    return Path(shutil.copy(packed, folder))


def sources(*names: str, without: Iterable[str] = ()) -> str:
    """A hash of these files and of the build itself."""
    build = ("build_wheel.py", "web/build", "package-lock.json", "tsconfig.json")
    return digest(files_in(*build, *names, without=without))


def write_generated() -> None:
    """Other modules import these, so they go among the sources."""

    def write(path: str, inputs: Iterable[str], *command: str) -> None:
        made = step(
            Path(path).stem,
            lambda: [sources(*inputs, without=[path])],
            lambda out: run(command[0], *command[1:], out / "made"),
        )
        content, target = (made / "made").read_bytes(), ROOT / path
        with FileLock(made.parent / "lock"):
            if not target.exists() or target.read_bytes() != content:
                target.write_bytes(content)

    python = sys.executable, "-m"
    write("web/paint/raster/compiled.js", ["web/paint/raster"], "node", "web/build/raster.js")
    write("web/worker/loader/core.js", TRANSLATED, *python, "web.build.translate", "core")
    write("web/worker/loader/gpu-core.js", TRANSLATED, *python, "web.build.translate", "gpu")
    write("web/options.d.ts", ["pyfield"], *python, "web.build.option_types")


def write_kernels(out: Path) -> None:
    (out / "kernels").mkdir()
    run(sys.executable, "-m", "pyfield.distribution.precompile", out / "kernels")
    describe = "import json, pyfield; print(json.dumps(pyfield.describe()))"
    (out / "catalog.json").write_text(run(sys.executable, "-c", describe, capture=True))
    facts = run(sys.executable, "-m", "pyfield.distribution.page_facts", capture=True)
    (out / "page.json").write_text(facts)


def kernels_step() -> Path:
    return step(
        "kernels", lambda: [sources("pyfield"), sys.version, version("numpy")], write_kernels
    )


def bake_step() -> Path:
    def inputs() -> list[str]:
        return [sources("pyfield"), digest(PIECES.glob("*.py")), sys.version, version("numpy")]

    return step("bake", inputs, lambda out: run(sys.executable, "-m", "web.build.bake", out))


def write_runtime(out: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="pyfield-engine-") as work:
        wheel = write_wheel(Path(work), {}, DESKTOP_ONLY)
        run("node", "web/build/runtime.js", wheel, sys.executable, out)


def build_site(site: Path) -> dict[str, str]:
    """Write the site, and give the built files that the full wheel carries, by their paths."""
    install_node_tools()
    write_generated()
    quality = os.environ.get("PYFIELD_BROTLI_QUALITY", "")

    def engine() -> str:
        about = ("pyproject.toml", "README.md", "LICENSE")
        return sources("pyfield", *about, without=DESKTOP_ONLY)

    def scripts() -> str:
        return sources("web", without=["web/playground", "web/examples", "web/npm"])

    with ThreadPoolExecutor() as pool:
        baked, kernels = pool.submit(bake_step), kernels_step()
    runtime = step(
        "runtime",
        lambda: [engine(), sources("web/runtime/pack.js", "web/runtime/start_up.py"), quality],
        write_runtime,
    )
    facts = kernels / "page.json"
    modules = step(
        "modules",
        lambda: [scripts(), facts.read_text()],
        lambda out: run("node", "web/build/modules.js", out, facts),
    )
    files = {str(modules / "in-place.js"): "pyfield/browser/in-place.js"}

    def write_drop_in(out: Path) -> None:
        wheel = write_wheel(out, files, DESKTOP_ONLY)
        made = ["--runtime", str(runtime / "runtime.json"), "--kernels", str(kernels / "kernels")]
        run("node", "web/build/main.js", *made, "--facts", facts, "--wheel", wheel, "--out", out)

    drop_in = step("drop-in", lambda: [scripts(), kernels.name, runtime.name], write_drop_in)
    catalog = kernels / "catalog.json"
    playground = step(
        "playground",
        lambda: [sources("web", "docs", "README.md", "LICENSE"), catalog.read_text()],
        lambda out: run("node", "web/build/site.js", catalog, out),
    )
    # The copies are dated now, as a host that compares dates would take an older one for unchanged.
    copy = partial(shutil.copytree, copy_function=shutil.copyfile, dirs_exist_ok=True)
    copy(playground, site)
    for part in (runtime, drop_in):
        copy(part / "pyfield", site / "pyfield")
    add_baked_folder(site, baked.result())
    forget_unused_files()

    for path in site.rglob("*"):
        # A file with a gzip copy travels as that copy alone.
        if path.is_file() and not path.with_name(f"{path.name}.gz").exists():
            files[str(path)] = f"pyfield/distribution/site/{path.relative_to(site).as_posix()}"
    shutil.copy(modules / "notebook.js", site)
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
            build_data["force_include"].update(build_site(Path(self.work.name) / "site"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="light compression, no packages")
    parser.add_argument("--tools-only", action="store_true", help="only what lint and types need")
    options = parser.parse_args()
    if options.tools_only:
        install_node_tools()
        write_generated()
        return
    if options.quick:
        os.environ["PYFIELD_BROTLI_QUALITY"] = "4"
    dist = Path(os.environ.get("PYFIELD_DIST", ROOT / "dist")).resolve()
    with tempfile.TemporaryDirectory(prefix="pyfield-build-") as name:
        site = Path(name) / "site"
        files = build_site(site)
        if not options.quick:
            write_wheel(site, files, exclude=[])
            write_npm_package(site / "pyfield", site)
        publish(site, dist)
    print(f"Built {dist}")


if __name__ == "__main__":
    main()
