"""A browser tab holding a page with a field."""

import time
from contextlib import suppress
from typing import Any

from playwright.sync_api import BrowserContext, ConsoleMessage, Error

from pyfield.testing.page_scripts import (
    AWAIT_FIELD,
    AWAIT_PYTHON,
    CALL,
    END_FADES,
    START_PAUSED,
    THREE_FRAMES,
)

# Firefox waits this long for a worker to hand over its canvas, then leaves it out of a screenshot.
# That happens now and then to any canvas that is being painted.
FIREFOX_CANVAS_TIMEOUT_SECONDS = 10
SCREENSHOT_TRIES = 3


class FieldPage:
    """Drives a page's field, and records what the page logs and requests.

    `page` is the Playwright page. `field` is a selector that picks an element's field
    instead of the page's. Every call waits for the field to be ready.
    """

    def __init__(self, context: BrowserContext, field: str | None = None) -> None:
        self.field = field
        self.errors: list[str] = []
        self.warnings: list[str] = []
        self.requests: list[str] = []
        self.page = context.new_page()
        self.page.on("console", self._record)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        context.on("request", lambda request: self.requests.append(request.url))

    def _record(self, message: ConsoleMessage) -> None:
        if message.type == "error":
            self.errors.append(message.text)
        elif message.type == "warning":
            self.warnings.append(message.text)

    def open_paused(self, url: str) -> None:
        """Load a page and wait for its field, which takes no step until asked."""
        self.page.add_init_script(START_PAUSED)
        self.page.goto(url)
        self.page.evaluate(AWAIT_FIELD, self.field)
        self.pause()
        self.page.evaluate(AWAIT_PYTHON)
        self.step(0)

    def call(self, method: str, *arguments: Any) -> Any:
        """Call a method of the field's JavaScript handle and give its result."""
        return self.page.evaluate(CALL, [self.field, method, list(arguments)])

    def pause(self) -> None:
        self.call("pause")

    def resume(self) -> None:
        self.call("resume")

    def step(self, steps: int = 1) -> None:
        self.call("step", steps)

    def set(self, **options: Any) -> None:
        self.call("set", options)

    def snapshot(self) -> Any:
        """Lists x, y, vx and vy, and `bodies`, in which each element appears as its id."""
        return self.call("snapshot")

    def stats(self) -> Any:
        return self.call("stats")

    def run_python(self, source: str) -> Any:
        return self.call("runPython", source)

    def screenshot(self, **options: Any) -> bytes:
        """Playwright's screenshot, once what the fields have painted is fully on screen."""
        self.page.evaluate(END_FADES)
        browser = self.page.context.browser
        name = browser and browser.browser_type.name
        # Chromium shows a worker's picture only at that worker's next frame.
        if name == "chromium":
            for worker in self.page.workers:
                with suppress(Error):  # It may have just been ended.
                    worker.evaluate(THREE_FRAMES)
        self.page.evaluate(THREE_FRAMES)
        for _ in range(SCREENSHOT_TRIES):
            start = time.monotonic()
            picture = self.page.screenshot(**options)
            if name != "firefox" or time.monotonic() - start < FIREFOX_CANVAS_TIMEOUT_SECONDS:
                break
        return picture

    def close(self) -> None:
        self.page.context.close()
