// Pause, step and reset, and how fast the field runs.

import { html, render } from "lit-html";
import { find } from "../../shell/dom.js";

/** @import { Preview } from "../preview.js" @import { Stats } from "../../../pyfield.js" */

const SAMPLE_MS = 500;

export class Transport {
  #preview;
  #onStats;
  #paused = false;
  /** @type {{ frames: number, time: number } | undefined} */
  #last;

  /** @param {Preview} preview @param {() => void} reset @param {(stats: Stats) => void} onStats */
  constructor(preview, reset, onStats) {
    this.#preview = preview;
    this.#onStats = onStats;
    find("#pause").addEventListener("click", () => this.#setPaused(!this.#paused));
    find("#reset").addEventListener("click", reset);
    find("#step").addEventListener("click", async () => {
      this.#setPaused(true);
      await preview.call("step").catch(() => {}); // Stop ends a step that is under way.
    });
    // pyfield itself shows a settled picture then, until Play is pressed.
    this.#showPaused(matchMedia("(prefers-reduced-motion: reduce)").matches);
    this.#sample();
  }

  /** @param {boolean} paused */
  #setPaused(paused) {
    this.#preview.call("setPaused", paused);
    this.#showPaused(paused);
  }

  /** @param {boolean} paused */
  #showPaused(paused) {
    this.#paused = paused;
    const button = find("#pause");
    button.title = button.ariaLabel = paused ? "Play" : "Pause";
    find(".icon", button).className = `icon ${paused ? "play" : "pause"}`;
  }

  async #sample() {
    // There are no figures while Python restarts, or between two scenes.
    const stats = await this.#preview.call("stats").catch(() => undefined);
    if (stats) {
      this.#show(stats);
      this.#onStats(stats);
    }
    setTimeout(() => this.#sample(), SAMPLE_MS);
  }

  /** @param {Stats} stats */
  #show({ frames, steps, stepMs, particles }) {
    const time = performance.now();
    const painted = frames - (this.#last?.frames ?? frames);
    const rate = painted > 0 ? (1000 * painted) / (time - (this.#last?.time ?? 0)) : 0;
    this.#last = { frames, time };
    /** @param {number} number */
    const whole = (number) => Math.round(number).toLocaleString("en");
    render(
      html`${this.#paused ? html`<span>step <b>${whole(steps)}</b></span>` : html`<span><b>${whole(rate)}</b> fps</span>`}
        <span><b>${stepMs.toFixed(2)}</b> ms/step</span>
        <span class="particles"><b>${whole(particles)}</b> particles</span>`,
      find("#stats"),
    );
  }
}
