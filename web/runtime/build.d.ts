/** Facts that only the build knows. web/build/scripts.js supplies this module. */
declare module "pyfield:build" {
  export interface Script {
    file: string;
    size: number;
  }
  /** A gzipped file. Its size and hash are those of what it holds. */
  export interface Asset extends Script {
    gzipSize: number;
    sha256: string;
  }
  export interface Runtime {
    glue: Script;
    wasm: Asset;
    lockInfo: import("pyodide").Lockfile["info"];
    /** Where the packs put the standard library. */
    library: string;
    /** What the engine imports. */
    packs: Asset[];
    /** Everything else, with the modules that each pack provides. */
    lazyPacks: (Asset & { modules: string[] })[];
  }
  /** In the page's bundles. */
  export const worker: Script;
  /** In a folder without Python, the name of its file has been emptied. */
  export const python: Script;
  /** The name of the file of precompiled kernels. */
  export const kernels: string;
  /** The names of a field's options, as attributes. These come from Python's declarations. */
  export const options: string[];
  /** Those that take colours. */
  export const colorOptions: string[];
  /** Those that a body or a moving element has too. */
  export const elementOptions: string[];
  /** Those that make an element a chapter by themselves. */
  export const chapterOptions: string[];
  export const confetti: Record<"count" | "ticks" | "mostColors" | "mostPieces", number> & {
    aliases: Record<string, string>;
    bounds: Record<string, number[]>;
  };
  /** Its further files, for what few pages use. */
  export const parts: [part: string, file: string][];
  /** In the bundle of Python's worker. */
  export const runtime: Runtime;
}
