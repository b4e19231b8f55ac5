// The messages between the page and the session that plays its fields.

import type { Progress } from "../pyfield.js";

export type Attributes = Record<string, string>;
export type Options = Record<string, unknown>;
export type Point = [x: number, y: number];
export type Rect = [x: number, y: number, width: number, height: number];
/** RGBA in base64, or "" for none, and where it lies as shares of the body's box. */
export type Shape = [width: number, rgba: string, within: Rect | null, colored: boolean];

/** What changed in one field since the last update. Each is delivered once, in order. */
export interface Update {
  field: number;
  /** The time in ms, if the field is to advance. */
  now?: number;
  /** CSS width, CSS height and device pixel ratio. */
  size?: [number, number, number];
  /** Options as typed in markup; null returns one to its default. */
  options?: Options;
  background?: string;
  /** Reduced motion. */
  still?: boolean;
  /** The worker is to go on by itself until another frame or a halt comes. */
  coast?: true;
  /** The canvases have changed, so a field that does not advance has to be painted again. */
  repaint?: true;
  /** It says nothing of the pointer or of scrolling, which stay as they are. */
  keeps?: boolean;
  /** Every body's id, in document order. Ids left out are removed. */
  order?: number[];
  markup?: [id: number, attributes: Attributes, interactive: boolean][];
  styles?: [id: number, color: string, radii: string[]][];
  pairs?: [id: number, pair: number | null][];
  shapes?: [id: number, ...Shape][];
  /** The chapters in view, from the outermost in. Their ids are negative. */
  chapter?: [id: number, options: Options][];
  boxes?: [id: number, box: Rect, touched: boolean, lines: Rect[] | null, words: number[] | null][];
  hidden?: number[];
  /** Where a script's groups are, and other numbers of their forces. */
  groups?: [name: string, box: Rect, numbers: Record<string, number>][];
  pointer?: [x: number, y: number, pressed: boolean];
  clicks?: [x: number, y: number][];
  scrolled?: [dx: number, dy: number];
  scrolling?: boolean;
  motion?: unknown;
}

/** The options that the page has to act on, as Python read them. */
export interface Settings {
  layer: "auto" | "behind" | "above";
  anchor: "viewport" | "page";
  /** The most frames a second, or null for the display's own rate. */
  fps: number | null;
  painter: "auto" | "webgl2" | "canvas2d";
  paused: boolean;
  speed: number;
  pointer: boolean;
  click: boolean;
  /** The scenery in force, which shows over the backgrounds of sections too. */
  scenery: string | null;
}

export interface Activity {
  /** The particles of a burst are in flight. */
  bursting: boolean;
  /** Steps would change nothing until the page does. */
  resting: boolean;
}

/** What one field has to tell the page. */
export interface Report {
  field: number;
  settings?: Settings;
  /** The shapes that particles are drawn in, when they change. */
  shapes?: string[];
  /** Sent when it changes. */
  activity?: Activity;
  /** How far a body acts, and the shape it asks for ("" for its own, false for none). */
  needs?: [id: number, reach: number, shape: string | false, isPath: boolean][];
  /** How far each group has got, from 0 to 1, and the line up to which its element shows. */
  groups?: [name: string, progress: number, edge: number, hx: number, hy: number][];
  /** CSS variables that changed; an empty value removes one. */
  feedback?: [id: number, variables: Record<string, string>][];
  events?: [id: number, name: string, detail: object][];
  /** Id 0 is the field itself. */
  problems?: [id: number, message: string][];
  motion?: unknown;
}

export interface Call {
  method: string;
  args: unknown[];
  update?: Update;
}

export interface Failure {
  name: string;
  message: string;
  reason?: string;
  line?: number;
  traceback?: string;
}

export type Canvas = HTMLCanvasElement | OffscreenCanvas;

/** One canvas of a field. Rectangles are flat lists of x, y, width and height in the field. */
export interface Placement {
  /** 0 is the main canvas. */
  id: number;
  /** The part of the field that it shows, if not all. */
  box?: Rect;
  /** The red, green and blue that it is seen against, if not the field's background. */
  background?: number[];
  /** Where ink is dimmed, for the sake of text. */
  dim?: number[];
  /** Where there is no ink. */
  holes?: number[];
  /** It shows the bursts, and the other canvases leave them out. */
  bursts?: boolean;
  /** Nothing of it can be seen. */
  covered?: boolean;
}

export type Request =
  | { type: "boot"; kernels: ArrayBuffer | undefined; parts: Record<string, string>; base: string }
  | { type: "python"; port?: MessagePort; failure?: string }
  | { type: "expectModule" | "ping" }
  | { type: "module"; field: number; module: Module | undefined }
  | { type: "canvas"; field: number; id: number; canvas: Canvas; prefer: Settings["painter"] }
  | { type: "place"; field: number; placements: Placement[] }
  | { type: "atlas"; field: number; atlas: import("../paint/textures.js").Atlas }
  | { type: "close" | "halt"; field: number }
  | { type: "frame"; text: string }
  | { type: "call"; call: number; text: string; program?: Program; lock?: string };

/** What goes with a program's source. */
export interface Program {
  /** What its relative URLs resolve against. */
  base: string;
  globals?: Record<string, unknown>;
}

/** The tag's `data-python` file. */
export interface Module {
  path: string;
  url: string;
  /** A character for each byte, as only Python knows how to decode its source. */
  source: string;
}

export interface Outcome {
  result?: unknown;
  error?: Failure;
  reports: Report[];
}

export type Reply =
  | { type: "progress"; progress: Progress }
  | { type: "up" }
  | { type: "pong" }
  | { type: "failed"; message: string }
  | { type: "crashed"; who: string; message: string }
  /** Python is wanted, and Python is running. */
  | { type: "python" | "ready" }
  /** Python could not be loaded, and the kernels go on without it. */
  | { type: "absent"; message: string }
  | { type: "warning"; message: string }
  | { type: "reports"; reports: Report[] }
  | { type: "lost"; field: number }
  | { type: "frame"; reports: Report[] }
  | { type: "output"; call: number; text: string; stream: "stdout" | "stderr" }
  | ({ type: "result"; call: number } & Outcome);

export interface Channel {
  send(message: Request): void;
  /** Absent when the session shares the page's thread. */
  terminate?(): void;
}

/** Fetches what a session needs, and gives the function that opens the channel to it. */
export type Connect = () => Promise<(receive: (reply: Reply) => void) => Channel>;

declare global {
  interface Navigator {
    connection?: { saveData?: boolean };
  }
}
