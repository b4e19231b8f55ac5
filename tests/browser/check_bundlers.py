"""The npm file in other bundlers and test runners. It downloads them, so name it to run it."""

import json
import os

import pytest

from tests.browser import test_npm
from tests.hosting import ROOT
from tests.npm_app import install, run, serving, size_of

pytestmark = pytest.mark.timeout(600)

NEXT = "next@16.5.3"
FILES = {
    "next.config.js": 'export default { basePath: "/shop" };',
    "app/layout.jsx": """import { Field } from "pyfield/react";
export default ({ children }) => (
  <html lang="en">
    <head><link rel="icon" href="data:," /></head>
    <body><Field page count={100} />{children}</body>
  </html>
);""",
    "app/deep/route/page.jsx": """import { Hero } from "../../../Hero.jsx";
import { Expose } from "../../expose.jsx";
export default () => <main><Hero /><Expose /></main>;""",
    "app/expose.jsx": """"use client";
import * as named from "pyfield";
import { useEffect } from "react";
export function Expose() {
  useEffect(() => void (window.named = named), []);
  return null;
}""",
}
USE = """async () => {
  const [page, hero] = await Promise.all([named.mount(), named.mount(".hero")]);
  await hero.step(2);
  await hero.rig();
  const median = await hero.runPython("import statistics; statistics.median([1, 2, 9])");
  return [(await page.stats()).particles, (await hero.stats()).particles, median];
}"""
QUIET = {"env": {**os.environ, "NEXT_TELEMETRY_DISABLED": "1"}}
LOOPBACK = ["--hostname", "127.0.0.1", "--port", "0"]


@pytest.fixture(scope="module")
def app(dist, tmp_path_factory):
    react = json.loads((ROOT / "package.json").read_text())["devDependencies"]["react"]
    folder = install(
        tmp_path_factory.mktemp("next"), dist, NEXT, f"react@{react}", f"react-dom@{react}"
    )
    # With a TypeScript file in the app, Next.js would install TypeScript.
    (folder / "Hero.tsx").rename(folder / "Hero.jsx")
    for example in folder.glob("*.ts*"):
        example.unlink()
    for name, source in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(source)
    return folder


def assert_runs(open_page, url):
    tab = open_page("")
    tab.page.set_default_timeout(200_000)
    tab.page.goto(f"{url}/shop/deep/route")
    tab.page.wait_for_function("window.named")
    tab.page.locator("canvas[data-pyfield]").first.wait_for(state="attached")
    assert tab.page.evaluate(USE) == [100, 800, 2]
    assert tab.errors == []
    tab.close()


@pytest.mark.parametrize("bundler", ["--turbopack", "--webpack"])
def test_next_in_development(app, open_page, bundler):
    with serving(app, "next", "dev", bundler, *LOOPBACK, **QUIET) as url:
        assert_runs(open_page, url)


@pytest.mark.parametrize("bundler", ["--turbopack", "--webpack"])
def test_a_next_build(app, open_page, bundler):
    print(run(app, "next", "build", bundler, **QUIET))
    assert size_of(app / ".next/static") <= 15_000_000
    with serving(app, "next", "start", *LOOPBACK, **QUIET) as url:
        assert_runs(open_page, url)


def test_vite_7(dist, tmp_path, server, open_page):
    app = test_npm.add_page(install(tmp_path, dist, "vite@7"))
    test_npm.test_a_vite_app_in_development(app, open_page)
    test_npm.test_a_vite_build_under_a_sub_path_and_a_strict_policy(app, server, open_page)
    test_npm.lend(app, "react")
    (app / "entry.js").write_text(test_npm.LITE)
    with serving(app, "vite", *test_npm.LOOPBACK) as url:
        tab = open_page(url=url, allow_errors=["404", "needs Python"])
        tab.page.wait_for_function("window.outcome")
        assert tab.page.evaluate("outcome") == [50, True]
        tab.close()


def test_webpack_leaves_no_path_of_the_builder(dist, tmp_path, server, open_page):
    app = install(tmp_path, dist, "webpack@5", "webpack-cli@6")
    test_npm.lend(app, "react")
    (app / "entry.js").write_text(test_npm.LITE)
    run(app, "webpack", "--mode=production", "./entry.js")
    assert size_of(app / "dist") < 1_200_000
    for path in (app / "dist").iterdir():
        assert tmp_path.name.encode() not in path.read_bytes()
        server.add(f"packed/{path.name}", path.read_bytes())
    page = '<div id="hero">Hello</div><script src="/packed/main.js"></script>'
    assert open_page(page, allow_errors=["needs Python"]).page.evaluate("outcome") == [50, True]


UNIT_TEST = """test("a component with a field and confetti", async () => {
  globalThis.IS_REACT_ACT_ENVIRONMENT = true;
  const box = document.body.appendChild(document.createElement("div"));
  await act(async () => createRoot(box).render(createElement(Field, {}, "Hello")));
  await confetti({ particleCount: 10 });
  expect(box.innerHTML).toBe("<div>Hello</div>");
});"""
NEEDS = {
    "confetti": "pyfield",
    "Field": "pyfield/react",
    "act, createElement": "react",
    "createRoot": "react-dom/client",
}


@pytest.mark.parametrize(
    ("packages", "file", "line", "command"),
    [
        (
            "vitest jsdom@26",
            "a.test.js",
            'import {{ {} }} from "{}";',
            "vitest run --globals --environment=jsdom",
        ),
        (
            "jest jest-environment-jsdom",
            "a.test.cjs",
            'const {{ {} }} = require("{}");',
            "jest --env=jsdom",
        ),
    ],
    ids=["Vitest", "Jest"],
)
def test_a_unit_test_under_jsdom(dist, tmp_path, packages, file, line, command):
    app = install(tmp_path, dist, "react", "react-dom", *packages.split())
    (app / file).write_text("".join(line.format(*need) for need in NEEDS.items()) + UNIT_TEST)
    assert "1 passed" in run(app, *command.split(), env={**os.environ, "NO_COLOR": "1"})
