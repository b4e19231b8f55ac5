"""What the notebook view does that needs no browser."""

import asyncio
import io
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from pyfield import Field, PyfieldError
from pyfield.mechanics import Scene
from pyfield.notebook.frames import pack_picture
from pyfield.notebook.player import Player
from pyfield.notebook.stream import Stream
from pyfield.render import Sketch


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


def test_ipython_is_given_a_widget_and_a_still_picture(dist, monkeypatch):
    monkeypatch.setenv("PYFIELD_DIST", str(dist))
    with mock.patch("pyfield.notebook.view.display") as display:
        view = Field(300, 200, count=10).show()
        view._ipython_display_()
    assert view.get_state()["_size"] == [300, 200]
    view.close()
    widget, still = (call.args[0] for call in display.call_args_list)
    assert "application/vnd.jupyter.widget-view+json" in widget
    assert "image/png" in still


@settings(max_examples=20)
@given(st.lists(st.floats(1, 40), max_size=20), st.sampled_from([0, 0.25, 1, 2]))
def test_what_is_drawn_follows_the_clock_and_the_speed_at_any_frame_rate(gaps, speed):
    field = Field(count=0, speed=speed)
    players = [Player(field, None, None, None) for _ in range(2)]
    with mock.patch("pyfield.notebook.player.CATCH_UP_SECONDS", 60):
        for now in 1e6 + np.cumsum([0, *gaps]):
            blends = [player.play(now) for player in players]
    drawn = field.steps - 1 + blends[-1]
    assert drawn == pytest.approx(speed * (1 + sum(gaps) * 0.06), abs=0.101)


def test_a_picture_travels_as_painter_calls_without_what_is_invisible():
    sketch = Sketch((0, 0, 0), (0, 0, 0))
    sketch.image(np.full((1, 2, 4), 7, np.uint8))
    sketch.segments([1, 2], 3, 4, 5, 6, (7, 0, 0), alpha=0, end_alpha=[1, 0])
    sketch.points([8, 9], 10, 11, (12, 0, 0), alpha=[0, 0.5], softness=0.25)
    sketch.points([], [], 1, (0, 0, 0))
    calls, memory = pack_picture(sketch.picture)
    assert calls == [
        ["image", 0, 2, 1],
        ["segments", 1, *range(8, 40, 4), 1],
        ["points", 1, *range(40, 60, 4), 0.25, 1],
    ]
    assert memory[:8] == bytes([7] * 8)
    assert np.frombuffer(memory[8:], "f4").tolist() == [1, 3, 4, 5, 6, 7, 0, 1, 9, 10, 11, 12, 0.5]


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


def test_a_stream_sends_what_is_allowed_and_no_more():
    async def main():
        sent, turns = [], iter([True, False, *[True] * 9])
        stream = Stream(lambda number: next(turns) and not sent.append(number))
        stream.allow(3)
        stream.allow(2)
        while stream._is_scheduled:
            await asyncio.sleep(0.01)
        assert sent == [1, 2, 3]
        stream.allow(0, refresh=True)
        stream.allow(9)
        stream.stop()
        while stream._is_scheduled:
            await asyncio.sleep(0.01)
        assert sent == [1, 2, 3, 4]

    # Playwright may have left a loop running on this thread.
    with ThreadPoolExecutor() as thread:
        thread.submit(asyncio.run, main()).result()
