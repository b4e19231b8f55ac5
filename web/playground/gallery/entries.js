// What the gallery shows: the catalog, the forces written in Python and the mechanics examples.

import { EXAMPLES, exampleMarkup } from "../scenes/examples.js";
import { LAWS } from "../scenes/laws.js";
import { attributesText, forcePieces, piece, presetPiece, scriptTag } from "../scenes/markup.js";

/**
 * @import { Attributes, Catalog, Param } from "../scenes/types.js"
 *
 * @typedef {object} Entry
 * @property {string} group
 * @property {string} name
 * @property {string} [qualifier] tells it from another of the same name
 * @property {string} summary
 * @property {string} [use]
 * @property {string} [law]
 * @property {Param[]} [params]
 * @property {string} [page] the address of a page of its own
 * @property {string} snippet the markup to copy
 * @property {string} html the scene that its card shows and the stage opens
 * @property {string} [python]
 */

/**
 * @param {string} pieces @param {Attributes[]} elements @param {string} name
 * @param {Attributes} [options] those of the field, if it needs some to be seen
 */
function markupOf(pieces, elements, name, options = {}) {
  const hasOptions = Object.keys(options).length > 0;
  const tag = scriptTag(hasOptions ? options : { "data-count": "2500" });
  const lines = elements.map(
    (attributes, place) =>
      `<div ${attributesText(attributes)}>${place === elements.length - 1 ? name : ""}</div>`,
  );
  return {
    snippet: (hasOptions ? [tag, ...lines] : lines).join("\n"),
    html: `${tag}\n\n${pieces}\n`,
  };
}

/** A field with these options, which go on the script tag. @param {Attributes} options @param {Attributes} more @param {string} pieces */
const fieldOf = (options, more, pieces) => ({
  snippet: scriptTag(options),
  html: `${scriptTag({ ...options, ...more })}\n\n${pieces}\n`,
});

/** @param {string} name */
const whirl = (name) => piece("card", name, { "data-body": "attract swirl" });

/** @type {Record<string, string>} */
const COUNTS = { links: "140", metaballs: "160" };

/** @type {[name: string, summary: string, options: Attributes, forces: string][]} */
const LIGHT = [
  ["trail", "Paths that take up to ten seconds to fade.", { "data-trail": "8" }, "curl"],
  ["bloom", "The light of a crowd spreads.", { "data-bloom": "2" }, "attract swirl"],
  [
    "depth",
    "Near particles are larger, faster and out of focus, and shift with the pointer.",
    { "data-depth": "1", "data-parallax": "0.8", "data-size": "2 4", "data-count": "220" },
    "curl",
  ],
];

/** @param {Catalog} catalog @returns {Entry[]} */
export const appearanceEntries = ({ sceneries, looks, shapes }) => [
  ...sceneries.map(({ name, summary }) => ({
    group: "Sceneries",
    qualifier: "scenery",
    name,
    summary,
    ...fieldOf({ "data-scenery": name }, {}, piece("card", name, { "data-body": "wall" })),
  })),
  ...LIGHT.map(([name, summary, options, forces]) => ({
    group: "Looks",
    qualifier: "option",
    name,
    summary,
    ...fieldOf(
      options,
      { "data-count": options["data-count"] ?? "2500" },
      piece("card", name, { "data-body": forces }),
    ),
  })),
  ...looks
    .filter(({ name }) => name !== "none")
    .map(({ name, summary }) => ({
      group: "Looks",
      qualifier: "look",
      name,
      summary,
      ...fieldOf({ "data-render": name }, { "data-count": COUNTS[name] ?? "2500" }, whirl(name)),
    })),
  ...[...shapes.map(({ name }) => [name, name]), ["characters", "A B ? ♪"]].map(
    ([name, shape]) => ({
      group: "Shapes",
      qualifier: "shape",
      name,
      summary: name === shape ? "" : "Any letters or emoji. `url(…)` gives an image.",
      ...fieldOf({ "data-shape": shape, "data-size": "5 9" }, { "data-count": "110" }, whirl(name)),
    }),
  ),
];

/** @type {[name: string, summary: string, text: string, attributes: Attributes][]} */
const EFFECTS = [
  [
    "sequence",
    "The same dots flow from each word to the next.",
    "Design",
    { "data-body": "morph", "data-sequence": "Design | Build | Ship" },
  ],
  ["spoiler", "Hidden under specks until a click.", "The gardener", { "data-spoiler": "" }],
  [
    "assemble",
    "Forms out of dust on first view. `pyfield.dissolve(element)` is the reverse.",
    "Made of dust",
    { "data-assemble": "" },
  ],
];

/** @returns {Entry[]} */
export const effectEntries = () =>
  EFFECTS.map(([name, summary, text, attributes]) => ({
    group: "Effects",
    name,
    summary,
    snippet: `<h1 ${attributesText(attributes)}>${text}</h1>`,
    html: `${scriptTag({ "data-count": "0" })}\n\n${piece("heading", text, attributes)}\n`,
  }));

/** @returns {Entry[]} */
export const lawEntries = () =>
  LAWS.map(({ name, summary, scene }) => ({
    group: "Written in Python",
    qualifier: "in Python",
    name,
    summary,
    snippet: scene.python,
    ...scene,
  }));

/** @param {Catalog} catalog @returns {Entry[]} */
export const catalogEntries = ({ forces, presets }) => [
  ...forces.map((force) => ({
    ...force,
    law: force.formula,
    ...markupOf(forcePieces(force), force.example, force.name, force.options),
  })),
  ...presets.map((preset) => ({
    ...preset,
    group: "Presets",
    law: preset.bodies.map(({ force }) => force).join(" + "),
    ...markupOf(presetPiece(preset), [{ "data-preset": preset.name }], preset.name),
  })),
];

/** @returns {Entry[]} */
export const exampleEntries = () =>
  EXAMPLES.map(({ file, title, description }) => {
    const { markup, style } = exampleMarkup(file);
    const snippet = `${markup}\n\n${style}\n`;
    return {
      group: "Mechanics",
      name: title,
      summary: description,
      page: `examples/${file}`,
      snippet,
      html: `${scriptTag({ "data-manual": "" })}\n\n${snippet}`,
    };
  });
