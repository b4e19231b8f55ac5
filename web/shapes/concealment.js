// Hides the words and pictures that particles stand in for, which would otherwise cover them. No
// attribute is written, and they can still be selected, clicked and read aloud.

const NAME = "pyfield-formed";
const RULE = `@media screen and (forced-colors: none) {
  ::highlight(${NAME}) { color: transparent; text-shadow: none }
}`;
const FADE = /** @type {const} */ ({ duration: 500, fill: "forwards" });

/** @type {CSSStyleSheet | undefined} */
let sheet;

/** @param {Node} node */
function addRule(node) {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(RULE);
  }
  const { adoptedStyleSheets } = /** @type {Document} */ (node.getRootNode());
  if (!adoptedStyleSheets.includes(sheet)) adoptedStyleSheets.push(sheet);
}

export class Concealment {
  /** @type {Map<Node, () => void>} how to show each again */
  #hidden = new Map();
  #print = () => this.cover([]);

  /**
   * @param {Node[]} originals
   * @param {boolean} [edited] an edit of a text moves the ends of its range
   */
  cover(originals, edited = false) {
    const wanted = new Set(originals);
    for (const [node, show] of this.#hidden) {
      if (wanted.has(node) && !(edited && node instanceof Text)) continue;
      show();
      this.#hidden.delete(node);
    }
    for (const node of wanted) if (!this.#hidden.has(node)) this.#hidden.set(node, hide(node));
    if (wanted.size) addEventListener("beforeprint", this.#print);
    else removeEventListener("beforeprint", this.#print);
  }
}

/** @type {(node: Node) => () => void} */
function hide(node) {
  // A highlight takes the letters alone, and leaves a border or a focus ring.
  const element = node instanceof Element ? node : CSS.highlights ? null : node.parentElement;
  if (element) {
    const fade = element.animate(
      { filter: "opacity(0)" },
      element === node ? FADE : { fill: FADE.fill },
    );
    return () => fade.cancel();
  }
  addRule(node);
  const highlight = CSS.highlights.get(NAME) ?? new Highlight();
  const range = new Range();
  range.selectNodeContents(node);
  CSS.highlights.set(NAME, highlight.add(range));
  return () => highlight.delete(range);
}
