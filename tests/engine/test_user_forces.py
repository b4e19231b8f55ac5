import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from pyfield import Effect, Engaged, Param, PyfieldError, catalog, describe, force
from tests.engine.scenes import bare, pushed


def test_a_declared_force_is_usable_at_once_with_its_parameters():
    @force(params={"lift": Param(1, "px", 0, 5)}, engaged=Engaged(strength=4))
    def updraft(p, body):
        """Blows up."""
        return 0, -body.lift * body.strength * p.w

    vx, vy = pushed(bare("updraft", lift="2px", active=True), [140, 300], [0, 0])
    assert vy == approx([-2, 0])
    assert not vx.any()
    assert describe()["forces"][-1]["summary"] == "Blows up."
    with pytest.raises(PyfieldError, match="outside 0 to 5"):
        bare("updraft", lift=6)


def test_markup_that_came_first_finds_a_later_declaration_and_a_redeclaration():
    field = bare("")
    with pytest.warns(RuntimeWarning, match="not a known force"):
        field.bodies[0].read_markup({"body": "later"})
    field.add_particles(700, 450)
    for speed in (1, 2):
        force(name="later")(lambda p, body, speed=speed: Effect(velocity=(speed, 0)))
        field.step()
        assert field.particles.vx == approx([0.95 * speed])


def test_an_error_gives_its_line_and_disables_that_force_only():
    @force
    def broken(p, body):
        return p.colour, 0

    field = bare("broken stream", strength=2, range=0)
    field.add_particles(10, 10)
    line = broken.law.__code__.co_firstlineno + 2
    with pytest.warns(RuntimeWarning, match=f"line {line}: AttributeError: particles have no"):
        field.step(2)
    assert field.particles.vx[0] > 0
    assert field.kernel_report()["broken"]["path"] == "disabled"


@pytest.mark.parametrize("result", [None, 1.0, (1, 2, 3), ("a", "b"), (np.zeros(7), 0)])
def test_a_law_that_returns_no_push_is_disabled(result):
    force(name="odd")(lambda p, body: result)
    field = bare("odd")
    with pytest.warns(RuntimeWarning, match="turned off"):
        assert not pushed(field, [1, 2], [0, 0])[0].any()


def test_nan_counts_as_zero_and_is_reported_once():
    force(name="root")(lambda p, body: (np.sqrt(p.dx), 0))
    field = bare("root")
    with pytest.warns(RuntimeWarning, match="NaN"):
        assert pushed(field, [-4, 4], [0, 0])[0] == approx([2, 0])
    field.step()
    assert len(field.take_problems()) == 1


def test_a_law_cannot_change_the_engines_arrays_in_passing():
    @force
    def careless(p, body):
        x = p.x
        x *= 0
        return 0, 0

    field = bare("careless")
    pushed(field, [0], [0])
    assert field.particles.x[0] == 720


def test_a_force_may_take_a_built_ins_name_and_presets_keep_the_built_in():
    plain = bare("", preset="whitehole")
    force(name="repel")(lambda p, body: (1, 0))
    assert pushed(bare("repel"), [50], [0])[0] == approx([1])
    pushes = [pushed(field, [50], [0])[0][0] for field in (plain, bare("", preset="whitehole"))]
    assert pushes[0] == pushes[1] != 0


def test_a_law_can_build_on_a_built_in_one():
    force(name="echo")(lambda p, body: catalog()["repel"](p, body))
    assert pushed(bare("echo", strength=2), [140], [0])[0] == approx([0.25])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": "two words"}, "cannot go in data-body"),
        ({"name": "mine", "params": {"when": 1}}, "not free"),
    ],
)
def test_a_bad_declaration_is_refused(options, message):
    with pytest.raises(PyfieldError, match=message):
        force(**options)(lambda p, body: (0, 0))
