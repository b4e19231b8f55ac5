import gzip
import http.client
import inspect
import os
import runpy
import socket
import subprocess
import sys
from urllib.request import urlopen

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyfield.distribution.cli import listen
from pyfield.distribution.server import Mount, Server
from pyfield.errors import PyfieldError

SECRET = b"not to be served"
CLIP = bytes(range(100))
HASHED = "numpy.0123456789ab.bin"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    top = tmp_path_factory.mktemp("served")
    files = {
        "secret.txt": SECRET,
        "site-private/secret.txt": SECRET,
        "site/.env": SECRET,
        "site/.git/config": SECRET,
        "site/index.html": b"home",
        "site/my päge.html": b"page",
        "site/blog/index.html": b"blog",
        "site/clip.mp4": CLIP,
        "site/pyfield/forces.py": b"mine",
        "site/pyfield/manifest.json": b'{"generator": "pyfield", "files": ["pyfield.mjs"]}',
        "site/pyfield/pyfield.mjs": b"bundled",
        "built/pyfield.mjs": b"installed",
        "built/pyfield.js": b"loader",
        f"built/{HASHED}.gz": gzip.compress(b"numpy"),
        f"built/{HASHED}.br": b"brotli",
    }
    for name, content in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_bytes(content)
    (top / "site/link.txt").symlink_to(top / "secret.txt")
    (top / "site/up").symlink_to(top)
    mounts = {"/": Mount(top / "site"), "/pyfield/": Mount(top / "built", public=True)}
    with Server(mounts) as server:
        yield server


def get(server, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.server_port)
    connection.request("GET", path, headers={k.replace("_", "-"): v for k, v in headers.items()})
    response = connection.getresponse()
    response.body = response.read()
    connection.close()
    return response


@pytest.mark.parametrize(
    ("page", "kind"),
    [
        ("<p>café".encode(), "text/html; charset=utf-8"),
        ("<p>café".encode("cp1252"), "text/html"),
        (b'<META http-equiv="Content-Type" content="text/html; charset=koi8-r">', "text/html"),
    ],
)
def test_a_page_is_called_utf8_unless_it_is_not_or_says_otherwise(served, page, kind):
    (served.mounts["/"].folder / "coded.html").write_bytes(page)
    response = get(served, "/coded.html")
    assert (response.headers["Content-Type"], response.body) == (kind, page)


def has_ipv6_loopback():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


@pytest.mark.skipif(not has_ipv6_loopback(), reason="this machine has no IPv6")
@pytest.mark.parametrize("host", ["::1", "[::1]"])
def test_it_listens_on_an_ipv6_address(served, host):
    with listen(served.mounts, host, 0) as server:
        assert (server.url, server.loopback) == (f"http://[::1]:{server.server_port}/", True)
        connection = http.client.HTTPConnection("::1", server.server_port)
        connection.request("GET", "/")
        assert connection.getresponse().read() == b"home"
        connection.close()


def test_on_windows_it_does_not_share_a_port(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with runpy.run_path(inspect.getfile(Server))["Server"]({}) as server:
        assert not server.socket.getsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR)


def test_pages_and_folders_are_served(served):
    assert get(served, "/").body == b"home"
    assert get(served, "/my%20p%C3%A4ge.html?x=1").body == b"page"
    assert get(served, "/blog").headers["Location"] == "/blog/"
    assert get(served, "/blog?tag=a%20b&page=2").headers["Location"] == "/blog/?tag=a%20b&page=2"
    assert get(served, "/blog/").body == b"blog"


@pytest.mark.parametrize(
    "path",
    [
        "/../secret.txt",
        "/%2e%2e/secret.txt",
        "/..%2fsite-private/secret.txt",
        "/..%5csecret.txt",
        "/pyfield/../secret.txt",
        "/link.txt",
        "/up/secret.txt",
        "/.env",
        "/.git/config",
        "/index.html%00",
        pytest.param("/" + "a" * 5000, id="long"),
    ],
)
def test_nothing_outside_or_hidden_is_reachable(served, path):
    assert get(served, path).status == 404


PARTS = ["..", ".", "", "%2e%2e", "%2f", "up", "site", "pyfield", "secret.txt", "link.txt", ".env"]


@given(st.lists(st.sampled_from(PARTS), max_size=6))
def test_no_path_gives_a_secret(served, parts):
    response = get(served, "/" + "/".join(parts))
    assert response.status in (200, 302, 404)
    assert response.body != SECRET


def test_other_sites_may_read_the_runtime_but_not_the_users_files(served):
    assert get(served, "/pyfield/pyfield.js").headers["Access-Control-Allow-Origin"] == "*"
    assert "Access-Control-Allow-Origin" not in get(served, "/").headers
    assert get(served, "/", Host="rebound.example").status == 403
    assert get(served, "/", Host="localhost:8000").status == 200


def test_the_smallest_accepted_copy_is_sent(served):
    path = f"/pyfield/{HASHED}"
    assert get(served, path, Accept_Encoding="gzip, br").body == b"brotli"
    assert gzip.decompress(get(served, path, Accept_Encoding="gzip").body) == b"numpy"
    assert get(served, path).body == b"numpy"


@pytest.mark.parametrize(
    ("accepted", "sent"),
    [
        ("gzip, br;q=0", "gzip"),
        ("GZIP ; Q=1.0, BR ; q=0.000", "gzip"),
        ("br;q=0.2, gzip;q=0.8", "gzip"),
        ("*", "br"),
        ("*, br;q=0", "gzip"),
        ("gzip;q=0, br;q=0", None),
        ("identity, *;q=0", None),
        ("br;q=high, x-br", None),
    ],
)
def test_weights_choose_the_encoding(served, accepted, sent):
    response = get(served, f"/pyfield/{HASHED}", Accept_Encoding=accepted)
    assert response.headers["Content-Encoding"] == sent


@given(st.integers(0, 120), st.integers(0, 120))
def test_a_range_gives_those_bytes(served, first, extra):
    for asked, expected in [
        (f"{first}-{first + extra}", CLIP[first : first + extra + 1]),
        (f"{first}-", CLIP[first:]),
        (f"-{extra}", CLIP[::-1][:extra][::-1]),
    ]:
        response = get(served, "/clip.mp4", Range=f"bytes={asked}")
        span = f"{expected[0]}-{expected[-1]}" if expected else "*"
        assert (response.status, response.body) == (206 if expected else 416, expected)
        assert response.headers["Content-Range"] == f"bytes {span}/100"


@pytest.mark.parametrize(
    "headers",
    [
        *({"Range": text} for text in ("bytes=9-2", "bytes=-", "lines=0-1", "bytes=0-1,5-6")),
        {"Range": "bytes=0-1", "If-Range": '"old"'},
    ],
)
def test_a_range_that_cannot_be_used_gives_the_whole_file(served, headers):
    response = get(served, "/clip.mp4", **headers)
    assert (response.status, response.body) == (200, CLIP)
    assert response.headers["Accept-Ranges"] == "bytes"


def test_the_users_own_pyfield_folder_comes_first_and_only_its_runtime_is_public(served):
    own, bundled = get(served, "/pyfield/forces.py"), get(served, "/pyfield/pyfield.mjs")
    assert (own.body, bundled.body) == (b"mine", b"bundled")
    assert "Access-Control-Allow-Origin" not in own.headers
    assert bundled.headers["Access-Control-Allow-Origin"] == "*"


def test_only_hashed_files_are_cached_for_good(served):
    assert "immutable" in get(served, f"/pyfield/{HASHED}").headers["Cache-Control"]
    assert get(served, "/pyfield/pyfield.js").headers["Cache-Control"] == "no-cache"


def test_a_taken_port_is_named(served):
    with pytest.raises(PyfieldError, match=f"{served.server_port}.*--port"):
        listen(served.mounts, "127.0.0.1", served.server_port)


def test_the_command_serves_a_page_on_loopback(dist, tmp_path):
    (tmp_path / "my page.html").write_text("hello")
    with subprocess.Popen(
        [sys.executable, "-m", "pyfield", "serve", tmp_path / "my page.html", "--port", "0"],
        env={**os.environ, "PYFIELD_DIST": str(dist)},
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            url = process.stdout.readline().split()[-1]
            assert url.startswith("http://127.0.0.1:")
            assert urlopen(url).read() == b"hello"
            loader = urlopen(url.replace("my%20page.html", "pyfield/pyfield.js")).read()
            assert loader == (dist / "pyfield/pyfield.js").read_bytes()
        finally:
            process.terminate()
