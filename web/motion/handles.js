// The objects that `field.scene()` and `field.rig()` give. Each method is a call to Python.

/** @import { Items } from "./items.js" */
/** @import { Crossing, RigHandle, SceneHandle } from "./methods.js" */
/** @import { Port, SceneNews } from "./protocol.js" */

const SCENE_CALLS = `set setView addMover setMover placeMover removeMover setEvent removeEvent
  pause resume step reset clear state series save revise csv check read`;
const RIG_CALLS =
  "addNode addBall addSpring chain ring set setBounds drag release remove clear nodes";
const READS = new Set(["state", "series", "save", "csv", "check", "read", "nodes"]);
// Enough for Python to see that a file is past its limit of 1 MB.
const LONGEST_FILE = 1_000_001;

/** A file past the limit is cut, perhaps within a character. @param {Blob} file */
async function textOf(file) {
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: file.size < LONGEST_FILE }).decode(bytes);
  } catch {
    const reason = "the scene file is not UTF-8 text; save it as UTF-8";
    throw Object.assign(new Error(`pyfield: ${reason}`), { reason });
  }
}

export class Handles {
  /** @type {Map<number, { handle: SceneHandle, news: EventTarget }>} */
  #scenes = new Map();
  #edits = 0;
  /** How many of those Python has drawn. */
  drawn = 0;
  #port;
  #items;

  /**
   * @param {Port} port
   * @param {Items} items
   */
  constructor(port, items) {
    this.#port = port;
    this.#items = items;
  }

  /** A field that is standing still is drawn again only when it is sent news. */
  read() {
    return this.#edits > this.drawn ? { edits: this.#edits } : {};
  }

  rig() {
    return /** @type {RigHandle} */ (this.#remote("rig", 0, RIG_CALLS));
  }

  /** @param {Element} [element] */
  async scene(element) {
    // Any call brings Python and the items up to date with the page.
    const first = await this.#port.call("first_scene");
    const id = element ? this.#items.of(element)?.id : first;
    if (id === undefined || (element && !element.hasAttribute(this.#port.attribute("scene")))) {
      throw new TypeError("pyfield: scene() needs an element of this field that has data-scene.");
    }
    const scene = this.#scenes.get(id) ?? this.#createScene(id);
    this.#scenes.set(id, scene);
    return scene.handle;
  }

  /** @param {SceneNews} news */
  tell({ id, problems, crossings }) {
    const listeners = this.#scenes.get(id)?.news;
    for (const detail of problems) {
      this.#port.warn(detail, this.#items.get(id)?.element);
      listeners?.dispatchEvent(new CustomEvent("problem", { detail }));
    }
    for (const { element, ...detail } of crossings) {
      listeners?.dispatchEvent(new CustomEvent("crossing", { detail }));
      const event = new CustomEvent("field:crossed", { detail, bubbles: true, composed: true });
      this.#items.get(element)?.element?.dispatchEvent(event);
    }
  }

  /** @param {number} id */
  #createScene(id) {
    const news = new EventTarget();
    /** @type {(kind: string, listener: (detail: any) => void) => () => void} */
    const on = (kind, listener) => {
      /** @param {Event} event */
      const hear = (event) => listener(/** @type {CustomEvent} */ (event).detail);
      news.addEventListener(kind, hear);
      return () => news.removeEventListener(kind, hear);
    };
    /** @type {Map<number, ((crossing: Crossing) => void) | undefined>} */
    const callbacks = new Map();
    on("crossing", (crossing) => callbacks.get(crossing.event)?.(crossing));

    /** @type {SceneHandle} */
    const handle = {
      ...this.#remote("scene", id, SCENE_CALLS),
      on,
      addEvent: async (settings, callback) => {
        const event = await this.#call("scene", id, "addEvent", [settings]);
        callbacks.set(event, callback);
        return event;
      },
      load: async (file) => {
        const head = file?.slice?.(0, LONGEST_FILE);
        await this.#call("scene", id, "load", [head instanceof Blob ? await textOf(head) : head]);
        callbacks.clear();
      },
    };
    return { handle, news };
  }

  /**
   * @param {string} kind
   * @param {number} id
   * @param {string} names
   * @returns {any}
   */
  #remote(kind, id, names) {
    /** @param {string} name */
    const method =
      (name) =>
      (/** @type {unknown[]} */ ...args) =>
        this.#call(kind, id, name, args);
    return Object.fromEntries(names.split(/\s+/).map((name) => [name, method(name)]));
  }

  /**
   * @param {string} kind
   * @param {number} id
   * @param {string} name
   * @param {any[]} args
   * @returns {Promise<any>}
   */
  async #call(kind, id, name, args) {
    const context = this.#port.container ?? document.body;
    const resolved = args
      .slice(0, args.findLastIndex((arg) => arg !== undefined) + 1)
      .map((arg) =>
        typeof arg?.color === "string"
          ? { ...arg, color: this.#port.resolveColor(arg.color, context) }
          : arg,
      );
    const value = await this.#port.call(kind, id, name, ...resolved);
    if (!READS.has(name)) {
      this.#edits++;
      this.#port.wake();
    }
    return name === "check" ? (value ?? null) : value;
  }
}
