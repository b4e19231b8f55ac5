// The examples of forces written in Python. Each is a file in stage/laws, with or without a scene beside it.

import { laws } from "playground:build";
import { piece, scriptTag } from "./markup.js";

/** One element with the source's last force. @param {string} python */
function plainScene(python) {
  const name = [...python.matchAll(/^@force.*?^def (\w+)/gms)].at(-1)?.[1] ?? "";
  const tag = scriptTag({ "data-count": "2500" });
  return `${tag}\n\n${piece("card", name, { "data-body": name })}\n`;
}

/** An example that places its own particles does so once, however often it is run. @param {string} python */
const withStart = (python) =>
  python.includes("def fill(field)")
    ? `${python}\n\nif field.particles.x.size == 0:\n    fill(field)\n`
    : python;

export const LAWS = Object.keys(laws)
  .filter((file) => file.endsWith(".py"))
  .map((file) => {
    const python = withStart(laws[file]);
    return {
      name: file.replace(".py", ""),
      summary: python.split('"""')[1].trim().split("\n\n")[0],
      scene: { html: laws[file.replace(".py", ".html")] ?? plainScene(python), python },
    };
  });

/** @param {string} python */
export const isExample = (python) => LAWS.some(({ scene }) => scene.python === python);
