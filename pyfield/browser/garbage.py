"""Frees removed bodies and closed fields promptly, since WebAssembly memory never shrinks.

They hold cycles, and Python's own collector lets many megabytes of those pile up first.
"""

import gc

BYTES_PER_BODY = 2_500
BYTES_PER_PARTICLE = 100
MOST_BYTES = 1_000_000

_waiting = 0


def discard(*, bodies: int, particles: int = 0) -> None:
    global _waiting
    _waiting += bodies * BYTES_PER_BODY + particles * BYTES_PER_PARTICLE
    if _waiting > MOST_BYTES:
        _waiting = 0
        gc.collect()
