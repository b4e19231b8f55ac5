"""The packed npm file, installed outside the checkout: its form, its command and a Vite app."""

import gzip
import io
import json
import re
import subprocess

import numpy as np
import pytest
from PIL import Image

from pyfield.distribution.cli import main
from tests.browser.hosting_support import strict_policy
from tests.npm_app import find, install, lend, run, serving, size_of

PAGE = """<!doctype html><link rel="icon" href="/favicon.ico">
<div id="hero"><h1 data-body="attract">Hello</h1><p data-move="drag">Drag</p></div>
<script type="module" src="/entry.js"></script>"""
ENTRY = """import "./main.ts";
import * as named from "pyfield";
window.named = named;"""
# The moving element needs a chunk that a chunk imports, and `statistics` a pack that comes late.
USE = """async () => {
  const field = await named.mount("#hero");
  await field.step(2);
  await field.rig();
  const { x, bodies } = await field.snapshot();
  const median = await field.runPython("__import__('stat' + 'istics').median([1, 2, 9])");
  return [x.length, bodies.map((body) => body.forces), median];
}"""
LOOPBACK = ["--host", "127.0.0.1", "--port", "0"]


def add_page(folder):
    (folder / "index.html").write_text(PAGE)
    (folder / "entry.js").write_text(ENTRY)
    return folder


@pytest.fixture(scope="module")
def app(dist, tmp_path_factory):
    folder = install(tmp_path_factory.mktemp("vite app"), dist)
    lend(folder, "react", "react-dom", "@types")
    return add_page(folder)


def red_pixels(tab):
    red, green, blue = np.asarray(Image.open(io.BytesIO(tab.screenshot())).convert("RGB"), int).T
    # Confetti fades to white, and the field's own colours never have equal green and blue.
    return ((red > 250) & (green < 170) & (green == blue)).sum()


def assert_runs(tab):
    tab.page.wait_for_function("() => Boolean(window.named)", timeout=90_000)
    assert tab.page.evaluate(USE) == [800, [["attract"]], 2]
    assert red_pixels(tab) < 10
    tab.page.click("h1")
    assert any(red_pixels(tab) > 100 for _ in range(20)), "no confetti was seen"
    assert tab.warnings == []


@pytest.mark.slow
def test_a_vite_app_in_development(app, open_page):
    with serving(app, "vite", *LOOPBACK) as url:
        tab = open_page(url=url, allow_errors=["404"])  # Vite has no icon to give.
        assert_runs(tab)
        tab.close()


def test_a_vite_build_under_a_sub_path_and_a_strict_policy(app, server, open_page):
    assert "warn" not in run(app, "vite", "build", "--base", "/shop/app/").lower()
    assert size_of(app / "dist") <= 15_000_000
    for path in (app / "dist/assets").iterdir():
        server.add(f"shop/app/assets/{path.name}", path.read_bytes())
    tab = open_page((app / "dist/index.html").read_text(), headers=strict_policy("'self'"))
    assert_runs(tab)
    assert [url for url in tab.requests if "/pyfield/" in url] == []


LITE = """import { mount } from "pyfield/lite";
import { Field } from "pyfield/lite/react";
window.Field = Field;
window.outcome = mount("#hero", { count: 50 }).then(async (field) => [
  (await field.snapshot()).x.length,
  await field.runPython("1").catch((error) => error.message.includes("needs Python")),
]);"""


def test_a_vite_build_of_lite_is_under_1_2_mb(app, server, open_page):
    (app / "lite").mkdir()
    (add_page(app / "lite") / "entry.js").write_text(LITE)
    run(app, "vite", "build", "lite", "--base", "/lite/")
    assert size_of(app / "lite/dist") < 1_200_000
    for path in (app / "lite/dist/assets").iterdir():
        server.add(f"lite/assets/{path.name}", path.read_bytes())
    tab = open_page((app / "lite/dist/index.html").read_text(), allow_errors=["needs Python"])
    assert tab.page.evaluate("outcome") == [50, True]


def test_esbuilds_default_format_finds_the_folder_in_its_usual_place(app, server, open_page):
    source = 'import { mount } from "pyfield"; window.mounting = mount("p", { count: 50 });'
    bundled = run(app, "esbuild", "--bundle", "--log-level=warning", input=source)
    tab = open_page(f'<p>Hello</p><script src="{server.add("esbuilt.js", bundled)}"></script>')
    assert tab.page.evaluate("mounting.then((field) => field.stats())")["particles"] == 50


@pytest.mark.parametrize("name", ["pyfield", "pyfield/lite"])
def test_it_can_be_required_and_confetti_is_quiet_outside_a_browser(app, name):
    script = f"""const {{ confetti, mount }} = require("{name}");
    const {{ useField }} = require("{name}/react");
    console.log(require.resolve("{name}").endsWith(".cjs"), typeof useField);
    confetti().then(() => mount()).catch((error) => console.log(error.message));"""
    printed = run(app, "node", "--input-type=commonjs", "--eval", script)
    assert printed == "true function\npyfield: a field needs a real browser.\n"


def test_no_entry_has_an_import_meta_that_webpack_would_turn_into_a_path(app):
    package = app / "node_modules/pyfield"
    for path in (*package.glob("**/index.*js"), *package.glob("**/module.js")):
        assert "import.meta.url" not in re.sub(r'new URL\("[^"]+", [\w.]+\)', "", path.read_text())


def test_publint_and_arethetypeswrong_accept_it(app):
    (packed,) = app.glob("*.tgz")
    run(app, "publint", "--strict", packed)
    run(app, "attw", "--profile", "node16", "--no-definitely-typed", packed)


def test_its_readme_links_to_no_file_that_it_lacks(app):
    readme = (app / "node_modules/pyfield/README.md").read_text()
    assert re.findall(r"\]\((?!#|https:)[^)]*\)", readme) == []
    assert "Hosting (`docs/hosting.md`" in readme


def test_the_manuals_examples_pass_tsc_and_mistakes_do_not(app):
    (app / "mistakes.tsx").write_text("""import { Field } from "pyfield/react";
    // @ts-expect-error
    export const wrongChoice = <Field edges="sparkles" />;
    // @ts-expect-error
    export const wrongName = <Field cuont={5} />;""")
    options = {"strict": True, "noEmit": True, "jsx": "react-jsx", "target": "es2022", "types": []}
    options |= {"module": "esnext", "moduleResolution": "bundler"}
    config = {"compilerOptions": options, "include": ["*.ts", "*.tsx"]}
    (app / "tsconfig.check.json").write_text(json.dumps(config))
    run(app, "tsc", "--project", "tsconfig.check.json")


@pytest.mark.parametrize("entry", ["pyfield", "./node_modules/pyfield/index.js"])
def test_importing_it_on_a_server_does_nothing_and_exports_the_whole_api(app, entry):
    script = f"""const before = Reflect.ownKeys(globalThis).length;
    const named = await import("{entry}");
    await import("pyfield/react");
    const absent = Object.keys(named.default).filter((name) => !(name in named));
    console.log(Reflect.ownKeys(globalThis).length - before, absent.join());"""
    # An exported value could not follow the download, so `progress` is on the default export alone.
    assert run(app, "node", "--input-type=module", "--eval", script).split() == ["0", "progress"]


def contents(folder):
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    return files | {"manifest.json": json.loads(files["manifest.json"])}


def test_the_command_writes_what_pythons_does_and_updates_only_its_own(app, dist, monkeypatch):
    monkeypatch.setenv("PYFIELD_DIST", str(dist))
    main(["bundle", str(app / "by python")])
    target = app / "my sité/fx"
    target.mkdir(parents=True)
    old = {
        "generator": "pyfield",
        "files": ["pyfield.js", "old.js", "manifest.json", "../../entry.js"],
    }
    before = {"manifest.json": json.dumps(old), "pyfield.js": "", "old.js": "", "notes.txt": "mine"}
    for name, text in before.items():
        (target / name).write_text(text)
    assert 'src="fx/pyfield.js"' in run(app, "npx", "--no", "pyfield", "bundle", "my sité/fx/")
    assert contents(target) == contents(app / "by python") | {"notes.txt": b"mine"}
    assert (app / "entry.js").exists()
    main(["bundle", str(app / "by python"), "--no-python"])
    run(app, "pyfield", "bundle", "my sité/fx", "--no-python")
    assert contents(target) == contents(app / "by python") | {"notes.txt": b"mine"}


def test_the_commands_compressed_copies_unpack_to_the_files(app, tmp_path):
    files = {"a.js": b"script", "b.bin": gzip.compress(b"pack")}
    manifest = {"generator": "pyfield", "files": [*files, "manifest.json"], "parts": {}}
    for name, content in (files | {"manifest.json": json.dumps(manifest).encode()}).items():
        (tmp_path / name).write_bytes(content)
    script = """import { bundle } from "./node_modules/pyfield/bundle.js";
    bundle(process.argv[1], "copies", { precompressed: true });
    for (const name of ["a.js", "b.bin"])
      console.log(String(zlib.brotliDecompressSync(fs.readFileSync(`copies/${name}.br`))));"""
    printed = run(app, "node", "--input-type=module", "--eval", script, tmp_path)
    assert printed.split() == ["script", "pack"]
    written = contents(app / "copies")
    assert gzip.decompress(written["a.js.gz"]) == b"script"
    assert written["manifest.json"]["files"] == sorted(written)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bundle"], "needs one folder"),
        (["serve"], "need Python"),
        (["bundle", "fx", "--bake", "forces.py"], "need Python"),
        (["bundle", "entry.js"], "is a file"),
        (["bundle", "theirs"], "manifest.json is in the way"),
    ],
)
def test_the_command_refuses_a_mistake_and_changes_nothing(app, arguments, message):
    (app / "theirs").mkdir(exist_ok=True)
    (app / "theirs/manifest.json").write_text('{"name": "My app"}')
    command = [find(app, "pyfield"), *arguments]
    result = subprocess.run(command, cwd=app, capture_output=True, text=True)
    assert result.returncode != 0
    assert message in result.stderr
    assert "    at " not in result.stderr
    assert [path.name for path in (app / "theirs").iterdir()] == ["manifest.json"]
    assert not (app / "fx").exists()
