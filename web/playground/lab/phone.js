// A phone's keyboard covers the page without resizing it. The lab fits into what is left, so that
// the picture stays in sight above the box being typed in.

/** @param {HTMLElement} root */
export function fitAboveKeyboard(root) {
  visualViewport?.addEventListener("resize", ({ target }) => {
    const { height, scale } = /** @type {VisualViewport} */ (target);
    if (scale > 1.01) return; // A pinch, which must be left to pan.
    root.style.setProperty("--visible-height", `${height}px`);
    root.toggleAttribute("data-keyboard", height < 0.8 * root.clientHeight);
    scrollTo(0, 0);
    if (document.activeElement?.matches("input")) {
      document.activeElement.scrollIntoView({ block: "nearest" });
    }
  });
}
