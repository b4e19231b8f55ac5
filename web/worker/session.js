// Joins the page's messages to Python and to the painters. It runs in the worker, or in the page
// beside somebody else's Pyodide.

import { createPainter } from "../paint/index.js";

/**
 * @import { Outcome, Reply, Report, Request } from "../page/protocol.js"
 *
 * @typedef {object} Bridge pyfield.browser.bridge.Bridge
 * @property {(text: string) => Report[]} frame
 * @property {(text: string) => Outcome} call
 * @property {(text: string, prepared: Promise<void>, starting: () => void, write: Write)
 *   => Promise<Outcome>} run
 * @property {(field: number, painter: unknown) => void} attach
 * @property {(field: number) => void} close
 *
 * @typedef {(text: string, stream: "stdout" | "stderr") => void} Write
 */

// Browsers drop the oldest WebGL context when there are about sixteen.
const MOST_WEBGL_PAINTERS = 8;

/**
 * @param {Bridge} bridge
 * @param {(source: string) => Promise<void>} prepareFor fetches what a user's Python imports
 * @param {(reply: Reply) => void} send
 * @returns {(request: Request) => void}
 */
export function createSession(bridge, prepareFor, send) {
  /** @type {Map<number, ReturnType<typeof createPainter>>} */
  const painters = new Map();
  /** @type {Promise<void>} the latest program has run up to its end or its first `await` */
  let programStarted = Promise.resolve();
  let line = Promise.resolve();
  let inLine = 0;

  /** @param {number} field */
  function release(field) {
    const painter = painters.get(field);
    painters.delete(field);
    painter?.destroy();
  }

  /** @param {Request & { type: "canvas" }} request */
  function attach({ field, canvas, prefer }) {
    release(field);
    const onGpu = [...painters.values()].filter(({ name }) => name === "webgl2").length;
    const painter = createPainter(canvas, {
      prefer: onGpu < MOST_WEBGL_PAINTERS ? prefer : "canvas2d",
      onLost: () => painters.get(field) === painter && send({ type: "lost", field }),
    });
    painters.set(field, painter);
    bridge.attach(field, painter);
  }

  /** @param {Request & { type: "call" }} request */
  async function answer({ call, text, source }) {
    if (source === undefined) return send({ type: "result", call, ...bridge.call(text) });
    let starting = () => {};
    programStarted = new Promise((resolve) => (starting = resolve));
    /** @type {Write} */
    const write = (text, stream) => send({ type: "output", call, text, stream });
    const outcome = await bridge.run(text, prepareFor(source), starting, write);
    starting(); // It may have failed before that.
    send({ type: "result", call, ...outcome });
  }

  /** @param {Request} request */
  async function handle(request) {
    try {
      if (request.type === "frame") send({ type: "frame", reports: bridge.frame(request.text) });
      else if (request.type === "call") await answer(request);
      else if (request.type === "canvas") attach(request);
      else if (request.type === "close") {
        bridge.close(request.field);
        release(request.field);
      }
    } catch (error) {
      // Python catches its own errors, so one that gets here has broken the interpreter.
      const lines = String(/** @type {Error} */ (error)?.message ?? error)
        .trim()
        .split("\n");
      send({ type: "crashed", message: lines.at(-1) ?? "" });
    }
  }

  // Calls keep their order, so they wait for a program that is still fetching its imports. Frames
  // go on meanwhile, unless they would overtake the update that a waiting call carries.
  return (request) => {
    if (request.type === "frame" && !inLine) return void handle(request);
    inLine++;
    line = line.then(async () => {
      await programStarted;
      inLine--;
      handle(request);
    });
  };
}
