// Suggests the catalog's attributes and names inside a tag.

import { syntaxTree } from "@codemirror/language";

/** @import { Catalog, Named } from "../../scenes/types.js" */

const OTHER_ATTRIBUTES = "active hot shaped feedback color target pair move field count seed click";

/** @param {Catalog} catalog @returns {Map<string, Named[]>} */
const choicesOf = ({ forces, presets, looks, formations, conditions }) =>
  new Map(
    Object.entries({
      body: forces,
      pointer: forces,
      preset: presets,
      render: looks,
      formation: formations,
      when: conditions.map((name) => ({ name, summary: "" })),
    }),
  );

/**
 * @param {() => Catalog} currentCatalog
 * @returns {import("@codemirror/autocomplete").CompletionSource}
 */
export const catalogCompletions = (currentCatalog) => (context) => {
  const catalog = currentCatalog();
  const word = context.matchBefore(/[\w-]*/);
  if (!word) return null;
  const choices = choicesOf(catalog);
  const found = { from: word.from, validFor: /^[\w-]*$/ };

  const open = context.matchBefore(/data-[\w-]+=["'][^"']*/);
  if (open) {
    const names = choices.get(open.text.slice("data-".length).split("=")[0]) ?? [];
    return {
      ...found,
      options: names.map(({ name, summary }) => ({ label: name, info: summary })),
    };
  }
  if (syntaxTree(context.state).resolveInner(context.pos, -1).name !== "AttributeName") return null;
  const params = catalog.forces.flatMap(({ params }) => params.map(({ name }) => name));
  const names = new Set([...choices.keys(), ...params, ...OTHER_ATTRIBUTES.split(" ")]);
  return { ...found, options: [...names].map((name) => ({ label: `data-${name}` })) };
};
