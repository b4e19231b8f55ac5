// Where the scene comes from and is kept: a link, the draft, or a starter.

import { readLink } from "../scenes/share-link.js";
import { hideBanner, showBanner, showFailure } from "./banner.js";
import { PythonPanel } from "./code/python-panel.js";
import { shownTab, showTab } from "./controls/tabs.js";
import { loadDraft, saveDraft } from "./draft.js";
import { LAWS, WELCOME } from "./starters.js";
import { StageState } from "./state.js";

/** @import { Scene } from "../scenes/types.js" @import { Preview } from "./preview.js" */

/** The editors count a line end as one character. @param {Scene} scene @returns {Scene} */
function withPlainLineEnds({ html, python }) {
  /** @param {string} text */
  const plain = (text) => text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  return { html: plain(html), python: plain(python) };
}

function draftOrNone() {
  try {
    return loadDraft();
  } catch (error) {
    showFailure(error);
    return null;
  }
}

export class Session {
  /** Whether the scene is the visitor's own. A link's becomes so at its first edit. */
  #isDraft = false;
  #isOpening = false;
  #draft = draftOrNone();
  #preview;

  /** @param {Preview} preview */
  constructor(preview) {
    this.#preview = preview;
    const state = new StageState(withPlainLineEnds(this.#draft ?? WELCOME));
    this.state = state;
    this.python = new PythonPanel(state, preview, () => this.#save());
    state.on("scene", ({ before, travelled }) => {
      if (this.#isOpening) return;
      if (before.html !== state.scene.html) preview.call("show", state.outline.numbered);
      else if (travelled) showTab("python");
      if (travelled && before.python === state.scene.python && shownTab() === "python")
        showTab("html");
      this.#adopt();
    });
    addEventListener("hashchange", () => this.#followLink());
  }

  async start() {
    if (await this.#followLink()) return;
    this.#isDraft = this.#draft !== null;
    this.state.present();
    this.#preview.call("show", this.state.outline.numbered);
    if (this.#draft?.ran) this.python.run();
  }

  /** The same scene from its first step, with the Python that had been run in it. */
  async reset() {
    await this.#preview.call("showAfresh", this.state.outline.numbered);
    if (this.python.ran === this.state.scene.python) this.python.run();
  }

  /** Undo brings back the scene before it. @param {Scene} scene */
  startFrom(scene) {
    hideBanner();
    this.#open(scene);
    this.#adopt();
  }

  /** @param {Scene} scene */
  #open(scene) {
    this.#isDraft = false;
    this.#isOpening = true;
    this.state.history.edit(withPlainLineEnds(scene));
    this.#isOpening = false;
    this.state.present();
    this.python.leaveScene();
    this.#preview.call("showAfresh", this.state.outline.numbered);
  }

  /** @returns {Promise<boolean>} whether the address held a scene */
  async #followLink() {
    const fragment = location.hash.slice(1);
    if (fragment === "python") showTab("python");
    if (["", "main", "python"].includes(fragment)) return false;
    try {
      this.#open(await readLink(fragment));
    } catch (error) {
      showFailure(error, this.#draft ? "Your draft is as you left it." : "");
      return false;
    }
    this.#explainLink();
    return true;
  }

  #explainLink() {
    const { html, python } = this.state.scene;
    const isUnusedExample = Object.entries(LAWS).some(
      ([name, law]) => law === python && !html.includes(name),
    );
    const draftNote = this.#draft ? "An edit makes it your draft; Undo goes back to yours." : "";
    hideBanner();
    if (python.trim() && !isUnusedExample) {
      showTab("python");
      showBanner(`This link has Python. It waits for you to read it and press Run. ${draftNote}`);
    } else if (draftNote) {
      showBanner(`This scene came from a link. ${draftNote}`);
    }
  }

  #adopt() {
    this.#isDraft = true;
    // Or a reload would show the link, and not what has been made of it.
    if (location.hash) history.replaceState(null, "", location.pathname + location.search);
    this.#save();
  }

  #save() {
    if (!this.#isDraft) return;
    const { scene } = this.state;
    this.#draft = { ...scene, ran: this.python.ran === scene.python };
    if (!saveDraft(this.#draft)) {
      showFailure(
        new Error("This browser cannot keep your draft. Share or export it before you leave."),
      );
    }
  }
}
