// Room inside an element that is not among its children: a shadow root around a <slot>. Selectors,
// innerHTML and frameworks see none of it.

import { LENT, shadowOf } from "./tree.js";

const HOSTS =
  "article,aside,blockquote,body,div,footer,h1,h2,h3,h4,h5,h6,header,main,nav,p,section,span";
// The children inherit from the slot, so it passes on what pages ask for with `inherit`.
const PASSED_ON = `box-sizing width height min-width min-height max-width max-height margin padding
  border border-radius background box-shadow overflow text-overflow flex-flow gap place-content
  place-items grid-template vertical-align`.replace(/\S+/g, "$&:inherit;");
const ANIMATION_EVENTS = ["animationstart", "animationend", "animationcancel"];
// The events of an animation that starts again come within a few frames.
const ECHOES_END_MS = 1000;

/** @param {Element} element a shadow root draws children that name a slot out of order */
export const canHold = (element) =>
  element.shadowRoot
    ? !shadowOf(element)
    : element.matches(HOSTS) && !element.matches("[is]") && !namedSlots(element).length;

/** @param {Element} element */
const namedSlots = (element) => [...element.querySelectorAll(":scope > [slot]")].map((e) => e.slot);

/** @param {Element} element @returns {Element | undefined} nothing if it takes no shadow root */
export function slotOf(element) {
  if (!canHold(element)) return undefined;
  try {
    if (!element.shadowRoot) keepAnimations(element, () => attach(element));
  } catch {
    return undefined; // It has a closed one.
  }
  return element.shadowRoot?.querySelector("slot") ?? undefined;
}

/** @param {Element} host */
function attach(host) {
  const root = Object.assign(host.attachShadow({ mode: "open" }), { [LENT]: true });
  const addSlots = () => {
    const names = new Set(["", ...namedSlots(host)]);
    for (const { name } of root.querySelectorAll("slot")) names.delete(name);
    for (const name of names) {
      root.append(Object.assign(document.createElement("slot"), { name, style: PASSED_ON }));
    }
  };
  addSlots();
  new MutationObserver(addSlots).observe(host, { childList: true });
}

/**
 * A new shadow root makes a browser start the CSS animations inside again, and drop transitions.
 * @type {(host: Element, change: () => void) => void}
 */
function keepAnimations(host, change) {
  /** @returns {{ animation: Animation, target: Element, name: string, time: any }[]} */
  const list = () =>
    host.getAnimations({ subtree: true }).map((/** @type {any} */ animation) => {
      const { effect, animationName = "", currentTime: time } = animation;
      const name = animationName + (effect.pseudoElement ?? "");
      return { animation, target: effect.target, name, time };
    });
  const before = list();
  change();
  const restarted = list().filter((now) => !before.some((old) => old.animation === now.animation));
  for (const { animation, target, name, time } of restarted) {
    const old = before.find((old) => old.target === target && old.name === name);
    // One that is not in the old list had ended. One that follows the scroll needs no help.
    if (typeof time === "number") animation.currentTime = old?.time ?? 1e12;
    const hasEnded = animation.playState === "finished";
    /** @param {any} event */
    const swallow = (event) => {
      const isSame = event.target === target && event.animationName + event.pseudoElement === name;
      if (isSame && (hasEnded || event.type !== "animationend")) event.stopImmediatePropagation();
    };
    const how = { capture: true, signal: AbortSignal.timeout(ECHOES_END_MS) };
    for (const type of ANIMATION_EVENTS) host.getRootNode().addEventListener(type, swallow, how);
  }
  for (const { animation, time } of before) {
    if (animation.playState !== "idle" || !(animation instanceof CSSTransition)) continue;
    animation.play();
    animation.currentTime = time;
  }
}
