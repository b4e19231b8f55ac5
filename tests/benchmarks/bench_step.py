"""Milliseconds per step beside Fundamental's, for particles × bodies."""

from tests.benchmarks.report import median_of, ratio
from tests.benchmarks.stepping import PAGE, fundamental, in_turns, opened, ours, scattered, scene

NINE = ("attract", "repel", "swirl", "stream", "viscosity", "jet", "tether", "wall", "sink")
SCENES = {
    "2,000 × 10": (scene(2000, scattered(10), steps=256), 2),
    "20,000 × 10": (scene(20_000, scattered(10)), 10),
    "20,000 × 50": (scene(20_000, scattered(50)), 10),
    "100,000 × 10": (scene(100_000, scattered(10)), 10),
    "20,000 × the nine": (scene(20_000, scattered(9, NINE)), None),
}


def run(browser, url):
    rows = []
    with opened(browser, url, PAGE) as page:
        for name, (timed, target) in SCENES.items():
            peer, kernels = in_turns(page, (fundamental, timed), (ours, timed))
            rows += [
                median_of(f"{name}: Fundamental", peer),
                median_of(f"{name}: pyfield", kernels),
                ratio(f"{name}: speed-up", peer, kernels, least=target),
            ]
        timed, _ = SCENES["20,000 × 10"]
        peer, plain = in_turns(page, (fundamental, timed), (ours, {**timed, "kernels": False}))
        rows.append(median_of("20,000 × 10 in plain numpy", plain))
        rows.append(ratio("plain numpy's speed-up", peer, plain, least=1))
        for few in (2000, 20_000):
            small, large = in_turns(page, *((ours, {**timed, "count": n * few}) for n in (1, 10)))
            rows.append(ratio(f"{10 * few:,} particles against {few:,}", large, small, most=12))
    return rows
