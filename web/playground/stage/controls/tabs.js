// The tabs of the side panel. On a narrow screen the controls are one of them.

import { find } from "../../shell/dom.js";

const tabs = /** @type {HTMLElement[]} */ ([...document.querySelectorAll('[role="tab"]')]);
const isNarrow = matchMedia("(width < 64rem)");

/** @param {string} name */
export function showTab(name) {
  find("main").dataset.tab = name;
  for (const tab of tabs) {
    const isShown = tab.dataset.name === name;
    tab.ariaSelected = String(isShown);
    tab.tabIndex = isShown ? 0 : -1;
  }
}

export const shownTab = () => find("main").dataset.tab;

for (const tab of tabs) {
  tab.addEventListener("click", () => showTab(tab.dataset.name ?? ""));
  tab.addEventListener("keydown", ({ key }) => {
    const turn = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!turn) return;
    const shown = tabs.filter((other) => other.offsetParent);
    const next = shown.at((shown.indexOf(tab) + turn) % shown.length);
    next?.click();
    next?.focus();
  });
}

isNarrow.addEventListener("change", () => shownTab() === "controls" && showTab("html"));
showTab(isNarrow.matches ? "controls" : "html");
