// The lab's state. The scene in Python is the truth; this changes it, and keeps its last report.

import { atLaunch, changedConstants, changesLaunch, readDraft, writeDraft } from "./draft.js";
import { Playback } from "./playback.js";
import { SCENES } from "./scenes.js";
import { Typing } from "./typing.js";

/** @import { FieldHandle } from "../../pyfield.js" */
/** @import { Crossing, SceneHandle, SceneState } from "../../motion/methods.js" */
/** @import { Series, ViewSettings } from "../../motion/methods.js" */
/** @import { Draft } from "./draft.js" */
/** @typedef {{ draft: Draft, replaces: boolean }} Step `replaces` if it leads to another scene */

const PLOT_POINTS = 600;
const MOST_COMPARED = 8;
const MOST_UNDOS = 200;
const MOST_CROSSINGS = 3;
const VIEW = { view: "perspective", yaw: 30, pitch: 22, zoom: 1, speed: 1, loop: 0, arrows: true };

/** @param {unknown} error */
const reasonOf = (error) => /** @type {Error} */ (error).message.replace(/^pyfield: /, "");

export class Lab {
  state = /** @type {SceneState} */ ({});
  /** @type {Series[]} Of the plotted movers. */
  series = [];
  /** @type {(Crossing & { when?: string })[]} */
  crossings = [];
  /** Something that went wrong. */
  notice = "";
  /** Something that an edit did besides what was asked. */
  note = "";
  chosen = 0;
  /** `seconds` is 0 for the whole run. `position` and `energy` are what `all` movers are compared by. */
  plot = { seconds: 15, all: false, position: "z", energy: "total" };
  /** @type {Step[]} */
  undos = [];
  /** @type {Step[]} */
  redos = [];
  #draft = SCENES[0].draft;
  /** @type {object | undefined} */
  #gesture;
  #entering = new Set();
  #queue = Promise.resolve();

  /** @param {FieldHandle} field @param {SceneHandle} scene @param {() => void} draw */
  constructor(field, scene, draw) {
    this.scene = scene;
    this.draw = draw;
    this.playback = new Playback(field, scene);
    this.typing = new Typing(scene, draw);
    scene.on("problem", (message) => {
      const isAtItsEvent = this.state.events?.some(({ hint }) => hint === message);
      if (!isAtItsEvent) this.notice = `Warning: ${message}.`;
    });
    scene.on("crossing", (crossing) => {
      const when = this.state.events?.find(({ id }) => id === crossing.event)?.when;
      this.crossings = [...this.crossings, { ...crossing, when }].slice(-MOST_CROSSINGS);
    });
    pyfield.on("restart", () => this.run(() => this.#become(this.#draft)));
  }

  get mover() {
    const { movers } = this.state;
    return movers.find(({ id }) => id === this.chosen) ?? movers.at(0);
  }

  get plotted() {
    if (this.plot.all) return this.state.movers.slice(0, MOST_COMPARED);
    return this.mover ? [this.mover] : [];
  }

  start() {
    return this.run(async () => {
      try {
        await this.#become(readDraft() ?? this.#draft);
      } catch (error) {
        this.notice = `Your draft did not open, and is kept until you change something: ${reasonOf(error)}.`;
        await this.#become(this.#draft);
      }
      this.#draft = await this.#describe();
    });
  }

  /**
   * Act, then show the result. Actions take turns, so each sees what the last one left.
   * @param {() => unknown} action
   */
  run(action) {
    return this.#inTurn(async () => {
      await action();
      await this.playback.repaint();
      await this.#refresh(true);
    });
  }

  /** Follow the run, and a view that is being dragged. */
  watch() {
    return this.#inTurn(async () => {
      const before = this.state.view;
      await this.#refresh(false);
      if (before.yaw !== this.state.view.yaw || before.pitch !== this.state.view.pitch) {
        await this.playback.repaint();
        this.#keep({ ...this.#draft, view: this.#view() });
      }
    });
  }

  /**
   * As `run`, for a change that goes in the draft and can be undone.
   * @param {() => unknown} action
   * @param {{ gesture?: object, replaces?: boolean }} [how] one gesture's edits are undone together
   */
  edit(action, { gesture, replaces = false } = {}) {
    return this.run(async () => {
      [this.notice, this.note] = ["", ""];
      const before = this.#draft;
      await action();
      let draft = await this.#describe();
      const changed = replaces ? [] : changedConstants(before, draft);
      if (changed.length) {
        await this.typing.follow(changed);
        draft = await this.#describe();
      }
      if (JSON.stringify(draft) === JSON.stringify(before)) return;
      if (!replaces) await this.#restartIfNeeded(before, draft);
      if (!gesture || gesture !== this.#gesture) {
        this.undos = [...this.undos, { draft: before, replaces }].slice(-MOST_UNDOS);
      }
      [this.redos, this.#gesture] = [[], gesture];
      this.#keep(draft);
    });
  }

  /** Enter what is being typed in a box. @param {string} key */
  submit(key) {
    const { unfinished } = this.typing;
    const text = unfinished.get(key);
    // Enter and leaving the box may both ask.
    if (text === undefined || this.#entering.has(`${key} ${text}`)) return;
    this.#entering.add(`${key} ${text}`);
    this.edit(async () => {
      await this.typing.enter(key, text);
      this.state = await this.scene.state();
      if (unfinished.get(key) === text) unfinished.delete(key);
    }).then(() => this.#entering.delete(`${key} ${text}`));
  }

  /** @param {(view: ViewSettings) => Partial<ViewSettings>} change */
  look(change) {
    return this.run(async () => {
      await this.scene.setView(change(this.state.view));
      this.state = await this.scene.state();
      this.#keep({ ...this.#draft, view: this.#view() });
    });
  }

  /** @param {Draft} draft */
  replace(draft) {
    return this.edit(() => this.#become(draft), { replaces: true });
  }

  /** @param {File} file */
  open(file) {
    const load = async () => {
      await this.scene.load(file).catch((error) => {
        throw new Error(`${file.name} did not open, and your scene stays. ${reasonOf(error)}.`);
      });
      const { view, typed } = JSON.parse(await file.text()).lab ?? {};
      await this.#adopt(view, typed);
    };
    return this.edit(load, { replaces: true });
  }

  /** The text of a scene file, with what only the lab knows. Call it in an action. */
  file() {
    const { view, typed = [] } = this.#draft;
    const changed = Object.entries(view).filter(
      ([name, value]) => Reflect.get(VIEW, name) !== value,
    );
    const [first, ...more] = this.typing.refused;
    if (first) {
      const others = more.length ? ` and ${more.length} more` : "";
      this.note = `Saved with a mistake: "${first.text}"${others}. It opens again in its box, but is not in effect.`;
    }
    return this.scene.save({
      ...(changed.length > 0 && { view: Object.fromEntries(changed) }),
      ...(typed.length > 0 && { typed }),
    });
  }

  /** @param {"undos" | "redos"} from */
  go(from) {
    return this.run(async () => {
      const step = this[from].pop();
      if (!step) return;
      const [before, { draft, replaces }] = [this.#draft, step];
      this[from === "undos" ? "redos" : "undos"].push({ draft: before, replaces });
      [this.notice, this.note, this.#gesture] = ["", "", undefined];
      if (replaces) await this.#become(draft);
      else {
        await this.scene.revise(JSON.stringify(draft.scene));
        await this.scene.setView({ speed: draft.view.speed, loop: draft.view.loop });
        this.state = await this.scene.state();
        this.typing.restore(draft.typed, this.state);
        await this.#restartIfNeeded(before, draft);
      }
      this.#keep(await this.#describe());
    });
  }

  /** @param {() => Promise<void>} task */
  #inTurn(task) {
    this.#queue = this.#queue
      .then(task)
      .catch((error) => {
        // A restart of Python aborts what was under way, and the draft then brings the scene back.
        if (error.name !== "AbortError") this.notice = reasonOf(error);
      })
      .then(this.draw);
    return this.#queue;
  }

  /** @param {boolean} edited */
  async #refresh(edited) {
    const before = this.state.time;
    this.state = await this.scene.state();
    const { time } = this.state;
    if (time < before) this.crossings = [];
    if (!edited && time === before) return;
    this.series = await Promise.all(
      this.plotted.map(({ id }) => this.scene.series(id, PLOT_POINTS, this.plot.seconds)),
    );
  }

  /** Some edits cannot hold for a run that is under way. @param {Draft} before @param {Draft} after */
  async #restartIfNeeded(before, after) {
    const fallen = this.state.movers.find(({ now }) => now.position[2] < -1e-6);
    const buried = fallen && after.scene.ground && !before.scene.ground;
    if (buried && this.state.time)
      this.note = `The run starts again, as ${fallen.name} was below the ground.`;
    if (buried || changesLaunch(before, after)) await this.scene.reset();
  }

  /** @param {Draft} draft */
  async #become(draft) {
    await this.scene.load(JSON.stringify(draft.scene));
    await this.#adopt(draft.view, draft.typed);
  }

  /** Take up a scene that has just been loaded. @param {unknown} view @param {unknown} typed */
  async #adopt(view, typed) {
    await this.scene.setView(/** @type {ViewSettings} */ (VIEW));
    await this.scene.setView(Object(view)).catch((error) => {
      this.notice = `The scene opened without its view: ${reasonOf(error)}.`;
    });
    await this.playback.begin();
    this.state = await this.scene.state();
    this.typing.restore(typed, this.state);
    this.crossings = [];
  }

  /** @returns {Promise<Draft>} the lab as it is now */
  async #describe() {
    this.state = await this.scene.state();
    const scene = atLaunch(await this.scene.save());
    return { scene, view: this.#view(), typed: this.typing.save(this.state) };
  }

  /** @param {Draft} draft */
  #keep(draft) {
    this.#draft = draft;
    if (!writeDraft(draft))
      this.notice ||= "This browser keeps no draft. Save the scene to keep it.";
  }

  #view() {
    const entries = Object.entries(this.state.view).filter(([name]) => name in VIEW);
    return Object.fromEntries(entries);
  }
}
