import numpy as np
import pytest

from pyfield import Field
from pyfield.render import LOOKS
from tests.engine.scenes import X, Y, bare, cloud


def ink(field):
    return np.asarray(field.to_image(background="transparent"))[..., 3].astype(float)


def contrast(first, second):
    def luminance(color):
        c = np.array(color) / 255
        linear = np.where(c <= 0.04045, c / 12.92, ((c + 0.055) / 1.055) ** 2.4)
        return linear @ (0.2126, 0.7152, 0.0722) + 0.05

    return max(luminance(first) / luminance(second), luminance(second) / luminance(first))


def colors(field):
    return [(int(c) & 255, int(c) >> 8 & 255, int(c) >> 16) for c in field.draw().points[-1].color]


@pytest.mark.parametrize("look", ["dots", "trails", "links", "metaballs", "heatmap"])
def test_a_look_draws_where_the_particles_are(look):
    field = bare("")
    field.set(render=look)
    field.add_particles(**cloud(300, 100, 1))
    field.step(5)
    drawn = ink(field)
    assert drawn[250:650, 520:920].sum() > 0.95 * drawn.sum() > 0


@pytest.mark.parametrize("look", ["vectors", "streamlines"])
def test_a_flow_look_follows_the_laws_with_no_particle(look):
    field = bare("stream", angle=90, range=0)
    field.set(render=look)
    lines = field.draw().segments[0]
    assert np.median(abs(lines.y1 - lines.y0)) > 5
    assert abs(lines.x1 - lines.x0).max() < 0.01


@pytest.mark.parametrize("name", ["collide", "cohesion", "link", "hunt", "diffuse"])
def test_a_force_between_particles_leaves_an_empty_fields_flow_alone(name):
    arrows = []
    for forces in ("", name):
        field = bare("stream")
        field.add_body(forces)
        field.add_body("attract")
        field.set(render="vectors")
        arrows.append(np.array(field.draw().segments[0][:8]))
    assert (arrows[0] == arrows[1]).all()


def test_a_trail_lies_behind_its_particle():
    field = bare("stream", range=0)
    field.set(render="trails", glow=0)
    field.add_particles(100, Y)
    field.step(40)
    lit = np.flatnonzero(ink(field).max(axis=0))
    assert lit.min() == pytest.approx(100, abs=3)
    assert lit.max() == pytest.approx(field.particles.x[0], abs=4)


def test_none_draws_nothing_but_the_inspection():
    field = Field(render="none")
    field.add_body("attract", (X - 50, Y - 50, 100, 100), range=200)
    assert not ink(field).any()
    field.set(inspect=True)
    rows, columns = np.nonzero(ink(field))
    assert np.hypot(columns - X, rows - Y).max() == pytest.approx(200, abs=2.5)
    assert ink(field)[int(Y + 50), int(X)] > 100


@pytest.mark.parametrize("look", list(LOOKS))
@pytest.mark.parametrize("size", [(0, 0), (3, 5000), (30_000, 20_000)])
def test_every_look_copes_with_any_size(look, size):
    field = Field(*size, count=20, render=look)
    field.step()
    picture = field.draw()
    assert all(np.isfinite(batch[:5]).all() for batch in (*picture.points, *picture.segments))


@pytest.mark.parametrize("paper", ["white", "black", "#0c0f1c", "#f5ecd7", "gray", "royalblue"])
def test_default_colours_read_on_any_paper(paper):
    field = Field(count=30, background=paper)
    assert min(contrast(color, field.options.background) for color in colors(field)) > 2.5


def test_heat_warms_the_colour():
    field = bare("")
    field.add_particles([1, 2], 1, heat=[0, 1])
    (cool_red, _, cool_blue), (hot_red, _, hot_blue) = colors(field)
    assert cool_blue > cool_red
    assert hot_red > hot_blue


@pytest.mark.parametrize("count", [130, 2000, 4200])
def test_links_joins_every_pair_within_its_distance(count):
    field = Field(1920, 1080, count=count, render="links", link_distance=60)
    places = field.particles.x + 1j * field.particles.y
    near = abs(places - places[:, None]) < 60
    assert len(field.draw().segments[0].x0) == (near.sum() - count) / 2


def test_links_says_so_when_there_are_too_many():
    field = Field(400, 400, count=1000, render="links", link_distance=300)
    with pytest.warns(Warning, match="at most 65,536 links"):
        assert 30_000 < len(field.draw().segments[0].x0) <= 65_536
