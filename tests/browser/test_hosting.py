"""The drop-in folder works wherever it is put, and is downloaded once."""

import threading
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from pyfield.distribution.bundle import bundle
from pyfield.distribution.server import Mount
from tests.browser.hosting_support import (
    KEPT_FILES,
    assert_field_runs,
    page_with,
    strict_policy,
    wait_until_kept,
)
from tests.hosting import Host

TRUSTED_TYPES = "require-trusted-types-for 'script'; trusted-types pyfield"


def is_pythons(path):
    return path.endswith(".bin") and "/kernels." not in path


@pytest.fixture
def host(dist):
    with Host(dist) as own:
        yield own


@pytest.fixture
def plain_host(dist, tmp_path):
    """What `python -m http.server` runs: no compression and no caching headers."""
    bundle(dist / "pyfield", tmp_path / "pyfield")
    (tmp_path / "index.html").write_text(page_with())

    class Handler(SimpleHTTPRequestHandler):
        def copyfile(self, source, output):
            server.sent[self.path] = output.write(source.read())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        server.sent, server.url = {}, f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.firefox
def test_a_plain_server_sends_gzip_sizes_and_only_once(open_page, plain_host):
    tab = open_page(url=plain_host.url, allow_errors=["404"])  # it has no favicon
    assert_field_runs(tab)
    runtime = [size for path, size in plain_host.sent.items() if not path.endswith(".js")]
    assert 5e6 < sum(runtime) < 7e6
    wait_until_kept(tab, 4)
    plain_host.sent.clear()
    tab.page.goto(f"{plain_host.url}?again")
    assert_field_runs(tab)
    assert set(plain_host.sent) <= {"/?again", "/pyfield/pyfield.js"}


def test_under_a_sub_path_and_a_strict_policy_a_second_visit_asks_only_for_the_loader(
    open_page, host, dist
):
    host.mounts = {
        "/my site/v2/fx/": Mount(dist / "pyfield", public=True),
        "/": Mount(dist / "none"),
    }
    host.headers = strict_policy("'self'")
    host.headers["Content-Security-Policy"] += f"; {TRUSTED_TYPES}"
    url = host.add("my%20site/v2/index.html", page_with("fx/pyfield.js"))
    tab = open_page(url=url)
    assert_field_runs(tab)
    wait_until_kept(tab, 4)
    host.sent.clear()
    tab.page.goto(f"{url}?again")
    assert_field_runs(tab)
    assert {sent.path.split("/")[-1] for sent in host.sent} <= {
        "index.html?again",
        "pyfield.js",
        "favicon.ico",
    }


@pytest.mark.firefox
@pytest.mark.webkit
def test_from_a_second_origin_under_a_strict_policy(open_page, host):
    headers = strict_policy(host.url)
    headers["Content-Security-Policy"] += f"; {TRUSTED_TYPES}"
    tab = open_page(page_with(f"{host.url}pyfield/pyfield.js"), headers=headers)
    assert_field_runs(tab)
    assert tab.run_python("import statistics; statistics.mean([1, 5])") == 3
    assert any(".bin" in sent.path for sent in host.sent)


@pytest.mark.firefox
@pytest.mark.webkit
def test_in_a_sandboxed_frame(open_page, server):
    inner = server.add("sandboxed.html", page_with())
    tab = open_page(f'<iframe sandbox="allow-scripts" src="{inner}"></iframe>')
    script = "async () => [origin, await (await pyfield.ready).runPython('import csv; 6 * 7')]"
    assert tab.page.frames[1].evaluate(script) == ["null", 42]


def test_a_second_origin_that_labels_gzip_files_sends_each_once(open_page, host, dist):
    def label(request):
        if request.path.endswith(".bin"):
            headers = {"Content-Encoding": "gzip", "Access-Control-Allow-Origin": "*"}
            request.reply(HTTPStatus.OK, (dist / request.path[1:]).read_bytes(), headers)
            return True
        return False

    host.intercept = label
    assert_field_runs(open_page(page_with(f"{host.url}pyfield/pyfield.js")))
    sent = [sent for sent in host.sent if sent.path.endswith(".bin")]
    assert len(sent) == 5
    assert sum(size for _, _, size in sent) < 7e6


@pytest.mark.firefox
def test_under_an_embedder_policy_that_only_the_page_has(open_page):
    page = page_with().replace("defer", 'data-runtime="lazy" defer')
    headers = {"Cross-Origin-Embedder-Policy": "require-corp"}
    # The browser reports the first attempt, which it refuses.
    tab = open_page(page, headers=headers, allow_errors=["ERR_BLOCKED_BY_RESPONSE|Embedder"])
    assert len(tab.snapshot()["x"]) == 300


SOURCES = {
    "/forces.py": '# coding: cp1252\nimport marked, kana\nword = "café €"'.encode("cp1252"),
    "/marked.py": 'word = "café"'.encode("utf-8-sig"),
    "/kana.py": '# coding: shift_jis\nword = "かな"'.encode("shift_jis"),
    "/unmarked.py": 'word = "café"'.encode("cp1252"),
}


def test_python_files_are_decoded_as_python_does_also_when_sent_with_206(open_page, host, dist):
    def as_partial(request):
        path = request.path
        if path in SOURCES or path.endswith(".bin"):
            body = SOURCES.get(path) or (dist / path[1:]).read_bytes()
            headers = {"Content-Range": f"bytes 0-{len(body) - 1}/{len(body)}"}
            request.reply(HTTPStatus.PARTIAL_CONTENT, body, headers)
            return True
        return False

    host.intercept = as_partial
    page = page_with().replace("defer", 'data-python="forces.py" defer')
    tab = open_page(url=host.add("index.html", page))
    assert tab.run_python("[word, marked.word, kana.word]") == ["café €", "café", "かな"]
    with pytest.raises(Exception, match=r"unmarked\.py cannot be decoded.*Save it as UTF-8"):
        tab.run_python("import unmarked")
    assert tab.warnings == []


EARLIER_VISITS = """async () => {
  await (await caches.open(`pyfield ${origin}/v0/`)).put("/v0/numpy.bin", new Response("old"));
  await caches.open("pyfield docs");
  const cache = await caches.open("pyfield");
  for (const [name, days] of [["recent", 1], ["older", 2]]) {
    const files = [`${origin}/pyfield/files/${name}`];
    await cache.put(files[0], new Response(name));
    const visit = { usedAt: Date.now() - days * 86400e3, files };
    await cache.put(`/pyfield/visits/${name}`, Response.json(visit));
  }
}"""


def test_folders_share_their_files_and_those_of_earlier_folders_go(open_page, host, dist):
    host.mounts |= {f"/{name}/": Mount(dist / "pyfield", public=True) for name in ("v1", "v2")}
    tab = open_page(url=host.add("blank.html", "<!doctype html>"))
    tab.page.evaluate(EARLIER_VISITS)
    tab.page.goto(host.add("one.html", page_with("v1/pyfield.js")))
    tab.pause()
    wait_until_kept(tab, 4 + 1)
    assert f"{host.url}pyfield/files/recent" in tab.page.evaluate(KEPT_FILES)
    assert sorted(tab.page.evaluate("caches.keys()")) == ["pyfield", "pyfield docs"]

    host.sent.clear()
    tab.page.goto(host.add("two.html", page_with("v2/pyfield.js")))
    assert_field_runs(tab)
    wait_until_kept(tab, 4)
    assert not [sent for sent in host.sent if is_pythons(sent.path)]


def test_downloads_start_after_the_load_run_in_parallel_and_report_progress(open_page, host):
    arrivals = threading.Barrier(4, timeout=10)

    def wait_for_the_others(request):
        if request.command == "GET" and is_pythons(request.path):
            arrivals.wait()

    host.intercept = wait_for_the_others
    listen = "window.seen = []; pyfield.on('progress', (progress) => seen.push({ ...progress }))"
    page = page_with().replace(" defer", "") + f"<script>{listen}</script>"
    tab = open_page(url=host.add("index.html", page))
    assert_field_runs(tab)
    assert not arrivals.broken

    seen = tab.page.evaluate("seen")
    loaded = [progress["loaded"] for progress in seen]
    assert loaded == sorted(loaded)
    assert len(set(loaded)) > 3
    assert loaded[-1] == seen[-1]["total"]
    early = tab.page.evaluate("""() => {
      const { loadEventStart } = performance.getEntriesByType("navigation")[0];
      const before = ({ startTime, name }) => startTime < loadEventStart && /pyfield/.test(name);
      return performance.getEntriesByType("resource").filter(before).map((entry) => entry.name);
    }""")
    assert {url.rpartition("/")[2].partition(".")[0] for url in early} <= {
        "pyfield",
        "site",
        "worker",
        "kernels",
    }
