"""Runs the worker's own modules in Node."""

import json
import subprocess
from pathlib import Path

WORKER = Path(__file__).parents[2] / "web" / "worker"


def in_node(module, script, given=None):
    """The result of the body of a function, which sees the module's exports and `given`."""
    source = f"""
      Object.assign(globalThis, await import({json.dumps((WORKER / module).as_uri())}));
      const given = JSON.parse(await new Response(process.stdin).text());
      console.log(JSON.stringify(await (async () => {{ {script} }})()));"""
    command = ["node", "--input-type=module", "--eval", source]
    ran = subprocess.run(command, input=json.dumps(given), capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)
