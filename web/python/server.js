// Passes messages to Python, in order. It runs in Python's worker, or in the page beside somebody
// else's Pyodide.

import { holdDuring } from "../runtime/watchdog.js";
import { Line } from "../worker/line.js";
import { Gpus } from "./gpus.js";
import { resolveUrlsAgainst } from "./relative-urls.js";

/**
 * @import { Answered, FromPython, Run, ToPython } from "./messages.js"
 *
 * @typedef {object} Bridge pyfield.browser.bridge.Bridge
 * @property {(text: string, silent: boolean, arrays?: object) => Answered["answer"]} work
 * @property {(run: Run, prepared: Promise<void>, starting: () => void, write: Write)
 *   => Promise<Answered["answer"]>} run
 * @property {(field: number) => void} close
 * @property {(field: number, port: object, screens: object) => void} use_gpu
 * @property {(field: number, reason: string) => void} refuse_gpu
 *
 * @typedef {(text: string, stream: "stdout" | "stderr") => void} Write
 */

/**
 * @param {Bridge} bridge
 * @param {(source: string) => Promise<void>} prepareFor fetches what a user's Python imports
 * @param {(message: FromPython, transfer?: Transferable[]) => void} send
 * @param {import("./gpus.js").Means} [means] none on the page's own thread, which a GPU would hold up
 * @returns {(message: ToPython) => void}
 */
export function serve(bridge, prepareFor, send, means) {
  const [line, gpus] = [new Line(), new Gpus(bridge, means)];
  /** @type {Map<number, () => void>} */
  const releases = new Map();

  /** Python catches its own errors, so one that gets here has broken the interpreter. @param {any} error */
  function crash(error) {
    const lines = String(error?.message ?? error)
      .trim()
      .split("\n");
    send({ type: "crashed", who: "Python", message: lines.at(-1) ?? "" });
  }

  /** @param {number} id @param {Answered["answer"]} [answer] */
  function reply(id, answer) {
    releases.get(id)?.();
    releases.delete(id);
    const buffers = answer?.pictures?.map(({ bytes }) => bytes.buffer) ?? [];
    send({ type: "answer", id, answer }, [
      ...buffers,
      ...(answer?.painted?.pictures.values() ?? []),
    ]);
  }

  /** Resolves when it has run up to its end or its first `await`. @param {number} id @param {Run} run */
  function start(id, run) {
    if (run.base) resolveUrlsAgainst(run.base);
    /** @type {Write} */
    const write = (text, stream) => send({ type: "output", call: run.call ?? 0, text, stream });
    return new Promise((resolve) => {
      const starting = () => resolve(null);
      const running = Promise.resolve(bridge.run(run, prepareFor(run.source), starting, write));
      running
        .then((answer) => reply(id, answer))
        .catch(crash)
        .finally(starting);
    });
  }

  /** @param {ToPython} message */
  async function handle({
    id,
    text,
    field = 0,
    layout,
    silent = false,
    arrays,
    prepare,
    run,
    close,
  }) {
    if (text) reply(id, await gpus.around(field, layout, () => bridge.work(text, silent, arrays)));
    else if (run) await start(id, run);
    else if (close) reply(id, void gpus.close(close));
    // A failure shows when the program asks for the same files.
    else
      prepareFor(prepare ?? "")
        .catch(() => {})
        .then(() => reply(id));
  }

  return (message) => {
    const { id, lock } = message;
    if (!id) return reply(id);
    if (lock) holdDuring(lock, new Promise((resolve) => releases.set(id, () => resolve(null))));
    line.join(() => handle(message)).catch(crash);
  };
}
