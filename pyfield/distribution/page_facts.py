"""What the page's scripts know of Python's declarations. The build prints it into them."""

from __future__ import annotations

import json
from typing import Any

from ..browser.options import OPTIONS
from ..field.confetti import ALIASES, DEFAULT_COUNT, NUMBERS
from ..field.description import describe
from ..forces.confetti import confetti
from ..limits import MAX_COLORS, MAX_PARTICLES
from ..mechanics.rig import NODE_DEFAULTS


def page_facts() -> dict[str, Any]:
    """web/runtime/build.d.ts says what each is."""
    catalog = describe()
    options = {option["name"]: option for option in catalog["options"]}
    of_elements = {param["name"] for force in catalog["forces"] for param in force["params"]}
    formations = [formation["name"] for formation in catalog["formations"]]
    params = confetti.params
    return {
        "options": list(OPTIONS),
        "colorOptions": [name for name, o in options.items() if o["type"].startswith("color")],
        "elementOptions": [name for name in options if name in {*of_elements, *NODE_DEFAULTS}],
        "chapterOptions": [name for name, o in options.items() if o.get("choices") == formations],
        "confetti": {
            "aliases": ALIASES,
            "bounds": {name: [params[name].low, params[name].high] for name in NUMBERS},
            "count": DEFAULT_COUNT,
            "ticks": params["ticks"].default,
            "mostColors": MAX_COLORS,
            "mostPieces": MAX_PARTICLES,
        },
    }


if __name__ == "__main__":
    print(json.dumps(page_facts(), allow_nan=False))
