"""Milliseconds per step of each neighbour force at range 280, and how that grows with the count."""

from pyfield import catalog
from tests.benchmarks.report import median_of, ratio
from tests.benchmarks.stepping import PAGE, body, fundamental, in_turns, opened, ours, scene


def run(browser, url):
    rows = []
    with opened(browser, url, PAGE) as page:
        for name in ("collide", "align", "cohesion", "pressure", "link", "hunt"):
            alone = [body(name, strength=catalog()[name].params["strength"].default)]
            # Few steps, or the peer's particles would clump and slow it further.
            few, many = (scene(n, alone, warm=2, steps=32, neighbours=True) for n in (2000, 20_000))
            peer, small, large = in_turns(page, (fundamental, few), (ours, few), (ours, many))
            packed = [body("attract", strength=4), *alone]
            clumps = ((ours, scene(n, packed, warm=100, steps=32)) for n in (2000, 20_000))
            small_clump, large_clump = in_turns(page, *clumps)
            rows += [
                median_of(f"{name}, 2,000: Fundamental", peer),
                median_of(f"{name}, 2,000: pyfield", small),
                ratio(f"{name}: speed-up", peer, small, least=5),
                ratio(f"{name}: 20,000 against 2,000", large, small, most=15),
                ratio(f"{name}: the same in a clump", large_clump, small_clump, most=15),
            ]
    return rows
