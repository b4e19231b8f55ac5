// What every example shows around its stage: its markup, the loading and a pause button.

// This runs before the field adds its canvas, so the markup is as it was written.
const stage = document.querySelector(".stage");
const listing = document.querySelector("pre");
if (stage && listing) {
  const lines = stage.outerHTML.replaceAll('=""', "").split("\n");
  listing.textContent = lines
    .map((line) => line.replace(/^ {6}/, ""))
    .map((line) => {
      const indent = `\n${line.match(/^ */)?.[0]}    `;
      return line.length > 96 ? line.replace(/(.{56,}?) (?=data-)/g, `$1${indent}`) : line;
    })
    .join("\n");
}

stage?.insertAdjacentHTML(
  "afterend",
  `<p class="status" role="status"></p>
  <button type="button" data-pause aria-label="Play or pause"><span>Pause</span><span>Play</span></button>`,
);

/** @param {"loading" | "ready" | "failed"} state @param {string} text */
function say(state, text) {
  document.documentElement.dataset.state = state;
  document.querySelector(".status")?.replaceChildren(text);
}

say("loading", "Fetching Python and numpy");
addEventListener("DOMContentLoaded", () => {
  if (!("pyfield" in window)) return say("failed", "pyfield.js did not load. Try reloading.");
  const stop = pyfield.on("progress", ({ phase, loaded, total }) => {
    const percent = total ? `: ${Math.floor((100 * loaded) / total)}%` : "";
    const isFetching = phase === "waiting" || phase === "download";
    say("loading", isFetching ? `Fetching Python and numpy${percent}` : "Starting Python");
  });
  pyfield.on("error", ({ message }) => say("failed", message));
  pyfield
    .mount(".stage")
    .finally(stop)
    .then(
      () => say("ready", ""),
      ({ message }) => say("failed", message),
    );
});
