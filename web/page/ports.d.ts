// What the parts of the page's code may know of each other.

import type { Activity, Settings } from "./protocol.js";

/** A field's box in client coordinates. `scale` undoes a CSS transform or zoom of its container. */
export interface Frame {
  left: number;
  top: number;
  scale: number;
  width: number;
  height: number;
}

/** What the parts of a field can read of it. */
export interface FieldState {
  readonly id: number;
  /** Null for the page's field. */
  readonly container: HTMLElement | null;
  /** It was made only to throw confetti in. */
  readonly isForConfetti: boolean;
  readonly settings: Settings;
  readonly activity: Activity;
  /** The worker has this field and wants its frames. */
  readonly isLive: boolean;
  /** Paused, or still for a visitor who wants no motion. */
  readonly isStopped: boolean;
}

export type Warn = (message: string, element?: Element | null) => void;
export type Send = (message: import("./protocol.js").Request) => void;
