"""A static file server for development, with the headers a good host would send."""

import io
import ipaddress
import mimetypes
import re
import socket
import sys
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, BinaryIO, Self
from urllib.parse import quote, unquote, urlsplit

from pyfield.distribution.built import drop_in_folder, read_built
from pyfield.distribution.headers import accepted_encodings, requested_range
from pyfield.distribution.manifest import Manifest
from pyfield.errors import PyfieldError

CONTENT_HASH = re.compile(r"\.[0-9a-f]{12}\.[\w.]+$")
ENCODINGS = {"br": ".br", "gzip": ".gz"}
# The system's table is wrong about scripts on some Windows machines.
CONTENT_TYPES = {
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".wasm": "application/wasm",
    ".gz": "application/gzip",
    ".br": "application/octet-stream",
}


@dataclass(frozen=True)
class Mount:
    """A folder to serve. Only a public one may be read by pages of other origins."""

    folder: Path
    public: bool = False

    def find(self, relative: str) -> Path | None:
        """The file or folder at a URL's path, unless it is hidden or leads outside."""
        parts = [part for part in relative.split("/") if part]
        if any(part.startswith(".") or "\\" in part or "\0" in part for part in parts):
            return None
        root = self.folder.resolve()
        try:
            path = root.joinpath(*parts).resolve(strict=True)
        except (OSError, RuntimeError):
            return None
        return path if path.is_relative_to(root) else None

    def shares(self, path: Path) -> bool:
        """What `pyfield bundle` wrote among a user's files is public too."""
        return self.public or path.name in Manifest.read(path.parent).files


def page_mounts(path: Path) -> dict[str, Mount]:
    """A user's folder, or the folder of a user's page, with the drop-in folder behind /pyfield/."""
    if not path.exists():
        raise PyfieldError(f"{path} does not exist. Name an HTML file or a folder.")
    return {
        "/": Mount(path if path.is_dir() else path.parent),
        "/pyfield/": Mount(drop_in_folder(), public=True),
    }


def content_type(name: str) -> str:
    known = CONTENT_TYPES.get(Path(name).suffix.lower())
    return known or mimetypes.guess_type(name)[0] or "application/octet-stream"


def is_undeclared_utf8(page: bytes) -> bool:
    """A charset in the header would overrule the page's own, or garble one in another encoding."""
    try:
        return not re.search(r"<meta\s[^>]*charset\s*=", page.decode()[:1024], re.IGNORECASE)
    except UnicodeDecodeError:
        return False


def is_local_name(host: str) -> bool:
    """False for a DNS name, which another site could point at this machine to read its files."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        if name != "localhost" and not name.endswith(".localhost"):
            ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: "Server"

    def do_GET(self) -> None:
        if self.server.loopback and not is_local_name(self.headers.get("Host", "localhost")):
            return self.refuse(HTTPStatus.FORBIDDEN, f"Open this server as {self.server.url}")
        quoted, mark, query = self.path.partition("?")
        path = unquote(quoted, errors="surrogateescape")
        wanted = f"{path}index.html" if path.endswith("/") else path
        # The outer mount comes first, so that no file of the user's is hidden by one of ours.
        mounts = [item for item in sorted(self.server.mounts.items()) if path.startswith(item[0])]
        for prefix, mount in mounts:
            relative = wanted.removeprefix(prefix)
            found = mount.find(relative)
            if found and found.is_file():
                return self.send_file(mount, relative, found)
            if mount.public and (copy := mount.find(f"{relative}.gz")):
                return self.send_file(mount, relative, copy.with_suffix(""))
            if found and found.is_dir():
                folder = quote(f"/{path.strip('/')}/", errors="surrogateescape")
                return self.reply(HTTPStatus.FOUND, b"", {"Location": folder + mark + query})
        if path == "/favicon.ico":
            return self.reply(HTTPStatus.NO_CONTENT, b"", {})  # keeps a 404 out of every console
        public = any(mount.public for _, mount in mounts)
        return self.refuse(HTTPStatus.NOT_FOUND, "No such file", public)

    def do_HEAD(self) -> None:
        self.do_GET()

    def send_file(self, mount: Mount, relative: str, path: Path) -> None:
        public = mount.shares(path)
        forever = public and CONTENT_HASH.search(relative)
        headers = {
            "Content-Type": content_type(relative),
            "Cache-Control": "max-age=31536000, immutable" if forever else "no-cache",
            "Accept-Ranges": "bytes",
        }
        if public:
            headers |= {"Access-Control-Allow-Origin": "*", "Vary": "Accept-Encoding"}
            for encoding in accepted_encodings(self.headers.get("Accept-Encoding", ""), ENCODINGS):
                if copy := mount.find(relative + ENCODINGS[encoding]):
                    path, headers["Content-Encoding"] = copy, encoding
                    break
        try:
            file = path.open("rb") if path.exists() else io.BytesIO(read_built(path))
        except OSError as error:
            self.refuse(HTTPStatus.FORBIDDEN, f"Cannot read this file: {error.strerror}")
            return
        with file:
            if headers["Content-Type"] == "text/html" and is_undeclared_utf8(file.read()):
                headers["Content-Type"] += "; charset=utf-8"
            self.send_range(file, headers)

    def send_range(self, file: BinaryIO, headers: dict[str, str]) -> None:
        """Browsers need ranges to seek in a video, and Safari to play one at all."""
        size = file.seek(0, io.SEEK_END)
        # No reply carries a validator, so no If-Range can match.
        heeded = self.command == "GET" and "If-Range" not in self.headers
        part = requested_range(self.headers.get("Range", ""), size) if heeded else None
        if part is None:
            file.seek(0)
            self.reply(HTTPStatus.OK, file.read(), headers)
        elif part:
            file.seek(part.start)
            headers["Content-Range"] = f"bytes {part[0]}-{part[-1]}/{size}"
            self.reply(HTTPStatus.PARTIAL_CONTENT, file.read(len(part)), headers)
        else:
            status = HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE
            self.reply(status, b"", {"Content-Range": f"bytes */{size}"})

    def refuse(self, status: HTTPStatus, reason: str, public: bool = False) -> None:
        headers = {"Content-Type": "text/plain; charset=utf-8"}
        if public:
            headers["Access-Control-Allow-Origin"] = "*"
        self.reply(status, reason.encode(), headers)

    def reply(self, status: HTTPStatus, body: bytes, headers: Mapping[str, str]) -> None:
        self.send_response(status)
        for name, value in {"Content-Length": str(len(body)), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Stay quiet: the browser's network panel tells it better."""


class Server(ThreadingHTTPServer):
    """Serves folders by URL prefix (each ending in "/"). Runs in a thread inside a `with`."""

    request_queue_size = 64
    # On Windows, that option would bind a port that another program is listening on.
    allow_reuse_address = sys.platform != "win32"

    def __init__(
        self,
        mounts: Mapping[str, Mount],
        host: str = "127.0.0.1",
        port: int = 0,
        handler: type[Handler] = Handler,
    ) -> None:
        host = host.strip("[]")
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), handler)
        self.mounts = dict(mounts)
        self.loopback = ipaddress.ip_address(self.socket.getsockname()[0]).is_loopback
        name = f"[{host}]" if ":" in host else host
        self.url = f"http://{name}:{self.server_port}/"

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a closed tab is no error
            super().handle_error(request, client_address)
