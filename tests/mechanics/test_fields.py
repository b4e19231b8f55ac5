"""The formula, radial and fall forces, and scenes and rigs as layers of a field."""

import math

import numpy as np
import pytest

from pyfield import Field
from pyfield.mechanics import Rig, Scene


def kick(force, x, y, **attributes):
    """The change in velocity of a particle at (x, y) from the body, before damping."""
    field = Field(800, 600, count=0, formation="none")
    field.add_body(force, rect=(390, 290, 20, 20), **attributes)
    field.add_particles(x=[400 + x], y=[300 + y])
    field.step()
    return (field.particles.vx[0] / 0.95, field.particles.vy[0] / 0.95), field


def test_formula_is_measured_from_the_centre():
    push, _ = kick("formula", 30, -40, fx="0.01 hypot(x, y)", fy="-y/20 + z")
    assert push == pytest.approx((0.5, 2))


@pytest.mark.filterwarnings("ignore:.*counts as 0")
def test_formula_that_is_not_finite_counts_as_zero_and_is_reported_once():
    push, field = kick("formula", 0, 10, fx="1/x", fy="1")
    field.step(5)
    assert push == pytest.approx((0, 1))
    assert len(field.take_problems()) == 1


def test_bad_formula_names_its_column():
    with pytest.raises(ValueError, match='column 3: "__import__" is not a known name'):
        kick("formula", 0, 0, fx='1+__import__("os")')


@pytest.mark.parametrize("falloff", [0, 1, 2, 0.5, -0.25])
def test_radial_pulls_in_and_around_by_any_power(falloff):
    push, _ = kick("radial", -30, -40, inward=2, swirl=1, falloff=falloff)
    expected = np.array([2 * 0.6 - 0.8, 2 * 0.8 + 0.6]) / 50**falloff
    assert push == pytest.approx(expected, rel=1e-5)


def test_particle_on_the_centre_of_a_black_hole_stays_put():
    assert kick("radial", 0, 0, inward=1000, falloff=2)[0] == (0, 0)


def test_fall_is_the_same_everywhere_and_follows_its_heading():
    assert kick("fall", 390, 250, strength=0.2)[0] == pytest.approx((0, 0.2), abs=1e-7)
    assert kick("fall", 1, 0, strength=0.2, angle=180)[0] == pytest.approx((-0.2, 0), abs=1e-7)


class Recorder:
    """A sketch that keeps the discs, and checks that nothing drawn is NaN."""

    def __init__(self, layer):
        self.discs, self.lines = [], 0
        layer.draw(self)

    def points(self, x, y, radius, color, alpha):
        self.discs += zip(x, y, radius, strict=True)

    def segments(self, *ends_and_style):
        assert all(np.isfinite(values).all() for values in ends_and_style)
        self.lines += np.size(ends_and_style[0])


def test_shown_scene_runs_in_real_time_and_loops():
    field, scene = Field(800, 600, count=0), Scene()
    scene.add_dynamic()
    view = scene.show(field, speed=2)
    field.step(60)
    assert scene.time == pytest.approx(2)
    view.set(loop=2.5)
    field.step(30)
    assert scene.time == pytest.approx(0.5)


def test_perspective_makes_the_near_mover_larger_and_draws_it_last():
    scene = Scene()
    for y in (-2, 2):
        scene.add_dynamic(position=(1, y, 0))
    view = scene.show(Field(800, 600, count=0), view="perspective", yaw=0, pitch=0, center="0 0 0")
    far, near = Recorder(view).discs
    assert near[2] > 7 > far[2]
    assert (near[0] - 400) / (far[0] - 400) == pytest.approx(near[2] / far[2])


@pytest.mark.parametrize("view", ["side", "above", "perspective"])
@pytest.mark.parametrize("size", [1e-9, 1, 1e11])
def test_run_of_any_size_is_framed(view, size):
    field, scene = Field(800, 600, count=0), Scene(gravity=0)
    scene.add_dynamic(position=(size, 0, 0), velocity=(0, size, size), forces=[("-x", "-y", "-z")])
    layer = scene.show(field, view=view, speed=4)
    seen = []
    for step in range(40):
        field.step(5)
        if step == 20:
            scene.remove(scene.add_kinematic())
        seen += Recorder(layer).discs
        field.draw()
    x, y, _ = np.array(seen).T
    assert len(seen) >= 38
    assert max(np.ptp(x[20:]), np.ptp(y[20:])) > 200


def test_shown_rig_steps_with_the_field_and_draws_its_links():
    field, rig = Field(800, 600, count=0), Rig()
    nodes = [rig.add_node(x, 100) for x in (100, 200)]
    rig.chain(nodes, length=200)
    rig.add_spring(nodes[0], "pointer")
    view = rig.show(field)
    field.step(200)
    drawn = Recorder(view)
    assert drawn.lines == 1
    assert math.dist(*drawn.discs) == pytest.approx(200)


def test_trail_is_cut_where_it_leaves_the_view():
    field, scene = Field(width=200, height=100, count=0), Scene(gravity=0, dt=0.5)
    scene.add_dynamic(velocity=(14, 0, 0))
    scene.show(field, scale=10, center=(0, 0, 0), grid=False, arrows=False)
    scene.step(3)
    (trail,) = (lines for lines in field.draw().segments if len(lines.x0))
    assert (trail.x0.tolist(), trail.x1.tolist()) == ([100, 170], [170, 200])


def test_view_comes_back_at_once_from_a_runaway():
    field, scene = Field(width=400, height=400, count=0), Scene(gravity=0)
    mover = scene.add_dynamic(velocity=(1e25, 0, 0), trail=0)
    view = scene.show(field)
    for velocity in (1e25, 1):
        mover.set(velocity=(velocity, 0, 0))
        scene.reset()
        field.step(2)
        field.draw()
    assert view.camera.cell < 1
