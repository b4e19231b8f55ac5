// Follows the words or the picture that a morph body forms, and sends their pixels to Python.

import { findNamed, parentOf } from "../page/dom/tree.js";
import { Concealment } from "./concealment.js";
import { compose, describe, isOpaque } from "./drawing.js";

// Nothing reports a change of style, a font that arrives or a line that wraps anew.
const LOOK_EVERY_MS = 200;
// A large SVG is slow to read, so it is read less often.
const MOST_OF_THE_TIME = 0.02;
const LOOKS_LIKE_URL = /^(data:|blob:)|\/|\.(svg|png|jpe?g|gif|webp|avif)([?#]|$)/i;
const EDITS = { subtree: true, childList: true, characterData: true };
/** @type {import("../page/protocol.js").Shape} */
const NOTHING = [0, "", null, true];

export class Subject {
  #element;
  #state;
  #prefix;
  #port;
  #timer = setInterval(() => performance.now() > this.#restsUntil && this.#look(), LOOK_EVERY_MS);
  #restsUntil = 0;
  #observer = new MutationObserver(() => this.#look(true));
  #concealment = new Concealment();
  /** The drawing that was begun last, as text. */
  #latest = "";
  /** Whether Python has a drawing that can stand in for the element's own. */
  #isDrawn = false;
  #composing = Promise.resolve();
  #forcedColors = matchMedia("(forced-colors: active)");

  /**
   * @param {Element} element
   * @param {import("../page/ports.js").FieldState} state
   * @param {object} port
   * @param {string} port.prefix what our attributes start with
   * @param {import("../page/ports.js").Warn} port.warn
   * @param {(shape: import("../page/protocol.js").Shape) => void} port.send
   */
  constructor(element, state, port) {
    const { prefix } = port;
    this.#element = element;
    this.#state = state;
    this.#prefix = prefix;
    this.#port = port;
    this.#forcedColors.onchange = () => this.#concealment.cover(null);
    this.#observer.observe(element, { ...EDITS, attributeFilter: [`${prefix}target`, "src"] });
    this.#look();
  }

  close() {
    clearInterval(this.#timer);
    this.#observer.disconnect();
    this.#concealment.cover(null);
    this.#latest = "";
    this.#forcedColors.onchange = null;
  }

  /** Resolves when the shape of the element, as it is now, has been sent. */
  refresh() {
    this.#look(false, true);
    return this.#composing;
  }

  #look(edited = false, isWanted = false) {
    const started = performance.now();
    const { top, bottom } = this.#element.getBoundingClientRect();
    const isFar = bottom < -innerHeight || top > 2 * innerHeight;
    if (this.#latest && !isWanted && (document.hidden || isFar)) return;
    const target = this.#element.getAttribute(`${this.#prefix}target`)?.trim() ?? "";
    const source = target ? (findNamed(target, this.#element) ?? target) : this.#element;
    const drawing = describe(source, !target);
    const conceal = () => this.#concealment.cover(this.#canStandIn() ? drawing : null, edited);
    const text = JSON.stringify([target, drawing], (_, value) =>
      value instanceof Node ? 0 : value,
    );
    conceal();
    this.#restsUntil = started + (performance.now() - started) / MOST_OF_THE_TIME;
    if (text === this.#latest) return;
    this.#latest = text;
    const isUnknown = typeof source === "string" && !LOOKS_LIKE_URL.test(source);
    this.#composing = this.#compose(isUnknown ? null : drawing, target, text).then(() => {
      if (text === this.#latest) conceal();
    });
  }

  /** @type {(drawing: ReturnType<typeof describe>, target: string, text: string) => Promise<void>} */
  async #compose(drawing, target, text) {
    let shape = NOTHING;
    try {
      if (target && !drawing) {
        throw new Error("it names no words, SVG or image on this page");
      }
      if (drawing) shape = await compose(drawing);
    } catch (error) {
      if (text !== this.#latest) return;
      const what = target
        ? `${this.#prefix}target="${target.slice(0, 80)}"`
        : "the picture in this body";
      const reason = /** @type {Error} */ (error).message;
      this.#port.warn(`${what}: ${reason}. The outline is used instead.`, this.#element);
    }
    if (text !== this.#latest) return;
    this.#isDrawn = shape !== NOTHING;
    this.#port.send(shape);
  }

  /** The original shows whenever the particles might not. */
  #canStandIn() {
    const { isLive, isStopped, settings, container } = this.#state;
    // Forced colours leave the canvas out.
    if (this.#forcedColors.matches) return false;
    // That layer lies under the backgrounds of all the elements around this one.
    /** @type {(Element | null)[]} */
    const last = [container, document.body];
    let node = settings.layer === "behind" ? parentOf(this.#element) : null;
    for (; node && !last.includes(node); node = parentOf(node)) if (isOpaque(node)) return false;
    const waits = ["when", "affects"].some((n) => this.#element.hasAttribute(this.#prefix + n));
    return this.#isDrawn && isLive && !isStopped && !waits;
  }
}
