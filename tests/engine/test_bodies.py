"""Composition, conditions, mass, feedback and events."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from pyfield import Field, LimitError, PyfieldError
from tests.engine.scenes import X, Y, bare, cloud, pushed

BLOW = {"strength": 2, "range": 0}


def test_each_force_sees_what_the_one_before_left():
    first, _ = pushed(bare("stream viscosity", **BLOW), [0], [0])
    second, _ = pushed(bare("viscosity stream", **BLOW), [0], [0])
    assert (first[0], second[0]) == approx((1 - 0.19, 1))


def test_bodies_act_in_their_order():
    field = bare("viscosity", **BLOW)
    field.order_bodies([field.add_body("stream", **BLOW)])
    assert pushed(field, [0], [0])[0] == approx([1 - 0.19])


@pytest.mark.parametrize(
    ("when", "acted"),
    [
        ("fast", [1, 0, 0]),
        ("slow", [0, 0, 1]),
        ("hot", [0, 1, 0]),
        ("cool", [1, 0, 0]),
        ("fast hot", [0, 0, 0]),
        ("active", [0, 0, 0]),
        ("scrolling", [0, 0, 0]),
    ],
)
def test_when_gates_a_body(when, acted):
    state = {"vy": [1, 0.7, 0.4], "heat": [0, 0.4, 0.1]}
    assert pushed(bare("stream", when=when, **BLOW), [0] * 3, 0, **state)[0] == approx(acted)


def test_scrolling_and_touch_open_their_gates():
    field = bare("stream", when="scrolling active", **BLOW)
    field.scrolling = field.bodies[0].touched = True
    assert pushed(field, [0], [0])[0] == approx([2])


def test_affects_picks_species():
    vx, _ = pushed(bare("stream", affects="0, 2", **BLOW), [0] * 3, 0, species=[0, 1, 2])
    assert vx == approx([1, 0, 1])


def test_a_shaped_body_pulls_to_its_nearest_edge_and_not_inside():
    field = bare("attract", (X - 400, Y - 10, 800, 20), strength=2, shaped=True)
    vx, vy = pushed(field, [350, 350], [150, 0])
    assert vx == approx([0, 0])
    assert vy == approx([-0.25, 0])


def test_in_a_formation_a_shaped_repeller_clears_its_own_box():
    field = Field(count=0)
    field.add_body("repel", (X - 300, Y - 100, 600, 200), shaped=True, range=60)
    field.add_particles(**cloud(200, 95))
    field.step(120)
    assert abs(field.particles.y - Y).min() > 100


def test_mass_divides_pushes_and_not_rotations():
    assert pushed(bare("stream", **BLOW), [0, 0], 0, mass=[1, 4])[0] == approx([1, 0.25])
    _, vy = pushed(bare("lens", strength=1, range=0), [0, 0], 0, vx=1, mass=[1, 4])
    assert vy == approx([np.sin(1)] * 2)


def test_a_hidden_body_exerts_nothing():
    field = bare("stream", **BLOW)
    field.bodies[0].visible = False
    assert pushed(field, [0], [0])[0] == [0]


def test_a_preset_is_its_stack():
    stacked = bare("repel", strength=1.4, range=340)
    stacked.add_body("stream", strength=0.6, range=300)
    expected = pushed(stacked, [100], [50])
    found = np.array(pushed(bare("", preset="whitehole"), [100], [50]))
    assert found[:, :1] == approx(np.array(expected))


def test_feedback_eases_toward_its_formulas():
    field = bare("", feedback=True)
    field.add_particles([X + 70] * 10 + [X + 200], Y)
    field.step(10)
    variables = field.bodies[0].feedback
    assert (
        variables["--d"] == variables["--field-density"] == approx(10 * 0.5 / 20 * (1 - 0.92**10))
    )
    assert (variables["--entropy"], variables["--coherence"]) == (0, 1)


def test_opposed_motion_is_entropy_and_temperature():
    field = bare("", feedback=True)
    field.add_particles(X, [Y, Y], vx=np.array([1.5, -1.5]) / 0.95)
    field.step()
    assert field.bodies[0].feedback["--entropy"] == approx(0.08)
    assert field.bodies[0].feedback["--temperature"] == approx(0.08 * 2.25 / 9 / 2)


def test_load_is_the_share_a_sink_holds():
    field = bare("sink", max=40, feedback=True)
    field.add_particles(**cloud(10, 50))
    field.step(200)
    assert field.bodies[0].feedback["--load"] == approx(0.25, abs=1e-4)


def test_density_does_not_depend_on_the_count():
    found = []
    for count in (2000, 20_000):
        field = Field(count=count, formation="none")
        body = field.add_body(feedback=True, range=600)
        field.step(100)
        found.append(body.feedback["--d"])
    # A cone's volume is a third of its cylinder's.
    assert found == approx([130 / (1440 * 900) * np.pi * 300**2 / 3 / 20] * 2, rel=0.12)


def test_entered_and_exited_fire_once_each():
    field = bare("", feedback=True)
    field.add_particles([X] * 30, Y)
    field.step(50)
    field.particles.x = 10
    field.step(50)
    assert [event.name for event in field.take_events()] == ["entered", "exited"]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"forces": "atract"}, 'did you mean "attract"'),
        ({"forces": "blackhole"}, "is a preset"),
        ({"forces": "attract", "strenght": 1}, 'did you mean "strength"'),
        ({"forces": "attract", "range": "1,000"}, "ambiguous"),
        ({"forces": "attract", "range": -1}, "outside"),
        ({"forces": "attract", "strength": float("nan")}, "not a number"),
        ({"forces": "attract", "rect": (0, 0, -1, 5)}, "negative size"),
    ],
)
def test_a_mistake_names_its_cause_and_adds_nothing(keywords, message):
    field = Field(count=0)
    with pytest.raises(PyfieldError, match=message):
        field.add_body(**keywords)
    assert field.bodies == ()


def test_bad_markup_is_reported_once_and_spoils_nothing_else():
    field = bare("")
    markup = {"body": "strem STREAM", "strength": "lots", "range": " 0px "}
    with pytest.warns(RuntimeWarning):
        field.bodies[0].read_markup(markup)
    field.bodies[0].read_markup(markup)
    assert [problem.attribute for problem in field.take_problems()] == ["body", "strength"]
    assert pushed(field, [600], [0])[0] == approx([0.25])


def test_the_body_limit_refuses_and_keeps_the_rest():
    field = Field(count=0)
    for _ in range(2000):
        field.add_body()
    with pytest.raises(LimitError, match="2,000"):
        field.add_body()
    assert len(field.bodies) == 2000
