"""A mistake in a law is loud, and stops only that force."""

import sys
import warnings

import numpy as np
import pytest

from pyfield import Effect, Field, Grid, Modulation, force

pytestmark = pytest.mark.usefixtures("each_path")


def empty(**options):
    return Field(800, 600, count=0, formation="none", **options)


def heats(p, body):
    p.heat[:] = 1
    return 0, 0


def invents(p, body):
    p.phase = 1
    return 0, 0


@pytest.mark.parametrize(
    ("law", "message"),
    [
        (heats, "Effect(heat="),
        (invents, 'state={"phase": 0}'),
        (lambda p, body: sys.exit(3), "SystemExit: 3"),
        (lambda p, body: Effect(state={"mood": 1}), 'no state "mood"'),
        (lambda p, body: Effect(sums={"all": 1}), 'no sum "all"'),
        (lambda p, body: Effect(color=(1, 2)), "color has 3 parts"),
        (lambda p, body: (p.sample(Grid()), 0), "grids="),
        (lambda p, body: (p.sped, 0), "did you mean .speed"),
    ],
)
@pytest.mark.filterwarnings("ignore:The force")
def test_a_mistake_names_its_cure_and_stops_only_that_force(law, message):
    force(name="mistaken")(law)
    field = empty(damping=1)
    field.add_body("mistaken stream", strength=2, range=0)
    field.add_particles(1, 1)
    field.step(2)
    (problem,) = field.take_problems()
    assert message in problem.message
    assert field.particles.vx[0] == 2


def declared(*lines, keywords="", arguments="p, body"):
    field = empty(damping=1)
    body = "".join(f"    {line}\n" for line in lines)
    script = f"@force({keywords})\ndef mistaken({arguments}):\n{body}"
    exec(
        compile(script, "mistaken.py", "exec"),
        {"field": field, "np": np, "force": force, "Effect": Effect, "Modulation": Modulation},
    )
    field.add_body("mistaken")
    field.add_particles([390, 410], 300, size=2)
    with warnings.catch_warnings(action="ignore"):
        field.step()
    return field


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["p.vx[p.x > 400] *= -1"], "Effect(velocity="),
        (["p.heat.fill(1)"], "Effect(heat="),
        (["np.add(p.x, 1, out=p.x)"], "Effect(position="),
        (["np.clip(p.vx, -1, 1, out=p.vx)"], "Effect(velocity="),
        (["np.add.at(p.size, [0], 1)"], "Effect(size="),
        (["np.copyto(p.mass, 2)"], 'state={"mass"'),
        (["p.heat[:] = 1"], "Effect(heat="),
        (["p.d[p.d < 5] = 5"], "d = p.d"),
        (["p.w[:] = 0"], "w = p.w"),
        (["heat = p.heat", "heat[p.x > 400] = 1"], "Effect(heat="),
        (["def warm(all): all.heat[:] = 1", "warm(p)"], "Effect(heat="),
        (["body.field.damping = 0.5"], "field.set()"),
        (["mistaken(p, body)"], "calls itself"),
        (["field.step()"], "cannot step"),
        (["raise GeneratorExit"], "GeneratorExit"),
        (["return Modulation(strength=2)"], 'kind="modifier"'),
        (["return np.ones(3), 0"], "each of 2 particles, not 3"),
        (["return Effect(color=0xFF0000)"], "color has 3 parts"),
    ],
    ids=str,
)
def test_what_would_be_lost_is_refused(lines, message):
    field = declared(*lines, "return 1, 0")
    (problem,) = field.take_problems()
    assert message in problem.message
    assert field.particles.vx.tolist() == [0, 0]


@pytest.mark.parametrize("part", ["heat=1", "drag=0.5", "size=3", "sums={'energy': q.d}"])
def test_a_pair_law_is_told_of_a_part_that_it_cannot_give(part):
    keywords = "kind='pair', sums=['energy']"
    field = declared(f"return Effect({part})", keywords=keywords, arguments="p, q, body")
    assert f"no {part.partition('=')[0]}" in field.take_problems()[0].message


@pytest.mark.parametrize(
    "lines",
    [
        ["parts = [p.size, 0]", "parts[0][1] = 0", "return parts"],
        ["push = p.size; push[1] = 0; return push, 0"],
        ["push = p.size", "parts = push, 0", "push[1] = 0", "return parts"],
        ["def cut(a): a[1] = 0; return a", "return cut(p.size), 0"],
        ["push, unused = p.size, p.y", "unused -= 1", "push *= p.x < 400", "return push, 0"],
        ["push = p.size", "np.putmask(push, p.x > 400, 0)", "return (lambda: push)(), 0"],
        ["push = p.size", "return np.multiply(push, p.x < 400, out=push), 0"],
    ],
    ids=str,
)
def test_a_copy_that_is_changed_and_used_is_no_mistake(lines):
    field = declared(*lines)
    assert field.take_problems() == []
    assert (field.particles.vx.tolist(), field.particles.size.tolist()) == ([2, 0], [2, 2])


def test_a_modifier_is_called_once_a_step_with_every_particle():
    gains, calls = np.array([0.5, 3]), []

    @force(kind="modifier")
    def by_index(p, body):
        calls.append(len(p.x))
        return Modulation(gains)

    force(name="mistaken")(lambda p, body: (body.strength, 0))
    field = empty(damping=1)
    field.add_body("by_index mistaken", strength=1)
    field.add_particles([390, 410], 300)
    field.step(2)
    assert (field.particles.vx.tolist(), calls, field.take_problems()) == ([1, 6], [2, 2], [])


def test_a_modifier_beside_a_source_may_do_what_only_arrays_can():
    @force(kind="modifier")
    def masked(p, body):
        factor = np.ones(len(p.x))
        factor[p.d < 5] = 3
        return Modulation(factor)

    force(name="mistaken", kind="source")(lambda p, body: Effect(size=2))
    field = empty()
    field.add_body("masked mistaken", strength=1)
    field.step(2)
    assert (field.count, field.take_problems()) == (6, [])


def test_a_law_may_add_particles_to_its_own_field():
    field = empty(damping=1, edges="none")

    @force(params={"range": 0})
    def mistaken(p, body):
        field.add_particles(np.zeros(700), 0)
        return 1, 0

    field.add_body("mistaken")
    field.add_particles(0, 0)
    field.step(3)
    # Each is pushed in the steps after the one that added it.
    assert field.particles.x.tolist() == [6] + [3] * 700 + [1] * 700 + [0] * 700
    assert field.take_problems() == []


@pytest.mark.parametrize("count", [4095, 4096])
def test_a_law_may_read_its_own_fields_particles(count):
    field, start = empty(damping=0, max_speed=1000), np.arange(count) * 37 % 700

    @force(params={"range": 0})
    def mistaken(p, body):
        return 0, field.particles.x / 2 - p.y

    field.add_body("mistaken")
    field.add_particles(start, 0)
    field.step(40)
    assert field.particles.y.tolist() == (start / 2).tolist()


WRONG_SHAPES = {
    "modifier": lambda p, body: Modulation(np.ones((2, 1))),
    "pair": lambda p, q, body: (q.ux[:, None], 0),
    "source": lambda p, body: Effect(size=np.ones(7)),
    "contact": lambda p, q, body: [Effect(velocity=(np.ones((2, 3)), 0))] * 2,
}


@pytest.mark.parametrize("kind", [*WRONG_SHAPES, "once", "rate"])
@pytest.mark.filterwarnings("ignore:The force")
def test_a_result_of_the_wrong_shape_stops_only_that_force(kind):
    def nothing(p, body):
        return 0, 0

    if kind == "once":
        declaration = force(name="mistaken", body_state={"mood": 0})(nothing)
        declaration.stage("end", "once")(lambda body: {"mood": np.ones(3)})
    elif kind == "rate":
        force(name="mistaken", kind="source", rate=lambda body: np.ones(3))(nothing)
    else:
        force(name="mistaken", kind=kind)(WRONG_SHAPES[kind])
    field = empty()
    field.add_body("mistaken stream")
    field.add_particles([399, 400], 300, size=3)
    field.step(3)
    (problem,) = field.take_problems()
    assert '"mistaken" is turned off' in problem.message
    assert (field.steps, field.particles.vx[0] > 0) == (3, True)


@pytest.mark.parametrize(
    ("reach", "message"),
    [
        (lambda values: values["rnage"], "KeyError"),
        (lambda values: None, "TypeError"),
        (lambda values: np.ones(2), "reach= gives one number"),
    ],
)
@pytest.mark.filterwarnings("ignore:The force")
def test_a_mistake_in_a_reach_stops_only_that_force(reach, message):
    force(name="mistaken", reach=reach)(lambda p, body: (5, 0))
    field = empty(damping=1)
    field.add_body("mistaken stream", strength=2, range=0)
    field.add_particles(400, 300)
    field.step(2)
    (problem,) = field.take_problems()
    assert message in problem.message
    assert field.particles.vx[0] == 2


@pytest.mark.parametrize("keyword", ["reach", "rate"])
def test_a_number_in_place_of_a_function_is_refused_with_its_cure(keyword):
    with pytest.raises(ValueError, match=f"{keyword}= takes a function, such as lambda .*: 40"):
        force(name="mistaken", kind="source", **{keyword: 40})(lambda p, body: (0, 0))


def test_an_assignment_that_changes_nothing_says_what_to_call():
    field = empty()
    body = field.add_body("attract")
    with pytest.warns(RuntimeWarning, match=r"field\.set\(damping="):
        field.damping = 0.5
    with pytest.warns(RuntimeWarning, match=r"body\.set\(strength="):
        body.strength = 3
    with warnings.catch_warnings(action="error"):
        field.mine, body.mine, body.active = 1, 2, True
    assert (field.damping, body.strength, field.mine, body.mine) == (0.5, 3, 1, 2)


def test_two_parameters_cannot_share_an_attribute():
    with pytest.raises(ValueError, match='"G" and "g"'):
        force(name="twice", params={"G": 1, "g": 2})(lambda p, body: (body.G, body.g))


def test_a_law_may_write_to_a_copy_that_it_has_named():
    @force
    def masked(p, body):
        push = p.size
        push[p.x > 400] = 0
        return push, 0

    field = empty(damping=1)
    field.add_body("masked")
    field.add_particles([390, 410], 300, size=2)
    field.step()
    assert (field.particles.vx.tolist(), field.particles.size.tolist()) == ([2, 0], [2, 2])
