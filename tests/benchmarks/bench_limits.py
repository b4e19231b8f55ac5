"""How long a running field takes to refuse each request that is past a limit."""

from tests.benchmarks.report import Row

QUICK_MS = 250

PAGE = """<!doctype html><script src="pyfield/pyfield.js" data-count="2000"></script>
<h1 data-body="attract">Limits</h1>"""

SET_UP = """async () => {
  window.field = await pyfield.ready;
  window.scene = await field.scene();
  await scene.pause();
}"""

MOVER = "scene.addMover({ forces: [[%s, 0, 0]] })"
FULL_SCENE = "Promise.all(Array.from({ length: 1000 }, () => scene.addMover()))"
FULL_FIELD = """(document.body.insertAdjacentHTML("beforeend",
  "<i data-body=repel hidden></i>".repeat(1999)), field.step())"""
ONE_MORE_BODY = """new Promise((_, refuse) => {
  pyfield.on("warning", refuse);
  document.body.insertAdjacentHTML("beforeend", "<i data-body=repel></i>");
})"""

# What to do first, the request, and what its refusal must say.
REQUESTS = {
    "a billion particles": ("null", "field.set({ count: 1e9 })", "4,000,000"),
    "a burst of a billion": ("null", "field.burst(9, 9, { count: 1e9 })", "250,000"),
    "a formula of a million characters": ("null", MOVER % "'1+'.repeat(5e5) + 1", "2,000"),
    "a formula 900 levels deep": ("null", MOVER % "'('.repeat(900) + 1 + ')'.repeat(900)", "50"),
    "a scene file of 5 MB": ("null", "scene.load(' '.repeat(5e6) + '{}')", "1,000,000"),
    "mover 1,001": (FULL_SCENE, "scene.addMover()", "1,000"),
    "body 2,001": (f"scene.clear().then(() => {FULL_FIELD})", ONE_MORE_BODY, "2,000"),
}

TIMED = """async () => {
  await %s;
  const started = performance.now();
  const message = await %s.then(() => "accepted", (refusal) => refusal.message);
  const took = performance.now() - started;
  const { steps } = await field.stats();
  while ((await field.stats()).steps === steps);
  return [took, message, (await field.stats()).particles];
}"""


def run(browser, url):
    rows = []
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.route(f"{url}bench.html", lambda it: it.fulfill(body=PAGE, content_type="text/html"))
        page.goto(f"{url}bench.html")
        page.evaluate(SET_UP)
        for name, (first, request, limit) in REQUESTS.items():
            took, message, particles = page.evaluate(TIMED % (first, request))
            assert limit in message, f"{name}: {message}"
            assert particles == 2000, f"{name} changed the field"
            rows.append(Row(f"refusing {name}", took, "ms", f"≤ {QUICK_MS}", took <= QUICK_MS))
    return rows
