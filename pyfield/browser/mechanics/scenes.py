"""A scene on the canvas: its markup, and the calls of its JavaScript handle."""

from __future__ import annotations

from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ...errors import PyfieldError
from ...formulas import Condition, Formula, FormulaError
from ...limits import check_limit
from ...markup.colors import read_color
from ...markup.readers import SECONDS, between, one_of, read_count
from ...markup.values import quote, read_flag
from ...mechanics import Event, Mover, Scene, scene_file
from ...mechanics.camera import VIEW_READERS, ViewSettings
from ...mechanics.constants import read_constants, without
from ...mechanics.quantities import UNITS, parse_quantity
from ...mechanics.reading import read_all
from ...mechanics.scene_file import describe_event, describe_mover, hex_color
from ...mechanics.settings import MOVER_READERS, MoverSettings, SceneSettings, scene_readers
from .formulas import read_forces, read_path
from .items import Item

if TYPE_CHECKING:
    from ...field import Field

_MOST_STEPS_PER_CALL = 1_000_000
_MOVER_ATTRIBUTES = ("position", "velocity", "mass", "radius", "trail")
_MOVER_DEFAULTS = {name: getattr(MoverSettings, name) for name in _MOVER_ATTRIBUTES}
_VIEW_ATTRIBUTES = [name for name in VIEW_READERS if name != "view"]
_read_seconds = between(0, 1e15, SECONDS)


class SceneHost:
    def __init__(self, field: Field) -> None:
        self.scene = Scene()
        self.view = self.scene.show(field)
        self.calls = SceneCalls(self)
        self._read: dict[int, object] = {}  # The attributes as they were last read.
        self._constants: dict[str, float] = {}
        self._movers: dict[int, Mover] = {}
        self._events: dict[int, Event] = {}

    def read_markup(self, item: Item, children: list[Item]) -> None:
        """Only what has changed is read again, so that a script's edits to the rest stand."""
        if self._is_new(item):
            view = item.read_all(VIEW_READERS, _VIEW_ATTRIBUTES)
            self.view.settings = ViewSettings(
                item.read("scene", VIEW_READERS["view"], "side"), **view
            )
            self._read_scene(item)
        for id in self._movers.keys() - {child.id for child in children}:
            self._read.pop(id, None)
            self._events.pop(id, None)
            if (mover := self._movers.pop(id)).column is not None:
                self.scene.remove(mover)
        for child in filter(self._is_new, children):
            try:
                self._read_event(child, self._read_mover(child))
            except PyfieldError as error:
                child.warn(f"data-mover: {error}")

    def _read_scene(self, item: Item) -> None:
        constants = item.read("constants", read_constants, {})
        readers = scene_readers(constants)
        self.scene.set(**asdict(SceneSettings(**item.read_all(readers, readers))))
        if constants != self._constants:
            self._constants = constants
            # One that has been taken out may still be in use, so it keeps its value.
            self.scene.constants = {**self.scene.constants, **constants}
            self._read = {item.id: item.attributes}

    def _is_new(self, item: Item) -> bool:
        before, self._read[item.id] = self._read.get(item.id), item.attributes
        return before is not item.attributes

    def _read_mover(self, item: Item) -> Mover:
        settings = _MOVER_DEFAULTS | item.read_all(
            self.scene.mover_readers, (*_MOVER_ATTRIBUTES, "name", "color")
        )
        path, forces = (
            read_path(item, self.scene.constants),
            read_forces(item, self.scene.constants),
        )
        implied = "dynamic" if forces or all(axis.is_zero for axis in path) else "kinematic"
        mode = item.read("mover", MOVER_READERS["mode"], implied)
        mover = self._movers.get(item.id)
        if mover is None or mover.column is None:
            mover = self.scene.add_mover(**settings, mode=mode, path=path, forces=forces)
        else:
            mover.set(**settings, mode=mode, path=path, forces=forces)
        self._movers[item.id] = mover
        return mover

    def _read_event(self, item: Item, mover: Mover) -> None:
        if old := self._events.pop(item.id, None):
            self.scene.remove(old)
        if condition := item.read("on", partial(Condition, constants=self.scene.constants), None):
            event = self._events[item.id] = self.scene.when(
                condition.text,
                mover=mover,
                pause=item.read("then", one_of("action", "pause"), "") == "pause",
                color=item.read("then_color", read_color, None),
                once=item.read("once", read_flag, True),
            )
            if old and old.condition.text == condition.text:
                event.fired = old.fired

    def take_problems(self) -> list[str]:
        return [problem.message for problem in self.scene.take_problems()]

    def take_crossings(self) -> list[dict[str, object]]:
        crossings = self.scene.take_crossings()
        elements = {event: id for id, event in self._events.items()} if crossings else {}
        return [
            {"event": event.id, "mover": mover.id, "name": mover.name, "time": time, "age": age}
            | {"position": p.tolist(), "velocity": v.tolist(), "element": elements.get(event, 0)}
            for event, mover, time, p, v, age in crossings
        ]


class SceneCalls:
    """Each public method is one of the handle's."""

    def __init__(self, host: SceneHost) -> None:
        self._scene, self._view = host.scene, host.view
        self._paused_by_hand = False

    def set(self, changes: dict[str, object]) -> None:
        self._scene.set(**changes)

    def set_view(self, changes: dict[str, object]) -> None:
        self._view.set(**changes)

    def add_mover(self, settings: dict[str, object] | None = None) -> int:
        return self._scene.add_mover(**(settings or {})).id

    def set_mover(self, mover: int | str, changes: dict[str, object]) -> None:
        self._scene.mover(mover).set(**changes)

    def place_mover(self, mover: int | str, now: dict[str, object]) -> None:
        readers = {name: self._scene.mover_readers[name] for name in ("position", "velocity")}
        self._scene.mover(mover).place(**read_all(readers, now))

    def remove_mover(self, mover: int | str) -> None:
        self._scene.remove(self._scene.mover(mover))

    def add_event(self, settings: dict[str, object]) -> int:
        keys = ("when", "mover", "pause", "color", "once")
        values = read_all(dict.fromkeys(keys, lambda value: value), settings)
        return self._scene.when(values.pop("when", ""), **values).id

    def set_event(self, id: int, changes: dict[str, object]) -> None:
        event = next((event for event in self._scene.events if event.id == id), None)
        if event is None:
            raise PyfieldError(f"the scene has no event {quote(id)}")
        event.set(**changes)

    def remove_event(self, id: int) -> None:
        for event in self._scene.events:
            if event.id == id:
                self._scene.remove(event)

    def pause(self) -> None:
        self._scene.paused = self._paused_by_hand = True

    def resume(self) -> None:
        self._scene.paused = self._paused_by_hand = False

    def step(self, steps: int = 1) -> None:
        check_limit(steps := read_count(steps), _MOST_STEPS_PER_CALL, "steps in one call")
        scene = self._scene
        was_paused, scene.paused = scene.paused, False
        scene.step(steps)
        scene.paused |= was_paused

    def reset(self) -> None:
        self._scene.reset()
        self._scene.paused = self._paused_by_hand

    def clear(self) -> None:
        self._scene.events = ()
        for mover in reversed(self._scene.movers):
            self._scene.remove(mover)
        self.reset()

    def state(self) -> dict[str, Any]:
        scene = self._scene
        seen = scene.state.seen
        speeds = np.sqrt((seen[3:] ** 2).sum(axis=0)).tolist()
        movers = [
            describe_mover(mover)
            | {"id": mover.id}
            | {
                "now": {
                    "position": now[:3],
                    "velocity": now[3:],
                    "speed": speed,
                    "color": hex_color(mover.color),
                }
            }
            for mover, now, speed in zip(scene.movers, seen.T.tolist(), speeds, strict=True)
        ]
        return asdict(scene.settings) | {
            "constants": dict(scene.constants),
            "time": scene.time,
            "paused": scene.paused,
            "view": asdict(self._view.settings) | {"cell": self._view.camera.cell},
            "movers": movers,
            "events": [
                describe_event(event) | {"id": event.id, "hint": event.hint}
                for event in scene.events
            ],
        }

    def series(self, mover: int | str, points: int = 0, seconds: float = 0) -> object:
        return self._scene.series(mover, read_count(points), _read_seconds(seconds))

    def save(self, lab: dict[str, object] | None = None) -> str:
        return scene_file.write(self._scene, lab)

    def revise(self, text: str) -> None:
        self._scene.revise(text)

    def load(self, text: str) -> None:
        self._scene.load(text)
        self._paused_by_hand = self._scene.paused

    def csv(self) -> str:
        return self._scene.to_csv()

    def check(self, text: object, kind: str = "formula") -> dict[str, object] | None:
        outcome = self.read(text, kind)
        return {key: outcome[key] for key in ("column", "reason")} if "reason" in outcome else None

    def read(self, text: object, kind: str = "formula", setting: str = "") -> dict[str, object]:
        """A "number" is read as `setting` reads it, which may be the name of a constant."""
        constants, value = self._scene.constants, None
        try:
            if kind == "number":
                if setting.startswith("constants/"):
                    constants = without(setting.partition("/")[2], constants)
                parsed: Any = parse_quantity(str(text), constants, UNITS.get(setting, {}))
                value = parsed.graph.value
            elif kind == "condition":
                parsed = Condition(str(text), constants)
            else:
                parsed = Formula(str(text), constants, units=True)
        except FormulaError as error:
            return vars(error)
        uses = sorted(parsed.constants)
        return {"reading": parsed.reading, "notes": parsed.notes, "uses": uses, "value": value}
