// The lab's state. The scene in Python is the truth; this changes it, and keeps its last report.

import { atLaunch, changedConstants, changesLaunch, store } from "./draft.js";
import { Playback } from "./playback.js";
import { SCENES } from "./scenes.js";
import { Typing } from "./typing.js";

/** @import { FieldHandle } from "../../pyfield.js" */
/** @import { Crossing, SceneHandle, SceneState } from "../../motion/methods.js" */
/** @import { Series, ViewSettings } from "../../motion/methods.js" */
/** @import { Draft } from "./draft.js" */
/** @typedef {import("../scenes/store.js").Draft<Draft>} Entry a scene in the visitor's list */
/** @typedef {{ content: Draft, draft: Entry }} Step */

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
  /** Where the scene is kept. An example joins the list at its first edit. */
  draft = store.create(SCENES[0].draft, SCENES[0].title);
  #content = this.draft.content;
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
    pyfield.on("restart", () => this.run(() => this.#become(this.#content)));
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
        store.check();
      } catch (error) {
        this.notice = reasonOf(error);
      }
      await this.#enter(store.resume() ?? this.draft).catch((error) => {
        this.notice = reasonOf(error);
        return this.#enter(this.draft);
      });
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
        this.#keepView();
      }
    });
  }

  /**
   * As `run`, for a change that goes in the draft and can be undone.
   * @param {() => unknown} action
   * @param {{ gesture?: object }} [how] one gesture's edits are undone together
   */
  edit(action, { gesture } = {}) {
    return this.run(async () => {
      [this.notice, this.note] = ["", ""];
      const before = this.#content;
      await action();
      let content = await this.#describe();
      const changed = changedConstants(before, content);
      if (changed.length) {
        await this.typing.follow(changed);
        content = await this.#describe();
      }
      if (JSON.stringify(content) === JSON.stringify(before)) return;
      await this.#restartIfNeeded(before, content);
      this.#remember({ content: before, draft: this.draft }, gesture);
      this.#keep(content);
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
      this.#keepView();
    });
  }

  /** Undo leads back to the scene before it. @param {Entry} draft */
  open(draft = store.create(SCENES[0].draft, SCENES[0].title)) {
    return this.#replace(() => this.#enter(draft));
  }

  /** @param {File} file */
  openFile(file) {
    return this.#replace(async () => {
      await this.scene.load(file).catch((error) => {
        throw new Error(`${file.name} did not open, and your scene stays. ${reasonOf(error)}.`);
      });
      const { view, typed } = JSON.parse(await file.text()).lab ?? {};
      await this.#adopt(view, typed);
      const content = await this.#describe();
      this.draft = store.create(content, file.name.replace(/\.json$/i, ""));
      this.#keep(content);
    });
  }

  /** The text of a scene file, with what only the lab knows. Call it in an action. */
  file() {
    const { view, typed = [] } = this.#content;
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
      const [before, { content, draft }] = [this.#content, step];
      this[from === "undos" ? "redos" : "undos"].push({ content: before, draft: this.draft });
      [this.notice, this.note, this.#gesture] = ["", "", undefined];
      if (draft !== this.draft) return this.#enter(draft, content);
      await this.scene.revise(JSON.stringify(content.scene));
      await this.scene.setView({ speed: content.view.speed, loop: content.view.loop });
      this.state = await this.scene.state();
      await this.typing.restore(content.typed, this.state);
      await this.#restartIfNeeded(before, content);
      this.#keep(await this.#describe());
    });
  }

  /** @param {() => Promise<void>} enter another scene */
  #replace(enter) {
    return this.run(async () => {
      [this.notice, this.note] = ["", ""];
      const before = { content: this.#content, draft: this.draft };
      await enter();
      this.#remember(before);
    });
  }

  /** @param {Step} step @param {object} [gesture] */
  #remember(step, gesture) {
    if (!gesture || gesture !== this.#gesture)
      this.undos = [...this.undos, step].slice(-MOST_UNDOS);
    [this.redos, this.#gesture] = [[], gesture];
  }

  /** @param {Entry} draft @param {Draft} content */
  async #enter(draft, content = draft.content) {
    await this.#become(content).catch((error) => {
      throw new Error(`"${draft.title}" did not open, and is kept as it is: ${reasonOf(error)}.`);
    });
    [this.draft, this.#content] = [draft, await this.#describe()];
    // Undo may have led back to a scene that was deleted.
    if (draft.isStored) this.#save(draft.content);
    history.replaceState({ draft: draft.key }, "");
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
    await this.typing.restore(typed, this.state);
    [this.crossings, this.chosen] = [[], 0];
  }

  /** @returns {Promise<Draft>} the lab as it is now */
  async #describe() {
    this.state = await this.scene.state();
    const scene = atLaunch(await this.scene.save());
    return { scene, view: this.#view(), typed: this.typing.save(this.state) };
  }

  /** @param {Draft} content */
  #keep(content) {
    this.#content = content;
    this.#save(content);
  }

  /** Looking is no edit, so it neither adds an example to the list nor competes with another tab. */
  #keepView() {
    this.#content = { ...this.#content, view: this.#view() };
    const { content, isStored } = this.draft;
    const view = { ...this.#view(), speed: content.view.speed, loop: content.view.loop };
    if (isStored) this.#save({ ...content, view });
  }

  /** @param {Draft} content */
  #save(content) {
    try {
      this.note = this.draft.save(content) || this.note;
      if (history.state?.draft !== this.draft.key)
        history.replaceState({ draft: this.draft.key }, "");
    } catch {
      this.notice ||= "This browser cannot keep the scene. Delete some under Scenes, or save it.";
    }
  }

  #view() {
    const entries = Object.entries(this.state.view).filter(([name]) => name in VIEW);
    return Object.fromEntries(entries);
  }
}
