"""`trace`, `trail`, `grab` and spoilers, and where a moving source puts what it makes."""

import numpy as np
import pytest

from pyfield import Effect, Field, force


def calm(**options):
    return Field(800, 600, **{"count": 0, "formation": "none", **options})


def test_trace_keeps_to_the_border_and_goes_all_the_way_round():
    field = calm()
    field.add_body("trace", rect=(200, 200, 300, 100), spread=0, speed=8, life=600, cap=9000)
    field.step(120)
    dx, dy = field.particles.x - 350, field.particles.y - 250
    outside = np.hypot(np.maximum(abs(dx) - 150, 0), np.maximum(abs(dy) - 50, 0))
    assert outside == pytest.approx(1.5, abs=0.02)
    assert np.histogram(np.arctan2(dy / 50, dx / 150), 16, (-np.pi, np.pi))[0].min() > 10


def test_trace_sheds_its_particles_at_a_head_that_runs_clockwise():
    field = calm()
    field.add_body("trace", rect=(200, 200, 300, 100), spread=0, speed=2)
    field.step(100)
    newest = field.particles.traced_at == field.particles.traced_at.max()
    assert field.particles.x[newest] == pytest.approx(200 + 2 * 100, abs=5)
    assert field.particles.y[newest] == pytest.approx(198.5)


def test_trail_makes_particles_only_as_it_moves_and_they_drift_apart():
    field = calm()
    body = field.add_body("trail", rect=(100, 300, 0, 0))
    field.step(5)
    assert field.count == 0
    body.rect = 250, 300, 0, 0
    field.step(20)
    assert field.count == pytest.approx(0.8 * 150, abs=1)
    assert field.particles.y.std() > 1


def test_a_source_that_leaps_spreads_its_particles_over_the_way():
    @force(kind="source", params={"strength": 400})
    def dripping(p, body):
        return Effect(position=(body.x, body.y + 10))

    field = calm()
    body = field.add_body("dripping", rect=(100, 300, 0, 0))
    field.step(1)
    assert field.particles.x == pytest.approx(100)
    body.rect = 500, 300, 0, 0
    field.step(1)
    counts, _ = np.histogram(field.particles.x[400:], 8, (100, 500))
    assert counts == pytest.approx(50, abs=25)
    assert field.particles.y == pytest.approx(310)


def test_a_source_that_was_away_draws_no_line_from_where_it_left():
    field = calm()
    body = field.add_body("trail", rect=(100, 300, 0, 0))
    field.step(2)
    body.visible = False
    field.step(2)
    body.rect, body.visible = (700, 300, 0, 0), True
    field.step(2)
    assert field.count == 0


def test_grab_tugs_and_draws_a_line_within_its_range():
    field = calm(damping=1, background="black")
    field.add_body("grab", rect=(400, 300, 0, 0), range=200)
    field.add_particles(x=[300, 400], y=[300, 50])
    field.step(1)
    assert field.particles.vx == pytest.approx([0.04 * 0.5 * 0.5, 0])
    picture = np.asarray(field.to_image().convert("L"))
    assert picture[298:302, 350].max() > 20
    assert picture[150:200, 395:405].max() == 0


def test_a_spoiler_covers_each_line_as_densely_and_clears_when_opened():
    field = calm()
    body = field.add_body("attract", rect=(100, 100, 400, 60), strength=0)
    body.read_markup({"spoiler": ""})
    body.move((100, 100, 400, 60), lines=[(400, 100, 100, 20), (100, 140, 400, 20)])
    field.step(10)
    assert field.count == pytest.approx(500 * 20 / 7, abs=2)
    assert (field.particles.y < 130).mean() == pytest.approx(0.2, abs=0.04)
    assert field.particles.x[field.particles.y < 130].min() > 395
    body.read_markup({"spoiler": "open"})
    field.step(45)
    assert field.count == 0
