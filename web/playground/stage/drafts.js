// How the stage keeps a scene.

import { isScene } from "../scenes/share-link.js";
import { Store } from "../scenes/store.js";
import { Outline } from "./outline.js";

/**
 * @typedef {import("../scenes/types.js").Scene & { ran?: string | true }} Kept `ran` is the Python
 *   that last ran to its end, or true if that is `python`. It runs again when the scene is opened.
 * @typedef {import("../scenes/store.js").Draft<Kept>} Draft
 */

/** @type {import("../scenes/store.js").Format<Kept>} */
const FORMAT = {
  prefix: "pyfield.draft",
  read: ({ html, python, ran }) =>
    isScene({ html, python })
      ? { html, python, ran: ran === true || String(ran || "") }
      : undefined,
  work: ({ html, python }) => [html, python],
  describe({ html }) {
    const { tags, forces } = new Outline(html);
    const title = tags.find(({ name, text }) => text && name !== "style")?.text ?? "Untitled";
    return { title, detail: forces.join(" ") };
  },
};

export const store = new Store(FORMAT);

/** @param {Kept} kept */
export const ranOf = ({ ran = "", python }) => (ran === true ? python : ran);
