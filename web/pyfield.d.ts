import type { MotionMethods } from "./motion/methods.js";
import type { FieldOptions, Look } from "./options.js";

export type { FieldOptions, Look };

export interface BurstOptions {
  /** Default 160. */
  radius?: number;
  /** Default 6. */
  power?: number;
  /** Also throw this many short-lived particles. */
  count?: number;
  color?: string | string[];
  /** How many steps thrown particles live. Default 90. */
  life?: number;
}

/** The names and meanings are canvas-confetti's. */
export type ConfettiOptions = {
  /** Default 50. */
  particleCount?: number;
  /** Degrees; 90, the default, is straight up. */
  angle?: number;
  /** Degrees. Default 45. */
  spread?: number;
  /** Pixels per step. Default 45. */
  startVelocity?: number;
  /** The share of its speed that a piece keeps each step. Default 0.9. */
  decay?: number;
  gravity?: number;
  drift?: number;
  /** Pieces do not tumble. */
  flat?: boolean;
  /** How many steps it lasts. Default 200. */
  ticks?: number;
  /** Shares of the width and the height. Default 0.5 each. */
  origin?: { x?: number; y?: number };
  colors?: string[];
  /** As a field's `shape`. */
  shapes?: (string | ConfettiShape)[];
  /** A factor on the size. */
  scalar?: number;
  /** Without it, confetti is in front of everything. */
  zIndex?: number;
  /** Ignored: it always is. */
  disableForReducedMotion?: boolean;
};

export interface ConfettiPath {
  /** An SVG path, which is filled with each piece's colour. */
  path: string;
  /** Brings the path to about 10 pixels, around the origin. Without it, the path is fitted. */
  matrix?: number[];
}

export interface ConfettiText {
  text: string;
  /** Ignored: text is sharp at any size. */
  scalar?: number;
  /** Default black. */
  color?: string;
  fontFamily?: string;
}

export type ConfettiShape = ({ type: "path" } & ConfettiPath) | ({ type: "text" } & ConfettiText);

export interface ConfettiCannon {
  /** Resolves when the last piece has gone. */
  (options?: ConfettiOptions | null): Promise<void>;
  /** Removes every piece, and resolves the calls that wait. */
  reset(): void;
}

export interface Confetti extends ConfettiCannon {
  /** Confetti that stays within a canvas's box. The settings are accepted, and none is needed. */
  create(
    canvas?: HTMLCanvasElement | null,
    settings?: { resize?: boolean; useWorker?: boolean; disableForReducedMotion?: boolean },
  ): ConfettiCannon;
  shapeFromPath(path: string | ConfettiPath): ConfettiShape;
  shapeFromText(text: string | ConfettiText): ConfettiShape;
}

export interface DustOptions {
  /** Seconds. Default 1.2. */
  duration?: number;
  /** Where the dust blows, in degrees: 0 is right and 90 is down. Default -30. */
  angle?: number;
}

export interface FlyOptions {
  /** Default 30. */
  count?: number;
  /** Seconds. Default 0.8. */
  duration?: number;
  /** By default, the field's. */
  color?: string | string[];
  /** As a field's `shape`. */
  shape?: string | string[];
}

/** Each is one value for all the dots, or one for each. */
export interface DotValues {
  /** CSS pixels from the field's top left. */
  x?: number | ArrayLike<number>;
  y?: number | ArrayLike<number>;
  /** The radius. Default 3. */
  size?: number | ArrayLike<number>;
  opacity?: number | ArrayLike<number>;
  color?: string | string[];
  shape?: string | string[];
}

export interface Dots {
  readonly length: number;
  /** Resolves when they stand there, or when a later move takes over. Times are in seconds. */
  moveTo(values: DotValues, options?: { duration?: number; stagger?: number }): Promise<void>;
  set(values: DotValues): Promise<void>;
  /** The index of the dot at that point of the field, or -1. */
  pick(x: number, y: number): Promise<number>;
  remove(): Promise<void>;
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
  /** What moves the particles, and why. */
  engine: "cpu" | "gpu";
  engineReason: string;
  /** How each force runs, and why. */
  kernels: Record<string, { path: "kernel" | "numpy" | "disabled"; reason: string }>;
  python: "absent" | "loading" | "ready";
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
  /** Confetti inside this field. Resolves when the last piece has gone. */
  confetti(options?: ConfettiOptions): Promise<void>;
  /** Dots that stay where a script puts them. */
  add(values: DotValues): Promise<Dots>;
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
  /** Confetti over the whole screen, as canvas-confetti throws it. */
  confetti: Confetti;
  /** Crumbles an element to dust, and leaves it `visibility: hidden`. */
  dissolve(element: Element | string, options?: DustOptions): Promise<void>;
  /** Forms an element out of dust, and leaves it visible. */
  assemble(element: Element | string, options?: DustOptions): Promise<void>;
  /** Sends a stream from one element to another. Resolves when all of it has arrived. */
  fly(from: Element | string, to: Element | string, options?: FlyOptions): Promise<void>;
  /** Gives the function that stops listening. */
  on<Kind extends keyof Notices>(kind: Kind, listener: (notice: Notices[Kind]) => void): () => void;
  /** Stop Python, even in an endless loop, and start it again. Handles stay valid. */
  restart(): Promise<void>;
}

export const ready: PromiseLike<FieldHandle | null>;
export const mount: Pyfield["mount"];
export const confetti: Pyfield["confetti"];
export const dissolve: Pyfield["dissolve"];
export const assemble: Pyfield["assemble"];
export const fly: Pyfield["fly"];
export const on: Pyfield["on"];
export const restart: Pyfield["restart"];
export function configure(settings: {
  /** Where the drop-in folder is served, when a bundler has moved this module away from it. */
  base?: string;
  /** With "lazy", Python loads only when something needs it. */
  runtime?: "eager" | "lazy";
}): void;

declare const api: Pyfield;
export default api;

declare global {
  var pyfield: Pyfield;
}
