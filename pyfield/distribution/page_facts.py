"""What the page's scripts know of Python's declarations. The build prints it into them."""

from __future__ import annotations

import json
from typing import Any

from ..core.confetti import ALIASES, DEFAULTS, NUMBERS
from ..field.description import describe
from ..field.options import OPTIONS
from ..forces.confetti import confetti
from ..limits import MAX_BODY_COLORS, MAX_PARTICLES
from ..markup.attributes import as_attribute
from ..mechanics.rig import NODE_DEFAULTS


def page_facts() -> dict[str, Any]:
    """web/runtime/build.d.ts says what each is."""
    catalog = describe()
    options = {option["name"]: option for option in catalog["options"]}
    of_elements = {param["name"] for force in catalog["forces"] for param in force["params"]}
    formations = [formation["name"] for formation in catalog["formations"]]
    params = confetti.params
    return {
        "options": [as_attribute(name) for name in OPTIONS if name != "background"],
        "colorOptions": [name for name, o in options.items() if o["type"].startswith("color")],
        "elementOptions": [name for name in options if name in {*of_elements, *NODE_DEFAULTS}],
        "chapterOptions": [name for name, o in options.items() if o.get("choices") == formations],
        "confetti": {
            "aliases": ALIASES,
            "bounds": {name: [params[name].low, params[name].high] for name in NUMBERS},
            "count": DEFAULTS["particle_count"],
            "ticks": params["ticks"].default,
            "mostColors": MAX_BODY_COLORS,
            "mostPieces": MAX_PARTICLES,
        },
    }


if __name__ == "__main__":
    print(json.dumps(page_facts(), allow_nan=False))
