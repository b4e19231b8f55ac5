// Progress, warnings and errors: to the console and to `pyfield.on` listeners.

/** @typedef {import("../../pyfield.js").Notices} Kinds */

const MOST_WARNINGS_PER_ELEMENT = 100;

export class Notices {
  #target = new EventTarget();
  /** @type {WeakMap<object, Set<string>>} */
  #warned = new WeakMap();
  /** @type {WeakSet<Error>} */
  #raised = new WeakSet();
  /** @type {Kinds["progress"]} */
  progress = { loaded: 0, total: 0, phase: "waiting" };

  /**
   * @template {keyof Kinds} Kind
   * @param {Kind} kind
   * @param {(notice: Kinds[Kind]) => void} listener
   */
  on(kind, listener) {
    /** @param {Event} event */
    const relay = (event) => listener(/** @type {CustomEvent} */ (event).detail);
    this.#target.addEventListener(kind, relay);
    return () => this.#target.removeEventListener(kind, relay);
  }

  /**
   * @template {keyof Kinds} Kind
   * @param {Kind} kind
   * @param {Kinds[Kind]} detail
   */
  emit(kind, detail) {
    this.#target.dispatchEvent(new CustomEvent(kind, { detail }));
  }

  /** @param {Partial<Kinds["progress"]>} progress */
  advance(progress) {
    this.progress = { ...this.progress, ...progress };
    this.emit("progress", this.progress);
  }

  /**
   * Warn once for each element and message.
   * @param {string} message
   * @param {Element | null} [element]
   */
  warn(message, element = null) {
    const said = this.#warned.get(element ?? this) ?? new Set();
    if (said.has(message) || said.size >= MOST_WARNINGS_PER_ELEMENT) return;
    this.#warned.set(element ?? this, said.add(message));
    // With more to log after it, the console would take a quoted "%c" for a directive.
    if (element) console.warn(`pyfield: ${message.replace(/%(?=[cdfioOs])/g, "%%")}`, element);
    else console.warn(`pyfield: ${message}`);
    this.emit("warning", { message, element });
  }

  /**
   * Report an error once, however many fields it stops.
   * @param {Error} error
   */
  raise(error) {
    if (this.#raised.has(error)) return;
    this.#raised.add(error);
    console.error(error.message);
    this.emit("error", error);
  }
}
