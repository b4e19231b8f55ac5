"""All the fields of one page, and the answers to the page's messages."""

from __future__ import annotations

import json
import sys
from collections.abc import Awaitable, Mapping
from time import perf_counter
from typing import Any

from ..errors import PyfieldError
from . import garbage, programs
from .field_host import FieldHost, Paint

Reply = dict[str, object]


class Host:
    def __init__(self, paint: Paint, evaluate: programs.Evaluate) -> None:
        self.fields: dict[int, FieldHost] = {}
        self._paint = paint
        self._evaluate = evaluate

    def attach(self, number: int, painter: Any) -> None:
        if number in self.fields:
            self.fields[number].attach(painter)

    def close(self, number: int) -> None:
        if closed := self.fields.pop(number, None):
            closed.attach(None)
            closed.namespace.pop("field", None)
            bodies, particles = len(closed.field.bodies), closed.field.count
            del closed
            garbage.discard(bodies=bodies, particles=particles)

    def frame(self, text: str) -> list[Reply]:
        started = perf_counter()
        updates = [update for update in json.loads(text) if update["field"] in self.fields]
        reports = []
        for update in updates:
            host = self.fields[update["field"]]
            try:
                host.frame(update)
            except Exception as error:  # One field's fault must not stop the others.
                host.warnings.append(f"a frame failed: {programs.describe(error)['message']}")
            reports += self._report(host)
        # The fields share a thread, so each is judged by what all of them cost.
        cost_ms = (perf_counter() - started) * 1000
        for update in updates:
            if "now" in update:
                self.fields[update["field"]].adapt(cost_ms)
        return reports

    def call(self, text: str) -> Reply:
        request = json.loads(text)
        method, arguments, update = request["method"], request["args"], request["update"]
        outcome: Reply = {}
        try:
            if method == "open":
                self.fields[update["field"]] = FieldHost(update, arguments[0], self._paint)
            else:
                outcome["result"] = getattr(self._receive(update), method)(*arguments)
        except PyfieldError as error:
            refusal = {"name": "PyfieldError", "message": f"pyfield: {error}"}
            outcome["error"] = refusal | {"reason": str(error)} | vars(error)
        except Exception as error:
            outcome["error"] = programs.describe(error)
        return outcome | {"reports": self._report(self.fields.get(update["field"]))}

    def run(
        self,
        text: str,
        prepared: Awaitable[object],
        write: programs.Write,
        values: Mapping[str, object] | None = None,
        *,
        is_module: bool = False,
    ) -> Awaitable[Reply]:
        """Run a user's program. Its update is taken now, so that later ones cannot overtake it."""
        request = json.loads(text)
        number = request["update"]["field"]
        host = self._receive(request["update"]) if number in self.fields else None
        source, filename = request["args"]
        evaluate = self._evaluate
        if is_module:
            evaluate = programs.as_module(evaluate, lambda text: self._warn(number, text))
        return self._run(host, evaluate, source, filename, values or {}, prepared, write)

    async def _run(
        self,
        host: FieldHost | None,
        evaluate: programs.Evaluate,
        source: str,
        filename: str,
        values: Mapping[str, object],
        prepared: Awaitable[object],
        write: programs.Write,
    ) -> Reply:
        namespace = host.namespace if host else {}
        programs.furnish(namespace, host.field if host else None)
        outcome: Reply = {}
        try:
            await prepared
            programs.add_globals(namespace, values)
            before = host.outline() if host else None
            outcome["result"] = await programs.run(
                evaluate, source, str(filename), namespace, write
            )
            if host and host.outline() != before:
                host.draw()
        except BaseException as error:  # sys.exit() in a program ends only the program.
            outcome["error"] = programs.describe(error)
        for other in self.fields.values():
            other.elements.review_needs()
        return outcome | {"reports": self._report(host)}

    def _warn(self, number: int, text: str) -> None:
        if number in self.fields:
            self.fields[number].warnings.append(text)
        else:
            print(f"pyfield: {text}", file=sys.stderr)

    def _receive(self, update: Mapping[str, Any]) -> FieldHost:
        if update["field"] not in self.fields:
            raise PyfieldError("this field has been destroyed")
        host = self.fields[update["field"]]
        host.receive(update)
        return host

    @staticmethod
    def _report(host: FieldHost | None) -> list[Reply]:
        report = host.report() if host else None
        return [{"field": host.id, **report}] if host and report else []
