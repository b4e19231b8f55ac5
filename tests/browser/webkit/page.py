"""The part of Playwright's API that the main tests use, on top of WebDriver.

Playwright drives only its own build of WebKit, which Debian does not have. Selectors are plain
CSS here, and `expect` does not work: use `wait_for_function`.
"""

import base64
import json
import time
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

from playwright.sync_api import Error

from tests.browser.webkit.driver import Session, virtual_screen, wait_until
from tests.browser.webkit.proxy import Proxy
from tests.browser.webkit.user import Keyboard, Locator, Mouse

# What a worker logs, and what the browser itself logs, cannot be heard.
LISTEN = """const heard = (window[Symbol.for("heard")] = []);
for (const [method, type] of [["warn", "warning"], ["error", "error"]]) {
  console[method] = (...parts) => void heard.push({ type, text: parts.map(String).join(" ") });
}
addEventListener("error", ({ message }) => console.error(message));
addEventListener("unhandledrejection", ({ reason }) => console.error(reason));
addEventListener("securitypolicyviolation", (event) =>
  console.error(`${event.effectiveDirective} refuses ${event.blockedURI}`));"""

# JSON has no NaN, and WebDriver would turn a typed array into an object.
EVALUATE = """async (give, argument, done) => {
  const plain = (key, value) =>
    typeof value === "number" && !Number.isFinite(value) ? { $number: String(value) }
    : ArrayBuffer.isView(value) ? Array.from(value)
    : value instanceof Node ? "ref: <Node>"
    : value ?? null;
  const outcome = {};
  try {
    const value = give();
    const result = await (typeof value === "function" ? value(argument) : value);
    outcome.json = JSON.stringify(result, plain) ?? "null";
  } catch (error) {
    outcome.thrown = String(error);
  }
  done({ ...outcome, heard: window[Symbol.for("heard")]?.splice(0) ?? [] });
}"""

FRAME_CORNER = """(index) => {
  const frame = document.querySelectorAll("iframe")[index];
  const { x, y } = frame.getBoundingClientRect();
  return [x + frame.clientLeft, y + frame.clientTop];
}"""


def revive(value):
    return float(value["$number"]) if "$number" in value else value


class Frame:
    def __init__(self, page, index=None):
        self.page, self.index = page, index

    def send(self, command, method="POST", **body):
        session = self.page.session
        if self.index is not None:
            session.send("/frame", id=self.index)
        try:
            return session.send(command, method, **body)
        finally:
            if self.index is not None:
                session.send("/frame", id=None)

    def evaluate(self, expression, argument=None):
        script = f"({EVALUATE})(() => ({expression}\n), {json.dumps(argument)}, arguments[0])"
        outcome = self.send("/execute/async", script=script, args=[])
        for message in outcome["heard"]:
            for listener in self.page.console_listeners:
                listener(SimpleNamespace(**message))
        if "thrown" in outcome:
            raise Error(outcome["thrown"])
        return json.loads(outcome["json"], object_hook=revive)

    def wait_for_function(self, expression, *, arg=None, timeout=60_000):
        wait_until(lambda: self.evaluate(expression, arg), timeout / 1000)

    def corner(self):
        """Where this frame's content starts in the page's viewport."""
        return (0, 0) if self.index is None else self.page.evaluate(FRAME_CORNER, self.index)

    def locator(self, selector):
        return Locator(self, selector)

    def click(self, selector):
        self.locator(selector).click()

    def hover(self, selector):
        self.locator(selector).hover()

    def focus(self, selector):
        self.locator(selector).focus()

    def text_content(self, selector):
        return self.locator(selector).text_content()


class Page(Frame):
    def __init__(self, context, session):
        super().__init__(self)
        self.context, self.session = context, session
        self.mouse, self.keyboard = Mouse(self), Keyboard(self)
        self.console_listeners = []

    def on(self, event, listener):
        """Uncaught errors arrive as console errors."""
        if event == "console":
            self.console_listeners.append(listener)

    def collect_messages(self):
        """They wait in each frame until something is evaluated there."""
        for frame in self.frames[1:]:
            frame.evaluate("0")

    def goto(self, url):
        self.collect_messages()
        self.send("/url", url=url)

    def reload(self):
        self.collect_messages()
        self.send("/refresh")

    @property
    def url(self):
        return self.send("/url", "GET")

    @property
    def frames(self):
        return [self, *(Frame(self, index) for index in range(self.evaluate("frames.length")))]

    def set_viewport_size(self, size):
        assert size["width"] >= 450, "The window's toolbar keeps it from being narrower."
        window = self.send("/window/rect", "GET")
        inner = self.evaluate("({ width: innerWidth, height: innerHeight })")
        self.send(
            "/window/rect", **{side: window[side] + size[side] - inner[side] for side in size}
        )
        fits = "({ width, height }) => innerWidth === width && innerHeight === height"
        self.wait_for_function(fits, arg=size, timeout=20_000)

    def wait_for_timeout(self, milliseconds):
        time.sleep(milliseconds / 1000)

    def screenshot(self, path=None):
        picture = base64.b64decode(self.send("/screenshot", "GET"))
        if path:
            Path(path).write_bytes(picture)
        return picture

    def is_closed(self):
        return self.session.driver.returncode is not None


class Context:
    """A browser of its own, with one page."""

    def __init__(self, browser, viewport, color_scheme="light"):
        self.browser = browser
        self.cleanup = browser.cleanup.enter_context(ExitStack())
        self.proxy = self.cleanup.enter_context(Proxy())
        self.add_init_script(LISTEN)
        # In this locale, navigator.language is "C", which Intl refuses.
        environment = {"GTK_THEME": f"Adwaita:{color_scheme}", "LC_ALL": "C.UTF-8"}
        environment |= browser.environment
        session = Session(browser.display, f"127.0.0.1:{self.proxy.server_port}", environment)
        self.cleanup.callback(session.close)
        self.page = Page(self, session)
        self.page.set_viewport_size(viewport)

    def new_page(self):
        return self.page

    def add_init_script(self, source):
        self.proxy.scripts.append(source)

    def on(self, event, listener):
        assert event == "request"
        self.proxy.on_request = lambda url: listener(SimpleNamespace(url=url))

    def close(self):
        with self.cleanup:
            if not self.page.is_closed():
                self.page.collect_messages()


class Browser:
    browser_type = SimpleNamespace(name="webkit")

    def __init__(self, environment):
        self.environment = environment
        self.cleanup = ExitStack()
        self.display = self.cleanup.enter_context(virtual_screen())

    def new_context(self, **options):
        return Context(self, **options)

    def close(self):
        self.cleanup.close()
