// The scene and its past. Controls and both editors share it, so one Undo serves them all.

/** @typedef {import("../scenes/types.js").Scene & { draft: import("./drafts.js").Draft }} Scene */

const MOST_STEPS = 200;
// Typing, or one pull on a slider, is one step until it rests for this long.
const GESTURE_REST_MS = 800;

export class SceneHistory {
  /** @type {Scene[]} */
  #past = [];
  /** @type {Scene[]} */
  #future = [];
  #gesture = { name: "", time: 0 };
  #onChange;

  /** @param {Scene} scene @param {(before: Scene, travelled: boolean) => void} onChange */
  constructor(scene, onChange) {
    this.scene = scene;
    this.#onChange = onChange;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** @param {Partial<Scene>} changes @param {string} [gesture] what is making a run of changes */
  edit(changes, gesture = "") {
    const next = { ...this.scene, ...changes };
    const { html, python, draft } = this.scene;
    if (next.html === html && next.python === python && next.draft === draft) return;
    const time = performance.now();
    const goesOn =
      gesture && gesture === this.#gesture.name && time - this.#gesture.time < GESTURE_REST_MS;
    if (!goesOn) this.#past = [...this.#past, this.scene].slice(-MOST_STEPS);
    this.#gesture = { name: gesture, time };
    this.#future = [];
    this.#become(next, false);
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  /** @param {Scene[]} from @param {Scene[]} to */
  #travel(from, to) {
    const scene = from.pop();
    if (!scene) return;
    to.push(this.scene);
    this.#gesture.name = "";
    this.#become(scene, true);
  }

  /** @param {Scene} scene @param {boolean} travelled */
  #become(scene, travelled) {
    const before = this.scene;
    this.scene = scene;
    this.#onChange(before, travelled);
  }
}
