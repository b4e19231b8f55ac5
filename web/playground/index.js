// The first screen. Its fields come from its markup; this script only reports on them.

import { html, render } from "lit-html";
import { folderFiles, showingProgress, zipOf } from "./scenes/archive.js";
import { copy, download, find, toast } from "./shell/dom.js";
import { showLoading } from "./shell/loading.js";
import { pageTiles } from "./shell/page-tiles.js";
import "./shell/theme.js";

// The ranges in the markup suit an orrery of this height.
const FULL_HEIGHT = 780;
const AREA_PER_PARTICLE = 330;

const hero = find(".hero");
const orrery = find(".orrery");
const reaches = [...orrery.querySelectorAll("[data-range]")].map((body) => ({
  body,
  range: Number(body.getAttribute("data-range")),
}));

function fitToScreen() {
  const scale = Math.min(orrery.offsetHeight, orrery.offsetWidth * 1.1) / FULL_HEIGHT;
  for (const { body, range } of reaches)
    body.setAttribute("data-range", `${Math.round(range * scale)}`);
  const count = (hero.offsetWidth * hero.offsetHeight) / AREA_PER_PARTICLE;
  hero.dataset.count = `${Math.min(5000, 100 * Math.round(count / 100))}`;
}

/** @param {import("../pyfield.js").FieldHandle} field */
async function showFigures(field) {
  const { particles, stepMs, steps } = await field.stats();
  if (steps) {
    const figures = `${particles.toLocaleString("en")} particles at ${stepMs.toFixed(1)} ms a step.`;
    render(
      html`<span>Live: ${figures} <span class="invitation">Drag a label.</span></span>`,
      find("#figures"),
    );
  }
  setTimeout(() => showFigures(field), 1000);
}

/** The law on show is the one that runs. */
async function runLaw() {
  const field = await pyfield.mount("#law-field");
  await field.runPython(find("#law").textContent);
  find("#law-field .body").dataset.body = "rings";
}

/** @param {(share: number) => void} onProgress */
async function downloadFolder(onProgress) {
  try {
    download("pyfield.zip", await zipOf(await folderFiles([], onProgress)));
    toast("Unzip it beside your page");
  } catch (error) {
    toast(`The download failed: ${/** @type {Error} */ (error).message}.`);
  }
}

render(pageTiles(), find("#page-tiles"));
find("#copy").addEventListener("click", () => copy(find("#two-lines").textContent, "Two lines"));
find("#folder").addEventListener("click", () => showingProgress(find("#folder"), downloadFolder));
new ResizeObserver(fitToScreen).observe(hero);

await showLoading(find("#loading"));
showFigures(await pyfield.mount(hero));
runLaw();
