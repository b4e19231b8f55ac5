import type { MotionMethods } from "./motion/methods.js";

/** Numbers and flags may also be given as the text that an attribute would hold. */
export type FieldOptions = {
  /** Particles. The default is about one per 800 px², at most 6,000. */
  count?: number | string | null;
  /** The same seed and inputs give the same run. */
  seed?: number | string | null;
  render?: Look | null;
  /** Any CSS colour, or several. The default suits the background. */
  color?: string | string[] | null;
  formation?: "ambient" | "wells" | "lanes" | "scatter" | "accretion" | "none" | null;
  /** Forces that follow the pointer, such as "repel" or "attract swirl". */
  pointer?: string | string[] | boolean | null;
  pointerStrength?: number | string | null;
  pointerRange?: number | string | null;
  click?: "burst" | "none" | null;
  layer?: "behind" | "above" | null;
  /** With "page", the particles scroll with the content. */
  anchor?: "viewport" | "page" | null;
  painter?: "auto" | "webgl2" | "canvas2d" | null;
  /** Give up pixels, then default particles, on a slow device. On by default. */
  adaptive?: boolean | null;
  /** Off runs every force in numpy. */
  kernels?: boolean | null;
  /** Draw each body's box, range and forces. */
  inspect?: boolean | null;
  /** Start paused. */
  paused?: boolean | null;
};

export type Look =
  "dots" | "trails" | "links" | "metaballs" | "streamlines" | "heatmap" | "vectors" | "none";

export interface BurstOptions {
  /** Default 160. */
  radius?: number;
  /** Default 6. */
  power?: number;
  /** Also throw this many short-lived particles. */
  count?: number;
  color?: string;
  /** How many steps thrown particles live. Default 90. */
  life?: number;
}

export interface BodySnapshot {
  element: Element;
  forces: string[];
  /** Where it was last seen. */
  rect: { x: number; y: number; width: number; height: number };
  /** False while it is hidden, clipped or far away, and so exerts nothing. */
  visible: boolean;
  engaged: boolean;
}

/** Positions in CSS pixels from the canvas's top left; velocities in pixels per step. */
export interface Snapshot {
  x: number[];
  y: number[];
  vx: number[];
  vy: number[];
  bodies: BodySnapshot[];
}

export interface Stats {
  particles: number;
  bodies: number;
  steps: number;
  /** Pictures painted. */
  frames: number;
  /** The recent mean time of one step. */
  stepMs: number;
  /** The recent mean time of one frame's steps and painting. */
  frameMs: number;
  painter: "webgl2" | "canvas2d";
  /** How each force runs, and why. */
  kernels: Record<string, { path: "kernel" | "numpy" | "disabled"; reason: string }>;
  /** Canvas pixels per CSS pixel. */
  pixelRatio: number;
  /** The share of the default particle count that adaptive quality keeps. */
  density: number;
}

export interface RunOptions {
  /** The name in tracebacks. */
  filename?: string;
  /** Variables for the program. Typed arrays arrive as numpy arrays, and objects as dicts. */
  globals?: Record<string, unknown>;
  /** Receives what the program prints, which otherwise goes to the console. */
  onOutput?: (text: string, stream: "stdout" | "stderr") => void;
}

/** What `runPython` rejects with. */
export interface PythonError extends Error {
  name: "PythonError";
  /** The line in the user's source, counted from 1. */
  line?: number;
  traceback: string;
}

export interface FieldHandle extends MotionMethods {
  readonly id: number;
  /** The container, or null for the page's field. */
  readonly element: Element | null;
  readonly canvas: HTMLCanvasElement;
  readonly paused: boolean;
  pause(): void;
  resume(): void;
  /** Advance by whole steps of 1/60 s, and paint. */
  step(steps?: number): Promise<void>;
  /** Change options in place: all of them or, on a mistake, none. Null restores a default. */
  set(options: FieldOptions): Promise<void>;
  burst(x: number, y: number, options?: BurstOptions): Promise<void>;
  burst(element: Element, options?: BurstOptions): Promise<void>;
  snapshot(): Promise<Snapshot>;
  stats(): Promise<Stats>;
  /** Gives the last expression. `field`, `force`, `np` and `pyfield` are in scope. */
  runPython<Result = unknown>(source: string, options?: RunOptions): Promise<Result>;
  destroy(): void;
}

export interface Progress {
  /** Bytes, after decompression. */
  loaded: number;
  total: number;
  phase: "waiting" | "download" | "start" | "ready";
}

export interface Notices {
  progress: Progress;
  warning: { message: string; element: Element | null };
  error: Error;
  /** Python was restarted, and the fields are back. */
  restart: { reason: string };
}

export interface Pyfield {
  /** The page's field, or null with `data-manual`. Rejects with the cause. */
  readonly ready: Promise<FieldHandle | null>;
  readonly progress: Progress;
  /** A field in an element, or on the whole page. An element that has one gives that one. */
  mount(target?: Element | string, options?: FieldOptions): Promise<FieldHandle>;
  /** Gives the function that stops listening. */
  on<Kind extends keyof Notices>(kind: Kind, listener: (notice: Notices[Kind]) => void): () => void;
  /** Stop Python, even in an endless loop, and start it again. Handles stay valid. */
  restart(): Promise<void>;
}

export const ready: PromiseLike<FieldHandle | null>;
export const mount: Pyfield["mount"];
export const on: Pyfield["on"];
export const restart: Pyfield["restart"];
/** Say where the drop-in folder is served, when a bundler has moved this module away from it. */
export function configure(settings: { base: string }): void;

declare const api: Pyfield;
export default api;

declare global {
  var pyfield: Pyfield;
}
