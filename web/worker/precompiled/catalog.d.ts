// The index of the file that pyfield/distribution/precompile.py writes.

export type Numbers = Record<string, number>;
export type Markup = Record<string, unknown>;
/** Numbers of passes in `Catalog.passes`. */
export type Group = number[];
/** A word is itself, the address of what it names, or that of the table with this number. */
export type Word = number | string | [table: number];
export type Pass = [phase: string, waits: boolean, module: number, size: number, ...words: Word[]];

export interface Param {
  default: number;
  low: number;
  high: number;
  unit: string;
  whole: boolean;
}

export interface Force {
  kind: string;
  scope: "body" | "field";
  boxed: boolean;
  holds: boolean;
  needs: string[];
  /** Those that differ from the standard ones. */
  params: Record<string, Param>;
  /** What the body keeps for it. */
  numbers: Numbers;
  events: [name: string, details: string[]][];
  scratch: Group;
  /** At rest, and engaged. */
  variants: Record<string, Group>[];
}

export interface Look {
  dots: boolean;
  /** The field's number that says how many marks there are. */
  rows: string;
  follow: Group;
  passes: Group;
  /** A painter's method, and its columns. The last of points is their softness. */
  marks: [string, ...(string | number)[]][];
}

export interface Option {
  type: string;
  default: unknown;
  /** Where its value goes, as "block.entry". */
  number: string;
  bounds: Param;
  choices: string[];
}

export interface Catalog {
  driver: number;
  sizes: number[];
  passes: Pass[];
  phases: string[];
  groups: Record<string, Group>;
  forces: Record<string, Force>;
  looks: Record<string, Look>;
  blocks: Record<"field" | "box" | "style", Numbers>;
  columns: Record<string, [initial: number, renewed: boolean, scratch: boolean]>;
  light: Record<string, string>;
  lengths: Record<string, [perParticle: number, more: number]>;
  options: Record<string, Option>;
  ofColor: string[];
  settings: string[];
  tagOnly: string[];
  standard: Record<string, Param>;
  ofEveryForce: string[];
  presets: Record<string, [force: string, values: Numbers, alwaysEngaged: boolean][]>;
  presetKeeps: string[];
  formations: Record<string, Numbers>;
  sceneries: Record<string, [options: Markup, bodies: Markup[]]>;
  colormaps: Record<string, number[][]>;
  shapes: string[];
  upright: string[];
  conditions: string[];
  variables: Record<string, string>;
  confetti: {
    aliases: Record<string, string>;
    ignored: string[];
    numbers: string[];
    count: number;
    colors: number[][];
    shapes: string[];
  };
  limits: Numbers;
  /** The user's files that were baked in, the first being the `data-python` file. */
  sources: { files: [name: string, text: string][]; complete: boolean } | null;
}
