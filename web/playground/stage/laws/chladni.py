import numpy as np

from pyfield import Effect, Param, force


@force(params={"range": 0, "mode": Param(3, usual=(1.5, 6))})
def chladni(p, body):
    """Shakes particles off a ringing plate, onto its still lines."""
    x, y = p.dx / 70, p.dy / 70
    m = body.mode
    height = np.cos(x) * np.cos(m * y / 2)
    height -= np.cos(m * x / 2) * np.cos(y)
    shake = 6 * body.strength * abs(height)
    kick_x, kick_y = p.normal()
    return Effect(push=(shake * kick_x, shake * kick_y), drag=0.6)
