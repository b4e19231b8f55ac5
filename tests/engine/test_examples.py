"""The gallery's Python examples do what they say."""

import json
import runpy

import numpy as np
import pytest

from pyfield import Field
from tests.hosting import ROOT

FOLDER = ROOT / "web/playground/stage/laws"
NAMES = ("particle-life", "lennard-jones", "wind-field", "embers")
CLASSICS = ("boids", "dam-break", "physarum", "n-body", "vicsek")


def example(name):
    return runpy.run_path(str(FOLDER / f"{name}.py"))


@pytest.mark.parametrize("name", NAMES)
def test_an_example_is_short_and_in_the_manual(name):
    source = (FOLDER / f"{name}.py").read_text("utf-8")
    assert source.count("\n") < 40
    assert source.partition("\n\n")[2] in (ROOT / "docs/examples.md").read_text("utf-8")


@pytest.mark.parametrize("name", CLASSICS)
def test_a_classic_model_is_short_and_in_the_manual_and_the_notebook(name):
    source = (FOLDER / f"{name}.py").read_text("utf-8").partition("\n\n")[2]
    assert sum(map(bool, source.splitlines())) <= 25
    assert source in (ROOT / "docs/classics.md").read_text("utf-8")
    cells = json.loads((ROOT / "docs/classics.ipynb").read_bytes())["cells"]
    assert source.partition("\n\n\n")[2].strip() in ["".join(cell["source"]) for cell in cells]


@pytest.mark.long
def test_the_gas_keeps_its_energy():
    gas = example("lennard-jones")
    sigma, depth, cut = gas["SIGMA"], gas["DEPTH"], gas["gas"].params["radius"].default
    field = Field(400, 400, count=0, formation="none", damping=1, edges="bounce")
    field.add_body("gas")
    gas["fill"](field)

    def energy():
        """A velocity lies between two places, so the potential is taken at both."""
        p, total = field.particles, 0
        for back in (0, 1):
            spots = (p.x - back * p.vx) + 1j * (p.y - back * p.vy)
            d = abs(spots - spots[:, None])[np.triu_indices(len(p), 1)].astype(float)
            d = np.append(d[d < cut], cut)
            plain = 4 * depth * ((sigma / d) ** 12 - (sigma / d) ** 6)
            slope = 24 * depth * (sigma**6 / cut**7 - 2 * sigma**12 / cut**13)
            total += (plain - plain[-1] - slope * (d - cut)).sum() / 2
        return total + (p.vx**2 + p.vy**2).sum() / 2

    field.step()
    first, energies = energy(), []
    # The error peaks within a collision, which a few samples would miss.
    for _ in range(500):
        field.step(20)
        energies.append(energy())
    assert energies == pytest.approx([first] * 500, rel=0.01)


def test_embers_cool_as_they_age():
    example("embers")
    field = Field(count=0)
    field.add_body("embers")
    field.step(190)
    assert field.particles.age.tolist() == list(range(190, 0, -1))
    assert (np.diff(np.asarray(field.particles.color)[60:, 1]) > 0).all()
    assert field.particles.color[-1].tolist() == [255, 214, 92]
