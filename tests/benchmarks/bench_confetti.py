"""Main-thread time of a burst of 500 pieces of confetti, beside canvas-confetti."""

from tests.benchmarks.report import median_of, ratio
from tests.benchmarks.stepping import opened
from tests.hosting import ROOT

ROUNDS = 5
PEER = ROOT / "node_modules/canvas-confetti/dist/confetti.browser.js"
PAGE = '<script src="pyfield/pyfield.js" data-manual></script><h1>Thank you</h1>'
OPTIONS = {"particleCount": 500, "spread": 90}
THROWS = {
    "pyfield": "(options) => pyfield.confetti(options)",
    "canvas-confetti": "(options) => confetti(options)",
}


def run(browser, url):
    with opened(browser, url, PAGE) as page:
        page.add_script_tag(path=PEER)
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy_ms():
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(m["value"] for m in metrics if m["name"] == "TaskDuration") * 1000

        def cost(throw):
            before = busy_ms()
            page.evaluate(throw, OPTIONS)
            return busy_ms() - before

        # The first round loads and warms up.
        rounds = [[cost(throw) for throw in THROWS.values()] for _ in range(ROUNDS + 1)]
    ours, theirs = zip(*rounds[1:], strict=True)
    return [
        *(median_of(name, times) for name, times in zip(THROWS, (ours, theirs), strict=True)),
        ratio("ratio", ours, theirs, most=1),
    ]
