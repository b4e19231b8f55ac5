/** The WebAssembly module, in base 64. The build writes compiled.js. */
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
  points(columns: number, pitch: number, softness: number): number;
  segments(columns: number, pitch: number): number;
  /** The last cell stands for any shape that the atlas lacks. */
  sprites(columns: number, pitch: number, atlas: number, cells: number): number;
  /** `mask` is RGBA, and `side` is the size of its cells in device pixels. */
  dim(mask: number, columns: number, rows: number, side: number, bandTop: number): void;
  newAtlas(count: number): number;
  /** Gives the address to copy the cell's image to. */
  setCell(atlas: number, index: number, extentX: number, extentY: number, tinted: boolean): number;
  freeAtlas(atlas: number, count: number): void;
}
