"""A script's groups: dots that it places, an element's dust, and a stream."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyfield import Field, PyfieldError

NOWHERE = (0, 0, 0, 0)


def edit(field, kind, options=None, rect=NOWHERE, numbers=(), **columns):
    field.groups.edit("group 1", kind, options, columns)
    field.groups.move("group 1", rect, dict(numbers))
    field.groups.settle()


def places(field):
    p = field.particles
    own = np.flatnonzero(p.group_row >= 0)
    own = own[np.argsort(p.group_row[own])]
    return np.column_stack((p.x[own], p.y[own]))


def test_dots_rest_exactly_whatever_else_is_in_the_field():
    field = Field(400, 300, count=200, depth=1)
    field.add_body("attract swirl", rect=(150, 100, 50, 50), strength=3)
    edit(field, "dots", x=[10.5, 200, 900], y=120)
    assert places(field).tolist() == [[10.5, 120], [200, 120], [900, 120]]
    field.step(1600)
    assert places(field).tolist() == [[10.5, 120], [200, 120], [900, 120]]
    field.groups.close("group 1")
    assert field.count == 200


def test_dots_set_out_in_turn_and_arrive_on_time():
    field = Field(400, 300, count=0)
    edit(field, "dots", x=0, y=[10, 20])
    field.step(1)
    edit(field, "dots", {"duration": 1, "stagger": "500ms"}, numbers={"restarts": 1}, x=100)
    field.step(31)
    assert places(field)[:, 0] == pytest.approx([50, 0], abs=0.01)
    edit(field, "dots", color="red")
    field.step(30)
    assert places(field)[:, 0] == pytest.approx([100, 50], abs=0.01)
    assert field.groups.news()[0][1] < 1
    field.step(30)
    assert places(field)[:, 0].tolist() == [100, 100]
    assert field.groups.news()[0][1] == 1
    assert field.particles.color.tolist() == [[255, 0, 0]] * 2


def test_pick_gives_the_nearest_dot_under_a_point():
    field = Field(400, 300, count=5000)
    edit(field, "dots", x=[50, 58, 200], y=50, size=[6, 6, 2])
    field.step(40)
    assert [field.groups.pick("group 1", x, 50) for x in (45, 55, 201, 210)] == [0, 1, 2, -1]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"x": [1, 2, 3]}, "x has 3 values for 2 dots"),
        ({"x": 7, "y": [1, None]}, "y.* not a number"),
        ({"x": 7, "colr": "red"}, 'did you mean "color"'),
        ({"x": 7, "size": -1}, "size.* outside"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(columns, message):
    field = Field(400, 300, count=0)
    edit(field, "dots", x=[1, 2], y=[3, 4])
    with pytest.raises(PyfieldError, match=message):
        edit(field, "dots", **columns)
    field.step(1)
    assert places(field).tolist() == [[1, 3], [2, 4]]


def test_another_field_goes_on_from_the_middle_of_a_move():
    first, second = Field(400, 300, count=0), Field(400, 300, count=0)
    edit(first, "dots", x=[0, 10], y=5)
    edit(first, "dots", {}, numbers={"restarts": 1}, x=[300, 200])
    first.step(20)
    second.take_state(first.state())
    for field in first, second:
        field.step(20)
    assert places(second).tolist() == places(first).tolist()


@settings(max_examples=8)
@given(st.integers(-180, 180), st.booleans())
def test_a_grain_stands_at_home_where_the_element_is_cut_away(angle, backward):
    field = Field(800, 600, count=0)
    field.add_body("stream", rect=(400, 300, 0, 0), range=0, angle=angle)
    x, y = (cells.ravel() for cells in np.indices((20, 10)))
    numbers = {"columns": 20, "rows": 10, "backward": backward}
    edit(field, "dust", {"angle": angle}, (200, 200, 400, 200), numbers, x=x.tolist(), y=y.tolist())
    home = np.column_stack((210 + 20 * x, 210 + 20 * y))
    field.step(58 if backward else 15)
    _, _, edge, hx, hy = field.groups.news()[0]
    beyond = (home - (400, 300)) @ (hx, hy) - edge
    is_at_edge, is_gone = (beyond > -15) & (beyond <= 0), beyond > 150
    visible = field.particles.mark_alpha[np.argsort(field.particles.group_row)]
    assert (visible[is_at_edge] == 1).all()
    assert places(field)[beyond < 0] == pytest.approx(home[beyond < 0], abs=1e-3)
    assert ((places(field) - home)[is_gone] @ (hx, hy) > 0).all()
    field.step(60)
    assert field.particles.mark_alpha.max() == 0


def test_a_stream_ends_on_a_target_that_moves_and_leaves_the_others_alone():
    field, plain = Field(800, 600, count=100), Field(800, 600, count=100)
    edit(field, "fly", {"count": 12}, (50, 500, 100, 40), {"to_x": 700, "to_y": 100})
    field.step(30)
    field.groups.move("group 1", (50, 500, 100, 40), {"to_x": 600, "to_y": 200})
    field.step(19)
    assert places(field) == pytest.approx(np.tile((600, 200), (12, 1)), abs=0.01)
    plain.step(49)
    assert field.particles.x[:100] == pytest.approx(plain.particles.x)


@pytest.mark.parametrize("render", ["dots", "links"])
def test_a_group_changes_neither_the_others_nor_their_picture(render):
    fields = [Field(400, 300, count=150, render=render, trail=0) for _ in range(2)]
    edit(fields[0], "dots", x=[-500.0] * 3000, y=-500)
    for field in fields:
        field.add_body("attract", rect=(150, 130, 100, 40))
        field.step(60)
    with_group, plain = (np.asarray(field.to_image()).astype(int) for field in fields)
    assert abs(with_group - plain).max() <= 2
