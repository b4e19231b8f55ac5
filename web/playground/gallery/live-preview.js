// <live-preview> holds a field only while it is near the screen. All of them share the page's runtime.

import { PIECE_STYLES } from "../scenes/styles.js";

// Ranges are in pixels, so a scene is laid out at one size and scaled to its card.
const SCENE_WIDTH = 600;
const SCENE_HEIGHT = 375;
// A dozen cards may run at once.
const MOST_PARTICLES = 900;
// Enough for a force to show in a picture that stands still.
const STILL_STEPS = 150;

const STYLES = `${PIECE_STYLES}
  * { box-sizing: border-box; }
  .scaled {
    --height: ${SCENE_HEIGHT}px;
    position: absolute;
    width: ${SCENE_WIDTH}px;
    height: ${SCENE_HEIGHT}px;
    font-size: 1.25rem;
    transform: scale(var(--scale));
    transform-origin: 0 0;
  }
  .invitation { visibility: var(--invitation, inherit); }
  .whole { position: absolute; inset: 0; }
  .piece.card { padding: 0.4em 0.9em; }`;

const nearness = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      /** @type {LivePreview} */ (target).setLive(isIntersecting);
    }
  },
  { rootMargin: "200px" },
);

const sizes = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    /** @type {LivePreview} */ (target).style.setProperty(
      "--scale",
      `${contentRect.width / SCENE_WIDTH}`,
    );
  }
});

class LivePreview extends HTMLElement {
  /** Made by the gallery, never by a visitor. @type {{ html: string, python?: string }} */
  scene = { html: "" };
  #box = Object.assign(document.createElement("div"), { className: "scaled" });

  constructor() {
    super();
    const style = Object.assign(document.createElement("style"), { textContent: STYLES });
    this.attachShadow({ mode: "open" }).append(style, this.#box);
  }

  connectedCallback() {
    sizes.observe(this);
    nearness.observe(this);
  }

  disconnectedCallback() {
    sizes.unobserve(this);
    nearness.unobserve(this);
  }

  /** @param {boolean} isLive */
  setLive(isLive) {
    if (!isLive) this.#box.replaceChildren();
    else if (!this.#box.hasChildNodes()) this.#show();
  }

  /** An element with the options of the scene's script tag stands for its page. */
  async #show() {
    const { html, python } = this.scene;
    const { content } = Object.assign(document.createElement("template"), { innerHTML: html });
    const tag = /** @type {HTMLElement} */ (content.querySelector("script"));
    tag.remove();
    const isManual = "manual" in tag.dataset;
    const page = Object.assign(document.createElement("div"), { className: "whole" });
    if (!isManual) Object.assign(page.dataset, tag.dataset, { field: "" });
    if (Number(page.dataset.count) > MOST_PARTICLES) page.dataset.count = `${MOST_PARTICLES}`;
    // Faint hairlines would vanish in a scene that is scaled down.
    if (!page.dataset.scenery && !page.dataset.size) page.dataset.opacity ??= "0.5 1";
    for (const piece of content.querySelectorAll(".piece")) piece.toggleAttribute("data-hot", true);
    // Most visitors never click a card, so its burst goes off by itself.
    content
      .querySelector("[data-burst]:not([data-burst-every])")
      ?.setAttribute("data-burst-every", "2.3");
    this.#box.append(page);
    this.ariaBusy = "true";
    try {
      if (python) await (await pyfield.mount(page)).runPython(python);
      page.append(content);
      const field = await pyfield.mount(page.querySelector("[data-field]") ?? page);
      // Under reduced motion pyfield settles a field by itself, as soon as it is mounted.
      const isSettled = matchMedia("(prefers-reduced-motion: reduce)").matches && !python;
      const isStill = document.querySelector('[data-pause][aria-pressed="true"]');
      if (isStill && !isSettled) await field.step(STILL_STEPS);
      this.ariaBusy = "false";
    } catch (error) {
      // A card that scrolls away takes its field with it.
      if (page.isConnected) throw error;
    }
  }
}

customElements.define("live-preview", LivePreview);
