// The field's options, with inputs made from the catalog.

import { html, nothing } from "lit-html";
import { attribute, words } from "../tags.js";
import { optionBinding } from "./bindings.js";
import { choice, flag, named, slider, textInput } from "./inputs.js";

/** @import { StageState } from "../state.js" @import { Catalog, Named, Option } from "../../scenes/types.js" */

/** These come first, in this order. Any other option is under "More options". */
const FIRST = "scenery count render shape size color formation pointer seed".split(" ");
/** @type {Record<string, string>} */
const LABELS = { render: "look", color: "colours", inspect: "Show ranges" };
/** @type {Record<string, string>} */
const HINTS = { color: "gold, teal", shape: "circle" };
const POINTER_FORCES = ["none", "repel", "attract", "swirl", "attract swirl", "thermal"];
// The stage has its own ways to do what these do.
const LEFT_OUT = ["paused", "background", "click", "prefix", "runtime"];

/** The options whose values the catalog lists. @param {Catalog} catalog @returns {Record<string, Named[]>} */
export const listedValues = ({ looks, formations, sceneries = [], shapes = [], options = [] }) => ({
  ...Object.fromEntries(
    options.flatMap(({ name, choices }) => (choices ? [[name, named(choices)]] : [])),
  ),
  render: looks,
  formation: formations,
  scenery: sceneries,
  shape: shapes,
});

/** @param {StageState} state @param {Option} option */
function input(state, option) {
  const { catalog, outline } = state;
  const { name, type, usual } = option;
  const [sceneryName] = words(attribute(outline.optionHolder, "data-scenery"));
  const scenery = catalog.sceneries?.find((one) => one.name === sceneryName);
  // Where the scenery sets an option, that is what an empty box stands for.
  const unset = scenery?.options[name] ?? option.default;
  const text = [unset ?? []].flat().join(" ");
  const label = LABELS[name] ?? name;
  const binding = optionBinding(state, name);
  const values = name === "pointer" ? named(POINTER_FORCES) : listedValues(catalog)[name];

  if (type === "flag") return flag(label, binding, { isOnByDefault: unset === true });
  // A shape may also be an emoji, an image or several shapes.
  if (values && name !== "shape") {
    const first = values.find((value) => value.name === text) ?? {
      name: text || "none",
      summary: "",
    };
    return choice(label, [first, ...values.filter((value) => value.name !== first.name)], binding);
  }
  if (!usual) return textInput(label, text || HINTS[name] || "auto", binding, values);
  const start = text ? Number.parseFloat(text) : usual[0];
  return slider({ ...option, type: "number", default: start }, binding, text || "auto");
}

/** @type {Option[]} */
const STANDING_IN = [
  {
    name: "count",
    type: "number",
    default: null,
    usual: [0, 50_000],
    unit: "particles",
    about: "",
  },
  { name: "render", type: "text", default: "dots", about: "" },
  { name: "formation", type: "text", default: "ambient", about: "" },
  { name: "color", type: "text", default: null, about: "" },
  { name: "pointer", type: "text", default: null, about: "" },
  { name: "seed", type: "text", default: 0, about: "" },
  { name: "inspect", type: "flag", default: false, about: "" },
];

/** @param {StageState} state */
export function fieldSettings(state) {
  const options = state.catalog.options ?? STANDING_IN;
  /** @param {string[]} names */
  const inputs = (names) =>
    names.flatMap((name) =>
      options.filter((option) => option.name === name).map((option) => input(state, option)),
    );
  const others = options
    .map(({ name }) => name)
    .filter((name) => ![...FIRST, ...LEFT_OUT, "inspect"].includes(name));
  return html`<section aria-labelledby="field-title">
    <header><h2 class="eyebrow" id="field-title">Field</h2></header>
    ${inputs(FIRST)}
    <div class="flags">
      ${inputs(["inspect"])} ${flag("Burst on click", optionBinding(state, "click"), { on: "burst" })}
    </div>
    ${others.length ? html`<details><summary>More options</summary><div class="more">${inputs(others)}</div></details>` : nothing}
  </section>`;
}
