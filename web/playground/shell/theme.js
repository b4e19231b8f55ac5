// Light or dark: the system's choice, until the header's button says otherwise.

import { find } from "./dom.js";

const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (systemIsDark.matches ? "dark" : "light");

export const currentTheme = () => root.dataset.theme ?? systemTheme();

/** For what CSS cannot restyle, such as a plot or a frame. @param {() => void} listener */
export function onThemeChange(listener) {
  systemIsDark.addEventListener("change", listener);
  new MutationObserver(listener).observe(root, { attributeFilter: ["data-theme"] });
}

/** A token's colour as a canvas can use it. @param {string} name such as "--accent" */
export function tokenColor(name) {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.color = `var(${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

find("#theme").addEventListener("click", () => {
  const theme = currentTheme() === "dark" ? "light" : "dark";
  root.dataset.theme = theme;
  try {
    if (theme === systemTheme()) localStorage.removeItem("pyfield.theme");
    else localStorage.setItem("pyfield.theme", theme);
  } catch {
    // With storage turned off, the choice lasts for this page.
  }
});
