import type { Frame } from "../page/ports.js";
import type { Crossing } from "./methods.js";

export type { Frame };

/** What a field lends to its mechanics. */
export interface Port {
  container: Element | null;
  frame(): Frame;
  takesClicks(): boolean;
  reducedMotion(): boolean;
  /** The name of one of our attributes on this page: "move" is "data-move", or has a prefix. */
  attribute(name: string): string;
  attributesOf(element: Element): Record<string, string>;
  resolveColor(text: string, element: Element): string;
  call(method: "first_scene"): Promise<number>;
  call(method: string, ...args: unknown[]): Promise<unknown>;
  warn(message: string, element?: Element | null): void;
  wake(): void;
}

export type Box = [left: number, top: number, width: number, height: number];

/** How an element moves, as far as the page must know. */
export interface Role {
  id: number;
  drag: boolean;
  bounded: boolean;
  axis: "" | "x" | "y";
}

export interface Inputs {
  /** The items whose picture on the canvas can be dragged. */
  pictures: number[];
  /** Whether anything follows the pointer. */
  pointer: boolean;
}

export interface SceneNews {
  id: number;
  problems: string[];
  crossings: (Crossing & { element: number })[];
}

export interface Reply {
  /** The count of edits that the latest picture includes. */
  drawn?: number;
  /** The last message that Python had read. */
  tick?: number;
  roles?: Role[];
  inputs?: Inputs;
  /** Id, x and y of each moving element. */
  offsets?: ArrayLike<number>;
  warnings?: [id: number, message: string][];
  scenes?: SceneNews[];
}
