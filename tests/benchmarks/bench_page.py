"""What a field costs the page's main thread."""

import json
import statistics

from tests.benchmarks.bench_frames import FUNDAMENTAL
from tests.benchmarks.report import Row
from tests.benchmarks.stepping import opened

ROUNDS, ROUND_MS = 5, 1000

OURS = """<script src="pyfield/pyfield.js" data-count="2000" data-adaptive="false"></script>
<script>
  window.started = pyfield.ready;
  window.progress = async () => (await started).stats();
</script>"""

PEER = FUNDAMENTAL.replace("COUNT", "2000")
PEER += "<script>progress = () => ({ frames: painted(), frameMs: 0 })</script>"

SCROLL = """() => requestAnimationFrame(function scroll(now) {
  scrollTo(0, 20 + 20 * Math.sin(now / 300));
  requestAnimationFrame(scroll);
})"""


def grid(count, columns, top, row_height, attributes=""):
    return "".join(
        f'<p data-body="{"repel" if n % 2 else "attract"}" {attributes} style="position: absolute;'
        f' left: {n % columns * 1400 // columns}px; top: {top + n // columns * row_height}px">x</p>'
        for n in range(count)
    )


TALL = '<body style="height: 22000px">'
ON_SCREEN = grid(50, 10, 60, 160)
OFF_SCREEN = grid(1000, 10, 5000, 160)
CARD = """<div data-field style="float: left; width: 170px; height: 150px">
  <h3 data-body="attract">Title</h3><p>Text</p></div>"""
TABLE = f"<table>{'<tr><td>1<td><a href=#>2</a><td><b>3</b><td>4<td>5<td>6<td>7' * 2000}</table>"


def frame_cost(browser, url, html, *, scrolling=False):
    """Median milliseconds per frame: all the main thread's CPU time, and the worker's time."""
    with opened(browser, url, TALL + html) as page:
        page.evaluate("progress()")
        if scrolling:
            page.evaluate(SCROLL)
        page.wait_for_timeout(1500)
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def read():
            stats = page.evaluate("progress()")
            metrics = session.send("Performance.getMetrics")["metrics"]
            return stats, next(m["value"] for m in metrics if m["name"] == "TaskDuration") * 1000

        main, worker = [], []
        for _ in range(ROUNDS):
            before, busy_before = read()
            page.wait_for_timeout(ROUND_MS)
            after, busy_after = read()
            main.append((busy_after - busy_before) / (after["frames"] - before["frames"]))
            worker.append(after["frameMs"])
        return statistics.median(main), statistics.median(worker)


def longest_task(browser, url, html):
    """The longest main-thread task from the page's load until the field has run and scrolled.

    It is CPU time, as the clock would count whatever else the machine is doing.
    """
    mark = '<script>onload = () => requestAnimationFrame(() => performance.mark("loaded"))</script>'
    categories = ["disabled-by-default-devtools.timeline", "blink.user_timing"]
    browser.start_tracing(categories=categories)
    with opened(browser, url, TALL + html + mark) as page:
        page.evaluate("started.then(() => {})")
        page.evaluate(SCROLL)
        page.wait_for_timeout(2000)
        page.evaluate("started.then((field) => field.step(1))")
        events = json.loads(browser.stop_tracing())["traceEvents"]
    loaded = next(event for event in events if event["name"] == "loaded")
    return max(
        event.get("tdur", 0) / 1000
        for event in events
        if event["name"] == "RunTask"
        and (event["pid"], event["tid"]) == (loaded["pid"], loaded["tid"])
        and event["ts"] > loaded["ts"]
    )


def run(browser, url):
    rows = []
    crowds = {
        "50 bodies": ON_SCREEN,
        "2,000 bodies on screen": grid(2000, 50, 0, 22, 'data-range="40"'),
        "2,000 with feedback": grid(2000, 50, 0, 22, 'data-range="40" data-feedback'),
        "40 fields": CARD * 40,
        "50 bodies among 20,000 elements": ON_SCREEN + TABLE,
    }
    for name, bodies in crowds.items():
        longest = longest_task(browser, url, OURS + bodies)
        rows.append(Row(f"longest main-thread task, {name}", longest, "ms", "≤ 50", longest <= 50))

    for state, scrolling in {"at rest": False, "scrolling": True}.items():
        peer, _ = frame_cost(browser, url, ON_SCREEN + PEER, scrolling=scrolling)
        main, worker = frame_cost(browser, url, OURS + ON_SCREEN, scrolling=scrolling)
        crowded = frame_cost(browser, url, OURS + ON_SCREEN + OFF_SCREEN, scrolling=scrolling)
        share, added = main / peer, 100 * (sum(crowded) / (main + worker) - 1)
        rows += [
            Row(f"main thread per frame, {state}: Fundamental", peer, "ms", "", None),
            Row(f"main thread per frame, {state}: pyfield", main, "ms", "", None),
            Row(f"main thread per frame, {state}: ratio", share, "×", "≤ 0.1", share <= 0.1),
            Row(f"main thread with 1,000 off-screen bodies, {state}", crowded[0], "ms", "", None),
            Row(f"1,000 off-screen bodies add to a frame, {state}", added, "%", "< 20", added < 20),
        ]
    return rows
