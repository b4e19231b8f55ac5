"""The mouse, the keyboard and elements, with Playwright's names."""

import json
from uuid import uuid4

from tests.browser.webkit.driver import wait_until

# WebDriver gives each named key a character for private use.
KEYS = {
    "Backspace": "\ue003",
    "Tab": "\ue004",
    "Enter": "\ue007",
    "Shift": "\ue008",
    "Control": "\ue009",
    "ControlOrMeta": "\ue009",
    "Escape": "\ue00c",
    "Space": " ",
    "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
}
BOX = """(element) => {
  const { x, y, width, height } = element.getBoundingClientRect();
  return element.checkVisibility() ? { x, y, width, height } : null;
}"""


def perform(frame, kind, *actions, device=None):
    frame.send("/actions", actions=[{"type": kind, "id": device or kind, "actions": actions}])


class Mouse:
    def __init__(self, frame):
        self.frame, self.x, self.y = frame, 0, 0

    def move(self, x, y, steps=1):
        for step in range(1, steps + 1):
            share = step / steps
            at = {
                "x": round(self.x + share * (x - self.x)),
                "y": round(self.y + share * (y - self.y)),
            }
            perform(self.frame, "pointer", {"type": "pointerMove", **at})
        self.x, self.y = round(x), round(y)

    def down(self):
        perform(self.frame, "pointer", {"type": "pointerDown", "button": 0})

    def up(self):
        perform(self.frame, "pointer", {"type": "pointerUp", "button": 0})

    def click(self, x, y):
        self.move(x, y)
        self.down()
        self.up()

    def wheel(self, across, down):
        turn = {"type": "scroll", "x": self.x, "y": self.y, "deltaX": across, "deltaY": down}
        # WebKit takes a wheel's delta for its position, so each turn needs a new wheel.
        perform(self.frame, "wheel", turn, device=str(uuid4()))


class Keyboard:
    def __init__(self, frame):
        self.frame = frame

    def press(self, combination):
        keys = [KEYS.get(key, key) for key in combination.split("+")]
        downs = [{"type": "keyDown", "value": key} for key in keys]
        ups = [{"type": "keyUp", "value": key} for key in reversed(keys)]
        perform(self.frame, "key", *downs, *ups)

    def type(self, text):
        for character in text:
            self.press(character)


class Locator:
    """One match of a CSS selector. What needs the element waits until there is one."""

    def __init__(self, frame, selector, index=0):
        self.frame, self.selector, self.index = frame, selector, index

    @property
    def first(self):
        return self.nth(0)

    def nth(self, index):
        return Locator(self.frame, self.selector, index)

    def all(self):
        return [self.nth(index) for index in range(self.count())]

    def count(self):
        return self.frame.evaluate("(css) => document.querySelectorAll(css).length", self.selector)

    def evaluate(self, function, argument=None):
        wait_until(lambda: self.count() > self.index)
        element = f"document.querySelectorAll({json.dumps(self.selector)})[{self.index}]"
        return self.frame.evaluate(f"(given) => ({function})({element}, given)", argument)

    def inner_text(self):
        return self.evaluate("(element) => element.innerText")

    def text_content(self):
        return self.evaluate("(element) => element.textContent")

    def get_attribute(self, name):
        return self.evaluate("(element, name) => element.getAttribute(name)", name)

    def bounding_box(self):
        """In the viewport of the element's own frame."""
        return self.evaluate(BOX)

    def focus(self):
        self.evaluate("(element) => element.focus()")

    def hover(self):
        wait_until(self.bounding_box)
        self.evaluate("(element) => element.scrollIntoViewIfNeeded()")
        box = self.bounding_box()
        x, y = self.frame.corner()
        mouse = self.frame.page.mouse
        mouse.move(x + box["x"] + box["width"] / 2, y + box["y"] + box["height"] / 2)
        return mouse

    def click(self):
        mouse = self.hover()
        mouse.down()
        mouse.up()
