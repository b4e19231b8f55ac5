"""How soon a 400 by 300 card starts to dissolve, and the frame rate of dust and of 20,000 dots."""

from tests.benchmarks.report import median_of
from tests.benchmarks.stepping import opened

ROUNDS = 5
PAGE = """<script src="pyfield/pyfield.js" data-runtime="lazy" data-count="0"
  data-adaptive="false"></script>
<div id="card" style="margin: 200px; width: 352px; height: 252px; padding: 24px; color: white;
  border-radius: 18px; background: linear-gradient(135deg, #5b4bdb, #e0508f)">
  <h2>Trip to Lisbon</h2><p>Three nights by the river, with breakfast and a tram pass for two.</p>
  <p><input value="Two adults"> <input type="checkbox" checked></p><button>Book now</button>
</div>"""
# It has started when the element is first cut, which follows the worker's first picture of it.
DISSOLVE = """async () => {
  const [field, called] = [await pyfield.ready, performance.now()];
  const ended = pyfield.dissolve(card);
  while (getComputedStyle(card).clipPath === "none") await new Promise((go) => setTimeout(go));
  const [started, { frames }] = [performance.now(), await field.stats()];
  await ended;
  const rate = (1000 * ((await field.stats()).frames - frames)) / (performance.now() - started);
  card.style.visibility = "";
  return [started - called, rate];
}"""
REGROUP = """async () => {
  const field = await pyfield.ready;
  const scatter = (side) => Float32Array.from({ length: 20000 }, () => side * Math.random());
  const places = () => ({ x: scatter(innerWidth), y: scatter(innerHeight) });
  window.dots ??= await field.add({ ...places(), size: 2, color: "teal" });
  const [{ frames }, started] = [await field.stats(), performance.now()];
  await dots.moveTo(places(), { duration: 2 });
  return (1000 * ((await field.stats()).frames - frames)) / (performance.now() - started);
}"""


def run(browser, url):
    with opened(browser, url, PAGE) as page:
        starts, dust = zip(*(page.evaluate(DISSOLVE) for _ in range(ROUNDS + 1)), strict=True)
        dots = [page.evaluate(REGROUP) for _ in range(ROUNDS)]
    start = median_of("a card starts to dissolve", starts[1:])
    first = start._replace(name="the first time, with its downloads", value=starts[0], spread=None)
    rates = median_of("dust", dust[1:], "frames/s"), median_of("20,000 dots", dots, "frames/s")
    return [
        start._replace(target="at most 150", met=start.value <= 150),
        first,
        *(rate._replace(target="60", met=rate.value >= 57) for rate in rates),
    ]
