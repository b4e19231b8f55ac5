// The stages of a page's loading that a field waits for.

// One stalled image or advert must not hold the field back for ever.
const LONGEST_WAIT_FOR_LOAD_MS = 5000;

/** @returns {Promise<unknown>} */
export function pageLoaded() {
  return new Promise((resolve) => {
    const waitABit = () => setTimeout(resolve, LONGEST_WAIT_FOR_LOAD_MS);
    if (document.readyState === "complete") return resolve(null);
    addEventListener("load", () => setTimeout(resolve), { once: true });
    if (document.readyState === "interactive") waitABit();
    else document.addEventListener("DOMContentLoaded", waitABit, { once: true });
  });
}

/** The HTML is parsed, and the page's own scripts have seen it. */
export async function pageReady() {
  const [timing] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  if (!timing?.domContentLoadedEventStart) {
    const parsed = new Promise((resolve) => {
      document.addEventListener("DOMContentLoaded", () => setTimeout(resolve), { once: true });
    });
    await Promise.race([parsed, pageLoaded()]);
  }
}
