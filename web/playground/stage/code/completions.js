// Suggests the catalog's attributes and names inside a tag.

import { syntaxTree } from "@codemirror/language";
import { listedValues } from "../controls/field-settings.js";
import { named } from "../controls/inputs.js";

/** @import { Catalog, Named } from "../../scenes/types.js" */

const OTHER_ATTRIBUTES =
  "active hot shaped feedback origin target pair move field click pause confetti chapter";

/** @param {Catalog} catalog @returns {Map<string, Named[]>} */
const choicesOf = (catalog) =>
  new Map(
    Object.entries({
      ...listedValues(catalog),
      body: catalog.forces,
      pointer: catalog.forces,
      preset: catalog.presets,
      when: named(catalog.conditions),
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
  const params = [...catalog.forces.flatMap(({ params }) => params), ...catalog.options].map(
    ({ name }) => name,
  );
  const names = new Set([...choices.keys(), ...params, ...OTHER_ATTRIBUTES.split(" ")]);
  return { ...found, options: [...names].map((name) => ({ label: `data-${name}` })) };
};
