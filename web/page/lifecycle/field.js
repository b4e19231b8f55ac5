// One field as the page sees it: its life cycle, its calls and what it does with reports.

import { Layers } from "../canvases/canvases.js";
import { Hold } from "../canvases/hold.js";
import { Surface } from "../canvases/main-canvas.js";
import { Sprites } from "../canvases/sprites.js";
import { whyUnseen } from "../canvases/unseen.js";
import { Bodies } from "../observe/bodies.js";
import { Chapters } from "../observe/chapters.js";
import { resolveColorOptions } from "../observe/colors.js";
import { attribute, withPrefix } from "../observe/markup.js";
import { FieldOptions } from "../observe/options.js";
import { Coasting } from "./coasting.js";
import { Confetti } from "./confetti.js";
import { MotionSlot } from "./motion.js";
import { hasNews, Sensor } from "./updates.js";

/** @import { Activity, Options, Report, Settings } from "../protocol.js" */

// Splash screens and loading overlays get this long to go away.
const UNSEEN_CHECK_DELAY_MS = 1500;
// Frames come a little early or late, and one that is nearly due counts as due.
const FRAME_SLACK_MS = 2;
const FEW_FIELDS = 4;

let lastId = 0;

export class View {
  id = ++lastId;
  /** Whether Python has this field and wants its frames. */
  isLive = false;
  isClosed = false;
  chapters = new Chapters();
  /** Whether the field was made only to throw confetti in. */
  isForConfetti = false;
  /** @type {Settings} */
  settings = {
    layer: "auto",
    anchor: "viewport",
    fps: null,
    painter: "auto",
    paused: false,
    pointer: false,
    click: false,
  };
  /** @type {Activity} */
  activity = { bursting: false, resting: false };
  /** @type {Promise<void>} */
  #opened = Promise.resolve();
  #hasCanvas = false;
  #unseenTimer = 0;
  #frameDue = 0;

  /**
   * @param {import("./site.js").Site} site
   * @param {Element | null} container
   * @param {Options} options from a script
   * @param {Element | undefined} tag the script tag, for the page's field
   */
  constructor(site, container, options, tag) {
    this.site = site;
    this.container = container;
    /** Whether the field lives and dies with its data-field attribute. */
    this.isDeclared = container?.hasAttribute(attribute("field")) ?? false;
    this.paused = site.pauseButtons.requested;
    this.options = new FieldOptions(container, tag, options);
    this.surface = new Surface(/** @type {HTMLElement | null} */ (container), () => {
      this.layers.searchSoon();
      site.loop.wake();
      this.#checkUnseenLater();
    });
    this.bodies = new Bodies(site);
    this.motion = new MotionSlot(this);
    this.sensor = new Sensor(this);
    this.layers = new Layers(this);
    this.hold = new Hold(this);
    this.coasting = new Coasting(this);
    this.sprites = new Sprites(this);
    this.confetti = new Confetti(this);
  }

  get isStopped() {
    return this.paused || this.site.isStill;
  }

  get isMoving() {
    return this.isLive && this.surface.onScreen && !this.isStopped;
  }

  /** A click can come before the observers have seen a field that has just opened or scrolled in. */
  get takesClicks() {
    return this.isLive && !this.isStopped && (this.surface.onScreen || this.surface.isInViewport());
  }

  /** Whether frames go on without anything happening in the page. */
  get wantsFrames() {
    return (
      this.isMoving && !this.coasting.isOn && (!this.activity.resting || this.site.sharesPython)
    );
  }

  /** Where `var(--brand)` and `currentColor` in the options are looked up. */
  get styleContext() {
    return this.container ?? document.body ?? document.documentElement;
  }

  /** Create the field in Python: at first, and after each restart. */
  open() {
    this.suspend();
    const { link } = this.site.runtime;
    const created = link.up.then(async () => {
      // Opening forces a layout, so a crowd of fields takes a task each.
      if (this.site.views.size > FEW_FIELDS) await new Promise((resolve) => setTimeout(resolve));
      this.#refuseIfClosed();
      this.surface.place();
      const strict = this.options.restart(this.styleContext);
      return link.call("open", [strict], () => this.sensor.opening());
    });
    this.site.sendModule();
    this.#opened = created.then(async () => {
      this.site.reconcile();
      await this.motion.load();
      this.#refuseIfClosed();
      if (link.isClosed) return;
      this.#attachCanvas(this.settings.painter);
      this.bodies.reset();
      this.motion.reset();
      this.isLive = true;
      await link.call("show", [this.surface.isInViewport()], () => this.sensor.thorough(true));
      this.surface.fadeIn(!this.site.isStill);
      if (!this.site.isStill) this.layers.fadeIn();
      this.#checkUnseenLater();
      this.site.loop.wake();
      // Python places moving elements, so they have no first frame without it. This waits for it.
      if (this.motion.hasElements) await this.callNow("stats", []);
    });
    return this.#opened.catch((error) => {
      if (!this.isClosed) throw error;
    });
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

  /** Leave the page as it was, while there is no Python to run this field. */
  suspend() {
    this.isLive = false;
    this.coasting.stop();
    this.activity = { bursting: false, resting: false };
    this.confetti.end();
    this.hold.release();
    this.layers.reset();
    this.surface.remove();
    this.bodies.feedback.clearAll();
  }

  close() {
    this.isClosed = true;
    this.suspend();
    clearTimeout(this.#unseenTimer);
    this.bodies.destroy();
    this.motion.destroy();
    this.site.runtime.link.send({ type: "close", field: this.id });
  }

  /**
   * @param {string} method
   * @param {unknown[]} args
   * @param {{ measure?: boolean, onOutput?: import("./link.js").OnOutput }} [how]
   */
  async call(method, args, how) {
    if (!this.isLive) await this.whenOpen();
    return this.callNow(method, args, how);
  }

  /**
   * A call carries the page as it is now, so it sees an edit made on the line before.
   * @param {string} method
   * @param {unknown[]} args
   * @param {{ measure?: boolean, onOutput?: import("./link.js").OnOutput }} [how]
   */
  callNow(method, args, { measure = true, onOutput } = {}) {
    this.site.reconcile();
    this.#refuseIfClosed();
    this.site.hasProgram ||= method === "run";
    if (method === "run") this.coasting.stop();
    const afresh = method === "step" || method === "show";
    const takeUpdate = () => (measure ? this.sensor.thorough(afresh) : this.sensor.structure());
    if (measure && !this.wantsFrames && this.isMoving) this.site.loop.wake();
    return this.site.runtime.link.call(method, args, takeUpdate, onOutput);
  }

  /** @param {Options} options */
  async set(options) {
    if (typeof options !== "object" || !options) {
      throw new TypeError('pyfield: set needs an object, such as { render: "trails" }.');
    }
    const resolved = resolveColorOptions(options, this.styleContext);
    await this.call("set", [resolved]);
    this.options.accept(options, resolved);
    this.site.loop.wake();
    if ("paused" in options) this.setPaused(this.settings.paused);
  }

  /** @param {boolean} paused */
  setPaused(paused) {
    if (paused && !this.isStopped && this.isLive) this.hold.start();
    this.paused = paused;
    this.#frameDue = 0;
    this.coasting.stop();
    this.site.pauseButtons.show();
    this.site.loop.wake();
  }

  /** @param {string} type that of an event which a field with no frames would miss */
  stirred(type) {
    if (this.isStopped ? type === "scroll" : this.isMoving && !this.wantsFrames)
      this.site.loop.wake();
  }

  /** @param {number} now */
  frameUpdate(now) {
    if (!this.isLive) return undefined;
    this.surface.keepInPage();
    if (!this.isMoving) this.coasting.stop();
    if (this.isStopped) return this.#idleUpdate();
    this.hold.release();
    if (!this.surface.onScreen) return undefined;
    if (!this.#isDue(now)) return void this.site.loop.wake();
    if (!this.wantsFrames && !this.coasting.isOn) this.sensor.lookSoon();
    const update = this.sensor.moving(now);
    if (this.coasting.absorbs(update)) return undefined;
    return this.wantsFrames || hasNews(update) ? update : undefined;
  }

  /** @param {Report} report */
  apply(report) {
    const { notices, watcher } = this.site;
    if (report.settings) this.#adopt(report.settings);
    if (report.shapes) this.sprites.show(report.shapes);
    if (report.activity) this.#follow(report.activity);
    for (const [id, message] of report.problems ?? []) {
      const element = this.bodies.elementOf(id) ?? this.chapters.elementOf(id);
      notices.warn(withPrefix(message), element ?? this.options.element);
    }
    if (report.needs) this.bodies.supply(report.needs);
    if (report.feedback || report.motion) {
      watcher.quietly(() => {
        for (const [id, variables] of report.feedback ?? []) {
          const element = this.bodies.elementOf(id);
          if (element) this.bodies.feedback.write(element, variables);
        }
        if (report.motion) this.motion.incoming(report.motion);
      });
    }
    for (const [id, name, detail] of report.events ?? []) {
      const event = new CustomEvent(`field:${name}`, { detail, bubbles: true, composed: true });
      this.bodies.elementOf(id)?.dispatchEvent(event);
    }
  }

  /** @param {Element} element one of whose data-* attributes changed */
  edited(element) {
    if (this.options.reread(element)) this.sensor.lookSoon();
    this.bodies.edited(element);
    this.motion.edited(element);
  }

  /** @param {Element} element one of whose other attributes changed */
  restyled(element) {
    this.bodies.restyle(element);
    this.layers.backdrops.notice(element);
    this.bodies.feedback.restore(element);
  }

  /** A field that has no frames would otherwise keep removed elements from being freed. */
  forgetRemoved() {
    this.hold.forgetRemoved();
    this.layers.forgetRemoved();
  }

  /** A GPU that has dropped one context is not trusted with another. */
  replaceLostCanvas() {
    if (this.isLive) this.#switchPainter("canvas2d");
  }

  #idleUpdate() {
    const { surface, site } = this;
    if (this.hold.follow() || site.input.isScrolling) {
      surface.follow();
      this.layers.followOverlay(surface.measure(true));
      return void site.loop.wakeSoon();
    }
    return surface.onScreen ? this.sensor.idle() : undefined;
  }

  /** @param {number} now whether `fps` allows a frame at this time */
  #isDue(now) {
    const period = 1000 / (this.settings.fps ?? Infinity);
    const early = this.#frameDue - now;
    if (early > FRAME_SLACK_MS && early <= period + FRAME_SLACK_MS) return false;
    // Counting from when it was due keeps the rate where the display's is no multiple of it.
    this.#frameDue = (Math.abs(early) < period ? this.#frameDue : now) + period;
    return true;
  }

  /** @param {Activity} activity */
  #follow(activity) {
    this.coasting.stop();
    this.activity = activity;
    if (!activity.bursting) this.confetti.end();
    if (this.isLive) this.layers.setBursting(activity.bursting);
    this.site.loop.wake();
  }

  /** @param {Settings} settings */
  #adopt(settings) {
    const before = this.settings;
    this.settings = settings;
    if (settings.paused !== before.paused) this.setPaused(settings.paused);
    this.surface.setLayer(settings.layer);
    if (this.isLive && settings.painter !== before.painter) this.#switchPainter(settings.painter);
  }

  /** @param {Settings["painter"]} prefer */
  #switchPainter(prefer) {
    this.#attachCanvas(prefer);
    this.surface.fadeIn(false);
    this.callNow("show", [true]).catch(() => {});
  }

  /** @param {Settings["painter"]} prefer */
  #attachCanvas(prefer) {
    // A canvas can be handed over only once, and keeps its first kind of context.
    if (this.#hasCanvas) this.surface.renew();
    this.#hasCanvas = true;
    const { canvas } = this.surface;
    this.layers.reset(prefer);
    this.site.runtime.link.send({ type: "canvas", field: this.id, id: 0, canvas, prefer });
  }

  #checkUnseenLater() {
    clearTimeout(this.#unseenTimer);
    this.#unseenTimer = window.setTimeout(() => {
      const cause = this.isLive && !this.isForConfetti && whyUnseen(this);
      if (cause) this.site.notices.warn(cause, this.container);
    }, UNSEEN_CHECK_DELAY_MS);
  }

  #refuseIfClosed() {
    if (this.isClosed) throw new Error("pyfield: this field has been destroyed. Mount a new one.");
  }
}
