"""What the notebook view does that needs no browser."""

import io
import pickle
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from pyfield import Field, PyfieldError
from pyfield.mechanics import Scene
from pyfield.notebook.frames import pack_picture
from pyfield.notebook.player import Clock


def test_without_the_extra_one_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    for thing in (Field(count=0), Scene()):
        with pytest.raises(ModuleNotFoundError, match="`%pip install anywidget`") as caught:
            thing.show()
        assert caught.value.__context__ is None


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"pointer": "atract"}, "pointer.*attract"), ({"pointer_range": "far"}, "pointer.*far")],
)
def test_a_bad_setting_is_refused_and_leaves_the_field_alone(settings, message):
    field = Field(count=0)
    with pytest.raises(PyfieldError, match=message):
        field.show(**settings)
    assert field.bodies == ()


@given(st.lists(st.floats(1, 150), max_size=200))
def test_the_clock_takes_sixty_steps_a_second_at_any_frame_rate(gaps):
    clock = Clock()
    assert clock.steps_until(1e6) == 1
    steps = sum(clock.steps_until(now) for now in 1e6 + np.cumsum(gaps))
    assert steps == pytest.approx(sum(gaps) * 0.06, abs=0.501)


@pytest.mark.parametrize("look", ["dots", "links", "heatmap"])
def test_every_column_of_a_picture_is_at_its_address(look):
    field = Field(300, 200, count=200, render=look)
    field.step(3)
    picture = field.draw()
    calls, memory = pack_picture(picture)
    assert calls
    batches = iter(batch for batch in (*picture.segments, *picture.points) if len(batch[0]))
    for kind, *arguments in calls:
        if kind == "image":
            assert memory[arguments[0] :].startswith(picture.image.tobytes())
            continue
        columns = [value for value in next(batches) if isinstance(value, np.ndarray)]
        for column, address in zip(columns, arguments[-len(columns) :], strict=True):
            np.testing.assert_array_equal(
                np.frombuffer(memory, "f4", arguments[0], address), column
            )


def test_an_animation_is_still_a_path(tmp_path):
    written = Field(40, 30, count=5).animate(tmp_path / "a.gif", steps=4)
    assert isinstance(written, Path)
    assert written == tmp_path / "a.gif" == pickle.loads(pickle.dumps(written))
    assert "data:image/gif;base64,R0lGOD" in written._repr_html_()
    assert written.parent._repr_html_() is None


def test_a_scene_draws_itself_without_moving():
    scene = Scene()
    scene.add_dynamic(velocity=(1, 0, 0), color="#ff0000")
    pixels = np.asarray(Image.open(io.BytesIO(scene._repr_png_())), int)
    assert (pixels[..., 0] - pixels[..., 1] > 200).any()
    assert scene.time == 0
