"""Say how far a long job has come."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from time import monotonic

_QUIET_SECONDS = 2


def with_progress(frames: Sequence[int], name: str) -> Iterator[int]:
    """It rewrites one line of stderr, which a terminal and a notebook both show."""
    start = said = monotonic()
    try:
        for done, frame in enumerate(frames):
            if done and (now := monotonic()) - said >= _QUIET_SECONDS:
                said, left = now, (now - start) * (len(frames) - done) / done
                _say(f"{name}: {done} of {len(frames)} frames, {left:.0f} s left")
            yield frame
        if said > start:
            _say(f"{name}: {len(frames)} frames in {monotonic() - start:.0f} s")
    finally:
        if said > start:
            print(file=sys.stderr)


def _say(text: str) -> None:
    print(f"\r{text:<64}", end="", file=sys.stderr, flush=True)
