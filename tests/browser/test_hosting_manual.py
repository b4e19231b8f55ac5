"""The set-ups in docs/hosting.md, taken from that page and tried."""

import json
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.request import Request, urlopen

import pytest

from pyfield.distribution.bundle import bundle
from tests.browser.hosting_support import assert_field_runs, page_with
from tests.browser.webkit.driver import wait_until
from tests.hosting import ROOT

MANUAL = (ROOT / "docs/hosting.md").read_text(encoding="utf-8")
BROTLI_MODULE = Path("/usr/lib/nginx/modules/ngx_http_brotli_static_module.so")
NGINX = """load_module {module};
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  include mime.types; access_log off; {temporary_folders}
  server {{ listen 127.0.0.1:{port}; root {root}; {location} }}
}}"""


@contextmanager
def nginx(root):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    settings = NGINX.format(
        module=BROTLI_MODULE,
        temporary_folders="".join(f"{kind}_temp_path temp;" for kind in kinds),
        port=port,
        root=root,
        location=re.search(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)[1],
    )
    (root / "nginx.conf").write_text(settings)
    shutil.copy("/etc/nginx/mime.types", root)
    command = ["/usr/sbin/nginx", "-p", root, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command) as process:
        try:
            wait_until((root / "nginx.pid").exists, 20)
            yield f"http://127.0.0.1:{port}/"
        finally:
            process.terminate()


def encodings_sent(url, names):
    requests = (Request(url + name, headers={"Accept-Encoding": "gzip, br"}) for name in names)
    return {urlopen(request).headers["Content-Encoding"] for request in requests}


@pytest.mark.skipif(not BROTLI_MODULE.exists(), reason="nginx with Brotli is not installed")
def test_nginx_compresses_either_folder_and_runs_the_module(open_page, dist, tmp_path):
    bundle(dist / "pyfield", tmp_path / "pyfield")
    files = json.loads((tmp_path / "pyfield/manifest.json").read_text())["parts"]["python"]
    scripts = [name for name in files if name.endswith(".js")]
    script = "import pyfield from './pyfield/pyfield.mjs'; window.mounting = pyfield.mount()"
    (tmp_path / "index.html").write_text(f'<script type="module">{script}</script>')
    with nginx(tmp_path) as url:
        assert encodings_sent(f"{url}pyfield/", scripts) == {"gzip"}
        bundle(dist / "pyfield", tmp_path / "pyfield", precompressed=True)
        assert encodings_sent(f"{url}pyfield/", files) == {"br"}
        tab = open_page(url=url, allow_errors=["404"])  # it has no favicon
        assert tab.page.evaluate("mounting.then((field) => field.runPython('6 * 7'))") == 42


SHAPE = """<svg id="disc" width="60" height="60"><circle cx="30" cy="30" r="30"/></svg>
<p data-body="morph" data-target="#disc">A shape</p>"""
HAS_SHAPE = "any(body.shape is not None for body in field.bodies)"


def test_the_policy_allows_a_field_with_an_inline_shape(open_page):
    policy = re.search(r"^script-src HOST.*", MANUAL, re.MULTILINE)[0].replace("HOST", "'self'")
    page = page_with().replace("/favicon.ico", "data:,")
    tab = open_page(page, headers={"Content-Security-Policy": f"default-src 'none'; {policy}"})
    assert_field_runs(tab)
    tab.page.evaluate("(html) => document.body.insertAdjacentHTML('beforeend', html)", SHAPE)
    while not tab.warnings and not tab.run_python(HAS_SHAPE):
        tab.step()
    assert tab.warnings == []
