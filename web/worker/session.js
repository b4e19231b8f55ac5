// Joins the page's messages to Python and to the painters. It runs in the worker, or in the page
// beside somebody else's Pyodide.

import { Canvases } from "./canvases.js";
import { resolveUrlsAgainst } from "./relative-urls.js";

/**
 * @import { Outcome, Reply, Report, Request } from "../page/protocol.js"
 *
 * @typedef {object} Bridge pyfield.browser.bridge.Bridge
 * @property {(text: string) => Report[]} frame
 * @property {(text: string) => Outcome} call
 * @property {(text: string, prepared: Promise<void>, starting: () => void, write: Write,
 *   program?: import("../page/protocol.js").Program) => Promise<Outcome>} run
 * @property {(field: number, canvases: Canvases) => void} attach
 * @property {(field: number) => void} close
 *
 * @typedef {(text: string, stream: "stdout" | "stderr") => void} Write
 */

// A worker that opens a fifth WebGL context loses its oldest.
const MOST_WEBGL_CONTEXTS = 4;

/**
 * @param {Bridge} bridge
 * @param {(source: string) => Promise<void>} prepareFor fetches what a user's Python imports
 * @param {(reply: Reply) => void} send
 * @returns {(request: Request) => void}
 */
export function createSession(bridge, prepareFor, send) {
  /** @type {Map<number, Canvases>} by field */
  const fields = new Map();
  /** @type {Promise<void>} the latest program has run up to its end or its first `await` */
  let programStarted = Promise.resolve();
  let line = Promise.resolve();
  let inLine = 0;

  /** @param {Request & { type: "canvas" }} request */
  function attach({ field, id, canvas, prefer }) {
    const canvases = fields.get(field) ?? new Canvases();
    canvases.remove(id);
    const onGpu = [...fields.values()].reduce((sum, each) => sum + each.webGLContexts, 0);
    const onLost = () => send({ type: "lost", field });
    canvases.add(id, canvas, onGpu < MOST_WEBGL_CONTEXTS ? prefer : "canvas2d", onLost);
    if (!fields.has(field)) bridge.attach(field, canvases);
    fields.set(field, canvases);
  }

  /** @param {Request & { type: "call" }} request */
  async function answer({ call, text, source, program }) {
    if (source === undefined) return send({ type: "result", call, ...bridge.call(text) });
    if (program) resolveUrlsAgainst(program.base);
    let starting = () => {};
    programStarted = new Promise((resolve) => (starting = resolve));
    /** @type {Write} */
    const write = (text, stream) => send({ type: "output", call, text, stream });
    const outcome = await bridge.run(text, prepareFor(source), starting, write, program);
    starting(); // It may have failed before that.
    send({ type: "result", call, ...outcome });
  }

  /** @param {Request} request */
  async function handle(request) {
    try {
      if (request.type === "frame") send({ type: "frame", reports: bridge.frame(request.text) });
      else if (request.type === "call") await answer(request);
      else if (request.type === "canvas") attach(request);
      else if (request.type === "place") fields.get(request.field)?.place(request.placements);
      else if (request.type === "close") {
        bridge.close(request.field);
        fields.get(request.field)?.destroy();
        fields.delete(request.field);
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
    if (["frame", "place"].includes(request.type) && !inLine) return void handle(request);
    inLine++;
    line = line.then(async () => {
      await programStarted;
      inLine--;
      handle(request);
    });
  };
}
