"""Real touch events, which go through Chromium's own recognition of gestures."""


class Finger:
    def __init__(self, page):
        self.page, self.device = page, page.context.new_cdp_session(page)

    def swipe(self, x, y, dx, dy):
        """It stays down until `lift`."""
        for i in range(11):
            point = {"x": x + dx * i / 10, "y": y + dy * i / 10}
            kind = "touchMove" if i else "touchStart"
            self.device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        self.page.evaluate("new Promise(requestAnimationFrame)")
        return self

    def lift(self):
        self.device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
