"""Write the table in docs/starting.md: python -m tests.distribution.start_table"""

import re
from pathlib import Path

from pyfield import catalog
from pyfield.distribution.precompile import starts_at_once
from pyfield.forces.formations import FORMATIONS
from pyfield.forces.presets import PRESETS
from pyfield.forces.sceneries import SCENERIES
from pyfield.render import LOOKS

PATH = Path(__file__).resolve().parents[2] / "docs/starting.md"


def table():
    early = set(starts_at_once())
    kinds = {
        "forces": {name: name in early for name, force in catalog().items() if force.built_in},
        "presets": {n: {name for name, *_ in p.entries} <= early for n, p in PRESETS.items()},
        "sceneries": {
            name: {force for body in scenery.bodies for force in body["body"].split()} <= early
            for name, scenery in SCENERIES.items()
        },
        "looks": {name: look.over != "arrays" for name, look in LOOKS.items() if look.built_in},
        "formations": dict.fromkeys(FORMATIONS, True),
    }
    lines = ["| | start at once | wait for Python |", "|---|---|---|"]
    for kind, names in kinds.items():
        cells = (", ".join(f"`{n}`" for n in names if names[n] == side) for side in (True, False))
        lines.append(f"| {kind} | {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PATH.write_text(re.sub(r"(?m)^\| \| start at once.*\n(\|.*\n)*", table(), PATH.read_text()))
