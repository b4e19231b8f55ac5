/** The WebAssembly module, in hexadecimal, which gzip shrinks better than base 64. The build writes compiled.js. */
export const CODE: string;

/**
 * A batch is its float32 columns one after another, each `pitch` bytes long, which is a multiple
 * of 16. Painting one gives whether it may have touched the band.
 */
export interface Raster {
  memory: WebAssembly.Memory;
  MARGIN: WebAssembly.Global;
  allocate(bytes: number): number;
  free(address: number): void;
  startBand(
    address: number,
    columns: number,
    rows: number,
    left: number,
    top: number,
    scale: number,
  ): void;
  clearBand(): void;
  straightenBand(): void;
  points(columns: number, pitch: number, softness: number, adds: number): number;
  segments(columns: number, pitch: number, adds: number): number;
  /** The last cell stands for any shape that the atlas lacks. */
  sprites(columns: number, pitch: number, atlas: number, cells: number, adds: number): number;
  /** `mask` is RGBA, and `side` is the size of its cells in device pixels. */
  dim(mask: number, columns: number, rows: number, side: number, bandTop: number): void;
  newAtlas(count: number): number;
  /** Gives the address to copy the cell's image to. */
  setCell(atlas: number, index: number, extentX: number, extentY: number, tinted: boolean): number;
  freeAtlas(atlas: number, count: number): void;
  // images.ts, trails.ts and grids.ts say what these take.
  stretch(...numbers: number[]): number;
  newTrails(columns: number, rows: number): number;
  moveTrails(from: number, to: number, dx: number, dy: number): void;
  fadeTrails(trails: number, kept: number): void;
  layStrokes(...numbers: number[]): void;
  showTrails(trails: number, bandTop: number, kept: number, adds: number): number;
  addSpots(...numbers: number[]): void;
  addLines(...numbers: number[]): void;
  blur(grid: number, columns: number, rows: number, spare: number): void;
  halve(from: number, to: number, columns: number, rows: number, gain: number): void;
  enlarge(from: number, to: number, columns: number, rows: number): void;
  showBloom(grid: number, count: number, image: number, gain: number, adds: number): void;
  showDensity(...numbers: number[]): void;
}
