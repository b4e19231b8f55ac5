"""One booted page that many tests redress, and ways to judge what it shows."""

import io

import numpy as np
from PIL import Image

TAG = '<script src="pyfield/pyfield.js" {} defer></script>'
WIDTH, HEIGHT = 1000, 700

# Counts what the page asks of the browser, and lets a test stand in for the display.
SPIES = """
window.spy = { frames: 0, inFlight: 0, mostInFlight: 0, listeners: [], workers: [], ticks: null };
const RealWorker = Worker;
window.Worker = class extends RealWorker {
  constructor(...args) {
    super(...args);
    spy.workers.push(this);
    spy.inFlight = 0;
    this.addEventListener("message", ({ data }) => data.type === "frame" && spy.inFlight--);
  }
  postMessage(message, transfer) {
    if (message.type === "frame") {
      spy.frames++;
      spy.mostInFlight = Math.max(spy.mostInFlight, ++spy.inFlight);
    }
    super.postMessage(message, transfer);
  }
};
const listen = EventTarget.prototype.addEventListener;
EventTarget.prototype.addEventListener = function (type, listener, options) {
  if (new Error().stack.includes("/pyfield/")) spy.listeners.push([type, !!options?.passive]);
  listen.call(this, type, listener, options);
};
const realFrame = requestAnimationFrame.bind(window);
window.requestAnimationFrame = (tick) => (spy.ticks ? spy.ticks.push(tick) : realFrame(tick));
window.canvasesIn = (root) =>
  [root, ...root.querySelectorAll("*")].flatMap((element) =>
    element.localName === "canvas"
      ? [element]
      : [...(element.shadowRoot?.children ?? [])].flatMap(canvasesIn),
  );
window.sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
window.afterFrames = async (count) => {
  while (count--) await new Promise(realFrame);
};
window.until = async (condition) => {
  for (const start = performance.now(); !(await condition()); await sleep(10)) {
    if (performance.now() - start > 20000) throw new Error(`never true: ${condition}`);
  }
};
"""

SHOW = """async ([html, css, options]) => {
  window.field?.destroy();
  for (const other of window.others?.splice(0) ?? []) other.destroy();
  window.others = [];
  const body = document.createElement("body");
  body.setHTMLUnsafe(html);
  document.body.replaceWith(body);
  document.documentElement.removeAttribute("class");
  document.querySelector("style").textContent = `body { margin: 0 } ${css}`;
  scrollTo(0, 0);
  window.field = options && (await pyfield.mount(document.body, options));
}"""


def document(body="", tag="", css=""):
    return f"<!doctype html><style>{css}</style>{TAG.format(tag)}<body>{body}</body>"


def box(left, top, width=40, height=40, more=""):
    """A style attribute that puts an element there."""
    place = f"left:{left}px;top:{top}px;width:{width}px;height:{height}px"
    return f'style="position:absolute;{place};{more}"'


def rect(x, y, width=40, height=40):
    return {"x": x, "y": y, "width": width, "height": height}


def screenshot(tab):
    return np.asarray(Image.open(io.BytesIO(tab.screenshot())).convert("RGB")).astype(int)


def ink(pixels, background=(255, 255, 255)):
    """Where the picture clearly differs from the background."""
    return np.abs(pixels - background).max(axis=2) > 24


def share_near(mask, x, y, radius):
    rows, columns = np.indices(mask.shape)
    return mask[np.hypot(columns - x, rows - y) < radius].mean()


class Stage:
    def __init__(self, open_page, runtime="eager", **context):
        tag = f'data-manual data-runtime="{runtime}"'
        self.tab = open_page(document(tag=tag), init_script=SPIES, **context)
        self.tab.field = "body"
        self.page = self.tab.page

    def show(self, html="", css="", *, mount=True, **options):
        """Replace the page and give it a field, `field` in scripts: paused and calm by default."""
        calm = {"paused": True, "formation": "none", "count": 300, "adaptive": False}
        self.page.mouse.move(WIDTH - 1, HEIGHT - 1)
        self.tab.warnings.clear()
        self.page.evaluate(SHOW, [html, css, calm | options if mount else None])

    def js(self, script, argument=None):
        """Run the body of an async function; its argument is `given`."""
        return self.page.evaluate(f"async (given) => {{ {script} }}", argument)

    def python(self, source):
        return self.tab.run_python(source)

    def failure(self, expression):
        """The error that a promise rejects with."""
        return self.js(
            f"return {expression}.then(() => null, (e) => ({{...e, message: e.message}}))"
        )

    def bodies(self):
        return {body["element"]: body for body in self.tab.snapshot()["bodies"]}

    def particles(self):
        state = self.tab.snapshot()
        return tuple(np.array(state[name]) for name in ("x", "y", "vx", "vy"))

    def pixels(self):
        return screenshot(self.tab)

    def frames_sent_in(self, milliseconds):
        return self.js(
            "const before = spy.frames; await sleep(given); return spy.frames - before",
            milliseconds,
        )
