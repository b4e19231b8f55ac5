// Joins the page's messages to its fields. It runs in the worker, or in the page beside somebody
// else's Pyodide.

import { createPainter } from "../paint/index.js";
import { holdDuring } from "../runtime/watchdog.js";
import { Coasting } from "./coasting.js";
import { Handover } from "./handover.js";
import { Line } from "./line.js";
import { Player } from "./player.js";
import { Programs } from "./programs.js";
import { Python, READINGS } from "./python.js";

/**
 * @import { Call, Outcome, Reply, Report, Request, Update } from "../page/protocol.js"
 * @typedef {{ open: import("./handover.js").OpenEngine, baked: import("./loader/program.js").Sources | null }} Loader
 * @typedef {{ player: Player, engine: Handover, line: Line }} Field
 */

// A worker that opens a fifth WebGL context loses its oldest.
const MOST_WEBGL_CONTEXTS = 4;

export class Session {
  /** @type {Map<number, Field>} */
  #fields = new Map();
  /** @type {Map<number, Coasting>} */
  #coasting = new Map();
  #loader;
  #programs;
  #send;

  /** @param {Loader | undefined} loader @param {(reply: Reply) => void} send */
  constructor(loader, send) {
    this.#loader = loader;
    this.#send = send;
    this.python = new Python(send);
    this.#programs = new Programs(this.python, this.#fields, loader?.baked, send);
  }

  get hasKernels() {
    return this.#loader !== undefined;
  }

  /** @param {Request} request */
  async accept(request) {
    try {
      if (request.type === "frame") await this.#frame(JSON.parse(request.text));
      else if (request.type === "call") {
        const calling = this.#call(request);
        holdDuring(request.lock, calling);
        await calling;
      } else if (request.type === "ping") this.#send({ type: "pong" });
      else if (request.type === "canvas") this.#attach(request);
      else if (request.type === "halt") this.#coast({ field: request.field });
      else if (request.type === "close") this.#close(request.field);
      else if (request.type === "place")
        this.#fields.get(request.field)?.player.canvases.place(request.placements);
      else if (request.type === "atlas")
        this.#fields.get(request.field)?.player.canvases.setAtlas(request.atlas);
      else if (request.type === "expectModule") this.#programs.expectModule();
      else if (request.type === "module") this.#programs.takeModule(request.field, request.module);
    } catch (error) {
      this.#send({
        type: "crashed",
        who: "The field's worker",
        message: String(/** @type {Error} */ (error)?.message ?? error),
      });
    }
  }

  /** @param {Update[]} updates */
  async #frame(updates) {
    for (const update of updates) this.#coast(update);
    const started = performance.now();
    const players = updates.map(({ field }) => this.#fields.get(field)?.player);
    const reports = await Promise.all(players.map((player, i) => player?.frame(updates[i]) ?? []));
    const cost = performance.now() - started;
    players.forEach((player, i) => void (updates[i].now === undefined || player?.adapt(cost)));
    this.#send({ type: "frame", reports: reports.flat() });
  }

  /** Any frame from the page takes the clock back, and may hand it over again. @param {Update} update */
  #coast(update) {
    const { field, now, coast } = update;
    this.#coasting.get(field)?.stop();
    this.#coasting.delete(field);
    delete update.coast;
    if (!coast || now === undefined) return;
    const coasting = new Coasting(now, async (time) => {
      const [player, started] = [this.#fields.get(field)?.player, performance.now()];
      const reports = await player?.frame({ field, now: time });
      player?.adapt(performance.now() - started);
      if (reports?.length) this.#send({ type: "reports", reports });
      return player !== undefined;
    });
    this.#coasting.set(field, coasting);
  }

  /** @param {Request & { type: "call" }} request */
  async #call(request) {
    /** @type {Required<Call>} */
    const { method, args, update } = JSON.parse(request.text);
    if (method === "open") this.#add(update.field);
    const field = this.#fields.get(update.field);
    /** @type {Outcome} */
    let outcome = {
      error: { name: "PyfieldError", message: "pyfield: this field has been destroyed" },
      reports: [],
    };
    if (method === "run") outcome = await this.#programs.run(request, args.map(String), update);
    else if (field && method === "open") outcome = await this.#open(field, args, update);
    else if (field) outcome = await this.#serve(field, method, args, update);
    if (method === "stats" && outcome.result)
      Object.assign(outcome.result, { python: this.python.state });
    this.#send({ type: "result", call: request.call, ...outcome });
  }

  /** @type {(field: Field, args: unknown[], update: Update) => Promise<Outcome>} */
  async #open({ player, engine }, args, update) {
    const [programs, python] = [this.#programs, this.python];
    const isFresh = await programs.isBakeFresh;
    if (isFresh && !(programs.needPython && python.state === "ready"))
      engine.openEngine = this.#loader?.open;
    let outcome = engine.openEngine && (await player.call("open", args, update));
    // The user's Python may declare what an option names.
    if (!outcome || (outcome.error && programs.isWaiting)) {
      engine.openEngine = undefined;
      await python.want();
      if (python.failure) return { error: python.failure, reports: [] };
      await programs.beforeOpening(update.field);
      outcome = await player.call("open", args, update);
      await programs.runModule();
    } else if (programs.needPython) engine.takeOver();
    if (outcome.error) this.#close(update.field);
    return outcome;
  }

  /**
   * Calls keep their order. One that has to wait gives up its update at once, as frames go on.
   * @type {(field: Field, method: string, args: unknown[], update: Update) => Promise<Outcome>}
   */
  async #serve(field, method, args, update) {
    const { player, engine } = field;
    // A reading does not wait out a slow download.
    const isReading = READINGS.includes(method);
    if (method === "show" || (!engine.isEarly && !field.line.length))
      return player.call(method, args, update);
    const told = player.tell(update);
    const call = () => player.call(method, args, { field: update.field, keeps: true });
    const inPython = async () => {
      await engine.takeOver();
      return this.python.failure ? { error: this.python.failure, reports: [] } : call();
    };
    const attempt = async () => {
      this.#send({ type: "reports", reports: await told });
      if (method === "motion") return inPython();
      if (engine.awaitsPython && (method === "step" || isReading)) {
        const slow = isReading && !player.isPaused ? [this.python.whenSlow()] : [];
        await Promise.race([engine.takeOver(), ...slow]);
      }
      const wasIncomplete = engine.isIncomplete;
      const outcome = await call();
      const needsPython = outcome.error ? engine.awaitsPython : engine.isIncomplete > wasIncomplete;
      if (!needsPython) return outcome;
      this.#send({ type: "reports", reports: outcome.reports });
      return inPython();
    };
    return field.line.join(attempt);
  }

  /** @param {number} id */
  #add(id) {
    /** @param {boolean} unsettled */
    const onDone = async (unsettled) =>
      this.#send({ type: "reports", reports: await player.repaint(unsettled) });
    const engine = new Handover(id, this.python, this.#programs, onDone);
    const player = new Player(id, (job) => engine.do(job));
    this.#fields.set(id, { player, engine, line: new Line() });
  }

  /** @param {number} id */
  #close(id) {
    const { player, engine } = this.#fields.get(id) ?? {};
    this.#fields.delete(id);
    this.#coast({ field: id });
    player?.canvases.destroy();
    engine?.close();
    if (this.python.state === "ready") this.python.close(id);
  }

  /** @param {Request & { type: "canvas" }} request */
  #attach({ field, id, canvas, prefer }) {
    const canvases = this.#fields.get(field)?.player.canvases;
    canvases?.remove(id);
    const onGpu = [...this.#fields.values()].reduce(
      (sum, { player }) => sum + player.canvases.webGLContexts,
      0,
    );
    if (!canvases) return;
    const painter = createPainter(canvas, {
      prefer: onGpu < MOST_WEBGL_CONTEXTS ? prefer : "canvas2d",
      onLost: () => canvases.has(id, painter) && this.#send({ type: "lost", field }),
    });
    canvases.add(id, painter);
  }
}
