// What the gallery shows: forces and presets from the catalog, and the mechanics examples.

import { EXAMPLES, exampleMarkup } from "../scenes/examples.js";
import { attributesText, forcePieces, presetPiece, scriptTag } from "../scenes/markup.js";

/**
 * @import { Attributes, Catalog, Param } from "../scenes/types.js"
 *
 * @typedef {object} Entry
 * @property {string} group
 * @property {string} name
 * @property {string} summary
 * @property {string} [use]
 * @property {string} [law]
 * @property {Param[]} [params]
 * @property {string} [page] the address of a page of its own
 * @property {string} snippet the markup to copy
 * @property {string} preview the markup of its card's field
 * @property {string} html the scene that the stage opens
 */

/** @param {string} pieces @param {Attributes[]} elements @param {string} name */
function markupOf(pieces, elements, name) {
  const look = { "data-render": "trails" };
  return {
    snippet: elements
      .map(
        (attributes, place) =>
          `<div ${attributesText(attributes)}>${place === elements.length - 1 ? name : ""}</div>`,
      )
      .join("\n"),
    preview: `<div class="whole" data-field data-count="1500" ${attributesText(look)}>
      ${pieces.replaceAll(" class=", " data-hot class=")}</div>`,
    html: `${scriptTag({ "data-count": "2500", ...look })}\n\n${pieces}\n`,
  };
}

/** @param {Catalog} catalog @returns {Entry[]} */
export const catalogEntries = ({ forces, presets }) => [
  ...forces.map((force) => ({
    ...force,
    law: force.formula,
    ...markupOf(forcePieces(force), force.example, force.name),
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
      preview: snippet,
      html: `${scriptTag({ "data-manual": "" })}\n\n${snippet}`,
    };
  });
