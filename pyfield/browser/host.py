"""All the fields of one page that Python runs, and the answers to the worker's messages."""

from __future__ import annotations

import json
import sys
from collections.abc import Awaitable, Mapping
from typing import Any

from ..errors import PyfieldError
from . import garbage, programs
from .field_host import FieldHost

Answer = dict[str, Any]


class Host:
    def __init__(self, evaluate: programs.Evaluate) -> None:
        self.fields: dict[int, FieldHost] = {}
        self._evaluate = evaluate

    def close(self, number: int) -> None:
        if closed := self.fields.pop(number, None):
            closed.namespace.pop("field", None)
            if closed.engine.gpu:
                closed.engine.gpu.close()
            bodies, particles = len(closed.field.bodies), closed.field.count
            del closed
            garbage.discard(bodies=bodies, particles=particles)

    def work(self, text: str, silent: bool = False, arrays: object = None) -> Answer:
        """Do a field's jobs, which web/worker/engine.d.ts describes, and answer the last.

        While `silent`, the worker still plays the field itself, so the news are kept for later.
        """
        answer: Answer = {}
        for job in json.loads(text):
            number = job["update"]["field"]
            if job.get("method") == "adopt":
                job["args"].append(arrays)
            answer = self._attempt(job, silent)
        host = self.fields.get(number)
        if host and host.engine.wants_gpu:
            answer["wantsGpu"] = host.field.values["engine"]
        return answer if silent or not host else {"steps": 0, "stepMs": 0} | answer | host.news()

    def _attempt(self, job: Mapping[str, Any], silent: bool) -> Answer:
        number = job["update"]["field"]
        try:
            if job.get("method") == "open":
                self.fields[number] = FieldHost(job["update"], job["args"][0])
                return {}
            if number not in self.fields:
                raise PyfieldError("this field has been destroyed")
            return self.fields[number].do(job)
        except Exception as error:  # One field's fault must not stop the others.
            if number in self.fields and (silent or not job.get("method")):
                message = programs.describe(error)["message"]
                self._warn(number, f"a frame failed: {message}")
            if isinstance(error, PyfieldError):
                refusal = {"name": "PyfieldError", "message": f"pyfield: {error}"}
                return {"error": refusal | {"reason": str(error)} | vars(error)}
            return {"error": programs.describe(error)}

    async def run(
        self, program: Mapping[str, Any], prepared: Awaitable[object], write: programs.Write
    ) -> Answer:
        """Run a user's program, which is a `Run` of web/python/messages.d.ts."""
        number, evaluate = program["field"], self._evaluate
        host, is_module = self.fields.get(number), program.get("isModule")
        if is_module:
            evaluate = programs.as_module(evaluate, lambda text: self._warn(number, text))
        namespace = host.namespace if host else {}
        programs.furnish(namespace, host.field if host else None)
        answer: Answer = {}
        particles = host.particle_bytes() if host and is_module else None
        try:
            await prepared
            programs.add_globals(namespace, program.get("globals") or {})
            before = host.outline() if host else None
            source, filename = program["source"], str(program["filename"])
            if is_module:
                source = programs.decode(source.encode("latin-1"), filename)
            answer["result"] = await programs.run(evaluate, source, filename, namespace, write)
            answer["changed"] = bool(host and host.outline() != before)
        except BaseException as error:  # sys.exit() in a program ends only the program.
            answer["error"] = programs.describe(error)
        if host and particles:
            host.note_own_particles(particles)
        for other in self.fields.values():
            other.review()
        return answer

    def _warn(self, number: int, text: str) -> None:
        if number in self.fields:
            self.fields[number].problems.append((0, text))
        else:
            print(f"pyfield: {text}", file=sys.stderr)
