// The manual as pages of the site: README.md and docs/, with their pictures.

import { readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { parser as html } from "@lezer/html";
import { parser as javascript } from "@lezer/javascript";
import { parser as python } from "@lezer/python";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";
import { escapeHtml } from "../playground/scenes/markup.js";
import { WEB } from "./scripts.js";

const ROOT = join(WEB, "..");
const script = javascript.configure({ dialect: "jsx ts" });
const PARSERS = new Map(
  Object.entries({ html, python, js: script, jsx: script, ts: script, tsx: script }),
);

/** @param {{ text: string, lang?: string }} block */
export function code({ text, lang = "" }) {
  const parser = PARSERS.get(lang.split(" ")[0]);
  let markup = parser ? "" : escapeHtml(text);
  /** @param {string} part @param {string} [classes] */
  const add = (part, classes) => {
    markup += classes ? `<span class="${classes}">${escapeHtml(part)}</span>` : escapeHtml(part);
  };
  if (parser) highlightCode(text, parser.parse(text), classHighlighter, add, () => add("\n"));
  return `<pre tabindex="0"><code>${markup}</code></pre>\n`;
}

/** Where a link of the repository leads in the site, or nothing for a source file. @param {string} href */
function addressOf(href) {
  if (/^(#|\w+:)/.test(href)) return href;
  if (href.endsWith("LICENSE")) return "LICENSE.txt";
  if (href.endsWith("web/examples")) return "../gallery.html#mechanics";
  const name = /^(?:docs\/|\.\.\/(?=README))?([^/]+\.(?:md|png|webp|svg|gif|ipynb)(?:#.*)?)$/.exec(
    href,
  );
  return name?.[1].replace("README.md", "index.md").replace(".md", ".html");
}

const markdown = new Marked(gfmHeadingId(), {
  renderer: {
    code,
    link({ href, tokens }) {
      const [address, text] = [addressOf(href), this.parser.parseInline(tokens)];
      return address ? `<a href="${escapeHtml(address)}">${text}</a>` : text;
    },
    image: ({ href, text }) => `<img src="${addressOf(href)}" alt="${escapeHtml(text)}">`,
  },
});

const ENTITIES = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'", "&amp;": "&" };

/** @param {string} markup as Marked writes it */
const plain = (markup) =>
  markup
    .replace(/<[^>]*>/g, "")
    .replace(/&[\w#]+;/g, (entity) => Reflect.get(ENTITIES, entity) ?? entity)
    .replace(/\s+/g, " ")
    .trim();

/** What the search looks in. @param {{ file: string, title: string }} page @param {string} markup */
const sectionsOf = ({ file, title }, markup) =>
  [...markup.matchAll(/<h(\d) id="(.*?)">(.*?)<\/h\d>(.*?)(?=<h\d id=|$)/gs)].map(
    ([, level, anchor, heading, text]) => ({
      id: `${file}#${anchor}`,
      page: title,
      heading: level === "1" ? "" : plain(heading),
      text: plain(text),
    }),
  );

/** @param {string} page one whose addresses start from the top of the site */
export const oneFolderDown = (page) => page.replace(/ (href|src)="(?!#)/g, ' $1="../');

/**
 * @param {import("./folder.js").Folder} site
 * @param {string} template a page whose addresses start from the top of the site
 */
export async function addManual(site, template) {
  const readme = await readFile(join(ROOT, "README.md"), "utf8");
  const pages = [{ file: "index.html", title: "Overview", text: readme, place: -1 }];
  for (const name of await readdir(join(ROOT, "docs"))) {
    const contents = await readFile(join(ROOT, "docs", name));
    if (!name.endsWith(".md")) {
      site.add(`manual/${name}`, contents);
      continue;
    }
    const text = String(contents);
    pages.push({
      file: `${basename(name, ".md")}.html`,
      title: /^# (.*)/m.exec(text)?.[1] ?? name,
      text,
      // The README's table of pages, which comes after its other links, gives the order.
      place: `${readme}docs/${name}`.indexOf(`docs/${name}`, readme.indexOf("## Manual")),
    });
  }
  pages.sort((a, b) => a.place - b.place);
  site.add("manual/LICENSE.txt", await readFile(join(ROOT, "LICENSE")));

  const frame = oneFolderDown(template);
  const sections = [];
  for (const page of pages) {
    const links = pages.map(
      ({ file, title }) =>
        `<a href="${file}"${file === page.file ? ' aria-current="page"' : ""}>${escapeHtml(title)}</a>`,
    );
    /** @type {Record<string, string>} */
    const parts = {
      title: escapeHtml(page.title),
      contents: links.join("\n"),
      text: (await markdown.parse(page.text)).replaceAll("<table>", '<table tabindex="0">'),
    };
    sections.push(...sectionsOf(page, parts.text));
    site.add(
      `manual/${page.file}`,
      frame.replace(/<!-- manual:(\w+) -->/g, (_, part) => parts[part]),
    );
  }
  site.add("manual/search.json", JSON.stringify(sections));
}
