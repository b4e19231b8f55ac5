// The lab's state. The scene in Python is the truth; this changes it, and keeps its last report.

import { atLaunch, readDraft, writeDraft } from "./draft.js";
import { Playback } from "./playback.js";
import { SCENES } from "./scenes.js";
import { Typing } from "./typing.js";

/** @import { FieldHandle } from "../../pyfield.js" */
/** @import { Crossing, MechanicsError, SceneHandle } from "../../motion/methods.js" */
/** @import { SceneState, Series, ViewSettings } from "../../motion/methods.js" */
/** @import { Draft } from "./draft.js" */

const PLOT_POINTS = 600;
const MOST_UNDOS = 50;
const MOST_CROSSINGS = 3;
const VIEW = { view: "perspective", yaw: 30, pitch: 22, zoom: 1, speed: 1, loop: 0, arrows: true };

/** @param {unknown} error */
const reasonOf = (error) => /** @type {Error} */ (error).message.replace(/^pyfield: /, "");

export class Lab {
  state = /** @type {SceneState} */ ({});
  /** @type {Series | undefined} Of the chosen mover. */
  series;
  /** @type {Crossing[]} */
  crossings = [];
  typing = new Typing();
  notice = "";
  chosen = 0;
  /** How much of the run is plotted; 0 is all. */
  plotSeconds = 15;
  /** @type {Draft[]} */
  undos = [];
  #draft = SCENES[0].draft;
  #lastEdited = "";
  #queue = Promise.resolve();
  #draw;

  /** @param {FieldHandle} field @param {SceneHandle} scene @param {() => void} draw */
  constructor(field, scene, draw) {
    this.scene = scene;
    this.playback = new Playback(field, scene);
    this.#draw = draw;
    scene.on("problem", (message) => {
      this.notice = `Warning: ${message}.`;
    });
    scene.on("crossing", (crossing) => {
      this.crossings = [...this.crossings, crossing].slice(-MOST_CROSSINGS);
    });
    pyfield.on("restart", () => this.run(() => this.#become(this.#draft)));
  }

  get mover() {
    const { movers } = this.state;
    return movers.find(({ id }) => id === this.chosen) ?? movers.at(0);
  }

  start() {
    return this.run(async () => {
      try {
        const draft = readDraft() ?? this.#draft;
        await this.#become(draft);
        this.#draft = draft;
      } catch (error) {
        this.notice = `Your draft did not open, and is kept until you change something: ${reasonOf(error)}.`;
        await this.#become(this.#draft);
      }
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
   * @param {string} [key] successive edits of one key are undone together
   */
  edit(action, key = "") {
    return this.run(async () => {
      this.notice = "";
      await action();
      this.state = await this.scene.state();
      const scene = atLaunch(await this.scene.save());
      if (!key || key !== this.#lastEdited) {
        this.undos = [...this.undos, this.#draft].slice(-MOST_UNDOS);
      }
      this.#lastEdited = key;
      this.#keep({ scene, view: this.#view(), mistakes: this.typing.mistakes(this.#ids()) });
    });
  }

  /**
   * Offer the scene what is typed in a box. A refusal is shown at that box.
   * @param {string} key
   * @param {(text: string) => unknown} apply
   */
  submit(key, apply) {
    return this.edit(async () => {
      const typed = this.typing.boxes.get(key);
      if (!typed) return;
      try {
        await apply(typed.text);
        Object.assign(typed, { reason: undefined, column: undefined });
      } catch (error) {
        const { reason, column } = /** @type {MechanicsError} */ (error);
        if (!reason) throw error;
        Object.assign(typed, { reason, column: column ?? undefined });
      }
    }, key);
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
    return this.edit(() => this.#become(draft));
  }

  /** @param {File} file */
  open(file) {
    return this.edit(async () => {
      await this.scene.load(file).catch((error) => {
        throw new Error(`${file.name} did not open, and your scene stays. ${reasonOf(error)}.`);
      });
      await this.scene.setView({ loop: 0, speed: 1, zoom: 1 });
      await this.#adopt([]);
    });
  }

  undo() {
    return this.run(async () => {
      const draft = this.undos.pop();
      if (!draft) return;
      [this.notice, this.#lastEdited] = ["", ""];
      await this.#become(draft);
      this.#keep(draft);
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
      .then(this.#draw);
    return this.#queue;
  }

  /** @param {boolean} edited */
  async #refresh(edited) {
    const before = this.state.time;
    this.state = await this.scene.state();
    const { time } = this.state;
    if (time < before) this.crossings = [];
    if (!edited && time === before) return;
    this.series =
      this.mover && (await this.scene.series(this.mover.id, PLOT_POINTS, this.plotSeconds));
  }

  /** @param {Draft} draft */
  async #become(draft) {
    await this.scene.load(JSON.stringify(draft.scene));
    await this.scene.setView({ ...VIEW, ...draft.view });
    await this.#adopt(draft.mistakes ?? []);
  }

  /** Take up a scene that has just been loaded. @param {NonNullable<Draft["mistakes"]>} mistakes */
  async #adopt(mistakes) {
    await this.playback.begin();
    this.state = await this.scene.state();
    this.typing.restore(mistakes, this.#ids());
    this.crossings = [];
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

  #ids() {
    return [0, ...[...this.state.movers, ...this.state.events].map(({ id }) => id)];
  }
}
