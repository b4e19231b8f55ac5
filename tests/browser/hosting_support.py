"""A small page and its checks, shared by the tests of hosting."""

OUTCOME = "() => pyfield.ready.then(() => null, (error) => error.message)"


def page_with(loader="pyfield/pyfield.js"):
    return f"""<!doctype html><meta charset="utf-8"><link rel="icon" href="/favicon.ico">
<script src="{loader}" data-count="300" data-paused defer></script>
<h1 data-body="attract">Hello</h1><a href="#clicked">A link</a>"""


def strict_policy(host):
    policy = f"script-src {host} 'wasm-unsafe-eval'; worker-src blob: {host}; connect-src {host}"
    return {"Content-Security-Policy": f"default-src 'none'; img-src 'self'; {policy}"}


def assert_field_runs(tab):
    before = tab.snapshot()
    tab.step(5)
    after = tab.snapshot()
    assert len(after["x"]) == 300
    assert after["x"] != before["x"]
    assert [body["forces"] for body in after["bodies"]] == [["attract"]]
