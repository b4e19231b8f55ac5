"""Draw a benchmark's lines with uPlot, and keep the picture."""

from tests.benchmarks.stepping import opened

PAGE = """<link rel="stylesheet" href="/node_modules/uplot/dist/uPlot.min.css">
<script src="/node_modules/uplot/dist/uPlot.iife.min.js"></script>
<style>
  .uplot { padding: 16px }
  .u-value, .u-series:first-child, .u-series th::after { display: none !important }
</style>"""

DRAW = """([lines, across, up]) => {
  const xs = [...new Set(Object.values(lines).flatMap(Object.keys).map(Number))];
  xs.sort((a, b) => a - b);
  const colors = ["#3a58e8", "#e2542c", "#009c70"];
  const series = Object.keys(lines).map((label, n) => ({
    label, stroke: colors[n], width: 2.5, spanGaps: true, points: { size: 8, fill: colors[n] },
  }));
  const options = {
    width: 760, height: 380, series: [{}, ...series],
    scales: { x: { time: false, distr: 3, range: () => [xs[0] / 1.2, xs.at(-1) * 1.2] },
              y: { range: (_, low, high) => [0, high * 1.1] } },
    axes: [{ label: across, splits: () => xs, filter: (_, all) => all }, { label: up }],
  };
  const ys = Object.values(lines).map((line) => xs.map((x) => line[x] ?? null));
  new uPlot(options, [xs, ...ys], document.body);
}"""


def save_plot(browser, url, path, lines, across, up):
    """`lines` maps each name to its {x: y}."""
    plain = {name: {str(x): y for x, y in line.items()} for name, line in lines.items()}
    with opened(browser, url, f"{PAGE}<body>") as page:
        page.evaluate(DRAW, [plain, across, up])
        page.locator(".uplot").screenshot(path=path)
