"""What is individual and exact: movers in a `Scene`, and springs and balls in a `Rig`."""

from .events import Crossing, Event
from .mover import Mover
from .nodes import Node, Spring
from .reading import SettingError
from .rig import Rig
from .scene import Scene

__all__ = ["Crossing", "Event", "Mover", "Node", "Rig", "Scene", "SettingError", "Spring"]
