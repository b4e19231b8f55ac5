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

// Each request costs JupyterLab more than a frame does, so one request allows many frames: as many
// as have come lately, which keeps the queue short on a slow line.
const RECENT_MS = 400;
const FEWEST_FRAMES = 3;
// The pointer is sent no more often than this.
const SHORTEST_GAP_MS = 30;
// A reconnection loses what was under way.
const ANSWER_LOST_MS = 2000;
// New text has the browser lay out and paint the notebook again.
const STATUS_EVERY_MS = 500;
// The saved picture is taken once a change has had time to show.
const STILL_DELAY_MS = 3000;

/** @param {{ model: Model, el: HTMLElement }} context */
function render({ model, el }) {
  const panel = createPanel(model.get("_still_name"));
  const screen = new Screen(panel.stage, model.get("_size"), refresh);
  const pointer = new Pointer(panel.stage, screen, refresh);
  let hasKernel = true;
  let isVisible = false;
  let isStale = true;
  let steps = 0;
  let sentPointer = pointer.state;
  /** The numbers of the latest frame, and of the last one that was asked for. */
  let [latest, until] = [0, 0];
  /** @type {number[]} when the recent frames came */
  let arrivals = [];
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
    if (time - askedAt < SHORTEST_GAP_MS) return;
    isStale ||= time - Math.max(askedAt, arrivals.at(-1) ?? 0) > ANSWER_LOST_MS;
    const ahead = isPlaying ? Math.max(FEWEST_FRAMES, arrivals.length) : 0;
    if (!isStale && pointer.state === sentPointer && until - latest > ahead / 2) return;
    [until, sentPointer, askedAt] = [latest + ahead, pointer.state, time];
    const input = { steps, pointer: sentPointer, drag: pointer.takeDrag() };
    send({ type: "frames", until, refresh: isStale, ...input });
    [isStale, steps] = [false, 0];
  }

  /** @param {any} message @param {DataView[]} buffers */
  function receive(message, buffers) {
    const now = performance.now();
    if (message.note) panel.setNote(message.note);
    if (message.type === "changed") {
      stillAt = now + STILL_DELAY_MS;
      panel.setNote("");
      refresh();
    } else if (message.type === "busy") {
      panel.setStatus("Waiting for the cell that is running");
    } else if (message.type === "frame") {
      latest = message.number;
      arrivals = [...arrivals.filter((time) => now - time < RECENT_MS), now];
      if (model.get("paused") || now > statusAt) {
        panel.setStatus(message.status);
        statusAt = now + STATUS_EVERY_MS;
      }
      screen.paint(message, buffers[0]);
      const isDue = model.get("paused") || now > stillAt;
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
    refresh();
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
    send({ type: "hidden" });
    screen.destroy();
    panel.element.remove();
  };
}

export default { render };
