"""Drives the playground's stage as a visitor would, and checks screens."""

import base64
import gzip
import json
import threading
import zipfile
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from playwright.sync_api import expect

from tests.hosting import ROOT

DESKTOP, PHONE = {"width": 1280, "height": 720}, {"width": 375, "height": 700}
PATIENCE_MS = 60_000
CLIPBOARD = ["clipboard-read", "clipboard-write"]
SNAPSHOT = """async () => {
  const field = await pyfield.mount(document.querySelector("[data-field]"));
  const { x, y, bodies } = await field.snapshot();
  return { x, y, bodies: bodies.map(({ forces, rect }) => ({ forces, rect })) };
}"""
AXE = """async () => (await axe.run({ iframes: false, resultTypes: ["violations"] })).violations
  .filter(({ impact }) => impact === "serious" || impact === "critical")
  .map(({ id, nodes }) => `${id}: ${nodes.slice(0, 3).map(({ html }) => html)}`)"""


def soon(locator):
    """`expect`, with time for a boot on a busy machine."""
    return _Patient(expect(locator))


class _Patient:
    def __init__(self, assertions):
        self._assertions = assertions

    def __getattr__(self, name):
        return partial(getattr(self._assertions, name), timeout=PATIENCE_MS)


def fragment_of(scene):
    """A link's fragment, written from the manual's description of the format."""
    packed = gzip.compress(json.dumps(scene).encode())
    return "v1." + base64.urlsafe_b64encode(packed).decode().rstrip("=")


def scene_in(link):
    return json.loads(gzip.decompress(base64.urlsafe_b64decode(link.split("#v1.")[1] + "==")))


@contextmanager
def plain_host(folder):
    """What `python -m http.server` runs: no CORS headers and no compression."""

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def assert_usable(page):
    """No serious axe-core finding, and no sideways scrolling."""
    if not page.evaluate("'axe' in window"):
        page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8"))
    assert page.evaluate(AXE) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def each_look(page):
    """Both sizes and both themes. The size decides the layout and the theme the contrast."""
    for size, scheme in ((PHONE, "dark"), (DESKTOP, "light")):
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        yield size


def listed(page):
    """The names under Scenes."""
    page.get_by_role("button", name="Scenes", exact=True).click()
    soon(page.get_by_label("This scene's name")).to_be_visible()
    names = page.locator(".saved:enabled b").all_text_contents()
    page.keyboard.press("Escape")
    return names


def without_runtime(page):
    """For a test of what is stored, which need not wait for Python or compete with it."""
    page.context.route("**/pyfield/pyfield.mjs", lambda _: None)


class Stage:
    def __init__(self, page):
        self.page = page
        self.output = page.get_by_role("log", name="Output")
        self.banner = page.locator("#banner")

    @property
    def frame(self):
        return self.page.locator("iframe").element_handle().content_frame()

    def booted(self):
        soon(self.page.locator("#stats")).to_contain_text("particles")
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def choose(self, menu, item):
        self.press(menu)
        self.page.get_by_role("dialog", name=menu).get_by_text(item, exact=True).last.click()

    def editor(self, language):
        self.page.get_by_role("tab", name=language).click()
        return self.page.get_by_role("textbox", name=language)

    def read(self, language):
        return "\n".join(self.editor(language).locator(".cm-line").all_text_contents())

    def write(self, language, text):
        self.editor(language).focus()
        self.page.keyboard.press("ControlOrMeta+a")
        paste = """(text) => {
          const event = new Event("paste", { bubbles: true, cancelable: true });
          event.clipboardData = { getData: () => text };
          document.activeElement.dispatchEvent(event);
        }"""
        self.page.evaluate(paste, text)

    def run(self, source=None):
        if source is not None:
            self.write("Python", source)
        self.press("Run")
        soon(self.page.locator("#running")).to_be_hidden()

    def share(self):
        self.press("Share")
        link = self.page.get_by_label("Link to this scene").input_value()
        self.page.keyboard.press("Escape")
        return link

    def export(self, folder, *choices):
        with self.page.expect_download(timeout=2 * PATIENCE_MS) as download:
            self.press("Export", *choices)
        with zipfile.ZipFile(download.value.path()) as archive:
            archive.extractall(folder)
        return folder

    def field(self, call):
        """Evaluate `field.CALL` in the frame."""
        mount = "await pyfield.mount(document.querySelector('[data-field]'))"
        return self.frame.evaluate(f"async () => ({mount}).{call}")

    def snapshot(self):
        return self.frame.evaluate(SNAPSHOT)

    def distances_after(self, steps, body=-1):
        """From each particle to a body's centre."""
        self.field(f"step({steps})")
        return distances(self.snapshot(), body)


def distances(snapshot, body=-1):
    rect = snapshot["bodies"][body]["rect"]
    x, y = rect["x"] + rect["width"] / 2, rect["y"] + rect["height"] / 2
    return np.hypot(np.array(snapshot["x"]) - x, np.array(snapshot["y"]) - y)
