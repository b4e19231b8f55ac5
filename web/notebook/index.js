// The notebook's view, as an anywidget module. It asks the kernel for frames, and paints them.

import { createPanel } from "./panel.js";
import { Pointer } from "./pointer.js";
import { Screen } from "./screen.js";

/**
 * @typedef {object} Model
 * @property {(name: string) => any} get
 * @property {(name: string, value: unknown) => void} set
 * @property {() => void} save_changes
 * @property {(event: string, listener: (...args: any[]) => void) => void} on
 * @property {(event: string, listener: (...args: any[]) => void) => void} off
 * @property {(content: object, callbacks?: undefined, buffers?: ArrayBuffer[]) => void} send
 */

// A second request lets the kernel work while the first picture is on its way.
const MOST_REQUESTS = 2;
// A field has 60 steps a second, so a faster display would only ask for the same picture again.
const SHORTEST_GAP_MS = 12;
// A reconnection loses the answers that were under way.
const ANSWER_LOST_MS = 5000;
// New text has the browser lay out and paint the notebook again.
const STATUS_EVERY_MS = 500;
// The saved picture is taken once a change has had time to show.
const STILL_DELAY_MS = 3000;

/** @param {{ model: Model, el: HTMLElement }} context */
function render({ model, el }) {
  const view = Math.random();
  const panel = createPanel(model.get("_still_name"));
  const screen = new Screen(panel.stage, model.get("_size"), refresh);
  const pointer = new Pointer(panel.stage, screen, refresh);
  let hasKernel = true;
  let isVisible = false;
  let isStale = true;
  let steps = 0;
  let requests = 0;
  let askedAt = 0;
  let statusAt = 0;
  let stillAt = performance.now() + STILL_DELAY_MS;
  let isAwake = false;

  /** @type {Model["send"]} */
  function send(...message) {
    try {
      model.send(...message);
    } catch {
      // JupyterLab throws once the kernel has been restarted or shut down.
      hasKernel = false;
      panel.end("The kernel has stopped. Run the cell again to play.");
    }
  }

  function wake() {
    if (!isAwake) requestAnimationFrame(tick);
    isAwake = true;
  }

  function refresh() {
    isStale = true;
    wake();
  }

  /** @param {number} time */
  function tick(time) {
    isAwake = false;
    const isPlaying = !model.get("paused");
    if (!hasKernel || !isVisible || !(isPlaying || isStale)) return;
    wake();
    if (time - askedAt > ANSWER_LOST_MS) requests = 0;
    if (requests >= MOST_REQUESTS || time - askedAt < SHORTEST_GAP_MS) return;
    const motion = isPlaying && { now: performance.timeOrigin + time, pointer: pointer.state };
    send({ type: "frame", view, steps, drag: pointer.takeDrag(), ...motion });
    [isStale, steps, askedAt] = [false, 0, time];
    requests++;
  }

  /** @param {any} message @param {DataView[]} buffers */
  function receive(message, buffers) {
    if (message.type === "changed") {
      stillAt = performance.now() + STILL_DELAY_MS;
      panel.setNote("");
      return refresh();
    }
    if (message.view !== view) return;
    requests = Math.max(0, requests - 1);
    if (message.note) panel.setNote(message.note);
    if (message.type === "busy") {
      panel.setStatus("Waiting for the cell that is running");
      refresh();
    } else if (message.type === "frame") {
      if (model.get("paused") || performance.now() > statusAt) {
        panel.setStatus(message.status);
        statusAt = performance.now() + STATUS_EVERY_MS;
      }
      screen.paint(message, buffers[0]);
      const isDue = model.get("paused") || performance.now() > stillAt;
      if (isDue && stillAt < Infinity) keepStill(message.stillScale);
    }
  }

  /** @param {number} scale */
  async function keepStill(scale) {
    stillAt = Infinity;
    send({ type: "still" }, undefined, [await screen.toPng(scale)]);
  }

  /** @param {boolean} paused */
  function setPaused(paused) {
    model.set("paused", paused);
    model.save_changes();
  }

  function showPaused() {
    panel.setPaused(model.get("paused"));
    stillAt = performance.now() + STILL_DELAY_MS;
    refresh();
  }

  const showShapes = () => screen.setShapes(model.get("_shapes"), panel.setNote);

  panel.toggle.onclick = () => setPaused(!model.get("paused"));
  panel.step.onclick = () => {
    setPaused(true);
    steps++;
    showPaused();
  };
  const observer = new IntersectionObserver((entries) => {
    isVisible = entries[entries.length - 1].isIntersecting;
    wake();
  });
  observer.observe(panel.stage);
  model.on("msg:custom", receive);
  model.on("change:paused", showPaused);
  model.on("change:_shapes", showShapes);
  showShapes();
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) setPaused(true);
  showPaused();
  el.append(panel.element);

  return () => {
    isVisible = false;
    observer.disconnect();
    model.off("msg:custom", receive);
    model.off("change:paused", showPaused);
    model.off("change:_shapes", showShapes);
    if (pointer.state) send({ type: "left" });
    screen.destroy();
    panel.element.remove();
  };
}

export default { render };
