"""The first moving frame at 10 Mbit/s and 40 ms, and a lazy page's memory, beside tsParticles."""

import gzip
import os
import re
import statistics
import tempfile
from pathlib import Path

from pyfield.distribution.server import Mount, Server
from tests.benchmarks.bench_cpu import BODIES, tsparticles
from tests.benchmarks.report import Row, median_of, ratio
from tests.benchmarks.slow_line import slow_line
from tests.hosting import ROOT

RUNS = 7
VIEWPORT = {"width": 1440, "height": 900}
PEER = "node_modules/@tsparticles/slim/tsparticles.slim.bundle.min.js"

# Each page's `moved` resolves to the time of the first frame in which particles have moved.
OURS = """<script src="pyfield/pyfield.js" ATTRIBUTES></script><script>
  window.moved = pyfield.ready.then(async (field) => {
    while (!(await field.stats()).steps) await new Promise(requestAnimationFrame);
    return performance.now();
  });
</script>"""
THEIRS = """<script>
  window.moved = (async () => {
    while (!(await painted())) await new Promise(requestAnimationFrame);
    return performance.now();
  })();
</script>"""


def write_pages(folder):
    script = (ROOT / PEER).read_bytes()
    (folder / "peer.js").write_bytes(script)
    (folder / "peer.js.gz").write_bytes(gzip.compress(script))
    pages = {
        "ours": BODIES + OURS.replace("ATTRIBUTES", ""),
        "lazy": BODIES + OURS.replace("ATTRIBUTES", 'data-runtime="lazy"'),
        "peer": tsparticles(100).replace(f"/{PEER}", "peer.js") + THEIRS,
    }
    for name, html in pages.items():
        (folder / f"{name}.html").write_text(f"<!doctype html>{html}")


def first_frame(browser, line, name):
    """Its time in seconds, and the kB that came before it, with the page and all headers."""
    gzip_only = {"Accept-Encoding": "gzip"}
    with browser.new_context(viewport=VIEWPORT, extra_http_headers=gzip_only) as context:
        page = context.new_page()
        page.wait_for_timeout(1000)  # for the new window, and the last visit, to come to rest
        line.received.clear()
        page.goto(f"{line.url}{name}.html", wait_until="commit")
        page.wait_for_function("window.moved")
        elapsed, origin = page.evaluate("moved.then((ms) => [ms, performance.timeOrigin])")
    came = sum(size for when, size in line.received if 1000 * when <= origin + elapsed)
    return elapsed / 1000, came / 1000


def memory(browser, url):
    """The proportional set size of all the browser's processes, in MB. It needs Linux."""
    session = browser.new_browser_cdp_session()
    with browser.new_context(viewport=VIEWPORT) as context:
        page = context.new_page()
        page.goto(url)
        page.wait_for_timeout(8000)
        processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
        rollups = [Path(f"/proc/{one['id']}/smaps_rollup").read_text() for one in processes]
    return sum(int(re.search(r"Pss: +(\d+)", text)[1]) for text in rollups) / 1000


def run(browser, _):
    drop_in = Path(os.environ.get("PYFIELD_DIST", ROOT / "dist")) / "pyfield"
    with tempfile.TemporaryDirectory() as name:
        write_pages(Path(name))
        mounts = {"/": Mount(Path(name), public=True), "/pyfield/": Mount(drop_in, public=True)}
        with Server(mounts) as server, slow_line(server.url) as line:
            runs = [[first_frame(browser, line, n) for n in ("ours", "peer")] for _ in range(RUNS)]
            sizes = [
                [memory(browser, f"{server.url}{n}.html") for n in ("ours", "lazy", "peer")]
                for _ in range(3)
            ]
    ours, peer = (list(zip(*side, strict=True)) for side in zip(*runs, strict=True))
    came = statistics.median(ours[1])
    eager, lazy = (statistics.median(row[side] - row[2] for row in sizes) for side in (0, 1))
    return [
        Row("download to the first moving frame", came, "kB", "≤ 130", came <= 130),
        median_of("the same for tsParticles", peer[1], "kB"),
        median_of("time to the first moving frame", ours[0], "s"),
        median_of("the same for tsParticles", peer[0], "s"),
        ratio("that time against tsParticles'", ours[0], peer[0], most=1.5),
        Row("memory of a lazy page, over tsParticles'", lazy, "MB", "≤ 30", lazy <= 30),
        Row("memory with Python, over tsParticles'", eager, "MB"),
    ]
