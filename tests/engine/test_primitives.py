"""What a user's force can use. `test_kernels` runs these in the browser too, with kernels."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from pyfield import Effect, Field, Grid, Modulation, PyfieldError, Segments, Table, force, look

pytestmark = pytest.mark.usefixtures("each_path")


def empty(**options):
    return Field(800, 600, count=0, formation="none", **options)


def scattered(count, seed=1):
    turns = (np.arange(count) + seed) ** 2.0
    return 800 * (turns * 0.7548776662 % 1), 600 * (turns * 0.5698402910 % 1)


def test_state_lasts_and_can_be_given_read_and_written():
    @force(state={"age": 5}, params={"range": 0})
    def ageing(p, body):
        return Effect(state={"age": p.age + 1}, color=(p.age, 0, 255), size=p.age / 2)

    field = empty()
    field.add_body("ageing")
    field.add_particles(1, 1)
    field.add_particles([2, 3], 1, age=[20, 30])
    field.particles.age[2] = 40
    field.step(3)
    assert field.particles.age.tolist() == [8, 23, 43]
    assert field.particles.size.tolist() == [3.5, 11, 21]
    assert field.particles.color[1].tolist() == [22, 0, 255]


def test_state_starts_again_when_a_particle_is_renewed():
    force(name="ageing", state={"age": 0}, params={"range": 0})(
        lambda p, body: Effect(state={"age": p.age + 1})
    )
    field = Field(count=200)
    field.add_body("ageing")
    field.step(1700)
    # No ambient particle lives longer than 1,500 steps and the wait for the next renewal.
    assert 1000 < field.particles.age.max() <= 1532


@pytest.mark.parametrize("count", [4095, 9000])
def test_sorting_scrambles_neither_state_nor_arrays_of_ones_own(count):
    x, y = scattered(count)
    target = x[::-1].copy()

    @force(params={"range": 0})
    def homing(p, body):
        return 0.02 * (target - p.x), 0

    @force(params={"range": 0}, state={"first_x": 0})
    def noting(p, body):
        return Effect(state={"first_x": np.where(p.first_x == 0, p.x, p.first_x)})

    field = empty(damping=0.8, edges="none")
    field.add_body("noting homing")
    field.add_particles(x, y)
    field.step(200)
    assert field.particles.x == approx(target, abs=0.1)
    assert field.particles.first_x == approx(x, abs=1e-3)


@pytest.mark.parametrize(
    ("count", "radius"), [(0, 40), (1, 40), (7, 2000), (1500, 40), (300, 0), (900, 11), (500, 170)]
)
def test_a_pair_law_is_the_sum_over_all_within_its_radius(count, radius):
    matrix = np.array([[1, -2, 0.5], [3, 0.25, -1], [0, 2, 1]])
    rules = Table(matrix)

    @force(kind="pair", state={"company": -1})
    def life(p, q, body):
        pull = 0.1 * rules[p.species, q.species] * (1 - q.d / body.radius) * q.size
        return Effect(push=(pull * q.ux, pull * q.uy), state={"company": 1})

    (x, y), species, size = scattered(count), np.arange(count) % 3, 1 + np.arange(count) % 2
    x[:2], y[:2] = 3 * x[:2] - 1200, y[:2] + 900  # far outside the field
    field = empty(damping=1, edges="none", max_speed=1000)
    field.add_body("life", radius=radius)
    field.add_particles(x, y, species=species, size=size, mass=2)
    field.step()
    offset = (x + 1j * y) - (x + 1j * y)[:, None]
    near = (abs(offset) < radius) & ~np.eye(count, dtype=bool)
    pull = 0.1 * matrix[species[:, None], species] * (1 - abs(offset) / max(radius, 1)) * size
    expected = (near * pull * np.exp(1j * np.angle(offset))).sum(axis=1) / 2
    assert field.particles.vx + 1j * field.particles.vy == approx(expected, abs=1e-4)
    assert field.particles.company.tolist() == near.sum(axis=1).tolist()


def test_a_table_interpolates_holds_its_ends_and_follows_changes():
    table = Table([[0, 10, 20], [100, 110, 120]])
    force(name="lookup", params={"range": 0})(
        lambda p, body: Effect(velocity=(table.sample(p.x / 100, p.y / 100), table[-1, p.x]))
    )
    field = empty(damping=1, max_speed=1000, edges="none")
    field.add_body("lookup")
    for more in (0, 5):
        field.add_particles([25, 500, 1.9], [50, -5, 0])
        field.step()
        assert field.particles.vx[-3:] == approx(np.array([55, 20, 0.38]) + more)
        assert field.particles.vy[-3:] == approx(np.array([120, 120, 110]) + more)
        table[:] = table.values + 5


def test_particles_write_to_a_grid_and_read_it():
    marks = Grid(lambda nodes: nodes.values * 0.5, cell=10)

    @force(grids=[marks], state={"felt": 0, "slope": 0}, params={"range": 0})
    def marking(p, body):
        state = {"felt": p.sample(marks), "slope": p.gradient(marks)[0]}
        return Effect(state=state, deposit={marks: p.charge})

    field = empty()
    field.add_body("marking")
    field.add_particles([100, 100, 105, 110], 100, charge=[3, 5, 0, 0])
    field.step(2)
    assert field.particles.felt == approx([4, 4, 2, 0])
    assert field.particles.slope == approx([0, 0, -0.1, -0.2])


def test_a_grid_keeps_a_fine_cell():
    marks = Grid(lambda nodes: nodes.values, cell=1)
    force(name="fine", grids=[marks], state={"felt": 0}, params={"range": 0})(
        lambda p, body: Effect(state={"felt": p.sample(marks)}, deposit={marks: p.charge})
    )
    field = Field(1440, 900, count=0, formation="none")
    field.add_body("fine")
    field.add_particles([100, 100.5, 101], 100, charge=[4, 0, 0])
    field.step(2)
    assert field.particles.felt == approx([4, 2, 0])


def test_a_grid_that_turns_to_nan_is_reported():
    marks = Grid(lambda nodes: np.sqrt(nodes.values - 1))
    force(name="rooted", grids=[marks])(lambda p, body: (p.sample(marks), 0))
    field = empty()
    field.add_body("rooted")
    with pytest.warns(Warning, match='"rooted" gave NaN'):
        field.step()


def test_a_pair_law_takes_ten_million_pairs():
    force(name="census", kind="pair", state={"company": 0})(
        lambda p, q, body: Effect(state={"company": 1})
    )
    field = empty()
    field.add_body("census", radius=2000)
    field.add_particles(*scattered(3200))
    field.step()
    assert (field.particles.company == 3199).all()


def test_the_limit_on_state_counts_what_is_being_declared():
    with pytest.raises(PyfieldError, match="limit of 64"):
        force(name="hoard", state={f"kept{n}": 0 for n in range(65)})(lambda p, body: (0, 0))


def test_colours_from_0_to_1_get_a_hint():
    field = empty()
    with pytest.raises(PyfieldError, match="multiply them by 255"):
        field.set(color=(0.2, 0.5, 1))
    with pytest.warns(UserWarning, match="multiply them by 255"):
        field.add_particles([1, 2], 5, color=[(1, 0, 0), (0.2, 0.5, 1)])
    force(name="dim")(lambda p, body: Effect(color=(1, 0.5, 0)))
    field.add_body("dim")
    with pytest.warns(UserWarning, match="multiply them by 255"):
        field.step()


def test_the_case_of_a_columns_name_does_not_matter():
    field = empty()
    field.add_particles(5, 5, Life=3, Color="red", Size=2)
    assert (field.particles.color.tolist(), field.particles.size) == ([[255, 0, 0]], 2)
    field.step(4)
    assert field.count == 0


def test_a_sum_from_an_earlier_stage_is_ready_in_the_same_step():
    @force(sums=["total", "count"], params={"range": 200})
    def centring(p, body):
        return 0.01 * (body.total / body.count - p.x), 0

    @centring.stage("before")
    def add_up(p, body):
        return Effect(sums={"total": p.x, "count": 1})

    field = empty(damping=1)
    field.add_body("centring")
    field.add_particles([300, 400, 560, 700], 300)
    field.step()
    assert field.particles.vx == approx([1.2, 0.2, -1.4, 0])


def test_a_body_keeps_numbers_and_raises_events():
    @force(body_state={"ticks": 0, "due": 0}, events={"rang": {"when": "due", "at": "ticks"}})
    def alarm(p, body):
        return 0, 0

    @alarm.stage("end", "once")
    def count(body):
        return {"ticks": body.ticks + 1, "due": body.ticks % 4 == 3}

    field = empty()
    body = field.add_body("alarm")
    field.step(9)
    assert field.take_events() == [(body, "rang", {"at": 4}), (body, "rang", {"at": 8})]


def test_a_source_makes_particles_at_its_rate_and_they_die():
    @force(kind="source", params={"life": 40})
    def drip(p, body):
        return 0, 2

    field = empty(damping=1)
    field.add_body("drip", strength=0.25)
    field.step(12)
    assert field.particles.y == approx([318, 310, 302])
    field.step(100)
    assert field.count == 10


def test_screens_multiply_and_spare_their_own_body():
    field = empty(damping=1)
    for least in (0.5, 0.25):
        field.add_body("screen stream", strength=1, range=0, screen_min=least)
    field.add_body("screen", range=0, screen_min=0.5)
    field.add_particles(1, 1)
    field.step()
    assert field.particles.vx == approx([0.5 * 0.25 * 0.5 + 0.5 * 0.5 * 0.5])


def test_the_plan_grows_in_step_with_the_screens():
    lengths = []
    for count in (10, 20, 30):
        field = empty()
        for _ in range(count):
            field.add_body("screen attract")
        lengths.append(len(field.plan))
    assert lengths[2] - lengths[1] == lengths[1] - lengths[0]


def test_a_strength_that_is_one_number_stays_one_under_a_modifier():
    force(name="half", kind="modifier")(lambda p, body: Modulation(0.5))
    force(name="plain")(lambda p, body: (float(body.strength), 0))
    field = empty(damping=1)
    field.add_body("half plain", strength=2)
    field.add_particles([400, 410], 300)
    field.step()
    assert (field.particles.vx.tolist(), field.take_problems()) == ([1, 1], [])


@pytest.mark.parametrize(
    ("edges", "x", "vx"), [("wrap", 5, 30), ("bounce", 795, -30), ("none", 825, 30)]
)
def test_edges_damping_and_the_speed_limit(edges, x, vx):
    field = empty(edges=edges, damping=0.5, max_speed=30)
    field.add_particles(795, 100, vx=50)
    field.step()
    assert (field.particles.x[0], field.particles.vx[0]) == approx((x, vx / 2))


def test_a_look_of_ones_own_is_drawn():
    @look(dots=False)
    def needles(p, style):
        return Segments(p.x, p.y, p.x + 10 * p.vx, p.y, 2, "#010203", p.alpha, 0)

    field = empty(render="needles", opacity=0.5)
    field.add_particles([10, 20], 5, vx=[1, 2])
    picture = field.draw()
    assert np.array(picture.segments[0][:8]).T.tolist()[1] == [20, 5, 40, 5, 2, 0x030201, 0.5, 0]
    assert not picture.points


def test_a_parameter_can_be_read_as_it_was_declared():
    force(name="heavy", params={"G": 2})(lambda p, body: (body.G, body.g))
    field = empty(damping=1)
    field.add_body("heavy", G=3)
    field.add_particles(400, 300)
    field.step()
    assert (field.particles.vx[0], field.particles.vy[0]) == (3, 3)


def test_colours_can_be_given_and_written():
    field = empty()
    field.add_particles([1, 2], 1, color=["red", "#00f"])
    field.add_particles([3, 4], 1)
    field.particles.color[2] = 1, 2, 3
    field.particles.color[:2, 1] += 7
    assert field.particles.color[:3].tolist() == [[255, 7, 0], [0, 7, 255], [1, 2, 3]]
    assert np.isnan(field.particles.color[3]).all()
    field.particles.color[:] = "lime"
    assert field.draw().points[-1].color.tolist() == [0x00FF00] * 4


def test_a_flow_look_does_not_call_a_law_that_keeps_count():
    calls = []

    @force
    def counting(p, body):
        calls.append(len(p.x))
        return 0, 0

    field = empty(render="vectors")
    field.add_body("counting")
    field.add_particles([1, 2], 1)
    for _ in range(3):
        field.draw()
        field.step()
    assert calls == [2, 2, 2]


@pytest.mark.parametrize(
    "state", [{"x": 0}, {"speed": 0}, {"two words": 0}, {"age": "old"}, ["age"]]
)
def test_bad_state_is_refused(state):
    with pytest.raises(PyfieldError):
        force(name="mine", state=state)(lambda p, body: (0, 0))


def test_a_marked_stage_meets_each_bodys_own_particles_and_no_others():
    @force(state={"owner": 0, "visits": 0}, params={"range": 0, "first": 0})
    def keeper(p, body):
        takes = (p.charge >= body.first) & (p.charge < body.first + 7)
        return Effect(where=takes, state={"owner": body.key})

    @keeper.stage("after", marked="owner")
    def visit(p, body):
        return Effect(state={"visits": p.visits + 1})

    field = Field(count=0, formation="none")
    for first in range(0, 350, 70):
        field.add_body("keeper", first=first)
    field.add_particles(np.arange(400), 0, charge=np.arange(400))
    field.step(2)
    assert field.particles.visits.tolist() == [2 * (n < 350 and n % 70 < 7) for n in range(400)]
