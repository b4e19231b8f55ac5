"""Write docs/forces.md and the contact sheets: python -m tests.engine.forces_page"""

from itertools import groupby
from pathlib import Path

from pyfield import describe
from pyfield.forces.sceneries import SCENERIES
from tests.engine.contact_sheet import figure_tile, names, scenery_tile, settled_tile, sheet

PATH = Path(__file__).resolve().parents[2] / "docs/forces.md"

OPENING = """\
# Forces

<!-- Made from the catalog by `python -m tests.engine.forces_page`. -->

![Every force and preset on a plain element](forces.webp)

Each tile is the markup given below, after seven seconds, with 3,000 particles unless its entry sets
the field. Forces that bend or block a flow have a second body beside them that supplies one.

## Reading a law

| symbol | is |
|---|---|
| `v` | a particle's velocity, in pixels per step; `c = 12` is the limit |
| `û`, `d` | the direction and distance from it to the body; `d` is at least 1 |
| `S`, `r` | `data-strength` and `data-range`. Nothing acts at `d ≥ r` unless its entry says so |
| `w` | `1 − d/r`, or 1 if the range is 0 |
| `ĥ` | the heading, `data-angle` |
| `n̂`, `s` | the direction and distance to a neighbour within `r` |

The laws hold exactly in the formation `none`. The others add [what keeps a page
alive](attributes.md#formations).
"""


def number(value):
    return value if isinstance(value, str) else f"{value:g}"


def element(attributes):
    written = (f'{name}="{value}"' if value else name for name, value in attributes.items())
    return f"`<div {' '.join(written)}>`"


def force_entry(force):
    defaults = (
        f"`{p['name']}` {number(p['default'])}{' ' + p['unit'] if p.get('unit') else ''}"
        + ("" if p["name"] in ("strength", "range", "angle", "spin") else f" ({p['about']})")
        for p in force["params"]
    )
    engaged = [f"{name} ×{factor:g}" for name, factor in force["engaged"].items() if factor != 1]
    facts = {
        "Law": f"`{force['formula']}`",
        "Defaults": ", ".join(defaults),
        "Engaged": ", ".join(engaged),
        "Example": " with ".join(map(element, reversed(force["example"]))),
        "On the field": " ".join(f'`{name}="{text}"`' for name, text in force["options"].items()),
    }
    listed = "".join(f"- {label}: {fact}\n" for label, fact in facts.items() if fact)
    return f"\n### {force['name']}\n\n{force['summary']} {force['use']}\n\n{listed}"


def preset_row(preset):
    bodies = (
        " ".join([body["force"], *(f"{k}={v:g}" for k, v in body.items() if k != "force")])
        for body in preset["bodies"]
    )
    return f"| `{preset['name']}` | {preset['summary']} | {'; '.join(bodies)} |\n"


def text():
    catalog, page = describe(), OPENING
    for group, forces in groupby(catalog["forces"], lambda force: force["group"]):
        page += f"\n## {group}\n" + "".join(map(force_entry, forces))
    page += "\n## Presets\n\n`data-preset` stacks bodies on one element. A preset keeps its own"
    page += " strengths, ranges and angles.\n\n| preset | is | bodies |\n|---|---|---|\n"
    page += "".join(map(preset_row, catalog["presets"]))
    marks = ", ".join(f"`{mark}`" for mark in catalog["marks"])
    return f"{page}\n## Marks\n\n`morph` knows these as `data-target`: {marks}.\n"


if __name__ == "__main__":
    PATH.write_text(text(), "utf-8")
    sheet([settled_tile(name) for name in names()]).save(PATH.with_suffix(".webp"), quality=80)
    sceneries = sheet([scenery_tile(name) for name in SCENERIES if name != "network"], columns=4)
    sceneries.save(PATH.with_name("sceneries.webp"), quality=85)
    figures = sheet([figure_tile(name) for name in ("galaxy", "globe")], columns=2)
    figures.save(PATH.with_name("figures.webp"), quality=85)
