// Giving an element forces and taking them away, together with the attributes that go with them.

import { attribute, words } from "./tags.js";

/**
 * @import { Attributes, Catalog, Param } from "../scenes/types.js"
 * @import { Tag } from "./tags.js"
 * @typedef {{ body: string[], preset: string }} Acting what data-body and data-preset name
 */

// A preset sets these for each of its forces, whatever the element says.
const FIXED_BY_PRESETS = ["strength", "range", "angle"];

/** Attributes that a force reads though they are not its parameters. @type {Record<string, string>} */
const ALSO_READS = { morph: "target", warp: "pair", pigment: "color" };

/** @param {Tag | undefined} tag @returns {Acting} */
export const actingOf = (tag) => ({
  body: words(attribute(tag, "data-body")),
  preset: words(attribute(tag, "data-preset"))[0] ?? "",
});

/** @param {Catalog} catalog @param {string[]} names */
const forcesNamed = ({ forces }, names) =>
  names.flatMap((name) => forces.filter((force) => force.name === name));

/** Each once, though several forces may read it. @param {Catalog} catalog @param {Acting} acting @returns {Param[]} */
export function paramsOf(catalog, { body, preset }) {
  const stack = catalog.presets.find(({ name }) => name === preset)?.bodies ?? [];
  const ofPreset = forcesNamed(
    catalog,
    stack.map(({ force }) => force),
  );
  const params = [
    ...forcesNamed(catalog, body).flatMap(({ params }) => params),
    ...ofPreset
      .flatMap(({ params }) => params)
      .filter(({ name }) => !FIXED_BY_PRESETS.includes(name)),
  ];
  return [...Map.groupBy(params, ({ name }) => name).values()].map(([first]) => first);
}

/**
 * Some forces do nothing until they are given more, such as a formula or data-active.
 * @param {Catalog} catalog @param {string[]} names @returns {Attributes}
 */
function needsOf(catalog, names) {
  const examples = forcesNamed(catalog, names).map(({ example }) => example.at(-1));
  const { "data-body": _, "data-pair": __, ...needs } = Object.assign({}, ...examples);
  return needs;
}

/** @param {Catalog} catalog @param {Acting} acting */
const attributesOf = (catalog, acting) => [
  ...paramsOf(catalog, acting).map(({ name }) => `data-${name}`),
  ...acting.body.flatMap((name) => (ALSO_READS[name] ? `data-${ALSO_READS[name]}` : [])),
  ...Object.keys(needsOf(catalog, acting.body)),
];

/**
 * @param {Catalog} catalog @param {Tag} tag @param {Partial<Acting>} change
 * @returns {Record<string, string | null>} the attributes to write, and null for those to remove
 */
export function changeForces(catalog, tag, change) {
  const before = actingOf(tag);
  const after = { ...before, ...change };
  const kept = attributesOf(catalog, after);
  // What a force that has not been declared yet reads is not known, so nothing of it may go.
  const isKnown = forcesNamed(catalog, after.body).length === after.body.length;
  const unread = attributesOf(catalog, before).filter((name) => isKnown && !kept.includes(name));
  const added = after.body.filter((name) => !before.body.includes(name));
  const needed = Object.entries(needsOf(catalog, added));
  return {
    ...(change.body && { "data-body": after.body.join(" ") || null }),
    ...("preset" in change && { "data-preset": after.preset || null }),
    ...Object.fromEntries(unread.map((name) => [name, null])),
    ...Object.fromEntries(needed.filter(([name]) => !tag.attributes.has(name))),
  };
}

/** Whether a source declares a force, by its function's name or by name="…". @param {string} python @param {string} force */
export function declares(python, force) {
  const names = python.toLowerCase().match(/(?<=\bdef\s+)\w+|(?<=["'])[\w-]+(?=["'])/g) ?? [];
  return names.some((name) => name.replaceAll("_", "-") === force.replaceAll("_", "-"));
}
