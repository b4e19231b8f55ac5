// The elements that take part: those with our attributes, and those that they name.

import { parentOf } from "../page/dom/tree.js";
import { Item } from "./item.js";
import { offerDragging, offerFollowing } from "./offers.js";

/** @import { Frame, Inputs, Port, Role } from "./protocol.js" */

const GROUP = /\b(chain|ring)\b/i;
const ON_A_CONTAINER = ["scene", "balls", "burst"];
const NOT_MEMBERS = "script, style, template, link, canvas[aria-hidden]";
// Colours and named elements can change with no word from the observer.
const REREAD_EVERY_MS = 500;

export class Items {
  #canvas = new Item(0, null);
  /** @type {Map<Element, Item>} */
  #byElement = new Map();
  /** @type {Map<number, Item>} */
  #byId = new Map();
  /** @type {Element[]} */
  #tagged = [];
  /** @type {Map<Item, unknown>} */
  #sentBoxes = new Map();
  /** @type {Map<EventTarget, { id: number, restore: () => void }>} */
  #pictures = new Map();
  /** @type {(() => void) | undefined} */
  #stopFollowing;
  #sentList = "";
  #readAt = -Infinity;
  #lastId = 0;
  /** The children of a chain carry no attribute of ours, so the page's observer passes them by. */
  #membership = new MutationObserver(() => this.setElements(this.#tagged));
  #port;

  /** @param {Port} port */
  constructor(port) {
    this.#port = port;
  }

  /** @param {number} id */
  get(id) {
    return this.#byId.get(id);
  }

  /** @param {EventTarget} element */
  of(element) {
    return this.#byElement.get(/** @type {Element} */ (element));
  }

  /** @param {Element[]} elements */
  setElements(elements) {
    this.#tagged = elements;
    this.#readAt = -Infinity;
    for (const [element, item] of this.#byElement) if (!element.isConnected) this.#drop(item);
    this.#port.wake();
  }

  /** @param {Role[]} roles */
  setRoles(roles) {
    const byId = new Map(roles.map((role) => [role.id, role]));
    for (const item of this.#byElement.values()) {
      const role = byId.get(item.id) ?? null;
      const stuck = role && !item.isTranslatable;
      if (stuck) {
        const message = "data-move cannot move an inline element. Give it display: inline-block.";
        this.#port.warn(message, item.element);
      }
      item.setRole(stuck ? null : role);
    }
  }

  /** @param {Inputs} inputs */
  setInputs({ pictures, pointer }) {
    const { container } = this.#port;
    this.#stopFollowing?.();
    const before = this.#pictures;
    this.#pictures = new Map();
    for (const id of pictures) {
      const element = id ? this.get(id)?.element : container;
      if (!element || this.#pictures.has(element)) continue;
      const restore = before.get(element)?.restore ?? offerDragging(element, "");
      this.#pictures.set(element, { id, restore });
    }
    for (const [element, { restore }] of before) if (!this.#pictures.has(element)) restore();
    this.#stopFollowing = pointer && container ? offerFollowing(container) : undefined;
  }

  /** @param {EventTarget} element */
  pictureAt(element) {
    return this.#pictures.get(element)?.id;
  }

  destroy() {
    this.setInputs({ pictures: [], pointer: false });
    this.#membership.disconnect();
    this.setRoles([]);
  }

  forgetSent() {
    this.#sentList = "";
    this.#sentBoxes.clear();
    this.#readAt = -Infinity;
  }

  /** @param {Frame} frame */
  read(frame) {
    if (this.#membership.takeRecords().length) this.#readAt = -Infinity;
    const items = performance.now() - this.#readAt > REREAD_EVERY_MS && this.#list();
    const boxes = [];
    for (const item of this.#byId.values()) {
      if (item.element?.hasAttribute(this.#port.attribute("mover"))) continue;
      item.measure(frame);
      if (String(this.#sentBoxes.get(item)) !== String(item.box))
        boxes.push([item.id, item.box, item.corner]);
      this.#sentBoxes.set(item, item.box);
    }
    return { ...(items && { items }), ...(boxes.length > 0 && { boxes }) };
  }

  /** Every item with its attributes and relatives, if that is news. */
  #list() {
    this.#readAt = performance.now();
    const { container, attribute } = this.#port;
    const own = new Set(this.#tagged);
    if (container && ON_A_CONTAINER.some((name) => container.hasAttribute(attribute(name))))
      own.add(container);
    const groups = [...own, ...(container ? [container] : [])].filter((element) =>
      GROUP.test(element.getAttribute(attribute("move")) ?? ""),
    );
    this.#membership.disconnect();
    for (const group of groups) this.#membership.observe(group, { childList: true });
    const members = groups.flatMap((group) =>
      [...group.children].filter((child) => !child.matches(NOT_MEMBERS)),
    );

    /** @type {Map<Item, object>} */
    const entries = new Map([[this.#canvas, { id: 0, attributes: {} }]]);
    /** @param {Element | null | undefined} element */
    const relative = (element) => {
      const item = element ? this.#itemFor(element) : undefined;
      if (item && !entries.has(item)) entries.set(item, { id: item.id, attributes: {} });
      return item;
    };
    // Members come first, because their order is that of the links.
    for (const element of new Set([...members, ...groups, ...own])) {
      const item = this.#itemFor(element);
      const group = groups.find((each) => each === element.parentElement);
      const moves = group || element.hasAttribute(attribute("move"));
      const bounds = element.hasAttribute(attribute("bounds")) ? element : (group ?? element);
      const wholeField = /^\s*field\s*$/i.test(bounds.getAttribute(attribute("bounds")) ?? "");
      item.bounds = wholeField
        ? this.#canvas
        : relative(moves ? (this.#named(bounds, attribute("bounds")) ?? boxAround(element)) : null);
      entries.delete(item);
      entries.set(item, {
        id: item.id,
        attributes: this.#port.attributesOf(element),
        group: relative(group)?.id,
        bounds: item.bounds?.id,
        target: moves ? relative(this.#named(element, attribute("to")))?.id : undefined,
        scene: element.hasAttribute(attribute("mover"))
          ? relative(element.closest(`[${attribute("scene")}]`))?.id
          : undefined,
      });
    }

    for (const item of this.#byId.values()) if (!entries.has(item)) this.#drop(item);
    this.#byId = new Map([...entries.keys()].map((item) => [item.id, item]));
    const text = JSON.stringify([...entries.values()]);
    if (text === this.#sentList) return false;
    this.#sentList = text;
    return [...entries.values()];
  }

  /**
   * The element that an attribute names, by a selector or an id.
   * @param {Element} element
   * @param {string} attribute
   */
  #named(element, attribute) {
    const text = element.getAttribute(attribute)?.trim() ?? "";
    if (/^(|pointer|home|true)$/i.test(text)) return null;
    const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
    let found = root.getElementById?.(text);
    try {
      found ??= element.parentElement?.closest(text) ?? root.querySelector(text);
    } catch {
      // Not a selector, which is reported below.
    }
    if (!found) this.#port.warn(`${attribute}="${text.slice(0, 60)}" names no element.`, element);
    return found;
  }

  /** @param {Element} element */
  #itemFor(element) {
    const item = this.#byElement.get(element) ?? new Item(++this.#lastId, element);
    this.#byElement.set(element, item);
    return item;
  }

  /** @param {Item} item */
  #drop(item) {
    item.setRole(null);
    if (item.element) this.#byElement.delete(item.element);
    this.#byId.delete(item.id);
    this.#sentBoxes.delete(item);
  }
}

/**
 * The nearest ancestor that has a box.
 * @param {Element} element
 */
function boxAround(element) {
  let parent = parentOf(element);
  while (parent && getComputedStyle(parent).display === "contents") parent = parentOf(parent);
  return parent;
}
