"""Churn and a long run must leave the heaps, listeners and workers flat.

$PYFIELD_SOAK_SECONDS sets the length of the run (600).
"""

import json
import os

from tests.benchmarks.report import Row

PAGE = """<!doctype html><script src="pyfield/pyfield.js"></script>
<h1 data-body="attract swirl" data-feedback>Soak</h1>
<p data-body="sink" data-feedback style="margin: 300px; width: 80px">Sink</p>
<p data-body="spawn wall" data-active style="width: 80px">Source</p>"""

MOUNTS = """async (count) => {
  for (let i = 0; i < count; i++) {
    const box = document.body.appendChild(document.createElement("div"));
    box.style = "position: fixed; inset: 20px; width: 300px; height: 200px";
    box.innerHTML = '<a href="#" data-body="attract" data-feedback>Body</a>';
    const field = await pyfield.mount(box, { count: 300 });
    await field.step(1);
    field.destroy();
    box.remove();
  }
}"""

BODIES = """async (count) => {
  const field = await pyfield.ready;
  const batch = 20;
  for (let added = 0; added < count; added += batch) {
    const box = document.body.appendChild(document.createElement("div"));
    box.style = "position: fixed; top: 200px";
    box.innerHTML = `<a href="#" data-body="repel" data-range="${50 + (added % 200)}" data-feedback>
      Body</a>`.repeat(batch);
    await field.step(1);
    const { bodies } = await field.stats();
    if (bodies < batch) throw new Error(`Only ${bodies} bodies reached the field`);
    box.remove();
  }
}"""

PYTHON_HEAP = """
import gc, pyodide_js
gc.collect()
[len(gc.get_objects()), pyodide_js._module.HEAP8.length]
"""

# The growth that still counts as flat: compiled code and caches settle slowly.
ALLOWED = {
    "page heap": (500, "kB"),
    "worker heap": (1000, "kB"),
    "WebAssembly memory": (0, "kB"),
    "Python objects": (300, ""),
    "listeners": (0, ""),
    "DOM nodes": (0, ""),
    "workers": (0, ""),
}


def worker_heaps(page, devtools):
    targets = devtools.send("Target.getTargets")["targetInfos"]
    return sum(heap_of(page, devtools, one) for one in targets if one["type"] == "worker")


def heap_of(page, devtools, target):
    """Playwright has no session for a worker, so this talks to it through the page's."""
    session = devtools.send("Target.attachToTarget", {"targetId": target["targetId"]})
    replies = []

    def receive(event):
        replies.append(json.loads(event["message"]))

    devtools.on("Target.receivedMessageFromTarget", receive)
    for number, method in enumerate(["HeapProfiler.collectGarbage", "Runtime.getHeapUsage"]):
        message = json.dumps({"id": number, "method": method})
        devtools.send("Target.sendMessageToTarget", {**session, "message": message})
        while not any(reply.get("id") == number for reply in replies):
            page.wait_for_timeout(20)
    devtools.remove_listener("Target.receivedMessageFromTarget", receive)
    devtools.send("Target.detachFromTarget", session)
    return replies[-1]["result"]["usedSize"]


def census(page, devtools):
    page.wait_for_timeout(500)
    run_python = "async (source) => (await pyfield.ready).runPython(source)"
    objects, memory = page.evaluate(run_python, PYTHON_HEAP)
    for _ in range(2):  # DOM wrappers go in the collection after their owners
        devtools.send("HeapProfiler.collectGarbage")
    counters = devtools.send("Memory.getDOMCounters")
    return {
        "page heap": devtools.send("Runtime.getHeapUsage")["usedSize"] / 1e3,
        "worker heap": worker_heaps(page, devtools) / 1e3,
        "WebAssembly memory": memory / 1e3,
        "Python objects": objects,
        "listeners": counters["jsEventListeners"],
        "DOM nodes": counters["nodes"],
        "workers": len(page.workers),
    }


def run(browser, url):
    seconds = float(os.environ.get("PYFIELD_SOAK_SECONDS", 600))
    rows = []
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.goto(f"{url.rstrip('/')}/licenses.txt")  # any document of the site's origin
        page.set_content(PAGE)
        devtools = context.new_cdp_session(page)
        phases = {
            "500 mounts": lambda share: page.evaluate(MOUNTS, 500 * share),
            "10,000 bodies": lambda share: page.evaluate(BODIES, 10_000 * share),
            f"{seconds:g} s of running": lambda share: page.wait_for_timeout(
                seconds * share * 1000
            ),
        }
        for phase, perform in phases.items():
            perform(0.1)  # warm up
            before = census(page, devtools)
            perform(1)
            after = census(page, devtools)
            for name, (allowed, unit) in ALLOWED.items():
                growth = after[name] - before[name]
                rows.append(
                    Row(f"{phase}: {name} grew", growth, unit, f"≤ {allowed}", growth <= allowed)
                )
    return rows
