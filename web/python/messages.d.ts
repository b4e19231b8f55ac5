// The messages between the worker that plays the fields and Python.

import type { Program, Reply } from "../page/protocol.js";
import type { Layout } from "../worker/canvases.js";
import type { Answer, Picture } from "../worker/engine.js";

export interface Run extends Partial<Program> {
  /** The page's call that its output belongs to. */
  call?: number;
  /** The field in its scope, or 0. */
  field: number;
  source: string;
  filename: string;
  /** Whether it is a `data-python` file. */
  isModule?: boolean;
  /** The name and text of files that it can import without a request. */
  files?: string[][];
}

/** Each has one of `text`, `prepare`, `run` and `close`, but for a ping, whose id is 0. */
export interface ToPython {
  id: number;
  /** The JSON of jobs for one field, which Python reads without a single proxy. */
  text?: string;
  field?: number;
  /** What has changed about its canvases, if it wants the GPU. */
  layout?: Partial<Layout>;
  /** The field is still played by the kernels, so Python keeps its news for later. */
  silent?: boolean;
  /** The bits of a state's arrays, for the job that adopts it. */
  arrays?: Record<string, Uint32Array>;
  /** Fetch what this source imports. */
  prepare?: string;
  run?: Run;
  close?: number;
  /** A lock to hold until it is answered, which tells a watchdog that the worker lives. */
  lock?: string;
}

export interface Answered {
  type: "answer";
  id: number;
  answer?: Partial<Answer> & {
    /** For each view of the job. */
    pictures?: ({ bytes: Uint8Array<ArrayBuffer> } & Omit<Picture, "memory">)[];
    /** In place of those, from a GPU: a picture for each canvas, by its id. */
    painted?: { pictures: Map<number, ImageBitmap>; hasTrails: boolean };
    /** The option `engine`, if the field should be on the GPU. */
    wantsGpu?: string;
    /** A program has done something that a paused field should show. */
    changed?: boolean;
  };
}

export type FromPython =
  Answered | Extract<Reply, { type: "progress" | "up" | "failed" | "crashed" | "output" }>;
