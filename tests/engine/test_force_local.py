"""What makes each elementwise force that force. A test's name starts with the force's."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from pyfield import Field
from tests.engine.scenes import COOLING, DAMPING, X, Y, bare, cloud, distances, pushed

pytestmark = pytest.mark.usefixtures("each_path")

# At 140 px of the default 280, w is a half.
HALF = 140


def test_attract_pulls_by_the_square_of_nearness_and_not_past_its_range():
    vx, vy = pushed(bare("attract", strength=2), [HALF, 0, 281], [0, -70, 0])
    assert vx == approx([-0.25, 0, 0], abs=1e-6)
    assert vy == approx([0, 0.5625, 0], abs=1e-6)


def test_attract_is_wider_stronger_and_warm_while_engaged():
    field = bare("attract", strength=2, active=True)
    vx, _ = pushed(field, [210], [0])
    assert vx == approx([-0.25 * 3])
    assert field.particles.heat == approx([0.45 * COOLING])


def test_repel_clears_its_surroundings():
    field = bare("repel")
    field.add_particles(**cloud(200, 100))
    field.step(200)
    assert distances(field).min() > 200


@pytest.mark.parametrize("spin", [1, -1])
def test_swirl_turns_the_way_of_its_spin(spin):
    vx, vy = pushed(bare("swirl", strength=1, spin=spin), [HALF], [0])
    assert vy == approx([spin * 0.45 * 0.5**1.4])
    assert vx == approx([-0.12 * 0.45 * 0.5**1.4])


def test_stream_blows_along_its_heading_on_both_sides():
    vx, vy = pushed(bare("stream", strength=2, angle=90), [HALF, -HALF], [0, 0])
    assert vx == approx([0, 0], abs=1e-6)
    assert vy == approx([0.5**1.1] * 2)


def test_viscosity_slows_without_turning():
    vx, vy = pushed(bare("viscosity", strength=1), [HALF], [0], vx=3, vy=-4)
    assert (vx[0], vy[0]) == approx((3 * 0.94, -4 * 0.94))


def test_jet_relaunches_within_its_cone():
    field = bare("jet", strength=1, angle=90)
    field.add_particles(**cloud(300, 20))
    field.step()
    vx, vy = field.particles.vx, field.particles.vy
    assert np.hypot(vx, vy) == approx(5 * DAMPING, rel=1e-5)
    assert 0.35 < abs(np.arctan2(vx, vy)).max() <= 0.4001


def test_tether_settles_on_a_ring():
    field = bare("tether")
    field.add_particles(**cloud(100, 300))
    field.step(400)
    assert distances(field) == approx(0.6 * 280, abs=0.5)


@pytest.mark.parametrize("thickness", [0, 1, 40])
def test_wall_lets_nothing_through_at_full_speed(thickness):
    field = bare("wall", (X, Y - 300, thickness, 600), range=1)
    field.add_particles(X - np.linspace(20, 32, 50), Y, vx=12)
    field.step(20)
    assert (field.particles.x < X).all()
    assert (field.particles.vx < 0).all()


@pytest.mark.parametrize("speed", [13, 40, 190])
@pytest.mark.parametrize("thickness", [0, 24])
def test_wall_stops_what_is_faster_than_the_usual_limit(speed, thickness):
    field = bare("wall", (X, Y - 300, thickness, 600))
    field.set(max_speed=speed, edges="none")
    field.add_particles(X - np.linspace(20, 20 + speed, 50), Y, vx=speed)
    for _ in range(6):
        field.step()
        assert (field.particles.x < X).all()
    assert (field.particles.vx < 0).all()


@pytest.mark.parametrize(
    ("edges", "speed", "place"),
    [("wrap", 40, 798), ("wrap", 190, 740), ("wrap", 12, 806), ("periodic", 12, 799)],
)
@pytest.mark.parametrize("axis", "xy")
@pytest.mark.parametrize("way", [1, -1])
def test_wall_stops_a_step_that_would_wrap_round(edges, speed, place, axis, way):
    field = Field(800, 800, count=0, formation="none", edges=edges, max_speed=speed)
    middle = 400 + way * (place - 400)
    field.add_body("wall", rect=(middle, 0, 0, 800) if axis == "x" else (0, middle, 800, 0))
    starts = middle - way * np.linspace(7, 7 + speed, 50)
    field.add_particles(**{"x": 400, "y": 400, axis: starts, f"v{axis}": way * speed})
    for _ in range(3):
        field.step()
        short = way * (middle - getattr(field.particles, axis))
        assert ((short > -6.5) & (short < 3 * speed)).all()
    assert (way * getattr(field.particles, f"v{axis}") < 0).all()


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("places", [(720, 780), (780, 30), (30, 60)])
def test_the_first_wall_on_a_long_step_stops_it(places, order):
    field = Field(800, 600, count=0, formation="none", max_speed=200)
    for place in places[::order]:
        field.add_body("wall", rect=(place, 0, 2, 600))
    field.add_particles(700, 300, vx=200)
    field.step()
    assert field.particles.x == approx([places[0] - 6], abs=0.1)


@pytest.mark.parametrize(("above", "lands"), [(10, 770), (90, 30)])
def test_a_floor_stops_a_slanting_step_before_or_after_it_wraps(above, lands):
    field = Field(800, 600, count=0, formation="none", max_speed=200)
    field.add_body("wall", rect=(0, 306, 800, 2))
    field.add_particles(760, 300 - above, vx=140, vy=140)
    field.step()
    assert [*field.particles.x, *field.particles.y] == approx([lands, 300], abs=0.1)


def test_a_fast_particle_bounces_off_a_round_edge_where_it_was_stopped():
    field = Field(800, 600, count=0, formation="none", max_speed=200, damping=1)
    field.add_body("wall").place((350, 250, 100, 100), radius=50)
    # From above the middle, to a place 20° below it.
    normal, velocity = np.array([-np.cos(np.pi / 9), np.sin(np.pi / 9)]), np.array([120, 120])
    field.add_particles(*((400, 300) + 56 * normal - 100), vx=120, vy=120)
    field.step(2)
    expected = velocity - 1.85 * (velocity @ normal) * normal
    assert [*field.particles.vx, *field.particles.vy] == approx(expected, abs=1)


def test_wall_stops_a_fast_particle_where_its_path_meets_a_round_edge():
    field = bare("wall")
    field.bodies[0].place((X - 50, Y - 50, 100, 100), radius=50)
    field.set(max_speed=200)
    field.add_particles(X - 100, [Y + 30, Y + 57], vx=200)
    field.step()
    assert field.particles.x - X == approx([-((56**2 - 30**2) ** 0.5), 100], abs=0.1)


@pytest.mark.parametrize("speed", [45, 400])
@pytest.mark.parametrize("thickness", [2, 24])
def test_wall_keeps_confetti_in_a_box(speed, thickness):
    field = Field(800, 600, count=0)
    for left, top, width, height in [(0, 0, 1, 0), (0, 1, 1, 0), (0, 0, 0, 1), (1, 0, 0, 1)]:
        sides = (300 * width + thickness, 300 * height + thickness)
        field.add_body("wall", rect=(250 + 300 * left, 150 + 300 * top, *sides))
    field.confetti(spread=360, start_velocity=speed)
    for _ in range(80):
        field.step()
        assert abs(field.particles.x - 400 - thickness / 2).max() < 150
        assert abs(field.particles.y - 300 - thickness / 2).max() < 150
    assert field.count == 50


def test_wall_follows_rounded_corners():
    field = bare("wall")
    field.bodies[0].place((X - 100, Y - 100, 200, 200), radius=100)
    field.add_particles([X + 90, X + 70], [Y + 90, Y + 70])
    field.step()
    assert distances(field) == approx([90 * 2**0.5, 106], abs=0.01)


def test_wall_strikes_sparks_without_making_particles():
    field = bare("wall", (X, Y - 100, 40, 200))
    field.add_particles(X - 12, Y, vx=8)
    drawn = 0
    for _ in range(4):
        field.step()
        drawn += len(field.draw().segments)
    assert drawn
    assert field.count == 1


def test_gate_passes_one_way():
    vx, _ = pushed(bare("gate", (X - 20, Y - 20, 40, 40)), [0, 0], [0, 0], vx=[2, -3])
    assert vx == approx([2, 3])


def test_sink_conserves_particles_through_a_release():
    field = bare("sink", max=30)
    field.add_particles(**cloud(29, 60))
    field.step(40)
    assert field.particles.held.all()
    assert distances(field).max() < 0.1
    field.add_particles(X, Y)
    field.step()
    assert field.count == 30
    assert distances(field) == approx(70, abs=0.01)
    assert [event.name for event in field.take_events()][-2:] == ["saturated", "released"]


def test_sink_gives_back_what_it_holds_when_removed():
    field = bare("sink")
    field.add_particles(**cloud(20, 60))
    field.step(5)
    field.remove_body(field.bodies[0])
    field.step()
    assert field.count == 20
    assert not field.particles.held.any()


def test_gravity_falls_off_as_the_inverse_square():
    vx, _ = pushed(bare("gravity", strength=100), [50, 100, 200], [0, 0, 0])
    assert vx == approx(-100 / (np.array([50, 100, 200]) ** 2 + (200 / 144) ** 2))


def test_charge_signs_particles_by_side_and_moves_the_signs_oppositely():
    field = bare("charge")
    vx, _ = pushed(field, [-100, 100], [0, 0])
    assert list(field.particles.charge) == [1, -1]
    assert (vx < 0).all()


@pytest.mark.parametrize("sign", [1, -1])
def test_magnetism_keeps_speed_and_turns_by_sign(sign):
    vx, vy = pushed(bare("magnetism", strength=0.4), [HALF], [0], vx=5, charge=sign)
    assert (vx[0], vy[0]) == approx((5 * np.cos(0.2), sign * 5 * np.sin(0.2)))


def test_lens_keeps_speed():
    field, before = bare("lens", strength=1), cloud(200, 250, 5)
    field.add_particles(**before)
    field.step()
    after = field.particles
    assert np.hypot(after.vx, after.vy) == approx(
        DAMPING * np.hypot(before["vx"], before["vy"]), rel=1e-5
    )
    assert abs(after.vx - DAMPING * before["vx"]).mean() > 0.3


def test_thermal_has_variance_twice_its_temperature():
    vx, vy = pushed(bare("thermal", strength=0.7, range=0), np.zeros(50_000), 0)
    assert (vx.var(), vy.var()) == approx((1.4, 1.4), rel=0.03)
    assert abs(np.corrcoef(vx, vy)[0, 1]) < 0.02


def test_buoyancy_lifts_the_large_and_the_hot():
    state = {"size": [0.5, 1, 2, 1], "heat": [0, 0, 0, 1]}
    _, vy = pushed(bare("buoyancy", strength=1), [10] * 4, 0, **state)
    assert vy == approx([1, 0, -0.5, -0.5])


def test_crystallize_settles_cool_particles_on_nodes():
    field = bare("crystallize")
    field.add_particles(**cloud(100, 200))
    field.step(200)
    assert (field.particles.x - X + 16) % 32 == approx(16, abs=0.01)
    assert (field.particles.y - Y + 16) % 32 == approx(16, abs=0.01)


def test_shear_slides_its_sides_oppositely():
    vx, vy = pushed(bare("shear", strength=1), [0, 0], [HALF, -HALF])
    assert vx == approx([0.25, -0.25])
    assert vy == approx([0, 0])


def test_wind_has_no_divergence():
    x, y = np.meshgrid(np.arange(-200, 200, 4), np.arange(-200, 200, 4))
    vx, vy = (v.reshape(x.shape) for v in pushed(bare("wind", range=0), x.ravel(), y.ravel()))
    stretch, squeeze = np.gradient(vx, axis=1)[1:-1, 1:-1], np.gradient(vy, axis=0)[1:-1, 1:-1]
    assert abs(stretch + squeeze).max() < 1e-3 * abs(stretch).max()
    assert vx == approx(-0.09 * np.sin(0.01 * (X + x)) * np.sin(0.01 * (Y + y)), abs=1e-5)


def test_fieldflow_runs_from_its_own_north_pole_to_its_south():
    vx, vy = pushed(bare("fieldflow", (X - 50, Y - 20, 100, 40)), [100, 0], [0, 80])
    assert vx[0] > 0 > vx[1]
    assert vy == approx([0, 0], abs=1e-6)


def test_fieldflow_follows_another_bodys_gravity():
    field = bare("fieldflow", strength=1)
    field.add_body("gravity", (X + HALF, Y + 200, 0, 0), strength=1e-3)
    vx, vy = pushed(field, [HALF], [0])
    assert (vx[0], vy[0]) == approx((0, 0.12 * 0.5), abs=1e-5)


def test_formula_pushes_by_its_text():
    vx, vy = pushed(bare("formula", fx="x/100", fy="-2 vx"), [50], [0], vx=1)
    assert (vx[0], vy[0]) == approx((1.5, -2))


def test_radial_falls_off_by_its_power():
    vx, vy = pushed(bare("radial", inward=10, swirl=20, falloff=1), [100], [0])
    assert (vx[0], vy[0]) == approx((-0.1, -0.2), rel=1e-5)


def test_fall_reaches_terminal_speed_everywhere():
    field = bare("fall", strength=0.1)
    field.add_particles([5, 1400], [5, 800])
    field.step(300)
    assert field.particles.vy == approx(0.1 * DAMPING / (1 - DAMPING), rel=1e-4)


def test_spawn_stays_in_budget():
    field = bare("spawn", strength=5, cap=100, life=30, active=True, species=2)
    counts = []
    for _ in range(100):
        field.step()
        counts.append(field.count)
    assert counts[:3] == [10, 20, 30]
    assert max(counts) == 100
    assert (field.particles.species == 2).all()
    field.bodies[0].active = False
    field.step(30)
    assert field.count == 0


def test_pigment_is_carried_away():
    field = bare("pigment", color="#102030", range=50)
    field.add_particles([X - 40, X - 40], [Y, Y + 100], vx=12)
    field.step(60)
    assert distances(field)[0] > 150
    assert field.particles.color[0] == approx([16, 32, 48])
    assert np.isnan(field.particles.color[1]).all()


@pytest.mark.parametrize(("own", "used"), [((0, 90, 200), True), ((250, 250, 245), False)])
def test_pigment_takes_the_elements_colour_unless_that_is_the_papers(own, used):
    field = bare("pigment")
    field.bodies[0].set_own_color(own)
    pushed(field, [0], [0])
    assert (tuple(field.particles.color[0]) == own) == used


def test_warp_delivers_to_its_pair_turned_by_the_twist():
    field = bare("")
    field.add_body("warp", pair=field.add_body("warp", (200, 200, 0, 0)), twist=90)
    vx, vy = pushed(field, [-30], [0], vx=2)
    assert (vx[0], vy[0]) == approx((0, 2), abs=1e-6)
    assert (field.particles.x[0], field.particles.y[0]) == approx((200, 272), abs=1e-3)


def test_morph_arrives():
    field = bare("morph", (X - 100, Y - 100, 200, 200), target="circle")
    field.add_particles(**cloud(300, 250))
    field.step(500)
    assert distances(field) == approx(100, abs=0.5)
    turns = np.arctan2(field.particles.y - Y, field.particles.x - X)
    assert np.histogram(turns, 12)[0].min() > 15


def test_morph_fills_a_given_shape():
    field = bare("morph", (X - 100, Y - 100, 200, 200))
    field.bodies[0].set_shape(np.array([[0, 255], [0, 0]]))
    field.add_particles(**cloud(100, 250))
    field.step(500)
    assert field.particles.x == approx(X + 50, abs=50.5)
    assert field.particles.y == approx(Y - 50, abs=50.5)


@pytest.mark.parametrize("forces", ["resonate stream", "stream resonate"])
@pytest.mark.parametrize("step", [0, 31, 94])
def test_resonate_pulses_its_siblings_in_either_order(forces, step):
    field = bare(forces, strength=2, range=0)
    field.step(step)
    vx, _ = pushed(field, [0], [0])
    assert vx == approx([1 + np.sin(3 * step / 60)], abs=1e-6)


def test_spotlight_keeps_its_siblings_to_a_cone():
    turns = np.radians([0, 59, 61, 180])
    vx, _ = pushed(bare("repel spotlight"), 100 * np.cos(turns), 100 * np.sin(turns))
    assert list(vx != 0) == [True, True, False, False]


def test_screen_weakens_other_bodies_wherever_it_is_in_the_order():
    field = Field(count=0, formation="none")
    field.add_body("stream", strength=2, range=0)
    field.add_body("screen", strength=2, screen_min=0.2)
    vx, _ = pushed(field, [2, HALF, 300], 0)
    assert vx == approx([0.2, 0.5, 1])
