"""Flow through a wind map that is just an array."""

import numpy as np

from pyfield import Table, force

# Rows run down the field and columns across. Any
# array will do, such as a day's weather data.
y, x = np.mgrid[0:1:40j, 0:1:60j]
height = np.sin(2 * np.pi * y) * np.cos(4 * np.pi * x)
height += 3 * y
down, across = np.gradient(height)
wind_map = Table(np.stack([down, -across], axis=-1))


@force(params={"range": 0})
def weather(p, body):
    u = p.x / body.field.width
    v = p.y / body.field.height
    wind_x, wind_y = wind_map.sample(u, v)
    gain = 2 * body.strength
    return gain * wind_x, gain * wind_y
