// Plays one field: keeps its clock, asks its engine for steps and pictures, paints, and reports.

import { Canvases } from "./canvases.js";
import { Clock, Quality, RecentMean } from "./timing.js";
import { Variables } from "./variables.js";

/**
 * @import { Outcome, Report, Update } from "../page/protocol.js"
 * @import { Answer, Job } from "./engine.js"
 */

const SETTLING = { steps: 240, budgetMs: 2000 };
const [MOST_PIXELS, LONGEST_SIDE] = [12_000_000, 8192];
// The variables ease, so near the end a change in their last digit takes this many steps.
const EASING_STEPS = 30;
// Under reduced motion, a still picture is not painted again for these.
const MOVEMENTS = [
  "field",
  "now",
  "keeps",
  "order",
  "markup",
  "styles",
  "pairs",
  "boxes",
  "hidden",
  "pointer",
  "clicks",
  "scrolled",
  "scrolling",
  "motion",
  "groups",
];
const PAINTING_CALLS = ["step", "set", "group", "ungroup"];

export class Player {
  canvases = new Canvases();
  frames = 0;
  #quality = new Quality();
  #clock = new Clock();
  #stepMs = new RecentMean();
  #frameMs = new RecentMean();
  #variables = new Variables();
  #size = [300, 150, 1];
  #paintedSize = "";
  #still = false;
  #settled = false;
  #laws = "";
  #showsRest = false;
  #stepsUnwritten = 0;
  /** @type {Record<string, string>} what the page was last told */
  #told = { activity: '{"bursting":false,"resting":false}', shapes: "[]" };
  /** @type {Partial<Answer["settings"]>} */
  #settings = {};
  #run;

  /** @param {number} id @param {(job: Job) => Promise<Answer>} run */
  constructor(id, run) {
    this.id = id;
    this.#run = run;
  }

  get isPaused() {
    return Boolean(this.#settings.paused);
  }

  /** @param {Update} update @returns {Promise<Report[]>} */
  async frame(update) {
    const restyled = Object.keys(update).some((key) => !MOVEMENTS.includes(key));
    if (update.now === undefined) {
      this.#clock.stop();
      this.#note(update);
      const edited =
        /** @type {{ edits?: number } | undefined} */ (update.motion)?.edits !== undefined;
      const shows = !this.#still || restyled || edited;
      return (await this.#do({ update, ...(shows && this.#showing(true)) })).reports;
    }
    const started = performance.now();
    const how = { stepMs: this.#stepMs.value, speed: this.#settings.speed, merged: this.#merged };
    const steps = this.#clock.advance(update.now, how);
    const draw = this.#drawing(this.#clock.blend, this.#showsRest && !restyled && !update.motion);
    const { reports } = await this.#do({ update, steps, draw });
    this.#frameMs.add(performance.now() - started, 1);
    this.#settled = true;
    return reports;
  }

  /** @param {number} frameMs what a frame of all the fields cost, as they share their threads */
  adapt(frameMs) {
    // A GPU that answers late is to blame only if the frames come late too.
    const cost = Math.max(frameMs, Math.min(this.canvases.delayMs, this.#clock.gapMs - 5));
    if (this.#settings.adaptive) this.#quality.record(cost / this.#merged, this.#size[2]);
  }

  /** @param {string} method @param {any[]} args @param {Update} update @returns {Promise<Outcome>} */
  async call(method, args, update) {
    this.#note(update);
    if (method === "show") return this.#do({ update, ...this.#showing(args[0]) });
    if (method === "step") this.#clock.stop();
    const draw = PAINTING_CALLS.includes(method) ? this.#drawing() : undefined;
    const outcome = await this.#do({ update, method, args, draw });
    if (method !== "stats" || outcome.error) return outcome;
    const own = {
      frames: this.frames,
      stepMs: this.#stepMs.value,
      frameMs: this.#frameMs.value,
      painter: this.canvases.name ?? null,
      pixelRatio: this.#pixelRatio,
      density: this.#quality.density,
    };
    return { ...outcome, result: { .../** @type {object} */ (outcome.result), ...own } };
  }

  /** Take an update, and report. @param {Update} update */
  async tell(update) {
    this.#note(update);
    return (await this.#do({ update })).reports;
  }

  /** @param {boolean} [unsettled] its forces have changed, so a still picture must settle again */
  async repaint(unsettled = false) {
    this.#settled &&= !unsettled;
    const showing = this.canvases.name ? this.#showing(true) : {};
    return (await this.#do({ update: { field: this.id, keeps: true }, ...showing })).reports;
  }

  /** How many frames of a 60 Hz display one frame stands for, under `fps`. */
  get #merged() {
    return Math.ceil(60 / (this.#settings.fps ?? 60));
  }

  get #pixelRatio() {
    const [width, height, deviceRatio] = this.#size;
    const fits = Math.min(
      Math.sqrt(MOST_PIXELS / (width * height)),
      LONGEST_SIDE / Math.max(width, height),
    );
    return Math.min(this.#quality.pixelRatio(deviceRatio), fits);
  }

  /** @param {Update} update */
  #note({ size, still, shapes }) {
    this.#size = size ?? this.#size;
    this.#still = still ?? this.#still;
    this.#settled &&= !shapes;
  }

  /** Draw the field as it is; under reduced motion, once it has settled. @param {boolean} onScreen */
  #showing(onScreen) {
    const settles = this.#still && !this.#settled && !this.isPaused;
    this.#settled ||= settles;
    return {
      ...(settles && SETTLING),
      draw: onScreen || this.#still ? this.#drawing() : undefined,
    };
  }

  /** @returns {Job["draw"]} */
  #drawing(blend = 1, unlessQuiet = false) {
    if (!this.canvases.name) return undefined;
    return { blend, unlessQuiet, views: [this.canvases.views(false), this.canvases.views(true)] };
  }

  /** @param {Job} job @returns {Promise<Outcome>} */
  async #do(job) {
    if (job.update.now !== undefined) this.#note(job.update);
    /** @type {Job["between"]} */
    const between = (bursting, pictureOf) => this.#paint(bursting, pictureOf, false);
    const layout = () => ({ ...this.#resized().layout, share: this.#quality.light });
    const answer = await this.#run({ ...job, density: this.#quality.density, between, layout });
    if (!answer.settings) return { error: answer.error, reports: [] };
    this.#settings = answer.settings;
    if (!answer.settings.adaptive && this.#quality.level) this.#quality = new Quality();
    // A GPU takes its steps after the engine has answered.
    let waitedMs = answer.waitedMs ?? 0;
    this.#showsRest &&= answer.quiet;
    if (answer.pictureOf) {
      this.#paint(answer.bursting, answer.pictureOf, true);
      this.#showsRest = answer.quiet && !this.canvases.hasTrails;
      this.frames++;
      const painted = performance.now();
      for (const picture of this.canvases.arriving) await picture;
      waitedMs += performance.now() - painted;
    }
    this.#stepMs.add(answer.stepMs + waitedMs, answer.steps);
    const reports = this.#reports(answer);
    // A still picture shows what the forces make, so new ones must settle too.
    const isOutdated = this.#settled && answer.laws !== this.#laws && !job.budgetMs;
    this.#laws = answer.laws;
    if (isOutdated && this.#still && !this.isPaused) reports.push(...(await this.repaint(true)));
    return { result: answer.result, error: answer.error, reports };
  }

  /** @param {boolean} bursting @param {NonNullable<Answer["pictureOf"]>} pictureOf @param {boolean} isShown */
  #paint(bursting, pictureOf, isShown) {
    this.#resized().paint(bursting, pictureOf, this.#quality.light, isShown);
  }

  #resized() {
    const size = /** @type {const} */ ([this.#size[0], this.#size[1], this.#pixelRatio]);
    if (this.#paintedSize !== String(size)) this.canvases.resize(...size);
    this.#paintedSize = String(size);
    return this.canvases;
  }

  /** What the page has not been told yet. @param {Answer} answer @returns {Report[]} */
  #reports({ report, feedback, settings, shapes, bursting, steps }) {
    const writes = this.#variables.changes(feedback);
    this.#stepsUnwritten = writes.length ? 0 : this.#stepsUnwritten + steps;
    const isEasing = feedback.ids.length > 0 && this.#stepsUnwritten < EASING_STEPS;
    const activity = { bursting, resting: this.#showsRest && !isEasing };
    const news = Object.entries({ ...report, feedback: writes }).filter(([, value]) =>
      Array.isArray(value) ? value.length : value,
    );
    for (const [key, value] of Object.entries({ settings, activity, shapes })) {
      const text = JSON.stringify(value);
      if (this.#told[key] !== text) news.push([key, value]);
      this.#told[key] = text;
    }
    return news.length ? [{ field: this.id, ...Object.fromEntries(news) }] : [];
  }
}
