"""What a benchmark gives back, and how it is printed."""

import statistics
from typing import NamedTuple


class Row(NamedTuple):
    name: str
    value: float
    unit: str
    target: str = ""
    met: bool | None = None
    spread: float | None = None  # half the interquartile range


def figure(value):
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def table(rows):
    lines = ["| measure | result | target |", "|---|---|---|"]
    for row in rows:
        spread = "" if row.spread is None else f" ± {row.spread:.2g}"
        verdict = {True: ": met", False: ": **missed**", None: ""}[row.met]
        result = f"{figure(row.value)}{spread}{row.unit if row.unit in '×%' else ' ' + row.unit}"
        lines.append(f"| {row.name} | {result} | {row.target}{verdict} |")
    return "\n".join(lines)


def median_of(name, samples, unit="ms"):
    low, middle, high = statistics.quantiles(samples, method="inclusive")
    return Row(name, middle, unit, spread=(high - low) / 2)


def ratio(name, first, second, *, least=None, most=None):
    value = statistics.median(first) / statistics.median(second)
    if least is not None:
        return Row(name, value, "×", f"at least {least}", value >= least)
    if most is not None:
        return Row(name, value, "×", f"at most {most}", value <= most)
    return Row(name, value, "×")
