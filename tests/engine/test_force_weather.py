"""The forces that sceneries are made of."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from pyfield import Field
from tests.engine.scenes import HEIGHT, X, Y, bare, pushed

CARD = (X - 100, Y, 200, 100)


def snowy(card=CARD, **settings):
    field = bare("drift settle", sway=0, **settings)
    return field, field.add_body("wall", card)


def test_drift_is_faster_by_the_root_of_the_size():
    vx, vy = pushed(bare("drift", strength=0.1, sway=0), [0, 600], [0, 0], size=[1, 9])
    assert vx == approx([0, 0], abs=1e-6)
    assert vy == approx([0.1, 0.3])


def test_drift_sways_each_particle_by_itself_and_takes_it_nowhere():
    field = bare("drift", strength=0, sway=0.05, period=60)
    field.add_particles(np.full(200, X), Y)
    field.step(100)
    vx = field.particles.vx
    assert 0.3 < (vx > 0).mean() < 0.7
    assert vx.std() > 0.2
    field.step(600)
    assert abs(field.particles.x - X).max() < 30


def test_drift_fades_along_its_heading():
    field = bare("drift", angle=-90, fade=1)
    pushed(field, [0, 0], [Y - 1, -Y])
    assert field.particles.opacity == approx([1, 0])


def test_drift_spares_confetti():
    fields = bare("drift settle", strength=1), bare("")
    for field in fields:
        field.confetti(spread=0)
        field.step(20)
    assert fields[0].particles.x == approx(fields[1].particles.x, abs=15)
    assert not fields[0].particles.vy.any()


def test_drift_leaves_no_shadow_above_a_wall():
    field = Field(600, 400, count=3000)
    field.add_body("drift settle", strength=0.3, sway=0, life=0)
    field.add_body("wall", (200, 250, 200, 50))
    field.step(300)
    x = field.particles.x[field.particles.y < 200]
    assert ((x > 200) & (x < 400)).mean() == approx(1 / 3, abs=0.06)


@pytest.mark.parametrize("height", [100, 1])
def test_settle_lays_a_particle_on_the_box_itself(height):
    field, _ = snowy((X - 100, Y, 200, height), depth=0, strength=0.2)
    field.add_particles(X + np.arange(-50, 50, 10), Y - np.arange(20, 30), size=2.5)
    field.step(200)
    p = field.particles
    assert p.y == approx(Y - 0.4 * 2.5, abs=0.2)
    assert p.x == approx(X + np.arange(-50, 50, 10), abs=1e-3)
    assert not p.heat.any()


def test_settle_lets_go_when_the_wall_does():
    field, wall = snowy()
    field.add_particles(X, Y - 20)
    field.step(100)
    field.remove_body(wall)
    field.step(100)
    assert field.particles.y[0] > Y + 40


def test_settle_holds_nothing_under_a_wall_that_is_falling():
    field, _ = snowy()
    field.add_particles(X, Y + 99)
    field.step(100)
    assert field.particles.y[0] > Y + 140


def test_settle_gives_way_to_a_shove():
    field, _ = snowy()
    field.add_particles(X + 60, Y - 10)
    field.step(60)
    field.burst(X + 40, Y)
    field.step(100)
    assert field.particles.x[0] > X + 100


def test_settle_melts_what_has_lain_so_that_the_air_is_not_emptied():
    field = Field(600, 400, count=500)
    field.add_body("drift settle", strength=0.2, life=40)
    field.add_body("wall", (0, 380, 600, 20))
    field.step(600)
    assert (field.particles.y < 360).mean() > 0.3


def test_fireworks_climb_then_burst_in_a_ring_of_few_colours():
    field = bare("fireworks", (X, HEIGHT, 0, 0), every=400, sparks=500)
    field.step(14)
    assert field.count <= 14
    assert np.ptp(field.particles.x) < 40
    field.step(40)
    p = field.particles
    assert 0.6 * 500 <= field.count <= 1.2 * 500
    assert 0.13 * HEIGHT < p.y.mean() < 0.47 * HEIGHT
    assert np.ptp(p.x) == approx(np.ptp(p.y), rel=0.1)
    assert np.ptp(p.x) > 200
    assert len(set(p.species)) <= 2
    field.step(130)
    assert field.count == 0
