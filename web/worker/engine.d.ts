// What a field's player asks of its engine, which is the precompiled kernels or Python.

import type { Failure, Report, Settings, Update } from "../page/protocol.js";
import type { Guest, Painter } from "../paint/painter.js";
import type { Atlas } from "../paint/textures.js";
import type { Layout } from "./canvases.js";

/** The background to draw for, if not the field's; and true for bursts alone, false for the rest. */
export type View = [background: number[] | null, thrown: boolean | null];

export interface Picture {
  memory: { buffer: ArrayBuffer };
  /** For marks that are on a GPU: what paints them for this painter's canvas. */
  painterFor?: (painter: Painter, atlas: Atlas | undefined, id: number) => Guest;
  /** A painter's methods, each with its arguments after the memory. */
  calls: [
    method: "image" | "density" | "strokes" | "segments" | "points" | "sprites",
    ...numbers: number[],
  ][];
  /** What the painter's `begin` takes. */
  light: import("../paint/painter.js").Light;
}

/** Its parts are done in this order. */
export interface Job {
  update: Update;
  /** The share of the automatic count to keep. */
  density?: number;
  method?: string;
  args?: unknown[];
  steps?: number;
  /** Stop stepping after this long. */
  budgetMs?: number;
  /** Takes the strokes of a step that comes before the picture, for the trails. */
  between?: (bursting: boolean, pictureOf: NonNullable<Answer["pictureOf"]>) => void;
  /** Where the canvases are, for Python to paint on its own GPU. */
  layout?: () => Layout;
  draw?: {
    blend: number;
    /** The views that the canvases show without bursts in flight, and with them. */
    views: [View[], View[]];
    /** Skip it if the picture would stay as it is. */
    unlessQuiet: boolean;
  };
}

export interface Answer {
  result?: unknown;
  error?: Failure;
  /** The steps taken, and how long they took. */
  steps: number;
  stepMs: number;
  /** How long it waited for a GPU to finish the job before. */
  waitedMs?: number;
  /** The picture would stay as it is, however long the field ran. */
  quiet: boolean;
  bursting: boolean;
  /** Changes when a body comes, goes or gets another force. */
  laws: string;
  /** Present if it has drawn. */
  pictureOf?: (view: View) => Picture | undefined;
  settings: Settings & { adaptive: boolean; speed: number };
  shapes: string[];
  /** For each id, a value for each name. */
  feedback: { names: string[]; ids: number[]; values: ArrayLike<number> };
  report: Omit<Report, "field">;
}
