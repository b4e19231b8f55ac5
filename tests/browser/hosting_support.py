"""A small page and its checks, shared by the tests of hosting."""

OUTCOME = "() => pyfield.ready.then(() => null, (error) => error.message)"

KEPT_FILES = """async () => {
  const keys = await (await caches.open("pyfield")).keys();
  return keys.map(({ url }) => url).filter((url) => url.includes("/files/"));
}"""


def wait_until_kept(tab, count):
    while len(tab.page.evaluate(KEPT_FILES)) != count:
        tab.page.wait_for_timeout(20)


def page_with(loader="pyfield/pyfield.js"):
    return f"""<!doctype html><meta charset="utf-8"><link rel="icon" href="/favicon.ico">
<script src="{loader}" data-count="300" data-paused defer></script>
<h1 data-body="attract">Hello</h1><a href="#clicked">A link</a>"""


def strict_policy(host):
    policy = f"script-src {host} 'wasm-unsafe-eval'; worker-src blob: {host}; connect-src {host}"
    return {"Content-Security-Policy": f"default-src 'none'; img-src 'self' data:; {policy}"}


def assert_field_runs(tab):
    before = tab.snapshot()
    assert tab.run_python("field.count") == 300
    tab.step(5)
    after = tab.snapshot()
    assert len(after["x"]) == 300
    assert after["x"] != before["x"]
    assert [body["forces"] for body in after["bodies"]] == [["attract"]]
