// The visitor's scenes, kept in this browser. Each has a key of its own, so no tab writes over another's.

import { isScene } from "../scenes/share-link.js";

/** @import { Scene } from "../scenes/types.js" */

const PREFIX = "pyfield.draft";
// The bare prefix is where the first release kept its one draft.
const KEY = /^pyfield\.draft(\.\d+)?$/;
const VERSION = 1;

const newKey = () => `${PREFIX}.${crypto.getRandomValues(new BigUint64Array(1))[0]}`;

/** @param {Scene} one @param {Scene} other */
const isSame = (one, other) => one.html === other.html && one.python === other.python;

export class Draft {
  key = newKey();
  /** What the visitor calls it, if they have said. */
  name = "";
  /** When it was last edited, in milliseconds since 1970, or 0 if that is not known. */
  edited = 0;
  /** The Python that last ran to its end in it, which runs again when it is opened. */
  ran = "";
  /** Whether it is in the list. A link or a starter gets there at its first edit. */
  isStored = false;

  /** @param {Scene} scene as last read or saved */
  constructor(scene) {
    this.scene = scene;
  }

  /** @param {string} key @returns {Draft | undefined} */
  static read(key) {
    try {
      const { version, html, python, ran, name, edited } = JSON.parse(localStorage[key]);
      if (version !== VERSION || !isScene({ html, python })) return undefined;
      return Object.assign(new Draft({ html, python }), {
        key,
        name: String(name ?? ""),
        edited: Number(edited) || 0,
        ran: ran === true ? python : String(ran || ""),
        isStored: true,
      });
    } catch {
      return undefined;
    }
  }

  /** Throws if the browser refuses. @param {Scene} scene */
  save({ html, python } = this.scene) {
    const scene = { html, python };
    const stored = Draft.read(this.key);
    // Another tab has edited it since, so both versions are kept.
    if (stored && !isSame(stored.scene, this.scene)) this.key = newKey();
    if (!isSame(scene, this.scene) || !this.isStored) this.edited = Date.now();
    const { name, edited } = this;
    const ran = this.ran === python || this.ran;
    localStorage[this.key] = JSON.stringify({ version: VERSION, ...scene, ran, name, edited });
    this.scene = scene;
    this.isStored = true;
  }

  remove() {
    localStorage.removeItem(this.key);
  }
}

function storedKeys() {
  try {
    return Object.keys(localStorage).filter((key) => KEY.test(key));
  } catch {
    return []; // Storage is off, which the first edit will report.
  }
}

/** The last edited first. */
export const listDrafts = () =>
  storedKeys()
    .flatMap((key) => Draft.read(key) ?? [])
    .sort((a, b) => b.edited - a.edited);

/** Throws once for each draft that cannot be read. It stays where it is, for a newer playground. */
export function checkDrafts() {
  for (const key of storedKeys()) {
    const copy = `${key}.unread`;
    if (Draft.read(key) || localStorage[copy] === localStorage[key]) continue;
    localStorage[copy] = localStorage[key];
    throw new Error(
      `A scene of yours is damaged, or from a newer playground. A copy is in localStorage as ${copy}.`,
    );
  }
}
