"""What a page's pointer, scroll and frames mean for trails and parallax."""

import pytest

from pyfield import Points, look
from pyfield.render import LOOKS
from tests.host.node import in_node
from tests.host.page_double import PageDouble


def still_page(**options):
    page = PageDouble(count=0, formation="none", size=(800, 600, 1), **options)
    page.field.add_particles(400, 300, z=[-1, 0, 1])
    return page


@pytest.mark.parametrize("is_still", [False, True])
def test_the_pointer_shifts_the_picture_by_depth_unless_motion_is_reduced(is_still):
    page = still_page(parallax=1)
    page.answer(200, pointer=[700, 300, False], still=is_still)
    assert (page.field.particles.x == 400).all()
    lean = 0 if is_still else 0.12 * 300
    assert page.field.draw().points[-1].x == pytest.approx([400 + lean, 400, 400 - lean], abs=0.1)


@pytest.mark.parametrize(
    ("anchor", "is_still", "moves"),
    [
        ("viewport", False, [0, -40, -80]),
        ("page", False, [-20, -60, -100]),
        ("viewport", True, [0, 0, 0]),
    ],
)
def test_a_scroll_takes_near_particles_farther(anchor, is_still, moves):
    page = still_page(parallax=1, anchor=anchor)
    page.answer(1, scrolled=[0, 100], still=is_still)
    assert page.field.particles.y - 300 == pytest.approx(moves, abs=1e-3)


def test_a_look_sees_the_pointer_and_the_scroll(request):
    @look(dots=False)
    def cursor(p, style):
        return Points(style.pointer[0], style.scroll[1], p.radius, p.color, p.alpha)

    request.addfinalizer(lambda: LOOKS.pop("cursor"))
    page = still_page(render="cursor")
    page.answer(1, pointer=[70, 30, False], scrolled=[0, 25])
    (mark,) = page.field.draw().points
    assert (mark.x[0], mark.y[0]) == (70, 25)


@pytest.mark.parametrize(("steps", "drawn"), [(1, []), (3, [1, 2]), (100, range(70, 100))])
def test_a_job_hands_over_the_strokes_of_each_step_that_its_trails_show(steps, drawn):
    between = still_page(trail=0.5).answer(steps)["between"]
    assert [one["pictures"][0]["light"]["step"] for one in between] == list(drawn)


def test_a_late_gpu_costs_quality_only_if_frames_are_late_too():
    script = """
      const feedback = { names: [], ids: [] };
      const answer = { settings: { adaptive: true }, report: {}, shapes: [], feedback };
      const ratios = [];
      for (const gap of given) {
        const player = new Player(1, async () => answer);
        Object.defineProperty(player.canvases, "delayMs", { value: 40 });
        for (let frame = 0; frame < 200; frame++) {
          await player.frame({ field: 1, now: frame * gap, size: [800, 600, 2] });
          player.adapt(1);
        }
        ratios.push((await player.call("stats", [], { field: 1 })).result.pixelRatio);
      }
      return ratios;"""
    on_time, late = in_node("player.js", script, [1000 / 60, 40])
    assert on_time == 2
    assert late < 2
