// React may hydrate the server's HTML long after a field has started, and reports any attribute
// that it did not render.

/** @type {(node: Node, key: string) => boolean} */
const hasMark = (node, key) => Object.keys(node).some((name) => name.startsWith(key));

/** @param {Node} node */
const isBoundary = (node) => node instanceof Comment && /^[$&]/.test(node.data);

/**
 * Whether React has a root around this node and has not taken the node over yet.
 * @param {Node | null} node
 */
function awaitsReact(node) {
  for (let outer = node; outer; outer = outer.parentNode) {
    if (hasMark(outer, "__reactContainer$")) return true;
    if (hasMark(outer, "__reactFiber$")) {
      // Inside what React has taken over, only a Suspense boundary is hydrated later.
      return outer !== node && [...outer.childNodes].some(isBoundary);
    }
  }
  return false;
}

/** React 18 refuses an element after <body> where it hydrates the whole document. */
export function isReactDocument() {
  const { head, body } = document;
  const hasRouter = ["__next_f", "__remixContext", "__reactRouterContext"].some((n) => n in window);
  return hasRouter || (head?.nextSibling === body && [...body.childNodes].some(isBoundary));
}

/** @type {WeakMap<Element, Set<(element: Element) => void>>} */
const undos = new WeakMap();

/**
 * React's comparison starts by reading `attributes`, which is the moment to take ours back.
 * The caller hears of that as a mutation, and writes them again.
 * @param {Element} element
 * @param {(element: Element) => void} undo
 */
export function undoForHydration(element, undo) {
  if (hasMark(element, "__reactFiber$") || undos.get(element)?.add(undo)) return;
  undos.set(element, new Set([undo]));
  Object.defineProperty(element, "attributes", {
    configurable: true,
    get() {
      // React 18 marks an element before it compares, and its parent after.
      if (awaitsReact(element) || awaitsReact(element.parentNode)) {
        Reflect.deleteProperty(element, "attributes");
        for (const each of undos.get(element) ?? []) each(element);
      }
      return Reflect.get(Element.prototype, "attributes", element);
    },
  });
}
