// One field as the page sees it: its life, its calls and what it does with reports.

import { Canvases } from "../canvases/canvases.js";
import { Hold } from "../canvases/hold.js";
import { whyUnseen } from "../canvases/unseen.js";
import { Bodies } from "../observe/bodies.js";
import { Chapters } from "../observe/chapters.js";
import { withPrefix } from "../observe/markup.js";
import { FieldOptions } from "../observe/options.js";
import { hasAny } from "../observe/roles.js";
import { Shapes } from "../observe/shapes.js";
import { Confetti } from "./confetti.js";
import { Motion } from "./motion.js";
import { Pace } from "./pace.js";
import { hasNews, Updates } from "./updates.js";

/**
 * @import { Activity, Options, Report, Settings } from "../protocol.js"
 * @typedef {{ measure?: boolean, onOutput?: import("./link.js").OnOutput }} How
 *
 * @typedef {object} Host what the page lends to its fields
 * @property {Pick<import("./runtime.js").Runtime, "link" | "sharesPython">} runtime
 * @property {Pick<import("./loop.js").Loop, "wake" | "wakeSoon">} loop
 * @property {Pick<import("../observe/watcher.js").Watcher, "quietly" | "sweep">} watcher
 * @property {Pick<import("../api/pause-buttons.js").PauseButtons, "isStill" | "requested" | "show">} pause
 * @property {import("../observe/input.js").Input} input
 * @property {import("../ports.js").Warn} warn
 * @property {() => void} reconcile brings the fields and their bodies in line with the document
 */

// Splash screens and loading overlays get this long to go away.
const UNSEEN_CHECK_DELAY_MS = 1500;

let lastId = 0;

export class Field {
  id = ++lastId;
  isLive = false;
  isClosed = false;
  isForConfetti = false;
  /** Whether it has elements that throw or move, which show whatever covers the field. */
  hasEffects = false;
  /** @type {Settings} until the worker has read the options */
  settings = /** @type {Settings} */ ({ paused: false });
  /** @type {Activity} */
  activity = { bursting: false, resting: false };
  chapters = new Chapters();
  /** @type {Promise<void>} */
  #opened = Promise.resolve();
  /** @type {Promise<unknown> | undefined} set while a call waits, which later ones must not pass */
  #queue;
  /** @type {Promise<void> | undefined} */
  #atlas;
  /** @type {Promise<import("../../effects/index.js").Effects> | undefined} */
  #effects;
  /** @type {import("../../effects/groups.js").Groups | undefined} */
  #groups;
  #unseenTimer = 0;
  #host;
  #shapes;
  #hold;
  #pace;

  /**
   * @param {Host} host
   * @param {HTMLElement | null} container
   * @param {Options} given by a script
   * @param {Element | undefined} tag the script tag, for the page's field
   */
  constructor(host, container, given, tag) {
    const { loop, warn, input, pause } = host;
    const { wake } = loop;
    /** @type {import("../ports.js").Send} */
    const send = (message) => host.runtime.link.send(message);
    this.#host = host;
    this.container = container;
    /** Whether the field lives and dies with its data-field attribute. */
    this.isDeclared = container !== null && hasAny(container, ["field"]);
    this.paused = pause.requested;
    const options = new FieldOptions(container, tag, given);
    const shapes = new Shapes(this, { warn, wake });
    const bodies = new Bodies({ shapes, input, warn, wakeSoon: loop.wakeSoon });
    const changed = () => {
      wake();
      this.#checkUnseenLater();
    };
    const canvases = new Canvases(this, { bodies, send, changed });
    const hold = new Hold(canvases.main, {
      anchors: () => bodies.acting(),
      isAnchoredToPage: () => this.settings.anchor === "page",
      wake,
    });
    const motion = new Motion(this, {
      container,
      frame: () => canvases.main.measure(),
      takesClicks: () => this.takesClicks,
      reducedMotion: () => pause.isStill,
      call: (method, ...args) => this.call("motion", [method, args]),
      warn: (message, element) => warn(withPrefix(message), element),
      wake,
    });
    const { chapters } = this;
    const parts = { options, chapters, bodies, motion, canvases, hold };
    this.updates = new Updates(this, parts, host);
    this.confetti = new Confetti(this, {
      call: (method, args, measure) => this.call(method, args, { measure }),
      whenOpen: () => this.whenOpen(),
      resolve: options.resolve,
      repaint: () => this.updates.repaintSoon(),
      canvases,
    });
    this.options = options;
    this.bodies = bodies;
    this.canvases = canvases;
    this.motion = motion;
    this.#shapes = shapes;
    this.#hold = hold;
    this.#pace = new Pace(this, send, loop.wakeSoon);
  }

  get isStopped() {
    return this.paused || this.#host.pause.isStill;
  }

  get isMoving() {
    return this.isLive && this.canvases.main.onScreen && !this.isStopped;
  }

  /** A click can come before the observers have seen a field that has just opened or scrolled in. */
  get takesClicks() {
    return this.isMoving || (this.isLive && !this.isStopped && this.canvases.main.isInViewport());
  }

  /** Whether frames go on without anything happening in the page. */
  get wantsFrames() {
    const mayChange = !this.activity.resting || this.#host.runtime.sharesPython;
    return this.isMoving && !this.#pace.isCoasting && mayChange;
  }

  /**
   * Create the field in the worker: at first, and after each restart.
   * @param {boolean} isOneOfMany opening forces a layout, so a crowd of fields takes a task each
   */
  open(isOneOfMany) {
    this.suspend();
    const { runtime, reconcile, pause, loop } = this.#host;
    const { link } = runtime;
    const { canvases, updates, motion } = this;
    this.#opened = link.up.then(async () => {
      if (isOneOfMany) await new Promise((resolve) => setTimeout(resolve));
      this.#refuseIfClosed();
      await link.call("open", [this.options.restart()], () => updates.opening());
      reconcile();
      await motion.load();
      this.#refuseIfClosed();
      if (link.isClosed) return;
      canvases.attach(this.settings.painter);
      this.bodies.reset();
      motion.attached?.reset();
      this.isLive = true;
      await link.call("show", [canvases.main.isInViewport()], () => updates.forCall("show"));
      canvases.show(!pause.isStill);
      this.#checkUnseenLater();
      loop.wake();
      // Python places moving elements, so they have no first frame without it. This waits for it.
      if (motion.elements.length) await this.#send("stats", []);
    });
    return this.#opened.catch((error) => {
      if (!this.isClosed) throw error;
    });
  }

  /** Their code is fetched when a page first uses one. */
  effects() {
    const { warn, loop } = this.#host;
    this.#effects ??= import("../../effects/index.js").then(({ Effects }) => {
      const effects = new Effects(this, { warn, wake: loop.wake });
      this.#groups = effects.groups;
      return effects;
    });
    return this.#effects;
  }

  /** Wait until the field is open, through any restarts on the way. */
  async whenOpen() {
    for (let awaited; awaited !== this.#opened; ) {
      awaited = this.#opened;
      try {
        await awaited;
      } catch (error) {
        if (awaited === this.#opened) throw error;
      }
    }
    this.#refuseIfClosed();
  }

  /** Leave the page as it was, while there is no worker to run this field. */
  suspend() {
    this.isLive = false;
    this.#pace.interrupt();
    this.activity = { bursting: false, resting: false };
    this.confetti.end();
    this.#groups?.reset();
    this.#hold.release();
    this.canvases.remove();
    this.bodies.feedback.clearAll();
  }

  close() {
    this.isClosed = true;
    this.suspend();
    clearTimeout(this.#unseenTimer);
    this.bodies.setElements([]);
    this.motion.destroy();
    this.#host.runtime.link.send({ type: "close", field: this.id });
  }

  /**
   * A call carries the page as it is now, so it sees an edit made on the line before.
   * @type {(method: string, args: unknown[], how?: How) => Promise<any>}
   */
  async call(method, args, how) {
    if (!this.isLive) await this.whenOpen();
    this.#host.reconcile();
    const steps = method === "step" || method === "run";
    const waits = steps && (this.bodies.areEdited || this.#shapes.count || this.#atlas);
    if (!waits && !this.#queue) return this.#send(method, args, how);
    const sent = Promise.resolve(this.#queue).then(async () => {
      // The worker may have been replaced while this call waited.
      if (!this.isLive) await this.whenOpen();
      if (steps) await this.#readPictures();
      return [this.#send(method, args, how)];
    });
    const leave = () => {
      if (this.#queue === queue) this.#queue = undefined;
    };
    const queue = sent.then(leave, leave);
    this.#queue = queue;
    return (await sent)[0];
  }

  /** @param {Options} options */
  async set(options) {
    if (typeof options !== "object" || !options) {
      throw new TypeError('pyfield: set needs an object, such as { render: "trails" }.');
    }
    const resolved = this.options.resolve(options);
    await this.call("set", [resolved]);
    this.options.accept(options, resolved);
    this.#host.loop.wake();
    if ("paused" in options) this.setPaused(this.settings.paused);
  }

  /** @param {boolean} paused */
  setPaused(paused) {
    if (paused && !this.isStopped && this.isLive) this.#hold.start();
    this.paused = paused;
    this.#pace.restart();
    this.confetti.postpone();
    this.#host.pause.show();
    this.#host.loop.wake();
  }

  /** @param {string} type that of an event which a field with no frames would miss */
  notice(type) {
    if (type === "visibilitychange") this.#pace.interrupt();
    const misses = this.isStopped ? type === "scroll" : this.isMoving && !this.wantsFrames;
    if (misses) this.#host.loop.wake();
  }

  /** @param {number} now */
  frameUpdate(now) {
    if (!this.isLive) return undefined;
    const { main } = this.canvases;
    const { loop, runtime } = this.#host;
    const pace = this.#pace;
    // Frameworks empty containers and swap <body> with no regard for what they did not put there.
    if (!main.canvas.element.isConnected || !main.onScreen) main.place();
    if (!this.isMoving) pace.interrupt();
    if (this.isStopped) return this.#stoppedUpdate();
    this.#hold.release();
    if (!main.onScreen) return undefined;
    if (!pace.isDue(now)) return void loop.wake();
    if (!this.wantsFrames && !pace.isCoasting) this.updates.lookSoon();
    const update = this.updates.moving(now);
    if (this.#groups?.isPlaying) {
      pace.interrupt();
      return { ...update, groups: this.#groups.outgoing(main.measure()) };
    }
    // The page watches for Python of the author's that hangs, and it places moving elements.
    const isPlain = !runtime.sharesPython && !this.motion.elements.length;
    if (pace.absorbs(update, isPlain, this.bodies.count > 0)) return undefined;
    return this.wantsFrames || hasNews(update) ? update : undefined;
  }

  /** @param {Report} report */
  apply(report) {
    const { bodies, motion } = this;
    const { warn, watcher, loop } = this.#host;
    if (report.settings) this.#adopt(report.settings);
    if (report.shapes) this.#drawAtlas(report.shapes);
    if (report.activity) {
      this.#pace.interrupt();
      this.activity = report.activity;
      if (!this.activity.bursting) this.confetti.end();
      if (this.isLive) this.canvases.followBursts();
      loop.wake();
    }
    for (const [id, message] of report.problems ?? []) {
      const element = bodies.elementOf(id) ?? this.chapters.elementOf(id);
      warn(withPrefix(message), element ?? this.options.element);
    }
    if (report.groups) this.#groups?.incoming(report.groups);
    if (report.needs) bodies.supply(report.needs);
    if (report.feedback || report.motion) {
      watcher.quietly(() => {
        for (const [id, variables] of report.feedback ?? []) {
          const element = bodies.elementOf(id);
          if (element) bodies.feedback.write(element, variables);
        }
        if (report.motion) motion.attached?.incoming(/** @type {any} */ (report.motion));
      });
    }
    for (const [id, name, detail] of report.events ?? []) {
      const event = new CustomEvent(`field:${name}`, { detail, bubbles: true, composed: true });
      bodies.elementOf(id)?.dispatchEvent(event);
    }
  }

  /** @type {import("../observe/watcher.js").Listener} */
  follow(change, element) {
    const { bodies, canvases } = this;
    if (change === "reworded") bodies.reworded(element);
    if (change === "added" || change === "restyled") canvases.backdrops.notice(element);
    if (change === "changed") canvases.searchSoon();
    if (change === "edited") {
      if (this.options.reread(element)) this.updates.lookSoon();
      bodies.edited(element);
      this.motion.edited(element);
    } else if (change === "restyled") {
      bodies.restyle(element);
      bodies.feedback.restore(element);
    } else if (change === "removed") {
      // A field that has no frames would otherwise keep removed elements from being freed.
      this.#hold.forgetRemoved();
      canvases.forgetRemoved();
    }
  }

  /** @param {Settings["painter"]} prefer */
  switchPainter(prefer) {
    if (!this.isLive) return;
    this.canvases.attach(prefer);
    this.canvases.show(false);
    this.#send("show", [true]).catch(() => {});
  }

  #stoppedUpdate() {
    const { loop, input, runtime } = this.#host;
    const { main } = this.canvases;
    const hasMoved = this.#hold.follow();
    if (hasMoved) this.canvases.followBursts();
    if (hasMoved && !input.isScrolling) this.updates.repaintSoon();
    // A call counts from the field and a frame from the picture, so neither may cut into the other.
    const waits = input.isScrolling || (runtime.link.hasLongCall && main.offset.some(Boolean));
    if (waits) loop.wakeSoon();
    return main.onScreen && !waits ? this.updates.stopped() : undefined;
  }

  /** @type {(method: string, args: unknown[], how?: How) => Promise<any>} */
  #send(method, args, { measure = true, onOutput } = {}) {
    const { runtime, loop, reconcile } = this.#host;
    const { updates } = this;
    reconcile();
    this.#refuseIfClosed();
    if (method === "run") this.#pace.interrupt();
    if (method === "step") this.confetti.postpone();
    if (method !== "stats" && !this.wantsFrames && this.isMoving) loop.wake();
    const takeUpdate = () => (measure ? updates.forCall(method) : updates.markup());
    return runtime.link.call(method, args, takeUpdate, onOutput);
  }

  /** Steps need the letters that bodies form, and only the worker knows which bodies those are. */
  async #readPictures() {
    if (this.bodies.areEdited) {
      this.bodies.areEdited = false;
      await this.#send("stats", [], { measure: false });
    }
    await Promise.all([this.#shapes.refresh(), this.#atlas]);
  }

  /** @param {string[]} shapes the worker has neither the page's fonts nor an SVG decoder */
  #drawAtlas(shapes) {
    /** @param {string} message */
    const warn = (message) => this.#host.warn(message, this.options.element);
    const drawing = import("../../paint/atlas.js")
      .then(async ({ makeAtlas }) => {
        const atlas = await makeAtlas(shapes, this.options.context, warn);
        if (this.#atlas !== drawing || this.isClosed) return;
        this.#host.runtime.link.send({ type: "atlas", field: this.id, atlas });
        this.updates.repaintSoon();
      })
      .catch((error) => warn(`shapes are drawn as dots: ${error.message}`))
      .then(() => {
        if (this.#atlas === drawing) this.#atlas = undefined;
      });
    this.#atlas = drawing;
  }

  /** @param {Settings} settings */
  #adopt(settings) {
    const before = this.settings;
    this.settings = settings;
    this.canvases.searchSoon();
    if (settings.paused !== before.paused) this.setPaused(settings.paused);
    if (settings.layer !== before.layer) this.canvases.main.place();
    if (settings.painter !== before.painter) this.switchPainter(settings.painter);
  }

  #checkUnseenLater() {
    clearTimeout(this.#unseenTimer);
    this.#unseenTimer = window.setTimeout(() => {
      if (!this.isLive || this.isForConfetti) return;
      const { main, backdrops } = this.canvases;
      const showsElsewhere = this.bodies.count > 0 || backdrops.canvases.size > 0;
      const hasEffects = this.hasEffects || this.confetti.hasFlown || this.#groups !== undefined;
      const cause = whyUnseen(this, main, showsElsewhere, hasEffects);
      if (cause) this.#host.warn(cause, this.container);
    }, UNSEEN_CHECK_DELAY_MS);
  }

  #refuseIfClosed() {
    if (this.isClosed) throw new Error("pyfield: this field has been destroyed. Mount a new one.");
  }
}
