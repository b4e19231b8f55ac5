// What the build makes of imports that are not scripts.

declare module "playground:build" {
  /** What `pyfield.describe()` gives before any Python of a visitor's has run. */
  export const catalog: import("./scenes/types.js").Catalog;
  /** The text of each file in examples/, by its name. */
  export const examples: Record<string, string>;
  /** The same for stage/laws. */
  export const laws: Record<string, string>;
}

declare module "*/LICENSE" {
  const text: string;
  export default text;
}

declare module "*?bundled" {
  const script: string;
  export default script;
}

declare module "*.html" {
  const markup: string;
  export default markup;
}

/** Imported `with { type: "text" }`. */
declare module "*.css" {
  const rules: string;
  export default rules;
}

declare module "*.woff2" {
  const url: string;
  export default url;
}
