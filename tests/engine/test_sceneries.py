import re

import numpy as np
import pytest

from pyfield import Field, PyfieldError, catalog, force
from pyfield.forces.sceneries import SCENERIES
from pyfield.markup.shapes import SHAPES
from tests.engine.test_looks import contrast

PHONE = (390, 700)


def drawn(field, background=None):
    """The batch that holds the particles themselves."""
    picture = field.draw(background=background)
    return (picture.sprites or picture.points)[-1]


@pytest.mark.parametrize("name", SCENERIES)
def test_a_scenery_needs_no_python_in_a_page(name):
    _, options, bodies = SCENERIES[name]
    for declaration in (catalog()[one] for body in bodies for one in body["body"].split()):
        assert not declaration.grids
        assert "arrays" not in {stage.kind for stage in declaration.stages}
    assert set(options.get("shape", "").split()) <= set(SHAPES)
    for values in (options, *bodies):
        for word in " ".join(values.values()).split():
            assert re.fullmatch(r"-?\d+(\.\d+)?|#[0-9a-f]{6}|[a-z]+", word)


@pytest.mark.parametrize("name", SCENERIES)
def test_a_scenery_shows_on_a_light_and_a_dark_phone_and_leaves_room_to_read(name):
    field = Field(*PHONE, scenery=name)
    field.step(60)
    assert not field.take_problems()
    for paper in ((255, 255, 255), (12, 15, 28)):
        for packed in set(drawn(field, paper).color.astype(int)):
            assert contrast((packed & 255, packed >> 8 & 255, packed >> 16), paper) > 1.7
    ink = np.asarray(field.to_image(background="transparent"))[..., 3]
    # Silk is a band across the page, and the others are scattered over it.
    assert 0.002 < (ink > 30).mean() < (0.3 if name == "silk" else 0.15)


@pytest.mark.parametrize(
    ("name", "slowest", "fastest"),
    [
        ("snow", 0.5, 2),
        ("rain", 8, 16),
        ("leaves", 0.5, 2),
        ("bubbles", -2, -0.4),
        ("embers", -3, -0.5),
    ],
)
def test_a_scenery_falls_or_rises(name, slowest, fastest):
    field = Field(scenery=name)
    field.step(60)
    assert slowest < field.particles.vy.mean() < fastest


def test_snow_gathers_on_a_wall_and_keeps_falling():
    field = Field(*PHONE, scenery="snow")
    field.add_body("wall", (45, 400, 300, 120))
    field.step(900)
    p = field.particles
    lying = (p.y > 393) & (p.y < 400) & (p.x > 45) & (p.x < 345)
    assert 0.2 < lying.mean() < 0.5


def test_a_leaf_stops_turning_where_it_lies():
    field = Field(*PHONE, scenery="leaves", count=0)
    field.add_body("wall", (0, 400, 390, 120))
    field.add_particles(195, [390, 0])
    field.step(60)
    before = drawn(field).angle.copy()
    field.step(20)
    assert list(drawn(field).angle == before) == [True, False]


def test_rain_splashes_upward_from_a_wall():
    field = Field(*PHONE, scenery="rain")
    field.add_body("wall", (-20, 400, 430, 300))
    field.step(40)
    (splash,) = field.draw().segments
    seen = splash.alpha0 > 0.1
    assert seen.sum() > 5
    assert 360 < np.median(splash.y0[seen]) < 398


@pytest.mark.parametrize("name", SCENERIES)
def test_options_beside_a_scenery_win(name):
    own = {"color": "red", "size": 5, "count": 40, "warmth": 0, "depth": 0}
    field = Field(*PHONE, scenery=name, background="black", **own)
    field.step(20)
    assert set(drawn(field).color) == {255}
    assert drawn(field).radius.max() == 5
    assert name in ("fireworks", "smoke") or field.count == 40


def test_a_scenery_can_be_taken_away_again():
    field = Field(scenery=" Rain ")
    field.set(scenery="none")
    assert field.options == Field().options
    assert not field.kernel_report()


def test_a_scenery_leaves_nothing_in_the_particles():
    field = Field(*PHONE, scenery="embers")
    field.step(5)
    field.set(scenery=None)
    field.step()
    assert (field.particles.opacity == 1).all()
    assert not field.particles.perch.any()


@pytest.mark.parametrize("name", ["drift", "settle", "fireworks"])
def test_a_program_may_have_its_own_force_of_a_scenerys_name(name):
    force(name=name)(lambda p, body: (1, 0))
    field = Field(count=0, formation="none", damping=1)
    field.add_body(name, range=0)
    field.add_particles(5, 5)
    field.step()
    assert field.particles.vx[0] == 1


def test_a_misspelt_scenery_gets_the_name():
    with pytest.raises(PyfieldError, match='did you mean "fireflies"'):
        Field(scenery="fireflys")


def test_fireworks_flash_at_most_three_times_a_second():
    field, bursts = Field(1920, 1080, scenery="fireworks"), []
    for step in range(900):
        field.step()
        bursts += [step] * int((field.particles.heat > 0.96).sum() > 50)
    assert len(bursts) > 15
    assert (np.subtract(bursts[3:], bursts[:-3]) >= 60).all()
