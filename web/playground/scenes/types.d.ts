/** All that the stage holds. The field's options are attributes in the HTML. */
export interface Scene {
  html: string;
  python: string;
}

export type Attributes = Record<string, string>;

export interface Param {
  name: string;
  type: "number" | "text";
  default: number | string;
  about: string;
  unit?: string;
  usual?: [number, number];
}

export interface Force {
  name: string;
  kind: string;
  group: string;
  summary: string;
  formula: string;
  use: string;
  params: Param[];
  /** The elements of a scene that shows it. The force's own is last. */
  example: Attributes[];
  /** The field's options in that scene. */
  options: Attributes;
}

export interface Named {
  name: string;
  summary: string;
}

export interface Preset extends Named {
  bodies: { force: string }[];
}

/** An option of a field. */
export interface Option extends Omit<Param, "type" | "default"> {
  type: string;
  default: unknown;
  choices?: string[];
}

export interface Scenery extends Named {
  options: Record<string, unknown>;
}

/** What `pyfield.describe()` gives. */
export interface Catalog {
  forces: Force[];
  presets: Preset[];
  formations: Named[];
  looks: Named[];
  options: Option[];
  shapes: { name: string }[];
  sceneries: Scenery[];
  conditions: string[];
  marks: string[];
}
