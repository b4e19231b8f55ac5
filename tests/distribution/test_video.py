import itertools
import weakref

import av
import numpy as np
import pytest

from pyfield import Field, PyfieldError
from pyfield.render import export, progress


def moving():
    field = Field(161, 90, count=0, formation="none", damping=1, background="#2060c0")
    field.add_particles(20, 45, vx=2, size=8, color="white")
    return field


@pytest.mark.parametrize("name", ["run.mp4", "run.WebM"])
def test_a_video_plays_in_real_time_and_in_the_fields_colours(name, tmp_path):
    with av.open(moving().animate(tmp_path / name, steps=60, every=3)) as video:
        frames = list(video.decode())
    assert [frame.time for frame in frames] == pytest.approx(np.arange(20) / 20, abs=1e-3)
    for number, frame in enumerate(frames):
        pixels = frame.to_ndarray(format="rgb24")
        assert pixels[5, 5].tolist() == pytest.approx([0x20, 0x60, 0xC0], abs=4)
        assert np.flatnonzero(pixels[45, :, 0] > 200).mean() == pytest.approx(
            26 + 6 * number, abs=2
        )


def test_frames_are_not_kept_and_a_failure_leaves_the_earlier_file(tmp_path, monkeypatch):
    render, frames, path = export._render, [], tmp_path / "run.mp4"

    def watched(*arguments):
        assert sum(frame() is not None for frame in frames) <= 1
        if len(frames) == 20:
            raise KeyboardInterrupt
        frames.append(weakref.ref(image := render(*arguments)))
        return image

    monkeypatch.setattr(export, "_render", watched)
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        moving().animate(path, steps=10**6)
    assert [found.read_text() for found in tmp_path.iterdir()] == ["earlier"]
    with pytest.raises(PyfieldError, match="MP4 has no partial transparency"):
        moving().animate(path, background="transparent")


@pytest.mark.parametrize(("seconds", "shown", "says"), [(0, True, 0), (3, True, 1), (3, False, 0)])
def test_only_a_long_job_shows_progress(seconds, shown, says, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(progress, "monotonic", itertools.count(0, seconds).__next__)
    moving().animate(tmp_path / "run.gif", steps=8, progress=shown)
    assert capsys.readouterr().err.count("run.gif: 1 of 4 frames, 9 s left") == says
