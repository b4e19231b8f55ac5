import numpy as np

from pyfield import Effect, Param, force

MODE = Param(2.5, usual=(1.5, 5))


def height(x, y, mode):
    a = np.cos(x / 90) * np.cos(mode * y / 90)
    b = np.cos(y / 90) * np.cos(mode * x / 90)
    return a + b


@force(params={"range": 0, "mode": MODE})
def chladni(p, body):
    """Sand on a ringing plate."""
    x, y, mode = p.dx, p.dy, body.mode
    here = height(x, y, mode)
    # Slide to where the plate is still.
    pull = 20 * body.strength * here
    push = (
        pull * (height(x + 1, y, mode) - here),
        pull * (height(x, y + 1, mode) - here),
    )
    return Effect(push=push, drag=0.9)
