// What a Python text names, as far as that can be told without running it.

import { parser } from "@lezer/python";

/** Every name in it, and those that it gives a value. @param {string} python */
export function namesIn(python) {
  const [used, bound] = [new Set(), new Set()];
  parser.parse(python).iterate({
    enter({ name, from, to, node }) {
      if (name !== "VariableName") return;
      used.add(python.slice(from, to));
      const isAssigned = node.parent?.name === "AssignStatement" && node.nextSibling;
      if (isAssigned || /Definition|Import/.test(node.parent?.name ?? "")) {
        bound.add(python.slice(from, to));
      }
    },
  });
  return { used, bound };
}

/** What its forces keep for each particle. @param {string} python */
export const statesIn = (python) =>
  [...python.matchAll(/^@force\b.*?^def /gms)]
    .map(([decorator]) => /\bstate\s*=\s*(\{.*?\}|dict\(.*?\))/s.exec(decorator)?.[1] ?? "")
    .flatMap((state) => state.match(/\w+(?=["']\s*:|\s*=)/g) ?? []);
