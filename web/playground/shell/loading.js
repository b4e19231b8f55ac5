// What the runtime is really doing while it loads.

import { html, render } from "lit-html";

/** @param {import("../../pyfield.js").Progress} progress */
export function progressView({ loaded, total, phase }) {
  const percent = total ? Math.floor((100 * loaded) / total) : 0;
  const label = {
    waiting: "Fetching Python and numpy",
    download: `Fetching Python and numpy: ${percent}%`,
    start: "Starting Python",
    ready: "Ready",
  }[phase];
  return html`<span class="loading">
    <span class="meter" role="progressbar" aria-label="Download of the runtime"
      aria-valuenow=${percent} style="--filled: ${percent}%"></span>
    ${label}
  </span>`;
}

/** @param {string} message */
export const failureView = (message) => html`<p class="notice bad" role="alert">${message}</p>`;

/**
 * Fills `box` with the progress of this page's runtime, or with the cause of its failure.
 * @param {HTMLElement} box
 * @returns {Promise<void>} resolves once Python runs, and `box` is then empty
 */
export function showLoading(box) {
  return new Promise((resolve) => {
    /** @param {import("../../pyfield.js").Progress} progress */
    const show = (progress) => {
      render(progress.phase === "ready" ? null : progressView(progress), box);
      if (progress.phase === "ready") resolve(stop());
    };
    const stop = pyfield.on("progress", show);
    pyfield.on("error", (error) => render(failureView(error.message), box));
    // Reading it starts the download, and the listener has its error.
    pyfield.ready.catch(() => {});
    show(pyfield.progress);
  });
}
