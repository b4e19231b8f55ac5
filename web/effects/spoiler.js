// Keeps a spoiler's content from sight, selection and screen readers until it is opened. The specks
// are its body's, and a plain bar stands in whenever they do not move.

import { undoForHydration } from "../page/dom/hydration.js";
import { slotOf } from "../page/dom/shadow.js";

const LOOK_EVERY_MS = 200;
const REVEAL_MS = 450;

/** @type {Map<string, CSSStyleSheet>} */
const sheets = new Map();

/** @type {(element: Element, attribute: string) => void} */
function addRules(element, attribute) {
  if (!sheets.has(attribute)) {
    const [sheet, closed] = [new CSSStyleSheet(), `:is([${attribute}=""], [${attribute}="true"])`];
    sheet.replaceSync(`${closed} { -webkit-text-fill-color: transparent; text-shadow: none;
        -webkit-user-select: none; user-select: none; cursor: pointer; background-color: #8885 }
      ${closed} * { visibility: hidden !important }
      img${closed} { object-position: -100000px }`);
    sheets.set(attribute, sheet);
  }
  const sheet = /** @type {CSSStyleSheet} */ (sheets.get(attribute));
  const { adoptedStyleSheets } = /** @type {Document} */ (element.getRootNode());
  if (adoptedStyleSheets && !adoptedStyleSheets.includes(sheet)) adoptedStyleSheets.push(sheet);
}

export class Spoiler {
  /** @type {(() => void) | undefined} set while it is closed */
  #undo;
  #observer = new MutationObserver(() => this.#follow());
  #element;
  #attribute;
  #isDrawn;

  /** @param {HTMLElement} element @param {string} attribute @param {() => boolean} isDrawn */
  constructor(element, attribute, isDrawn) {
    this.#element = element;
    this.#attribute = attribute;
    this.#isDrawn = isDrawn;
    addRules(element, attribute);
    this.#observer.observe(element, { attributeFilter: [attribute] });
    this.#follow();
    undoForHydration(element, () => {
      if (!this.#undo) return;
      this.#undo();
      this.#undo = undefined;
      queueMicrotask(() => this.#follow());
    });
  }

  close() {
    this.#observer.disconnect();
    this.#undo?.();
    this.#undo = undefined;
  }

  #follow() {
    const element = this.#element;
    // JSX writes no value as "true". Any other is "open", or some other library's.
    const isShut = /^(true)?$/.test(element.getAttribute(this.#attribute) ?? "open");
    if (isShut) this.#undo ??= this.#shut();
    if (isShut || !this.#undo) return;
    this.#undo();
    this.#undo = undefined;
    if (!this.#isDrawn()) return;
    element.animate(
      { color: "transparent", offset: 0 },
      { duration: REVEAL_MS, easing: "ease-in" },
    );
  }

  #shut() {
    const [element, listening] = [this.#element, new AbortController()];
    // No selector reaches bare text, but a slot around it does.
    const slot = /** @type {HTMLElement | undefined} */ (slotOf(element));
    if (slot) Object.assign(slot, { inert: true }).style.visibility = "hidden";
    // Words that no slot hides would be the button's name, unless it has a label.
    const asButton = { role: "button", tabindex: "0", [slot ? "title" : "aria-label"]: "Spoiler" };
    const added = Object.entries(asButton).filter(([name]) => !element.hasAttribute(name));
    for (const [name, value] of added) element.setAttribute(name, value);

    /** @param {Event} event */
    const open = (event) => {
      if (event instanceof KeyboardEvent && !["Enter", " "].includes(event.key)) return;
      // The click is not meant for a link around it.
      event.preventDefault();
      element.setAttribute(this.#attribute, "open");
    };
    for (const type of ["click", "keydown"]) {
      element.addEventListener(type, open, { signal: listening.signal });
    }
    /** @type {Animation | undefined} */
    let clear;
    const forced = matchMedia("(forced-colors: active)");
    const look = () => {
      if (this.#isDrawn() && !forced.matches) {
        clear ??= element.animate(
          { backgroundColor: "#8880" },
          { duration: 300, fill: "forwards" },
        );
      } else {
        clear = void clear?.cancel();
      }
    };
    const timer = setInterval(look, LOOK_EVERY_MS);
    return () => {
      clearInterval(timer);
      listening.abort();
      clear?.cancel();
      if (slot) Object.assign(slot, { inert: false }).style.visibility = "";
      // Focus stays where the keyboard left it.
      const keepsFocus = element.matches(":focus");
      for (const [name] of added) {
        if (name !== "tabindex" || !keepsFocus) element.removeAttribute(name);
        else
          element.addEventListener("blur", () => this.#undo || element.removeAttribute(name), {
            once: true,
          });
      }
    };
  }
}
