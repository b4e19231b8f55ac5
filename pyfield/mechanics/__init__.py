"""What is individual and exact: movers in a `Scene`, and springs and balls in a `Rig`."""

from pyfield.mechanics.events import Crossing, Event
from pyfield.mechanics.mover import Mover
from pyfield.mechanics.nodes import Node, Spring
from pyfield.mechanics.reading import SettingError
from pyfield.mechanics.rig import Rig
from pyfield.mechanics.scene import Scene

__all__ = ["Crossing", "Event", "Mover", "Node", "Rig", "Scene", "SettingError", "Spring"]
