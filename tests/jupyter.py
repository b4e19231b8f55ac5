"""A real JupyterLab on loopback, and a notebook open in it, for tests and benchmarks."""

import ast
import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import nbformat

FLAGS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--expose-app-in-browser",
    # These would call other hosts.
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    # It spends seconds looking for language servers.
    "--LanguageServerManager.autodetect=False",
]
PANEL = "jupyterapp.shell.currentWidget"
IS_READY = f"""() => window.jupyterapp && {PANEL}?.context?.isReady
  && {PANEL}.sessionContext.session?.kernel?.connectionStatus === 'connected'"""
RUN_CELL = f"""async ([index, source]) => {{
  const notebook = {PANEL}.content;
  const cell = notebook.widgets[index].model;
  if (source !== null) cell.sharedModel.setSource(source);
  notebook.activeCellIndex = index;
  await jupyterapp.commands.execute("notebook:run-cell");
  return cell.toJSON().outputs;
}}"""
# Not through a cell, so that nothing scrolls.
EVALUATE = f"""async ([code, expression]) => {{
  const request = {{ code, user_expressions: {{ value: expression }}, store_history: false }};
  return (await {PANEL}.sessionContext.session.kernel.requestExecute(request).done).content;
}}"""


@contextmanager
def jupyter_lab(folder, dist):
    """Serve `folder`, and give the URL of a notebook in it, with {} for its name."""
    token, home = secrets.token_hex(), folder / ".home"
    places = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    environment = {**os.environ, "PYFIELD_DIST": str(dist), "JUPYTER_TOKEN": token}
    environment |= dict.fromkeys(places, str(home))
    command = [sys.executable, "-m", "jupyterlab", *FLAGS]
    with (folder / ".log").open("w") as log:
        server = subprocess.Popen(command, cwd=folder, env=environment, stderr=log)
    try:
        # This file is written once the server has its port.
        while not list(home.glob("jpserver-*-open.html")):
            assert server.poll() is None, (folder / ".log").read_text()
            time.sleep(0.1)
        url = json.loads(next(home.glob("jpserver-*.json")).read_text())["url"]
        yield f"{url}lab/tree/{{}}?reset&token={token}"
    finally:
        server.terminate()
        # It can wait for ever on a kernel. Kernels end by themselves once it has gone.
        with suppress(subprocess.TimeoutExpired):
            server.wait(5)
        server.kill()
        server.wait()


def write_notebook(path, *sources):
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    kernel = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)


class Notebook:
    def __init__(self, page, url):
        self.page = page
        page.set_default_timeout(90_000)
        page.goto(url)
        page.wait_for_function(IS_READY)

    def open(self, name):
        self.command("docmanager:open", path=name)
        self.page.wait_for_function(f"{PANEL}.context.path === '{name}'")
        self.page.wait_for_function(IS_READY)

    def command(self, name, **arguments):
        script = "async ([name, args]) => void (await jupyterapp.commands.execute(name, args))"
        self.page.evaluate(script, [name, arguments])

    def run(self, index, source=None):
        """Run a cell, with a new source if one is given, and give its outputs."""
        outputs = self.page.evaluate(RUN_CELL, [index, source])
        faults = [output for output in outputs if output["output_type"] in ("error", "stream")]
        assert not faults, faults
        return outputs

    def value(self, expression="None", after=""):
        """The value of an expression in the kernel, which must be a Python literal."""
        reply = self.page.evaluate(EVALUATE, [after, expression])
        result = reply.get("user_expressions", {}).get("value", reply)
        assert result["status"] == "ok", result
        return ast.literal_eval(result["data"]["text/plain"])

    def wait_until(self, condition, seconds=30):
        deadline = time.monotonic() + seconds
        while not self.value(f"bool({condition})"):
            assert time.monotonic() < deadline, f"never true: {condition}"
            self.page.wait_for_timeout(50)
