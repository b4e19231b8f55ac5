"""Write frames to MP4 or WebM as they come. Needs the `video` extra (PyAV)."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import Any

from PIL.Image import Image

from .whole_file import whole_file

try:
    import av
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("A video needs PyAV: pip install av", name="av") from error

# Small bright dots need a higher quality than these encoders give by default.
_ENCODERS = {
    "mp4": ("libx264", {"crf": "18", "preset": "fast"}),
    "webm": ("libvpx-vp9", {"crf": "24", "b": "0", "cpu-used": "5", "row-mt": "1"}),
}
# ITU-R BT.709, which players take a large picture to be in unless they are told.
_BT709 = 1


def write_video(target: Path, frames: Iterable[Image], size: tuple[int, int], every: int) -> None:
    kind = target.suffix.lower().removeprefix(".")
    codec, options = _ENCODERS[kind]
    with whole_file(target) as file, av.open(file, "w", kind) as video:
        stream: Any = video.add_stream(codec, Fraction(60, every), options)
        # Players need even sides.
        width, height = stream.width, stream.height = [side + side % 2 for side in size]
        stream.pix_fmt = "yuv420p"
        stream.codec_context.colorspace = stream.codec_context.color_primaries = _BT709
        for image in frames:
            frame = av.VideoFrame.from_image(image)  # type: ignore[no-untyped-call]
            video.mux(
                stream.encode(frame.reformat(width, height, "yuv420p", dst_colorspace="ITU709"))
            )
        video.mux(stream.encode())
