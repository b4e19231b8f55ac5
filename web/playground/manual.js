// The manual's pages, which the build makes from README.md and docs/.

import { find, toast } from "./shell/dom.js";
import "./shell/theme.js";

const search = /** @type {HTMLInputElement} */ (find("#search"));
const results = find("#results");
/** @type {Promise<typeof import("./manual/search.js")> | undefined} */
let loading;

/** The index is as large as the manual, so it waits for a first search. */
async function show() {
  loading ??= import("./manual/search.js").then((module) => module.load().then(() => module));
  try {
    (await loading).showResults(search.value.trim(), results);
  } catch (error) {
    loading = undefined;
    toast(`The search could not load: ${/** @type {Error} */ (error).message}.`);
  }
}

search.addEventListener("input", show);
search.form?.addEventListener("submit", async (event) => {
  event.preventDefault();
  await show();
  results.querySelector("a")?.click();
});
// A result may lead to this same page, and must not stay over it.
results.addEventListener("click", () => {
  search.value = "";
  show();
});

// On a narrow screen the list of pages is one row that scrolls.
const pages = find(".manual nav");
pages.scrollLeft = find("[aria-current]", pages).offsetLeft - pages.clientWidth / 3;
