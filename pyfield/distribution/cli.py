"""The `pyfield` command."""

import argparse
import errno
import io
import sys
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from pyfield.distribution.built import drop_in_folder, site_folder
from pyfield.distribution.bundle import bundle
from pyfield.distribution.manifest import MANIFEST, Manifest
from pyfield.distribution.server import Mount, Server, page_mounts
from pyfield.errors import PyfieldError

if TYPE_CHECKING:
    from pyfield.distribution.bake import Bake

USUAL_PORT = 8000
# Windows gives the second for a port that it has reserved, or that a program holds exclusively.
PORT_IS_TAKEN = (errno.EADDRINUSE, errno.EACCES)
INTERRUPTED = 130  # what a shell gives for Ctrl+C


def typed_path(text: str) -> Path:
    if not text.strip():
        raise argparse.ArgumentTypeError("the path is empty")
    try:
        return Path(text).expanduser()
    except RuntimeError:
        home = Path(text).parts[0]
        raise argparse.ArgumentTypeError(
            f"{home} is nobody's home folder. For a folder with that name, write ./{text}"
        ) from None


def port_number(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"{text!r} is not a port number from 0 to 65535")
    return int(text)


def url_path(name: str) -> str:
    """A file's name need not be valid Unicode."""
    return quote(name, errors="surrogateescape")


def check_needs_no_python(baked: "Bake", file: str) -> None:
    needs = [f'"{name}" cannot be baked, because {why}' for name, why in baked.left_out.items()]
    if not baked.is_complete:
        needs.append("it uses the page's field")
    if needs:
        raise PyfieldError(
            f"{file} needs Python: {'; '.join(needs)}. Change that, or leave out --no-python. "
            "Nothing was changed."
        )


def run_bundle(options: argparse.Namespace) -> None:
    folder = options.folder
    before, baked = Manifest.read(folder), None
    if options.bake:
        from pyfield.distribution.bake import bake  # It needs numpy, which is slow to import.

        baked = bake(options.bake, folder)
        if not options.python:
            check_needs_no_python(baked, options.bake.name)
    count = bundle(
        drop_in_folder(),
        folder,
        precompressed=options.precompressed,
        python=options.python,
        bake=baked,
    )
    print(f"Wrote {count} files to {folder}. In a page beside that folder, add:")
    python = f' data-python="{url_path(options.bake.name)}"' if baked else ""
    print(f'  <script src="{url_path(folder.resolve().name)}/pyfield.js"{python} defer></script>')
    if before.has_precompressed and not options.precompressed:
        print("The .br and .gz copies are gone. If your host sends them, add --precompressed.")
    if baked:
        print(f"Baked: {', '.join(baked.forces) or 'nothing'}.")
        names = ", ".join(path.name for path in baked.sources)
        print(f"The folder now holds a copy of {names}, which a visitor can read.")
        for name, reason in baked.left_out.items():
            print(f'Not baked, so it waits for Python: "{name}", because {reason}.')
        if not baked.is_complete:
            print(f"{options.bake.name} uses the page's field, so Python still loads to run it.")
    elif before.baked:
        name = Path(next(iter(before.baked))).name
        print(f"The forces of {name} are no longer baked in. To keep them, add --bake.")


def warn_of_old_bakes(site: Path) -> None:
    for folder in (site, *(path.parent for path in site.glob(f"*/{MANIFEST}"))):
        for path in Manifest.read(folder).changed_sources(folder):
            message = (
                f"{path} has changed since it was baked into {folder}. Bundle with --bake again."
            )
            print(f"pyfield: {message}", file=sys.stderr)


def listen(mounts: dict[str, Mount], host: str, port: int | None) -> Server:
    try:
        return Server(mounts, host, USUAL_PORT if port is None else port)
    except OSError as error:
        if port is None and error.errno in PORT_IS_TAKEN:
            return Server(mounts, host, 0)
        raise PyfieldError(
            f"Cannot listen on {host}, port {port or USUAL_PORT} ({error.strerror}). "
            "Choose another --port or --host."
        ) from error


def pages_to_open(path: Path) -> list[str]:
    if path.is_file():
        return [path.name]
    if (path / "index.html").is_file():
        return [""]
    pages = [page.name for page in path.iterdir() if page.suffix.lower() in (".html", ".htm")]
    return sorted(pages) or [""]


def run_serve(options: argparse.Namespace) -> None:
    if options.path is None:
        mounts, pages = {"/": Mount(site_folder(), public=True)}, [""]
    else:
        path = options.path.resolve()
        mounts, pages = page_mounts(path), pages_to_open(path)
        warn_of_old_bakes(mounts["/"].folder)
    server = listen(mounts, options.host, options.port)
    if not server.loopback:
        print(f"Other machines can now read {mounts['/'].folder}", file=sys.stderr)
    for page in pages:
        print(f"Serving {server.url}{url_path(page)}")
    print("Press Ctrl+C to stop.", flush=True)
    try:
        server.serve_forever()
    except KeyboardInterrupt:
        server.server_close()


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="pyfield", description="Put a particle field on a page.")
    parser.add_argument("--version", action="version", version=version("pyfield"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    summary = "write the drop-in folder, or update it"
    command = commands.add_parser("bundle", help=summary, description=summary)
    command.add_argument("folder", type=typed_path, metavar="DIR", help="such as site/pyfield")
    command.add_argument(
        "--precompressed",
        action="store_true",
        help="also write .br and .gz copies, for a host that is set up to send them",
    )
    command.add_argument(
        "--no-python",
        dest="python",
        action="store_false",
        help="leave out Python, for pages that use only what is built in or baked",
    )
    command.add_argument(
        "--bake",
        type=typed_path,
        metavar="FILE.py",
        help="compile this file's forces into the folder, so that they start without Python",
    )
    command.set_defaults(run=run_bundle)

    summary = "serve a page or folder with /pyfield/ beside it, or else the playground"
    command = commands.add_parser("serve", help=summary, description=summary)
    command.add_argument("path", nargs="?", type=typed_path, metavar="PAGE_OR_DIR")
    command.add_argument("--port", type=port_number, help=f"default: {USUAL_PORT}, or a free one")
    command.add_argument("--host", default="127.0.0.1", help="default: this machine only")
    command.set_defaults(run=run_serve)
    return parser


def main(arguments: list[str] | None = None) -> None:
    # A name that the terminal's encoding lacks must not fail a command that has done its work.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    options = make_parser().parse_args(arguments)
    try:
        options.run(options)
    except (PyfieldError, OSError) as error:
        sys.exit(f"pyfield: {error}")
    except KeyboardInterrupt:
        print("pyfield: interrupted", file=sys.stderr)
        sys.exit(INTERRUPTED)
