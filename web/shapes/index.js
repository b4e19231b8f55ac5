// Follows the words, the picture or the line that a body forms, and sends that to the worker.

import { findNamed, parentOf } from "../page/dom/tree.js";
import { Concealment } from "./concealment.js";
import { contentsOf, isOpaque, originalsOf, placeIn, signatureOf } from "./contents.js";
import { fitted, painted } from "./drawing.js";
import { strokesOf, traced } from "./path.js";

/**
 * @import { Shape } from "../page/protocol.js"
 * @typedef {object} Plan
 * @property {unknown} signature it changes whenever the shape would
 * @property {() => Promise<Shape | null>} draw
 * @property {string} [named] the attribute that asks for something other than the element's own
 */

// Nothing reports a change of style, a font that arrives or a line that wraps anew.
const LOOK_EVERY_MS = 200;
// A large SVG is slow to read, so it is read less often.
const MOST_OF_THE_TIME = 0.02;
const LOOKS_LIKE_URL = /^(data:|blob:)|\/|\.(svg|png|jpe?g|gif|webp|avif)([?#]|$)/i;
const EDITS = { subtree: true, childList: true, characterData: true };
/** @type {Shape} */
const NOTHING = [0, "", null, true];

export class Subject {
  #element;
  #state;
  #port;
  #timer = setInterval(() => performance.now() > this.#restsUntil && this.#look(), LOOK_EVERY_MS);
  #restsUntil = 0;
  #observer = new MutationObserver(() => this.#look(true));
  #concealment = new Concealment();
  #listening = new AbortController();
  /** The signature of the shape that was asked for last. */
  #latest = "";
  /** Whether the worker has a shape, and whether its dots have come to stand. */
  #isDrawn = false;
  #isFormed = false;
  /** How far a sequence has got. */
  #turn = 0;
  #composing = Promise.resolve();
  #forcedColors = matchMedia("(forced-colors: active)");

  /**
   * @param {Element} element
   * @param {import("../page/ports.js").FieldState} state
   * @param {object} port
   * @param {boolean} port.isPath whether the body wants a line, and not a picture
   * @param {string} port.prefix what our attributes start with
   * @param {import("../page/ports.js").Warn} port.warn
   * @param {(shape: Shape) => void} port.send
   */
  constructor(element, state, port) {
    this.#element = element;
    this.#state = state;
    this.#port = port;
    const { signal } = this.#listening;
    /** @type {(name: string, act: () => void) => void} */
    const on = (name, act) => {
      /** @param {Event} event */
      const listener = (event) => {
        if (event.composedPath()[0] !== element) return;
        act();
        this.#look();
      };
      element.addEventListener(`field:${name}`, listener, { signal, passive: true });
    };
    on("formed", () => (this.#isFormed = this.#isDrawn));
    on("turn", () => {
      // A still picture takes steps to settle.
      if (!state.isStopped || !matchMedia("(prefers-reduced-motion)").matches) this.#turn++;
    });
    this.#forcedColors.addEventListener("change", () => this.#look(), { signal, passive: true });
    const attributeFilter = [`${port.prefix}target`, `${port.prefix}sequence`, "src"];
    this.#observer.observe(element, { ...EDITS, attributeFilter });
    this.#look();
  }

  close() {
    clearInterval(this.#timer);
    this.#observer.disconnect();
    this.#listening.abort();
    this.#concealment.cover([]);
    this.#latest = "";
  }

  /** Resolves when the shape of the element, as it is now, has been sent. */
  refresh() {
    this.#look(false, true);
    return this.#composing;
  }

  #look(edited = false, isWanted = false) {
    const [element, started] = [this.#element, performance.now()];
    const { top, bottom } = element.getBoundingClientRect();
    const isFar = bottom < -innerHeight || top > 2 * innerHeight;
    if (this.#latest && !isWanted && (document.hidden || isFar)) return;
    const contents = contentsOf(element);
    const plan = this.#port.isPath ? this.#planPath() : this.#planPicture(contents);
    const standsIn = this.#canStandIn(plan.named !== undefined);
    this.#concealment.cover(standsIn ? originalsOf(element, contents) : [], edited);
    const signature = JSON.stringify([plan.named, plan.signature]);
    this.#restsUntil = started + (performance.now() - started) / MOST_OF_THE_TIME;
    if (signature === this.#latest) return;
    this.#latest = signature;
    this.#composing = this.#compose(plan, signature);
  }

  /** @param {string} name */
  #attribute(name) {
    return this.#element.getAttribute(this.#port.prefix + name)?.trim() ?? "";
  }

  /** @type {(name: string, value: string) => string} */
  #quote = (name, value) => `${this.#port.prefix}${name}="${value.slice(0, 80)}"`;

  /** @returns {Plan} */
  #planPath() {
    const [element, target] = [this.#element, this.#attribute("target")];
    if (!target) return { signature: "", draw: async () => null };
    const [found, box] = [findNamed(target, element), element.getBoundingClientRect()];
    const strokes = found ? strokesOf(found) : [];
    return {
      named: this.#quote("target", target),
      signature: [
        placeIn(element, box),
        strokes.map((each) => [each.outerHTML, placeIn(each, box)]),
      ],
      draw: () => traced(strokes, element),
    };
  }

  /** @param {import("./contents.js").Contents} own @returns {Plan} */
  #planPicture(own) {
    const element = this.#element;
    const sequence = this.#attribute("sequence").split("|");
    const turns = sequence.map((each) => each.trim()).filter(Boolean);
    if (turns.length) {
      const words = turns[this.#turn % turns.length];
      const url = /^url\(\s*["']?(.*?)["']?\s*\)$/i.exec(words)?.[1];
      return {
        named: this.#quote("sequence", words),
        signature: url ?? [words, signatureOf(element, own)],
        draw: () => (url ? fitted(url) : painted(element, own, true, words)),
      };
    }
    const target = this.#attribute("target");
    if (!target) {
      return { signature: signatureOf(element, own), draw: () => painted(element, own, true) };
    }
    const [named, source] = [this.#quote("target", target), findNamed(target, element)];
    if (!source) {
      const draw = async () => (LOOKS_LIKE_URL.test(target) ? fitted(target) : null);
      return { named, signature: target, draw };
    }
    const contents = contentsOf(source);
    const signature = signatureOf(source, contents);
    return { named, signature, draw: () => painted(source, contents, false) };
  }

  /** @type {(plan: Plan, signature: string) => Promise<void>} */
  async #compose({ draw, named }, signature) {
    /** @type {Shape | null} */
    let shape = null;
    try {
      shape = await draw();
      const kinds = this.#port.isPath ? "SVG shape" : "words, SVG or image";
      if (named && !shape) throw new Error(`it names no ${kinds} on this page`);
    } catch (error) {
      if (signature !== this.#latest) return;
      const [what, { message }] = [
        named ?? "the picture in this body",
        /** @type {Error} */ (error),
      ];
      this.#port.warn(`${what}: ${message}. The outline is used instead.`, this.#element);
    }
    if (signature !== this.#latest) return;
    this.#isDrawn = shape !== null;
    this.#isFormed &&= this.#isDrawn;
    this.#port.send(shape ?? NOTHING);
  }

  /**
   * The original shows whenever the particles might not.
   * @param {boolean} isOther they form something else, so both at once could not be read
   */
  #canStandIn(isOther) {
    const { isLive, isStopped, settings, container } = this.#state;
    // Forced colours leave the canvas out.
    if (this.#forcedColors.matches) return false;
    // That layer lies under the backgrounds of this element and of all those around it.
    /** @type {(Element | null)[]} */
    const last = [container, document.body];
    let node = settings.layer === "behind" ? this.#element : null;
    for (; node && !last.includes(node); node = parentOf(node)) if (isOpaque(node)) return false;
    const waits = ["when", "affects"].some((n) =>
      this.#element.hasAttribute(this.#port.prefix + n),
    );
    return this.#isFormed && isLive && (isOther || !isStopped) && !waits;
  }
}
