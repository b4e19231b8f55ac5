// The field's options, with inputs made from the catalog.

import { html } from "lit-html";
import { statesIn } from "../code/python-names.js";
import { attribute, words } from "../tags.js";
import { optionBinding } from "./bindings.js";
import { choice, flag, named, slider, textInput } from "./inputs.js";

/** @import { StageState } from "../state.js" @import { Catalog, Named, Option } from "../../scenes/types.js" */

/** These come first, in this order. Any other option is under "More options". */
const FIRST =
  "scenery count render shape size opacity color trail bloom depth speed formation pointer seed".split(
    " ",
  );
/** @type {Record<string, string>} */
const LABELS = { render: "look", color: "colours", inspect: "Show ranges" };
/** @type {Record<string, string>} */
const HINTS = {
  color: "gold, teal",
  "link-color": "gold",
  shape: "star, A",
  colormap: "viridis",
  "color-range": "0 12",
};
/** Where a slider rests while its option is automatic. @type {Record<string, number>} */
const RESTS = {
  count: 1000,
  size: 2,
  opacity: 1,
  trail: 2.4,
  bloom: 0.7,
  "link-opacity": 0.7,
  "link-distance": 100,
  fps: 60,
};
const POINTER_FORCES = ["none", "repel", "attract", "swirl", "attract swirl", "thermal"];

/** The catalog has a field's own options. A page adds these. @type {Option[]} */
const PAGE_OPTIONS = [
  { name: "pointer", type: "choice", default: "none", about: "", choices: POINTER_FORCES },
  {
    name: "layer",
    type: "choice",
    default: "auto",
    about: "",
    choices: ["auto", "behind", "above"],
  },
  {
    name: "fps",
    type: "number",
    default: null,
    about: "the most frames a second",
    unit: "fps",
    usual: [1, 120],
  },
];

/** The options whose values the catalog lists. @param {Catalog} catalog @returns {Record<string, Named[]>} */
export const listedValues = ({ looks, formations, sceneries, shapes, options }) => ({
  ...Object.fromEntries(
    [...options, ...PAGE_OPTIONS].flatMap(({ name, choices }) =>
      choices ? [[name, named(choices)]] : [],
    ),
  ),
  render: looks,
  formation: formations,
  scenery: sceneries,
  shape: named(shapes.map(({ name }) => name)),
});

/** @param {StageState} state @param {Option} option */
function input(state, option) {
  const { catalog, outline } = state;
  const { name, type, usual } = option;
  const [sceneryName] = words(attribute(outline.optionHolder, "data-scenery"));
  const scenery = catalog.sceneries.find((one) => one.name === sceneryName);
  // Where the scenery sets an option, that is what an empty box stands for.
  const unset = scenery?.options[name] ?? option.default;
  const text = [unset ?? []].flat().join(" ");
  const label = LABELS[name] ?? name;
  const binding = optionBinding(state, name);
  const listed = listedValues(catalog)[name];
  const values =
    name === "color-by" ? [...listed, ...named([...new Set(statesIn(state.ran))])] : listed;

  if (type === "flag") return flag(label, binding, { isOnByDefault: unset === true });
  // A shape may also be an emoji, an image or several shapes.
  if (values && name !== "shape") {
    const first = values.find((value) => value.name === text) ?? {
      name: text || "none",
      summary: "",
    };
    return choice(label, [first, ...values.filter((value) => value.name !== first.name)], binding);
  }
  // One slider cannot give both ends of a colormap.
  if (!usual || name === "color-range")
    return textInput(label, text || HINTS[name] || "auto", binding, values);
  const start = text ? Number.parseFloat(text) : (RESTS[name] ?? usual[0]);
  return slider({ ...option, type: "number", default: start }, binding, text || "auto");
}

/** @param {StageState} state */
export function fieldSettings(state) {
  const options = [...state.catalog.options, ...PAGE_OPTIONS];
  /** @param {string[]} names */
  const inputs = (names) =>
    names.flatMap((name) =>
      options.filter((option) => option.name === name).map((option) => input(state, option)),
    );
  const others = options
    .map(({ name }) => name)
    .filter((name) => ![...FIRST, "inspect"].includes(name));
  return html`<section aria-labelledby="field-title">
    <header><h2 class="eyebrow" id="field-title">Field</h2></header>
    ${inputs(FIRST)}
    <div class="flags">
      ${inputs(["inspect"])} ${flag("Burst on click", optionBinding(state, "click"), { on: "burst" })}
    </div>
    <details><summary>More options</summary><div class="more">${inputs(others)}</div></details>
  </section>`;
}
