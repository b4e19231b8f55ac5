"""Any mix of forces, with any values that are accepted, keeps the particles sound."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyfield import Field, catalog, describe
from pyfield.core.attributes import WHEN
from pyfield.forces.formations import FORMATIONS
from pyfield.forces.presets import PRESETS
from pyfield.render import LOOKS

# Forces share an attribute, and one may refuse what another accepts. numpy must stay silent.
pytestmark = pytest.mark.filterwarnings(
    "error", "ignore:.*counts as 0", "ignore:.* is outside", "ignore:a picture has at most"
)
FORCES = {force["name"]: force for force in describe()["forces"]}


def accepted(param):
    if param["type"] == "text":
        return st.sampled_from(["0", "1/x", "sqrt(y)", "exp(x)", "1e30 vx"])
    low, high = param["low"], param["high"]
    numbers = st.floats(low, high) | st.floats(*param["usual"]) | st.sampled_from([low, high])
    return numbers.map(round) if param["unit"] in ("steps", "particles", "index") else numbers


@st.composite
def bodies(draw):
    names = draw(st.lists(st.sampled_from(list(catalog())), min_size=1, max_size=4))
    params = {param["name"]: accepted(param) for n in names for param in FORCES[n]["params"]}
    general = {
        "active": st.booleans(),
        "shaped": st.booleans(),
        "feedback": st.booleans(),
        "when": st.sampled_from(WHEN),
        "preset": st.sampled_from(list(PRESETS)),
    }
    side = st.sampled_from([0, 1, 80, 5000])
    rect = (draw(st.integers(-100, 500)), draw(st.integers(-100, 400)), draw(side), draw(side))
    return rect, {
        "body": " ".join(names),
        **draw(st.fixed_dictionaries({}, optional=params | general)),
    }


@pytest.mark.long
@settings(max_examples=200)
@given(
    st.lists(bodies(), min_size=1, max_size=3),
    st.sampled_from([0, 1, 40, 300]),
    st.sampled_from(list(FORMATIONS)),
    st.sampled_from(list(LOOKS)),
)
def test_particles_stay_finite_slow_enough_and_counted(scene, count, formation, look):
    field = Field(400, 300, count, formation=formation, render=look)
    for (left, top, width, height), markup in scene:
        body = field.add_body(rect=(left, top, width, height))
        body.read_markup(markup)
        body.pair = field.bodies[0]
        field.add_particles(left + width / 2, top + height / 2)
    lasting = field.particles.id
    for _ in range(3):
        field.step(3)
        p = field.particles
        assert np.isfinite([p.x, p.y, p.vx, p.vy, p.heat]).all()
        assert np.hypot(p.vx, p.vy).max() <= 12.001
        assert (p.id[: len(lasting)] == lasting).all()
        assert all(0 <= v <= 1 for b in field.bodies for v in (b.feedback or {}).values())
    for points in field.draw().points:
        assert np.isfinite(points[:5]).all()
