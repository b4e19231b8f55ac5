"""Trails, bloom, blend, depth and parallax, in saved pictures."""

import math

import numpy as np
import pytest

from pyfield import Field, Points, look


def plain(width=400, height=60, **options):
    given = {"count": 0, "formation": "none", "damping": 1, "warmth": 0, "opacity": 1}
    return Field(width, height, **{**given, "color": "red", "size": 1, **options})


def ink(field):
    return np.asarray(field.to_image(background="transparent"))[..., 3].astype(float)


def test_a_trail_falls_by_e_in_each_fifth_of_its_time():
    field = plain(trail=2, opacity=0.5)
    field.add_particles(20, 30, 2, 0)
    field.step(150)
    along = ink(field).sum(axis=0)
    # A fifth of two seconds is 24 steps, or 48 px.
    assert along[300] / along[252] == pytest.approx(math.e, rel=0.1)
    assert not along[: 320 - 243].any()


def test_a_trail_is_the_same_however_the_steps_are_taken():
    fields = [Field(300, 200, trail=1) for _ in range(2)]
    fields[0].step(90)
    for _ in range(30):
        fields[1].step(3)
    assert fields[0].to_image() == fields[1].to_image()


def test_a_trail_of_ten_seconds_keeps_to_its_curve():
    field = plain(300, 300, trail="10s")
    field.add_body("magnetism", range=0)
    field.add_particles(150, 150, 3, 0, charge=1)
    path = []
    for _ in range(300):
        field.step()
        path.append((field.particles.x[0], field.particles.y[0]))
    rows, columns = np.nonzero(ink(field) > 4)
    away = np.hypot(*(np.array([columns, rows])[:, :, None] + 0.5 - np.array(path).T[:, None]))
    assert np.ptp(path, axis=0).min() > 10
    assert away.min(axis=1).max() < 3.5
    assert away.min(axis=0).max() < 1


def test_no_line_crosses_the_field_where_a_particle_wraps():
    field = plain(trail=1)
    field.add_particles(380, 30, 2, 0)
    field.step(40)
    along = ink(field).sum(axis=0)
    assert along[:35].all()
    assert along[385:].all()
    assert not along[45:375].any()


def test_a_trail_leaves_nothing_behind():
    field = plain(trail=0.5)
    field.add_particles(20, 30, 2, 0, life=60)
    field.step(40)
    assert ink(field).any()
    field.step(55)
    assert not ink(field).any()


def test_a_trail_moves_with_a_scroll():
    field = plain(trail=1)
    field.add_particles(20, 20, 2, 0)
    field.step(40)
    before = ink(field)
    field.shift(0, 15)
    assert abs(ink(field)[15:] - before[:-15]).max() <= 1


@pytest.mark.parametrize("options", [{"shape": "star", "size": 5}, {"render": "beads"}])
def test_shapes_and_looks_of_ones_own_have_trails(options):
    look(name="beads", dots=False)(lambda p, style: Points(p.x, p.y, 3, p.color, p.alpha))
    field = plain(trail=1, **options)
    field.add_particles(20, 30, 2, 0)
    field.step(40)
    assert ink(field)[30, 50:90].all()


def test_no_trail_and_no_bloom_are_plain_dots():
    field = Field(300, 200, count=1, trail="off", bloom=0, glow=0)
    field.add_body("stream", range=0)
    field.step(60)
    assert 0 < (ink(field) > 0).sum() < 80


@pytest.mark.parametrize(
    ("blend", "paper", "adds"),
    [("auto", "black", True), ("auto", "white", False), ("normal", "black", False)],
)
def test_a_pile_of_light_turns_white_and_one_of_ink_keeps_its_colour(blend, paper, adds):
    field = plain(color="#804020", size=6, blend=blend, background=paper)
    field.add_particles([50, *[100] * 3], 30)
    pixels = np.asarray(field.to_image())
    color = np.array([128, 64, 32])
    assert (pixels[30, 50] == color).all()
    pile = 255 * (1 - (1 - color / 255) ** 3) if adds else color
    assert pixels[30, 100] == pytest.approx(pile, abs=1)


def test_bloom_spreads_a_crowds_light_and_spares_a_lone_dot():
    glows = []
    for bloom in (0, 0.5, 1):
        field = plain(600, 200, bloom=bloom, background="black")
        field.add_particles(np.append(np.linspace(90, 110, 300), 500), 100)
        glows.append(ink(field)[125, [100, 500]])
    assert [crowd > 0 for crowd, _ in glows] == [False, True, True]
    assert glows[2][0] == pytest.approx(2 * glows[1][0], abs=2)
    assert not any(lone for _, lone in glows)


def test_near_particles_are_larger_brighter_and_faster_and_the_nearest_are_blurred():
    field = plain(depth=1, size=3)
    field.add_particles(20, 30, 1, 0, z=[-1, 0, 0.4, 1])
    field.step(10)
    assert (np.diff(field.particles.x) > 0).all()
    sharp, blurred = sorted(field.draw().points[-2:], key=lambda batch: batch.softness)
    assert (np.diff(sharp.radius) > 0).all()
    assert sharp.alpha[0] < sharp.alpha[1]
    assert list(blurred.alpha > 0) == list(sharp.alpha == 0) == [False, False, False, True]


def test_without_depth_z_changes_nothing():
    field = plain(size=3)
    field.add_particles(20, 30, 1, 0, z=[-1, 1])
    field.step(10)
    assert all(column[0] == column[1] for column in field.draw().points[-1][:5])


def test_links_take_their_own_colour_and_opacity():
    field = plain(render="links", link_distance=100, link_color="blue", link_opacity="50%")
    field.add_particles([20, 60], 30)
    (link,) = field.draw().segments
    assert list(link.color) == [0xFF0000]
    assert link.alpha0 == pytest.approx([0.5 * (1 - 40 / 100)])


@pytest.mark.parametrize("source", ["spawn", "fireworks", "plume", "spiral", "sphere"])
def test_every_source_takes_its_bodys_colour(source):
    field = Field(400, 300, count=0)
    field.add_body(source, (100, 100, 200, 200), color="gold", active=True)
    field.step(3)
    assert set(field.draw().points[-1].color) == {0x00D7FF}
