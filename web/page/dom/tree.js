// Walking a document together with its open shadow roots.

/** Marks the shadow roots that dom/shadow.js attaches. Chunks share no module state. */
export const LENT = Symbol.for("pyfield.lent");

/** @param {Element} element gives its author's shadow root */
export const shadowOf = ({ shadowRoot }) => (shadowRoot && LENT in shadowRoot ? null : shadowRoot);

/** @type {(element: Element) => Element | null} the element that this one is drawn inside */
export function parentOf({ assignedSlot, parentElement, parentNode }) {
  const parent = (parentElement && shadowOf(parentElement) && assignedSlot) || parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/**
 * The nodes that are drawn directly inside this element.
 * @param {Element} element
 * @returns {Iterable<Node>}
 */
export function childrenOf(element) {
  if (element instanceof HTMLSlotElement) return element.assignedNodes({ flatten: true });
  return (shadowOf(element) ?? element).childNodes;
}

/** @type {(element: Element, outer: Element) => boolean} */
export function isInside(element, outer) {
  for (let node = /** @type {Element | null} */ (element); node; node = parentOf(node)) {
    if (node === outer) return true;
  }
  return false;
}

/** @type {(a: Node, b: Node) => boolean} */
export const precedes = (a, b) =>
  Boolean(a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING);

/**
 * Every match in document order; those in a shadow root come right after its host.
 * @param {string} selector
 * @param {Iterable<ShadowRoot>} shadows
 * @returns {Element[]}
 */
export function queryAll(selector, shadows) {
  /** @type {Map<Node, Element[]>} */
  const hostsIn = new Map();
  for (const { host } of shadows) {
    const root = host.getRootNode();
    if (!hostsIn.get(root)?.push(host)) hostsIn.set(root, [host]);
  }

  /** @type {(root: Document | ShadowRoot) => Element[]} */
  const search = (root) => {
    const own = [...root.querySelectorAll(selector)];
    /** @type {Map<Element, Element[]>} */
    const inside = new Map();
    for (const host of hostsIn.get(root) ?? []) {
      const found = host.shadowRoot ? search(host.shadowRoot) : [];
      if (found.length) inside.set(host, found);
    }
    if (!inside.size) return own;
    return [...new Set([...own, ...inside.keys()])]
      .sort((a, b) => (precedes(a, b) ? -1 : 1))
      .flatMap((item) => [...(item.matches(selector) ? [item] : []), ...(inside.get(item) ?? [])]);
  };
  return search(document);
}

/**
 * The element that an attribute names, by id or by selector, in the same tree or the document.
 * @param {string} text
 * @param {Element} from
 */
export function findNamed(text, from) {
  const name = text.trim();
  for (const root of new Set([/** @type {Document} */ (from.getRootNode()), document])) {
    try {
      const found = root.getElementById?.(name.replace(/^#/, "")) ?? root.querySelector(name);
      if (found) return found;
    } catch {
      return null; // Not a selector.
    }
  }
  return null;
}
