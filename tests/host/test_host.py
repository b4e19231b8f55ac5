import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyfield
from pyfield.core.page.elements import corner_radius
from tests.host.page_double import PageDouble


def bodies(*markups):
    numbers = range(1, len(markups) + 1)
    return {
        "order": list(numbers),
        "markup": [[n, markup, False] for n, markup in zip(numbers, markups, strict=True)],
        "boxes": [[n, [380, 280, 40, 40], False, None, None] for n in numbers],
    }


def test_a_frame_maps_boxes_to_bodies_steps_and_paints():
    page = PageDouble(count=0, formation="none", size=(800, 600, 2))
    page.field.add_particles(x=[260], y=[300])
    answer = page.answer(1, **bodies({"body": "attract"}))
    assert page.field.particles.x == pytest.approx([260 + 0.5**2 * 0.5 / 2])
    assert answer["report"]["needs"] == [(1, 280, False, False)]
    ((packed, calls, _),) = (picture.values() for picture in answer["pictures"])
    method, count, x_offset, *_ = calls[-1]
    assert (method, count) == ("points", 1)
    assert packed.view(np.float32)[x_offset // 4] == page.field.particles.x[0]
    assert page.frame(now=17) == {}


@given(st.lists(st.lists(st.integers(1, 8), unique=True), max_size=6))
def test_bodies_follow_any_series_of_orders_and_survivors_are_kept(orders):
    page, before = PageDouble(count=0), {}
    for order in orders:
        fresh = [[n, {"body": "repel", "note": n}, False] for n in order if n not in before]
        page.frame(order=order, markup=fresh)
        now = {body.attributes["note"]: body for body in page.field.bodies}
        assert list(now) == order
        assert all(now[n] is before[n] for n in now.keys() & before.keys())
        before = now


def test_feedback_lists_the_bodies_that_ask_for_it():
    page = PageDouble(count=0)
    markups = {"body": "wall"}, {"body": "wall", "feedback": "", "active": ""}
    feedback = page.answer(1, **bodies(*markups))["feedback"]
    values = dict(zip(feedback["names"], feedback["values"], strict=True))
    assert (feedback["ids"], values["--coherence"]) == ([2], 1)
    assert values["--d"] == pytest.approx(0.45 * 0.08)
    assert page.answer(markup=[[2, markups[0], False]])["feedback"]["ids"] == []


@pytest.mark.parametrize(("text", "pixels"), [("8px", 8), ("25%", 10), ("3.4e+07px", 20)])
def test_corner_radii(text, pixels):
    assert corner_radius(text, 40) == pixels


def test_a_failing_frame_is_a_warning_and_the_next_one_runs():
    page = PageDouble(count=5)
    page.field.layers.append(object())
    assert "AttributeError" in page.frame(now=0)["problems"][0][1]
    page.field.layers.clear()
    assert (page.frame(now=17), page.field.steps) == ({}, 2)


def test_a_program_may_remove_a_body_that_the_page_removes_too():
    page = PageDouble(count=0, pointer="repel")
    page.frame(**bodies({"body": "attract"}))
    page.run("for body in field.bodies: field.remove_body(body)")
    assert page.frame(now=0, order=[], pointer=[1, 2, False]) == {}
    assert "error" not in page.call("set", {"pointer": "swirl"})


def test_a_large_field_is_freed_when_it_closes():
    page = PageDouble(count=20_000)
    page.frame(now=0, **bodies({"body": "attract"}))
    body = weakref.ref(page.field.bodies[0])
    page.host.close(1)
    assert body() is None


def test_a_programs_result_is_plain_data():
    page = PageDouble(count=2)
    source = "loop = [1]; loop.append(loop); result = [loop, np.zeros((1, 2)), np.int64(3), 2j]"
    assert page.run(source)["result"] == [[1, "..."], [[0, 0]], 3, "2j"]
    assert np.array_equal(page.run("result = field.particles.x")["result"], page.field.particles.x)


def test_a_flood_of_output_is_cut_and_the_program_finishes(monkeypatch):
    for name in ("stdout", "stderr"):
        monkeypatch.setattr(f"sys.{name}", None)
    page = PageDouble(count=0)
    assert page.run("for n in range(50_000): print(n)\nresult = n")["result"] == 49_999
    assert page.output[0] == ("0\n", "stdout")
    assert len(page.output) < 2010
    assert "left out" in page.output[-1][0]


def test_mount_outside_a_browser_says_what_it_needs():
    with pytest.raises(ValueError, match="needs Pyodide"):
        pyfield.mount()
