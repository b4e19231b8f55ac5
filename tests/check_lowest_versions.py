"""The tests that need no browser, with the oldest packages that pyproject.toml allows.

It downloads them, so name it to run it.
"""

import subprocess
import sys
import tomllib

import pytest

from tests.hosting import ROOT

# anywidget allows these, and Colab has them.
COLAB = ["traitlets==5.7.1", "ipywidgets==7.7.1", "ipython==7.34.0", "ipykernel==6.17.1"]
TOOLS = ("filelock", "hatchling", "hypothesis", "pytest-timeout")


@pytest.mark.timeout(1200)
def test_the_lowest_versions(tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    tools = [pin for pin in extras.pop("dev") if pin.startswith(TOOLS)]
    allowed = {need for needs in (project["dependencies"], *extras.values()) for need in needs}
    lowest = [need.replace(">=", "==") for need in allowed]
    python = tmp_path / ("Scripts/python" if sys.platform == "win32" else "bin/python")
    for command in (
        [sys.executable, "-m", "venv", tmp_path],
        [python, "-m", "pip", "install", "--quiet", "--editable", ".", *lowest, *COLAB, *tools],
        [python, "-m", "pytest", "--quiet", "--ignore=tests/browser"],
    ):
        subprocess.run(command, cwd=ROOT, check=True)
