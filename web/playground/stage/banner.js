// One message above the scene, which stays until it is dismissed or replaced, or its cause has gone.

import { html, nothing, render } from "lit-html";
import { find } from "../shell/dom.js";

let stands = () => true;

export const hideBanner = () => void render(nothing, find("#banner"));

export const reviewBanner = () => stands() || hideBanner();

/**
 * @param {string} text
 * @param {{ bad?: boolean, actions?: Record<string, () => void>, until?: () => unknown }} [more]
 */
export function showBanner(text, { bad = false, actions = {}, until } = {}) {
  stands = () => !until?.();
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

/** It goes at the next edit. @param {import("./state.js").StageState} state @param {string} text */
export function showFailure(state, text) {
  const { scene } = state;
  showBanner(text, { bad: true, until: () => state.scene !== scene });
}
