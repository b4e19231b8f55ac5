// The list of the visitor's scenes: open, name, delete and restore.

import { html, render } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { find, toast } from "../shell/dom.js";
import "../shell/sheets.js";

/** @import { Draft, Store } from "./store.js" */

/** @param {number} time */
const dateOf = (time) =>
  time ? new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" }) : "";

/**
 * @template Content
 * @param {Store<Content>} store
 * @param {{ draft: Draft<Content>, open: (draft?: Draft<Content>) => unknown }} screen with no
 *   draft, it opens what a newcomer sees
 */
export function connectSceneList(store, screen) {
  const box = find("#scene-list");
  /** Each keeps its row, so that the next scene's bin does not slide under the pointer. */
  const deleted = /** @type {Map<string, Draft<Content>>} */ (new Map());

  /** @param {() => unknown} change */
  async function act(change) {
    try {
      await change();
    } catch {
      toast("This browser cannot keep the change.");
    }
    show();
  }

  /** @param {Draft<Content>} draft */
  function row(draft) {
    const { key, title } = draft;
    const isOpen = key === screen.draft.key;
    const isDeleted = deleted.has(key);
    const open = () => {
      box.hidePopover();
      if (!isOpen) screen.open(store.read(key) ?? draft);
    };
    const remove = () => {
      deleted.set(key, store.read(key) ?? draft);
      draft.remove();
      return isOpen && screen.open(store.list()[0]);
    };
    /** @param {MouseEvent} click */
    const toggle = ({ detail }) => detail < 2 && act(isDeleted ? () => draft.save() : remove);
    return html`<li>
      <button class="saved" type="button" aria-current=${isOpen} ?disabled=${isDeleted} @click=${open}>
        <b>${title}</b><code>${store.format.describe(draft.content).detail}</code>
        <span>${isDeleted ? "Deleted" : dateOf(draft.edited)}</span>
      </button>
      <button class="button ${isDeleted ? "" : "ghost square"}" type="button" @click=${toggle}
        aria-label="${isDeleted ? "Restore" : "Delete"} ${title}">
        ${isDeleted ? "Restore" : html`<i class="icon trash"></i>`}
      </button>
    </li>`;
  }

  /** @param {Event} event */
  const rename = ({ target }) =>
    act(() => {
      screen.draft.rename(/** @type {HTMLInputElement} */ (target).value);
      history.replaceState({ draft: screen.draft.key }, "", location.pathname + location.search);
    });

  function show() {
    const stored = store.list();
    for (const { key } of stored) deleted.delete(key);
    const own = stored.find(({ key }) => key === screen.draft.key) ?? screen.draft;
    const drafts = [...stored, ...deleted.values()].sort(
      (a, b) => b.edited - a.edited || a.key.localeCompare(b.key),
    );
    render(
      html`<label class="control">
          <span>This scene's name</span>
          <input class="input" .value=${live(own.name)} maxlength="80" placeholder=${own.title}
            @input=${rename}>
        </label>
        <ul>${drafts.map(row)}</ul>
        <p class="hint quiet">Every scene that you edit is kept here, in this browser.</p>`,
      box,
    );
  }

  box.addEventListener("beforetoggle", ({ newState }) => newState === "open" && show());
  addEventListener("storage", () => box.matches(":popover-open") && show());
}
