"""What Python downloads and how long it takes to run a program, beside stock Pyodide with numpy."""

import statistics
import tempfile
from pathlib import Path
from urllib.request import Request, urlopen

from pyfield.distribution.server import Mount, Server
from tests.benchmarks.report import Row
from tests.hosting import write_stock_pyodide

RUNS = 7
VIEWPORT = {"width": 1440, "height": 900}

OURS = """<!doctype html><script src="{url}pyfield/pyfield.js"></script>
<h1 data-body="attract swirl">Hello</h1>
<script>
  window.finished = pyfield.ready.then(async (field) => {{
    await field.runPython("None");
    return performance.now();
  }});
</script>"""

STOCK = """<!doctype html><script src="pyodide.js"></script>
<script>
  window.finished = loadPyodide().then(async (pyodide) => {
    await pyodide.loadPackage("micropip");
    await pyodide.runPythonAsync("import micropip; await micropip.install('numpy'); import numpy");
    return performance.now();
  });
</script>"""


def visit(page, url):
    """Seconds from the start of navigation until the page says that it has finished."""
    page.wait_for_timeout(500)  # for the new window, or the last visit, to come to rest
    page.goto(url)
    return page.evaluate("finished") / 1000


def bytes_sent(urls, encoding):
    requests = (Request(url, headers={"Accept-Encoding": encoding}) for url in urls)
    return sum(len(urlopen(request).read()) for request in requests)


def measure(browser, pages):
    """Each run has a new profile, and the two sides take turns so that they share any noise."""
    times = {"cold": [], "warm": [], "stock": []}
    requested = set()
    for _ in range(RUNS):
        with browser.new_context(viewport=VIEWPORT) as context:
            context.on("request", lambda request: requested.add(request.url))
            page = context.new_page()
            times["cold"].append(visit(page, f"{pages}ours.html"))
            times["warm"].append(visit(page, f"{pages}ours.html?again"))
        with browser.new_context(viewport=VIEWPORT) as context:
            times["stock"].append(visit(context.new_page(), f"{pages}stock.html"))
    return times, requested


def run(browser, url):
    url = url.rstrip("/") + "/"
    with tempfile.TemporaryDirectory() as name:
        folder = write_stock_pyodide(Path(name))
        (folder / "ours.html").write_text(OURS.format(url=url))
        (folder / "stock.html").write_text(STOCK)
        with Server({"/": Mount(folder, public=True)}) as pages:
            times, requested = measure(browser, pages.url)

    files = [address for address in requested if address.startswith(url)]
    brotli, gzip = (bytes_sent(files, encoding) / 1e6 for encoding in ("br", "gzip"))
    loader = bytes_sent([f"{url}pyfield/pyfield.js"], "gzip") / 1e3
    medians = {name: statistics.median(values) for name, values in times.items()}
    ratio = statistics.median(a / b for a, b in zip(times["cold"], times["stock"], strict=True))

    def timing(label, name):
        spread = f"{min(times[name]):.2f} to {max(times[name]):.2f}"
        return Row(f"{label} ({spread})", medians[name], "s", "", None)

    return [
        Row("download until Python runs, brotli", brotli, "MB", "≤ 5.5", brotli <= 5.5),
        Row("download until Python runs, gzip", gzip, "MB", "≤ 7.5", gzip <= 7.5),
        Row("loader, gzip", loader, "kB", "≤ 15", loader <= 15),
        timing("first visit until Python runs", "cold"),
        timing("second visit until Python runs", "warm"),
        timing("stock Pyodide to `import numpy`", "stock"),
        Row("first visit ÷ stock Pyodide", ratio, "×", "≤ 0.35", ratio <= 0.35),
    ]
