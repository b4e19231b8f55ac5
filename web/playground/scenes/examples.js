// The mechanics examples, as markup that carries its own styles.

import { examples } from "playground:build";
import index from "../../examples/index.json" with { type: "json" };

import { LINE_WIDTH } from "./markup.js";

export const EXAMPLES = index;

/** The rules of the examples' flat style sheet that this stage uses. @param {Element} stage */
function rulesFor(stage) {
  const flat = examples["examples.css"].replace(/\/\*.*?\*\//gs, "").replace(/^@.*?^}/gms, "");
  const rules = [...flat.matchAll(/([^{}]+){([^}]*)}/g)].map(([, selector, body]) => ({
    selector: selector.trim().replace(/\s+/g, " "),
    lines: body
      .split(";")
      .map((line) => line.trim().replace(/\s+/g, " "))
      .filter(Boolean),
  }));
  const used = rules.filter(
    ({ selector }) => stage.matches(selector) || stage.querySelector(selector),
  );
  const text = JSON.stringify(used) + stage.outerHTML;
  const variables = rules
    .flatMap(({ selector, lines }) => (selector === ":root" ? lines : []))
    .filter((line) => text.includes(`var(${line.split(":")[0]})`));
  const filling = ["height: var(--height, 100vh)", "border: 0", "border-radius: 0"];
  return [...used, { selector: ".stage", lines: [...variables, ...filling] }]
    .map(
      ({ selector, lines }) =>
        `  ${selector} {\n${lines.map((line) => `    ${line};\n`).join("")}  }\n`,
    )
    .join("");
}

/** Breaks a long line between attributes, to suit the stage's editor. @param {string} line */
function folded(line) {
  const indent = `${/^ */.exec(line)?.[0]}  `;
  const [first, ...attributes] = line.split(/ (?=(?:data|aria)-[\w-]+[= >])/);
  const lines = [first];
  for (const attribute of attributes) {
    const joined = `${lines.at(-1)} ${attribute}`;
    if (joined.length <= LINE_WIDTH || !lines.at(-1)?.trim()) lines[lines.length - 1] = joined;
    else lines.push(indent + attribute);
  }
  return lines.join("\n");
}

/** @param {string} file */
export function exampleMarkup(file) {
  const page = new DOMParser().parseFromString(examples[file], "text/html");
  const stage = /** @type {Element} */ (page.querySelector(".stage"));
  const markup = stage.outerHTML
    .replaceAll('=""', "")
    .replace(/^ {6}/gm, "")
    .replace(/.+/g, folded);
  return { markup, style: `<style>\n${rulesFor(stage)}</style>` };
}
