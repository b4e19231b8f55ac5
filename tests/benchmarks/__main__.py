"""Runs benchmarks on the built site: python -m tests.benchmarks [NAME...]"""

import importlib
import os
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from pyfield.testing.browsers import launch
from tests.benchmarks.report import table
from tests.hosting import ROOT, Host

NAMES = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)


def main(names):
    if unknown := set(names) - set(NAMES):
        sys.exit(f"No benchmark is called {', '.join(unknown)}. There are: {', '.join(NAMES)}.")
    dist = Path(os.environ.get("PYFIELD_DIST", ROOT / "dist"))
    with Host(dist) as host, sync_playwright() as tools, launch(tools, "chromium") as browser:
        print(f"Chromium {browser.version}, {os.cpu_count()} cores")
        for name in names or NAMES:
            benchmark = importlib.import_module(f"tests.benchmarks.bench_{name}")
            print(f"\n## {name}\n\n{benchmark.__doc__.splitlines()[0]}\n", flush=True)
            print(table(benchmark.run(browser, host.url)), flush=True)


main(sys.argv[1:])
