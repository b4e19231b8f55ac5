// Whether a scene needs Python. pyfield itself is asked, by starting the scene in a frame that is lazy.

import { Preview } from "./preview.js";

/** The stage does not run these, and each may call for Python later. */
const UNSEEN = /^(on\w+|data-prefix)$/;

/** Of a scene with no Python and no script. @param {import("./outline.js").Outline} outline */
export async function needsPython(outline) {
  const names = outline.tags.flatMap(({ attributes }) => [...attributes.keys()]);
  if (names.some((name) => UNSEEN.test(name))) return true;

  const box = Object.assign(document.createElement("div"), { className: "trial", inert: true });
  const trial = new Preview(document.body.appendChild(box), "lazy");
  /** @type {Promise<boolean>} */
  const asks = new Promise((resolve) => {
    trial.on("progress", ({ phase }) => phase !== "waiting" && resolve(true));
    trial.on("failed", () => resolve(true));
  });
  const runs = async () => {
    await trial.call("setPaused", true);
    await trial.showAfresh(outline);
    return trial.call("asksForPython");
  };
  const answer = await Promise.race([asks, runs().catch(() => true)]);
  box.remove();
  return answer;
}
