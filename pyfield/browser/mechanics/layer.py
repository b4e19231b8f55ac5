"""The mechanics of one field in a page: what web/motion/ sends, and what it is told back."""

from __future__ import annotations

from collections.abc import Mapping
from inspect import signature
from typing import TYPE_CHECKING, Any

from ...core.page.options import warning
from ...errors import PyfieldError
from ...markup.attributes import as_keyword
from ...mechanics import Rig, Scene
from ...mechanics.rig_view import RigView
from ...mechanics.scene_view import SceneView
from .bursts import Launcher
from .elements import MovingElements
from .items import Item, contains
from .rigs import BallBox, RigCalls
from .scenes import SceneHost

if TYPE_CHECKING:
    from ...field import Field
    from ...render import Sketch

CANVAS = 0  # The id of the item that is the whole canvas, and of the scene that no element has.


class Mechanics:
    """`scene` and `rig` are those of the JavaScript handle, for Python in the page to use."""

    def __init__(self, field: Field) -> None:
        self._field = field
        self._warnings: list[tuple[int, str]] = []
        self._items: dict[int, Item] = {}
        self._elements = MovingElements()
        self._scenes: dict[int, SceneHost] = {}
        self._balls: dict[int, BallBox] = {}
        self._launchers: dict[int, Launcher] = {}
        self._pointer: tuple[float, ...] | None = None
        self._orbiting: SceneView | None = None
        self._news: dict[str, object] = {}
        self._inputs: object = None
        self._tick = 0
        self._edits = 0  # The page's count, while it waits to hear that they are drawn.
        self._still = False
        field.layers.append(self)
        self.rig = Rig()
        self._rig_view = self.rig.show(field)
        self._rig_calls = RigCalls(self.rig)

    @property
    def scene(self) -> Scene:
        return self._scene_host(self._first_scene).scene

    @property
    def _rig_views(self) -> dict[int, RigView]:
        return {CANVAS: self._rig_view} | {id: balls.view for id, balls in self._balls.items()}

    @property
    def _first_scene(self) -> int:
        return next(iter(self._scenes), CANVAS)

    @property
    def resting(self) -> bool:
        """Whether another step would change nothing. Scenes and rigs answer for themselves."""
        launching = any(launcher.repeats for launcher in self._launchers.values())
        return self._elements.resting and not launching and not self._edits

    def receive(self, data: Mapping[str, Any]) -> None:
        self._tick = data["tick"]
        self._edits = data.get("edits", self._edits)
        self._still = data.get("still", self._still)
        if "items" in data:
            self._read_items(data["items"])
        for id, box, corner in data.get("boxes", ()):
            self._items[id].box, self._items[id].corner = box and tuple(box), corner
        if "items" in data or "still" in data:
            self._read_markup()
        if data.keys() & {"items", "still", "boxes"}:
            self._follow_layout()
            if self._still:
                self._elements.come_to_rest()
        self._follow_input(data)
        self._elements.aim(self._pointer)

    def step(self) -> None:
        bounds = self._rig_calls.bounds or (0, 0, self._field.width, self._field.height)
        if self.rig.nodes and self.rig.bounds != bounds:
            self.rig.bounds = bounds
        self._elements.step()
        for launcher in self._launchers.values():
            launcher.step()

    def draw(self, sketch: Sketch) -> None:
        self._elements.draw(sketch)
        if self._edits:
            self._news["drawn"], self._edits = self._edits, 0

    def reply(self) -> dict[str, object] | None:
        news, self._news = self._news, {}
        if self._elements.elements:
            news |= {"tick": self._tick, "offsets": self._elements.offsets()}
        self._warnings += [(CANVAS, p.message) for p in self._elements.scene.take_problems()]
        reports = [
            {"id": id, "problems": host.take_problems(), "crossings": host.take_crossings()}
            for id, host in self._scenes.items()
        ]
        if scenes := [report for report in reports if report["problems"] or report["crossings"]]:
            news["scenes"] = scenes
        if (inputs := self._describe_inputs()) != self._inputs:
            news["inputs"] = self._inputs = inputs
        if self._warnings:
            news["warnings"] = list(dict.fromkeys(self._warnings))
            self._warnings.clear()
        return news or None

    def call(self, method: str, args: list[Any]) -> object:
        """A call of the handle of a "scene" or of the "rig"."""
        if method == "first_scene":
            return self._first_scene
        id, name, *given = args
        calls = self._scene_host(id).calls if method == "scene" else self._rig_calls
        function = getattr(calls, as_keyword(name))
        _check_arguments(name, function, given)
        return function(*given)

    def _describe_inputs(self) -> dict[str, object]:
        """The items whose picture can be dragged, and whether anything follows the pointer."""
        rigs = [id for id, view in self._rig_views.items() if view.rig.nodes]
        scenes = [id for id, host in self._scenes.items() if host.view.can_orbit]
        return {
            "pictures": [] if self._still else rigs + scenes,
            "pointer": self._elements.follow_pointer or bool(self.rig.nodes),
        }

    def _scene_host(self, id: int) -> SceneHost:
        if id == CANVAS and id not in self._scenes:
            self._scenes[id] = SceneHost(self._field)
        if id not in self._scenes:
            raise PyfieldError("this element is not a data-scene of the field")
        return self._scenes[id]

    def _read_items(self, entries: list[dict[str, Any]]) -> None:
        old = self._items
        items = {e["id"]: old.get(e["id"]) or Item(e["id"], self._warnings) for e in entries}
        for entry in entries:
            item = items[entry["id"]]
            item.rewrite(entry["attributes"])
            for relative in ("group", "scene", "target", "bounds"):
                setattr(item, relative, items.get(entry.get(relative)))
        self._items = items

    def _read_markup(self) -> None:
        def having(name: str) -> dict[int, Item]:
            return {id: item for id, item in self._items.items() if name in item.attributes}

        self._elements.rebuild(self._items.values(), still=self._still)
        self._news["roles"] = self._elements.roles()

        scenes, balls, movers = having("scene"), having("balls"), having("mover").values()
        for id in self._scenes.keys() - scenes.keys() - {CANVAS}:
            self._field.layers.remove(self._scenes.pop(id).view)
        for id, item in scenes.items():
            host = self._scenes[id] = self._scenes.get(id) or SceneHost(self._field)
            host.read_markup(item, [mover for mover in movers if mover.scene is item])
        for mover in movers:
            if mover.scene is None:
                mover.warn("data-mover needs an element with data-scene around it")

        for id in self._balls.keys() - balls.keys():
            self._field.layers.remove(self._balls.pop(id).view)
        self._balls = {id: self._balls.get(id) or BallBox(self._field) for id in balls}
        for id, item in balls.items():
            self._balls[id].read_markup(item)
        self._launchers = {
            id: self._launchers.get(id) or Launcher(self._field, item)
            for id, item in having("burst").items()
        }
        for launcher in self._launchers.values():
            launcher.read_markup()
        for item in self._items.values():
            for problem in item.attributes.problems:
                item.warn(warning(str(problem.attribute), problem.value, problem.message))

    def _follow_layout(self) -> None:
        self._elements.settle()
        for id, host in self._scenes.items():
            if id != CANVAS:
                host.view.box = self._items[id].box
                host.view.visible = host.view.box is not None
        for id, balls in self._balls.items():
            balls.follow(self._items[id].box)

    def _follow_input(self, data: Mapping[str, Any]) -> None:
        for id, offset, released in data.get("drags", ()):
            if element := self._elements.elements.get(id):
                element.hold(offset)
                if released:
                    element.release()
        for id, x, y in data.get("clicks", ()):
            if id in self._launchers:
                self._launchers[id].fire(x, y)

        for id, action in data.get("keys", ()):
            self._follow_key(id, action)

        views = list(self._rig_views.values())
        if "press" in data:
            self._pointer = tuple(data["press"])
            self._press(self._pointer, views)
        if "pointer" in data:
            before, self._pointer = self._pointer, data["pointer"] and tuple(data["pointer"])
            if self._orbiting and before and self._pointer:
                self._orbiting.orbit(self._pointer[0] - before[0], self._pointer[1] - before[1])
        for view in views:
            view.point_at(self._pointer)
        if data.get("lifted"):
            self._orbiting = None
            for view in views:
                view.let_go()
        if data.get("left"):
            self._follow_input({"pointer": None})

    def _press(self, point: tuple[float, ...], rigs: list[RigView]) -> None:
        self._orbiting = None
        if any(view.visible and view.press(*point) for view in rigs):
            return
        for view in (host.view for host in self._scenes.values()):
            if view.can_orbit and contains(view.camera.box, point):
                self._orbiting = view

    def _follow_key(self, id: int, action: str | list[float]) -> None:
        rig, scene = self._rig_views.get(id), self._scenes.get(id)
        if rig and rig.rig.nodes:
            if isinstance(action, list):
                rig.nudge(*action)
            elif action == "next":
                rig.choose_next()
            else:
                rig.let_go()
        elif scene and scene.view.can_orbit and isinstance(action, list):
            scene.view.orbit(*action)


def _check_arguments(name: str, function: Any, given: list[Any]) -> None:
    try:
        bound = signature(function).bind(*given)
    except TypeError as error:
        raise PyfieldError(f"{name}: {error}") from None
    for parameter, value in bound.arguments.items():
        annotation = bound.signature.parameters[parameter].annotation
        for kind, word in ((dict, "an object"), (list, "an array"), (str, "a string")):
            if annotation.startswith(kind.__name__) and not isinstance(value, kind):
                raise PyfieldError(f"{name}: {parameter} must be {word}")
