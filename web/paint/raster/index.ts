// The pixel painter's rasteriser, in AssemblyScript for WebAssembly's SIMD instructions, which do
// four pixels at once. web/build/raster.js compiles it, and compiled.d.ts says how it is called.
export { clearBand, MARGIN, startBand, straightenBand } from "./band";
export { dim } from "./dimming";
export { addLines, addSpots, blur, enlarge, halve, showBloom, showDensity } from "./grids";
export { stretch } from "./images";
export { points } from "./points";
export { segments } from "./segments";
export { sprites } from "./sprites";
export { freeAtlas, newAtlas, setCell } from "./textures";
export { fadeTrails, layStrokes, moveTrails, newTrails, showTrails } from "./trails";

export function allocate(bytes: usize): usize {
  return heap.alloc(bytes);
}

export function free(address: usize): void {
  heap.free(address);
}
