"""The runtime holds what the engine imports, and the rest arrives when Python asks for it."""

import io
import re
import zipfile
from http import HTTPStatus

import pytest
from playwright.sync_api import Error

from pyfield.distribution.bundle import bundle
from pyfield.distribution.server import Mount
from tests.browser.hosting_support import assert_field_runs, page_with, wait_until_kept
from tests.hosting import Host

EVERYTHING = """
import pyfield
from pyfield.render import LOOKS
from pyfield.mechanics import Scene

for name in pyfield.catalog():
    field.add_body(name, rect=(100, 100, 80, 40), active=True)
field.step(3)
for look in LOOKS:
    field.set(render=look, inspect=True)
    field.step(1)
    field.draw()
scene = Scene()
scene.add_dynamic(position=(0, 0, 10), forces=[("-0.1*x", "0", "sin(t)")])
scene.step(3)
"""

# Where Python looks for the WebAssembly function that makes its C calls: 0 means JavaScript.
GARBAGE_COLLECTED_PARTS = """
import pyodide_js
from pyodide.code import run_js

run_js('''({ HEAP32, __PyRuntime, __PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET: offset, error }) => [
  HEAP32[(__PyRuntime + HEAP32[offset / 4]) / 4] !== 0,
  typeof error !== "symbol",
]''')(pyodide_js._module).to_py()
"""


@pytest.fixture
def host(dist):
    with Host(dist) as own:
        yield own


@pytest.fixture
def tab(open_page, host):
    return open_page(url=host.add("index.html", page_with()), allow_errors=["503"])


def packs_fetched(host):
    paths = " ".join(sent.path for sent in host.sent if sent.size)
    return set(re.findall(r"stdlib-rest|numpy-rest|micropip", paths))


def test_the_engine_needs_no_further_download_and_star_imports_are_fetched_ahead(tab, host):
    tab.run_python(EVERYTHING)
    with pytest.raises(Error, match=r"NameError.*Did you mean: 'field'.*line 2"):
        tab.run_python("x = 1\nfeild.step(1)")
    with pytest.raises(Error, match="attract"):
        tab.run_python("field.add_body('atract')")
    tab.run_python("import numpy as np\nprint(np.linalg.norm([3, 4]), np.arange(3) / 0)")
    assert tab.run_python("from pickle import dumps, loads\nloads(dumps(np.ones(2)))") == [1, 1]
    assert packs_fetched(host) == set()

    tab.run_python("import js\njs.XMLHttpRequest = None")  # as in a frame that cannot block
    assert tab.run_python("from numpy import *\nfft.fft(ones(2)).real") == [2, 0]
    for package in ("ma", "linalg", "random", "polynomial", "testing", "lib", "char", "typing"):
        tab.run_python(f"exec('from numpy.{package} import *', {{}})")


@pytest.mark.firefox
@pytest.mark.webkit
def test_the_rest_arrives_when_it_is_used(tab, host, browser_name):
    assert tab.run_python("import statistics\nstatistics.median([1, 9, 4])") == 4
    assert packs_fetched(host) == {"stdlib-rest"}
    # Nothing in this source gives the import away beforehand.
    spectrum = "getattr(__import__('numpy'), 'f' + 'ft').fft([1, 1, 1, 1]).real.tolist()"
    assert tab.run_python(spectrum) == [4, 0, 0, 0]
    assert 0 <= tab.run_python("import numpy as np\nfloat(np.random.default_rng(1).random())") < 1
    assert tab.run_python("float(np.median(np.unique([3, 1, 3, 2])))") == 2
    assert tab.run_python("np.linalg.solve([[2, 0], [0, 4]], [2, 8])") == [1, 2]
    assert tab.run_python("import ssl, bz2\nbz2.decompress(bz2.compress(b'ok')).decode()") == "ok"
    assert tab.run_python("'é'.encode('cp1252').hex()") == "e9"
    assert packs_fetched(host) == {"stdlib-rest", "numpy-rest"}
    with pytest.raises(Error, match="No module named 'nonesuch'"):
        tab.run_python("import nonesuch")
    # Only WebKit does without the code that crashes iOS.
    assert tab.run_python(GARBAGE_COLLECTED_PARTS) == [browser_name != "webkit"] * 2


def test_a_blocking_import_is_gzipped_and_kept_for_the_next_visit(open_page, host, dist, tmp_path):
    bundle(dist / "pyfield", tmp_path / "pyfield")
    host.mounts["/"] = Mount(tmp_path)
    host.headers = {"Cache-Control": "no-store"}
    tab = open_page(url=host.add("index.html", page_with()))
    unforeseen = "__import__('stat' + 'istics').mean([1, 3])"
    assert tab.run_python(unforeseen) == 2
    (size,) = [sent.size for sent in host.sent if "stdlib-rest" in sent.path]
    assert size < 3e6
    wait_until_kept(tab, 5)
    host.sent.clear()
    tab.page.reload()
    assert tab.run_python(unforeseen) == 2
    assert packs_fetched(host) == set()


def test_a_failed_download_is_named_and_then_micropip_installs_a_wheel(tab, host):
    def unavailable(request):
        request.reply(HTTPStatus.SERVICE_UNAVAILABLE, b"", {})
        return True

    tab.run_python("None")
    host.intercept = unavailable
    for source in ("import statistics", "__import__('stat' + 'istics')"):
        with pytest.raises(Error, match=r"stdlib-rest.*503"):
            tab.run_python(source)
    assert_field_runs(tab)
    host.intercept = None
    # The wheel needs numpy, for which no other host may be asked.
    url = host.add("tiny-1.0-py3-none-any.whl", tiny_wheel())
    source = f"import micropip\nawait micropip.install('{url}')\nimport tiny\ntiny.ANSWER"
    assert tab.run_python(source) == 42
    assert tab.run_python("import statistics\nstatistics.mean([1, 3])") == 2


def tiny_wheel():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as wheel:
        wheel.writestr("tiny.py", "import numpy\nANSWER = int(numpy.prod([6, 7]))")
        metadata = "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\nRequires-Dist: numpy>=2\n"
        wheel.writestr("tiny-1.0.dist-info/METADATA", metadata)
    return archive.getvalue()
