"""Scenes as versioned JSON."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from ..errors import LimitError, PyfieldError
from ..formulas import Condition, Formula
from ..formulas.errors import LetterCaseError, UnitOrConstantError
from ..limits import check_limit
from ..markup.colors import Color, read_color
from ..markup.readers import between
from ..markup.values import quote, read_choice
from .arrays import Floats
from .events import Event
from .history import MAX_DETAILED_MOVERS
from .motion import State
from .mover import Mover
from .reading import SettingError, under
from .series import COLUMNS
from .settings import MAX_MOVERS, SCENE_READERS
from .simulation import Simulation

FORMAT = "pyfield-scene"
VERSION = 1
MAX_BYTES = 1_000_000
_RUN_POINTS = 300

_FORMULAS = [(str, float)]
_STATE_ROWS = {"seen": 6, "carrier": 6, "origin": 3}
_SHAPE = {
    **{"format": str, "version": float, "time": float, "paused": bool, "ground": bool},
    **dict.fromkeys(("gravity", "dt", "friction", "restitution"), float),
    "constants": tuple,
    "lab": tuple,
    "movers": [
        {
            **{"name": str, "mode": str, "color": str, "path": _FORMULAS, "forces": [_FORMULAS]},
            **{"position": [float], "velocity": [float], "mass": float},
            **{"radius": float, "trail": float},
            "now": {"launched": float, "work": float, "color": str, "run": list}
            | {key: [float] for key in _STATE_ROWS},
        }
    ],
    "events": [
        {"when": str, "mover": str, "pause": bool, "color": str, "once": bool, "fired": [str]}
    ],
}
_TYPE_NAMES = {
    float: "a number",
    str: "text",
    bool: "true or false",
    list: "a list",
    tuple: "an object",
    type(None): "null",
}
_FORMULA = partial(Formula, units=True)
_read_finite = between(-sys.float_info.max, sys.float_info.max)


def hex_color(color: Color) -> str:
    return "#" + bytes(color).hex()


def describe_mover(mover: Mover) -> dict[str, Any]:
    settings = mover.settings
    return vars(settings) | {
        "color": hex_color(settings.color),
        "forces": [[formula.text for formula in force] for force in settings.forces],
        "path": [formula.text for formula in settings.path],
    }


def describe_event(event: Event) -> dict[str, Any]:
    entry = {"when": event.condition.text, "pause": event.pause, "once": event.once}
    if event.mover:
        entry["mover"] = event.mover.name
    if event.color:
        entry["color"] = hex_color(event.color)
    if fired := sorted(mover.name for mover in event.fired if mover.column is not None):
        entry["fired"] = fired
    return entry


def write(scene: Simulation, lab: Mapping[str, object] | None = None) -> str:
    """One line for each setting, mover and event, so that files read and compare well.

    The lab gives its own settings in `lab`, and its files hold the plots as far as they fit.
    """
    head = {"format": FORMAT, "version": VERSION, **asdict(scene.settings)}
    head |= {"time": scene.time, "paused": scene.paused}
    extras = {"constants": dict(scene.constants), "lab": lab}
    head |= {key: value for key, value in extras.items() if value}
    lines = [f'  "{key}": {json.dumps(value)}' for key, value in head.items()]
    movers = [describe_mover(mover) | _describe_now(mover) for mover in scene.movers]
    if lab is not None:
        _add_runs(scene, movers)
    for key, entries in (("movers", movers), ("events", map(describe_event, scene.events))):
        rows = ",".join(f"\n    {json.dumps(entry)}" for entry in entries)
        lines.append(f'  "{key}": [{rows}\n  ]' if rows else f'  "{key}": []')
    text = "{\n" + ",\n".join(lines) + "\n}\n"
    check_limit(len(text), MAX_BYTES, "bytes in a scene file")
    return text


def _add_runs(scene: Simulation, entries: list[dict[str, Any]]) -> None:
    room = MAX_BYTES // 2 - len(json.dumps(entries))
    for mover, entry in zip(scene.movers[:MAX_DETAILED_MOVERS], entries, strict=False):
        steps = np.array(list(scene.series(mover, _RUN_POINTS).values())).T[:-1]
        run = [[round(t, 9), *(float(f"{v:.6g}") for v in values)] for t, *values in steps.tolist()]
        room -= len(json.dumps(run))
        if run and room > 0 and "now" in entry and np.isfinite(steps).all():
            entry["now"]["run"] = run


def _describe_now(mover: Mover) -> dict[str, Any]:
    state, launch = mover.state, [*mover.settings.position, *mover.settings.velocity]
    now: dict[str, Any] = {key: getattr(state, key)[:, 0].tolist() for key in _STATE_ROWS}
    if mover.age == 0 and now["carrier"] == launch and not any(now["origin"]):
        return {}
    if mover.mode == "dynamic":
        now = {"seen": now["seen"]}
    now |= {"launched": mover.launched, "work": state.work.item()}
    return {"now": now | ({"color": hex_color(mover.recolored)} if mover.recolored else {})}


def read(text: str | bytes, scene: Simulation) -> None:
    """Fill the empty `scene` from `text`."""
    data = _parse(text)
    _check_version(data)
    data = _checked(data, _SHAPE)
    scene.set(**{key: data[key] for key in SCENE_READERS if key in data})
    with under("constants"):
        constants = dict(data.get("constants", ()))
        if len(constants) < len(data.get("constants", ())):
            raise PyfieldError("a constant is given twice")
    scene.set(constants=constants)
    with under("time"):
        scene.reset(between(0, 1e15)(data.get("time", 0)))
    scene.paused = data.get("paused", False)
    with under("movers"):
        check_limit(len(data.get("movers", ())), MAX_MOVERS, "movers")
    for key, read_entry in (("movers", _read_mover), ("events", _read_event)):
        for index, entry in enumerate(data.get(key, ())):
            with under(key), under(index):
                read_entry(scene, entry)


def _parse(text: str | bytes) -> Any:
    """Objects come back as tuples of pairs, so that a key given twice is still there to refuse."""
    head = text[: MAX_BYTES + 1]  # A page sends no more than this, so the true size is unknown.
    if len(head.encode(errors="replace") if isinstance(head, str) else head) > MAX_BYTES:
        raise LimitError(f"the scene file is larger than the limit of {MAX_BYTES:,} bytes")
    if isinstance(text, str):
        text = text.removeprefix("\ufeff")
    try:
        return json.loads(text, parse_int=float, object_pairs_hook=tuple)
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise PyfieldError("the scene file is empty") from None
        cut = not error.doc.rstrip().endswith("}") or error.pos >= len(error.doc.rstrip())
        fault = "is cut short" if cut and error.doc.lstrip()[:1] in "{" else "is not valid JSON"
        reason = f"the scene file {fault} at line {error.lineno}, column {error.colno}"
        if keys := re.findall(r'"(\w{1,40})"\s*:', error.doc[: error.pos]):
            raise SettingError(keys[-1], f"{reason} ({error.msg.removesuffix(' at')})") from None
        raise PyfieldError(reason) from None
    except UnicodeDecodeError:
        raise PyfieldError("the scene file is not UTF-8 text; save it as UTF-8") from None
    except RecursionError:
        raise PyfieldError("the scene file is nested too deeply to be a scene") from None


def _check_version(data: Any) -> None:
    """First of all, since a newer file may well have keys that are unknown here."""
    head = {key.lower(): value for key, value in data} if isinstance(data, tuple) else {}
    if str(head.get("format")).lower() != FORMAT:
        raise SettingError("format", f'expected "{FORMAT}"; this is not a scene file')
    with under("version"):
        version = _checked(head.get("version"), float)
        if version > VERSION:
            raise PyfieldError(f"{version:g} is newer than {VERSION}; update pyfield to read it")
        if version != VERSION:
            raise PyfieldError(f"expected {VERSION}, found {version:g}")


def _checked(value: Any, shape: Any) -> Any:
    """`value` with its objects as dicts, if its keys and types are those of `shape`."""
    containers: dict[type, tuple[type, ...]] = {dict: (tuple,), list: (list,), tuple: shape}
    kinds = containers.get(type(shape), (shape,))
    if type(value) not in kinds:
        found = quote(value) if isinstance(value, str) else _TYPE_NAMES[type(value)]
        raise PyfieldError(f"expected {_TYPE_NAMES[kinds[0]]}, found {found}")
    if isinstance(shape, list):
        items = []
        for index, item in enumerate(value):
            with under(index):
                items.append(_checked(item, shape[0]))
        return items
    if isinstance(shape, dict):
        entries = {}
        for typed, item in value:
            with under(typed):
                key = read_choice(typed, shape, "key")
                if key in entries:
                    raise PyfieldError("this key is given twice")
                entries[key] = _checked(item, shape[key])
        return entries
    return value


def _read_mover(scene: Simulation, entry: dict[str, Any]) -> None:
    now = entry.pop("now", None)
    if "path" in entry:
        entry["path"] = [_as_it_ran(scene, text) for text in entry["path"]]
    if "forces" in entry:
        entry["forces"] = [[_as_it_ran(scene, text) for text in f] for f in entry["forces"]]
    mover = scene.add_mover(**entry)
    if now is None:
        return
    now = {"carrier": now.get("seen"), "origin": [0, 0, 0], "work": 0, "launched": 0} | now
    columns = {}
    for key, rows in _STATE_ROWS.items():
        with under(f"now.{key}"):
            if len(now.get(key) or ()) != rows:
                raise PyfieldError(f"expected {rows} numbers")
            columns[key] = np.array([[_read_finite(number)] for number in now[key]])
    with under("now.work"):
        work = np.array([[_read_finite(now["work"])]])
    with under("now.launched"):
        mover.launched = between(0, scene.time)(now["launched"])
    with under("now.color"):
        mover.recolored = read_color(now["color"]) if "color" in now else None
    scene.restate(mover, State(scene.time, acceleration=np.zeros((3, 1)), work=work, **columns))
    if now.get("run"):
        with under("now.run"):
            scene.history.earlier[mover] = _read_run(now["run"], scene.time)


def _read_run(steps: list[Any], end: float) -> Floats:
    for step in steps:
        if type(step) is not list or list(map(type, step)) != [float] * len(COLUMNS):
            raise PyfieldError(f"expected lists of {len(COLUMNS)} numbers")
    table = np.array(steps).T
    t = np.array([0, *table[0], end + 1e-9])
    if not (t[1:] >= t[:-1]).all():
        raise PyfieldError("expected times in order, up to the scene's")
    return table


def _as_it_ran(scene: Simulation, text: Any, kind: Callable[..., object] = _FORMULA) -> Any:
    """A file may hold text that is refused when typed: `t/T` meant `t/t`, and `2 m` meant `2*m`."""
    mended = text
    while True:
        try:
            kind(mended, scene.constants)
        except UnitOrConstantError as error:
            mended = f"{mended[: error.column - 1].rstrip()}*{mended[error.column - 1 :]}"
            continue
        except LetterCaseError as error:
            letter, at = str(error.constant), error.column - 1
            if letter.lower() in scene.constants:
                mended = mended[:at] + letter.lower() + mended[at + len(letter) :]
                continue
            if not scene.constants:
                scene.report(f"in {quote(text)}, {letter} is read as {letter.lower()}")
                return text.lower()
        except PyfieldError:
            pass  # It is reported under its key.
        if mended != text:
            scene.report(f"{quote(text)} is read as {quote(mended)}, as it was when it was saved")
        return mended


def _read_event(scene: Simulation, entry: dict[str, Any]) -> None:
    fired = entry.pop("fired", ())
    if "when" not in entry:
        raise SettingError("when", "an event needs a condition")
    event = scene.when(_as_it_ran(scene, entry.pop("when"), Condition), **entry)
    with under("fired"):
        event.fired.update(map(scene.mover, fired))
