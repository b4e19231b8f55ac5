"""The options that say how particles look."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

from pyfield import Field, PyfieldError
from tests.engine.test_looks import colors, contrast, ink

RED, LIME, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def placed(x, y=50, *, state=None, **options):
    """Particles that only coast, after one step."""
    field = Field(200, 100, count=0, formation="none", damping=1, **options)
    field.add_particles(x, y, **(state or {}))
    field.step()
    return field


def dots(field):
    return field.draw().points[-1]


def test_size_is_a_radius_in_pixels_whatever_the_count():
    assert ink(placed(100, size=20, opacity=1)).sum() / 255 == approx(np.pi * 400, rel=0.03)
    for count in (10, 20_000):
        assert (dots(Field(count=count, size=3)).radius == 3).all()


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.floats(0.5, 50), st.floats(0.5, 50), st.floats(0, 1), st.floats(0, 1))
def test_ranges_are_filled_and_kept_to(small, large, faint, strong):
    field = Field(count=500)
    field.set(size=(small, large), opacity=(faint, strong))
    drawn = dots(field)
    for values, ends in ((drawn.radius, (small, large)), (drawn.alpha, (faint, strong))):
        slack = 0.05 * abs(ends[0] - ends[1]) + 1e-4
        assert (values.min(), values.max()) == approx(sorted(ends), abs=slack)


def test_a_shape_with_no_size_is_large_enough_to_make_out():
    assert np.median(Field(shape="star").draw().sprites[0].radius) > 4


def test_shapes_are_shared_out_as_often_as_they_are_named():
    (sprites,) = Field(count=3000, shape="star star heart").draw().sprites
    assert np.bincount(sprites.shape.astype(int)) == approx([1000] * 3, rel=0.1)


@pytest.mark.parametrize(("vx", "vy"), [(1, 0), (0, 1), (-0.6, -0.8)])
def test_a_triangle_that_follows_has_its_tip_in_front(vx, vy):
    state = {"vx": vx, "vy": vy}
    field = placed(100, state=state, shape="triangle", turn="follow", size=30, opacity=1)
    rows, columns = np.nonzero(ink(field) > 128)
    ahead = (columns - 100) * vx + (rows - 50) * vy
    assert ahead.max() == approx(-2 * ahead.min(), abs=5)


@pytest.mark.parametrize(
    ("turn", "turns", "flips"),
    [("spin", True, False), ("tumble", True, True), ("sway", True, False), ("none", False, False)],
)
def test_ways_to_turn(turn, turns, flips):
    field = Field(count=50, shape="leaf", turn=turn)
    before = field.draw().sprites[0].angle.copy()
    field.step(10)
    (after,) = field.draw().sprites
    assert ((after.angle != before).all(), (after.flip < 0).any()) == (turns, flips)
    assert turn != "sway" or abs(after.angle).max() < 0.4


@pytest.mark.parametrize("more", [{}, {"size": 4}, {"shape": "star"}])
@pytest.mark.parametrize("share", [0, 0.4, 1])
def test_glow_is_the_share_that_has_a_halo(share, more):
    halos = Field(count=2000, glow=share, **more).draw().points[0]
    assert (halos.alpha > 0).mean() == approx(share, abs=0.04)


@pytest.mark.parametrize("depth", [0, 0.5, 1])
def test_twinkle_dims_by_its_depth(depth):
    alpha = dots(Field(count=2000, opacity=0.8, twinkle=depth)).alpha
    assert (alpha.min(), alpha.max()) == approx((0.8 * (1 - depth), 0.8), abs=0.01)


def test_without_warmth_a_colour_stays_exact():
    hot = {"heat": 1, "vx": 9}
    assert colors(placed(50, state=hot, color="red", warmth=0)) == [RED]
    assert colors(placed(50, state=hot, color="red")) != [RED]


def test_links_have_their_width_and_end_at_their_distance():
    field = placed([20, 69, 120], render="links", link_distance=50, link_width=3)
    (links,) = field.draw().segments
    seen = links.alpha0 > 0
    assert sorted([*links.x0[seen], *links.x1[seen]]) == [20, 69]
    assert links.width[seen] == [3]


def test_species_take_the_colours_in_turn():
    field = placed([1, 2, 3, 4], state={"species": [0, 1, 2, 3]}, color="red lime blue")
    assert colors(field) == [RED, LIME, BLUE, RED]


@pytest.mark.parametrize("paper", ["white", "black"])
def test_species_have_different_colours_by_default(paper):
    found = np.array(colors(placed(range(8), state={"species": range(8)}, background=paper)))
    gaps = np.linalg.norm(found - found[:, None], axis=2) + 999 * np.eye(8)
    assert gaps.min() > 45


def test_dark_color_is_for_a_dark_page_alone():
    for paper, color in (("white", RED), ("#111", LIME)):
        assert colors(placed(50, color="red", dark_color="lime", background=paper)) == [color]


@pytest.mark.parametrize(
    ("by", "state", "span"),
    [
        ("speed", {"vx": [0, 2, 4, 9]}, None),
        ("speed", {"vx": [1, 2, 3, 4]}, "1 3"),
        ("species", {"species": [0, 1, 2, 3]}, None),
        ("charge", {"charge": [-5, 0, 5, 5]}, None),
    ],
)
def test_color_by_runs_along_the_colormap(by, state, span):
    options = {"color_by": by, "colormap": "red lime blue", "color_range": span}
    assert colors(placed([50] * 4, state=state, **options)) == [RED, LIME, BLUE, BLUE]


def test_a_color_range_of_one_number_is_a_threshold():
    options = {"color_by": "speed", "colormap": "red blue", "color_range": 2}
    assert colors(placed([50] * 3, state={"vx": [1, 2, 3]}, **options)) == [RED, RED, BLUE]


@pytest.mark.parametrize("name", ["magma", "viridis", "fire"])
def test_the_dark_end_of_a_colormap_shows_on_a_dark_page(name):
    field = placed(50, colormap=name, background="#0c0f1c")
    assert contrast(colors(field)[0], field.options.background) > 1.7


@pytest.mark.parametrize(
    ("name", "typed", "plain"),
    [
        *(("size", text, (1, 3)) for text in ("1 3", "1-3", "1 – 3", "1px, 3px", "[1,3]", "1..3")),
        ("size", " 2 PX", 2),
        ("size", "0,5", 0.5),
        *(("opacity", text, (0.2, 0.8)) for text in ("20% 80%", "20-80%", ".2 .8", "0.2 80%")),
        *(("glow", text, 1) for text in (True, "on", "100%")),
        *((name, "Off", 0) for name in ("glow", "twinkle", "warmth")),
        ("turn", "Follow ", "follow"),
        ("shape", "Stars, HEART", ["star", "heart"]),
        ("link_distance", "120px", 120),
        ("color_by", "Speed", "speed"),
        ("colormap", "Ice_r", "#c8f3ff #46b8f0 #2470d6 #1b2f8f"),
    ],
)
def test_values_as_people_type_them(name, typed, plain):
    assert Field(9, 9, **{name: typed}).options == Field(9, 9, **{name: plain}).options


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("size", "big", "not a number"),
        ("size", "nan", "not a number"),
        ("size", -1, "outside 0.01 to 200"),
        ("size", "1,5", 'write "1 5" or 1.5'),
        ("size", "1 2 3", "range"),
        ("size", "1rem", "use px"),
        ("opacity", 50, "outside 0 to 1"),
        ("glow", 2, "outside 0 to 1"),
        ("turn", "rotate", "spin, follow"),
        ("link_distance", 0, "outside 1 to 2,000"),
        ("color_by", "sped", 'did you mean "speed"'),
        ("colormap", "virdis", 'did you mean "viridis"'),
        ("colormap", "red", "two or more"),
        ("shape", "sqare", 'did you mean "square"'),
        pytest.param("shape", "star " * 400, "limit of 64", id="400 names"),
        pytest.param("shape", "🍕" * 2000, "limit of 64", id="2000 emoji"),
        pytest.param("shape", "x" * 2000, "limit of 32", id="2000 letters"),
    ],
)
def test_a_bad_value_is_named_briefly_and_changes_nothing(name, value, message):
    field = Field(90, 90, size=2)
    before = field.options
    with pytest.raises(PyfieldError, match=f"^{name}: .*{message}") as refusal:
        field.set(color="red", **{name: value})
    assert len(str(refusal.value)) < 200
    assert field.options == before
