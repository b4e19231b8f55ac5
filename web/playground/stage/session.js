// Which scene is on the stage: a link, a starter or one of the visitor's own, kept as it is edited.

import { isExample } from "../scenes/laws.js";
import { readLink } from "../scenes/share-link.js";
import { hideBanner, showBanner, showFailure } from "./banner.js";
import { PythonPanel } from "./code/python-panel.js";
import { finishTyping } from "./controls/inputs.js";
import { shownTab, showTab } from "./controls/tabs.js";
import { ranOf, store } from "./drafts.js";
import { WELCOME } from "./starters.js";
import { StageState } from "./state.js";

/** @import { Draft } from "./drafts.js" @import { Preview } from "./preview.js" */

/** The editors count a line end as one character. @param {string} text */
const plain = (text) => text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");

/** @param {Draft} draft */
const sceneOf = (draft) => ({
  html: plain(draft.content.html),
  python: plain(draft.content.python),
  draft,
});

export class Session {
  /** The fragment of each link that has been opened. @type {WeakMap<Draft, string>} */
  #links = new WeakMap();
  /** The Python that last ran to its end in each scene. @type {WeakMap<Draft, string>} */
  #ran = new WeakMap();
  #isUnsaved = false;
  #preview;

  /** @param {Preview} preview */
  constructor(preview) {
    this.#preview = preview;
    const state = new StageState(sceneOf(store.resume() ?? store.create(WELCOME)));
    this.state = state;
    this.python = new PythonPanel(state, preview, (ran) => {
      this.#ran.set(this.draft, ran);
      if (this.draft.isStored) this.save();
    });
    state.on("scene", ({ before, travelled }) => {
      if (before.draft !== this.draft) {
        hideBanner();
        // Undo may have led back to a scene that was deleted.
        if (this.draft.isStored) this.save();
        return this.#enter();
      }
      if (before.html !== state.scene.html) preview.show(state.outline);
      else if (travelled) showTab("python");
      if (travelled && before.python === state.scene.python && shownTab() === "python")
        showTab("html");
      this.save();
    });
    addEventListener("hashchange", () => this.#followAddress());
    addEventListener("beforeunload", finishTyping);
    document.addEventListener("visibilitychange", finishTyping);
  }

  get draft() {
    return this.state.scene.draft;
  }

  async start() {
    try {
      store.check();
    } catch (error) {
      showFailure(this.state, /** @type {Error} */ (error).message);
    }
    if (!(await this.#followAddress())) this.#enter();
  }

  /** The same scene from its first step, with the Python that had been run in it. */
  async reset() {
    await this.#preview.showAfresh(this.state.outline);
    if (this.state.ran) this.python.run(this.state.ran);
  }

  /** Undo leads back to the scene before it. @param {Draft} draft */
  open(draft = store.create(WELCOME)) {
    finishTyping();
    this.state.history.edit(sceneOf(draft));
  }

  save() {
    const { html, python } = this.state.scene;
    const ran = this.#ranIn(this.draft);
    try {
      const news = this.draft.save({ html, python, ran: ran === python || ran });
      this.#isUnsaved = false;
      this.#writeAddress();
      if (news) showBanner(news);
    } catch {
      this.#isUnsaved = true;
      showBanner(
        "This browser cannot keep the scene. Delete some under Scenes, or share or export it before you leave.",
        { bad: true, until: () => !this.#isUnsaved },
      );
    }
  }

  /** @param {Draft} draft */
  #ranIn(draft) {
    return this.#ran.get(draft) ?? ranOf(draft.content);
  }

  async #enter() {
    const { state, draft } = this;
    state.present();
    this.#writeAddress();
    // Our own examples need no reading before they run.
    if (isExample(state.scene.python) && state.usesItsPython)
      this.#ran.set(draft, state.scene.python);
    await Promise.all([this.python.leaveScene(), this.#preview.showAfresh(state.outline)]);
    const ran = this.#ranIn(draft);
    if (ran && draft === this.draft) this.python.run(ran);
  }

  /** So that a reload, or Back from another page, shows this scene. */
  #writeAddress() {
    const { isStored, key } = this.draft;
    const fragment = (!isStored && this.#links.get(this.draft)) || "";
    if (history.state?.draft === key && location.hash === fragment) return;
    history.replaceState({ draft: key }, "", location.pathname + location.search + fragment);
  }

  /** @returns {Promise<boolean>} whether it led to another scene */
  async #followAddress() {
    const { hash } = location;
    if (hash === "#python") showTab("python");
    if (["", "#main", "#python"].includes(hash)) {
      const earlier = store.read(history.state?.draft);
      if (!earlier || earlier.key === this.draft.key) return false;
      this.open(earlier);
      return true;
    }
    try {
      const { html, python } = await readLink(hash.slice(1));
      const draft = store.create({ html, python });
      this.#links.set(draft, hash);
      this.open(draft);
    } catch (error) {
      const more = this.draft.isStored ? " Your draft is as you left it." : "";
      showFailure(this.state, /** @type {Error} */ (error).message + more);
      return false;
    }
    if (this.state.scene.python.trim() && !isExample(this.state.scene.python)) {
      showTab("python");
      showBanner("This link has Python. It waits for you to read it and press Run.", {
        until: () => this.state.running || !this.state.scene.python.trim(),
      });
    }
    return true;
  }
}
