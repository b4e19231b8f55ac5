"""Frames a second of each scenery and figure, with no GPU and with adaptive quality off."""

from pyfield.forces.sceneries import SCENERIES
from tests.benchmarks.bench_cpu import OURS, measure
from tests.benchmarks.report import Row

FIGURE = '<div data-preset="NAME" style="position: fixed; inset: 100px"></div>'


def pages():
    found = {name: OURS.replace("ATTRIBUTES", f'data-scenery="{name}"') for name in SCENERIES}
    plain = OURS.replace("ATTRIBUTES", "")
    return found | {name: FIGURE.replace("NAME", name) + plain for name in ("galaxy", "globe")}


def run(browser, url):
    rows = []
    for name, html in pages().items():
        cost, rate = measure(browser, url, html)
        rows += [Row(name, rate, "fps", "60", rate >= 57), Row(f"{name}, CPU time", cost, "ms")]
    return rows
