// The stages of a page's loading that a field waits for.

// One stalled image or advert must not hold the field back for ever.
const LONGEST_WAIT_FOR_LOAD_MS = 5000;
const MOST_COMMENTS = 50;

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

/** Whether Vue, Svelte, Angular or Astro rendered the page on a server, and will hydrate it. */
function hasHydrationMarks() {
  if (document.querySelector("#__nuxt, [data-server-rendered], [ngh], astro-island")) return true;
  const comments = document.createTreeWalker(document, NodeFilter.SHOW_COMMENT);
  for (let left = MOST_COMMENTS; left > 0 && comments.nextNode(); left--) {
    if (comments.currentNode.nodeValue === "[") return true;
  }
  return false;
}

/** The HTML is parsed, and the page's own scripts have seen it without any canvas of ours. */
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
  if (hasHydrationMarks()) await pageLoaded();
}
