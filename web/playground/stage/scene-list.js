// The list of the visitor's scenes: open, name and delete.

import { html, nothing, render } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { find } from "../shell/dom.js";
import { typed } from "./controls/inputs.js";
import { listDrafts } from "./drafts.js";
import { Outline } from "./outline.js";

/** @import { Draft } from "./drafts.js" @import { Session } from "./session.js" */

/** Until it is named, a scene goes by its first words. @param {Outline} outline */
const firstWords = ({ tags }) =>
  tags.find(({ name, text }) => text && name !== "style")?.text ?? "Untitled";

/** @param {number} time */
const dateOf = (time) =>
  time ? new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" }) : "";

/** @param {Session} session */
export function connectSceneList(session) {
  const box = find("#scene-list");

  /** @param {Draft} draft */
  function row(draft) {
    const outline = new Outline(draft.scene.html);
    const name = draft.name || firstWords(outline);
    const isOpen = draft.key === session.draft.key;
    const open = () => {
      box.hidePopover();
      if (!isOpen) session.open(draft);
    };
    const remove = () => {
      session.remove(draft);
      show({ draft, name });
      find(".notice button", box).focus();
    };
    return html`<li>
      <button class="saved" type="button" aria-current=${isOpen} @click=${open}>
        <b>${name}</b><code>${outline.forces.join(" ")}</code><span>${dateOf(draft.edited)}</span>
      </button>
      <button class="button ghost square" type="button" aria-label="Delete ${name}" title="Delete"
        @click=${remove}><i class="icon trash"></i></button>
    </li>`;
  }

  /** @param {{ draft: Draft, name: string }} deleted */
  function deletion({ draft, name }) {
    const restore = () => {
      draft.save();
      show();
      find("input", box).focus();
    };
    return html`<div class="notice" role="status">
      <p>Deleted ${name}.</p><button class="button" type="button" @click=${restore}>Restore</button>
    </div>`;
  }

  /** @param {Event} event */
  function rename(event) {
    session.draft.name = typed(event);
    session.save();
    show();
  }

  /** @param {{ draft: Draft, name: string }} [deleted] */
  function show(deleted) {
    render(
      html`<label class="control">
          <span>This scene's name</span>
          <input class="input" .value=${live(session.draft.name)} maxlength="80"
            placeholder=${firstWords(session.state.outline)} @input=${rename}>
        </label>
        <ul class="elements">${listDrafts().map(row)}</ul>
        ${deleted ? deletion(deleted) : nothing}
        <p class="hint">Every scene that you edit is kept here, in this browser.</p>`,
      box,
    );
  }

  box.addEventListener("beforetoggle", ({ newState }) => newState === "open" && show());
}
