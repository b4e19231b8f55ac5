// A page for each piece in playground/million/, with its Python and its markup beside it.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { escapeHtml } from "../playground/scenes/markup.js";
import { code, oneFolderDown } from "./manual.js";
import { WEB } from "./scripts.js";

/** @param {string} name */
const read = (name) => readFile(join(WEB, "playground/million", name));
/** @param {string} name */
const textOf = async (name) => String(await read(name)).replaceAll("\r", "");

/**
 * @param {import("./folder.js").Folder} site
 * @param {string} template a page whose addresses start from the top of the site
 */
export async function addPieces(site, template) {
  /** @type {typeof import("../playground/million/index.json")} */
  const pieces = JSON.parse(await textOf("index.json"));
  site.add("million/laws.py", await read("laws.py"));
  for (const { name, title, description, hint, counts } of pieces) {
    const links = pieces.map(
      (other) =>
        `<a href="${other.name}.html"${other.name === name ? ' aria-current="page"' : ""}>${escapeHtml(other.title)}</a>`,
    );
    const scene = await textOf(`${name}.html`);
    const tag = `<script src="pyfield/pyfield.js" data-python="${name}.py"\n  data-manual defer></script>
<!-- With a GPU: data-count="${counts.gpu}" data-engine="gpu" -->`;
    const sized = `data-field data-count="${counts.cpu}"\n  style="height: 100vh; background: #04050b"\n `;
    /** @type {Record<string, string>} */
    const parts = {
      name,
      title: escapeHtml(title),
      description: escapeHtml(description),
      hint: escapeHtml(hint),
      links: links.join("\n"),
      scene,
      python: code({ text: await textOf(`${name}.py`), lang: "python" }),
      markup: code({ text: `${tag}\n${scene.replace("data-field", sized)}`, lang: "html" }),
    };
    site.add(
      `million/${name}.html`,
      oneFolderDown(template).replace(/<!-- piece:(\w+) -->/g, (_, part) => parts[part]),
    );
    for (const file of [`${name}.py`, `${name}.webp`])
      site.add(`million/${file}`, await read(file));
  }
}
