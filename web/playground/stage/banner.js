// One message above the scene, which stays until it is dismissed or replaced.

import { html, nothing, render } from "lit-html";
import { find } from "../shell/dom.js";

export const hideBanner = () => void render(nothing, find("#banner"));

/** @param {string} text @param {{ bad?: boolean, actions?: Record<string, () => void> }} [more] */
export function showBanner(text, { bad = false, actions = {} } = {}) {
  const buttons = Object.entries(actions).map(([label, act]) => {
    const choose = () => {
      hideBanner();
      act();
    };
    return html`<button class="button" type="button" @click=${choose}>${label}</button>`;
  });
  render(
    html`<div class="notice ${bad ? "bad" : ""}">
      <div><p>${text}</p>${buttons}</div>
      <button class="button ghost square" type="button" aria-label="Dismiss" @click=${hideBanner}>
        <i class="icon close"></i>
      </button>
    </div>`,
    find("#banner"),
  );
}

/** @param {unknown} error @param {string} [more] */
export const showFailure = (error, more = "") =>
  showBanner(`${/** @type {Error} */ (error).message} ${more}`, { bad: true });
