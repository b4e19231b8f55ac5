// Puts the pictures of sprites' shapes on the GPU, at every size.
import { cellsOf, MOST_CELLS, TEXTURE_SIDE, TOP_LEVEL } from "./textures.js";
import { Draws } from "./webgpu-draws.js";

/** @param {GPUDevice} gpu @param {import("./textures.js").Atlas} atlas */
export function loadAtlas(gpu, atlas) {
  const cells = cellsOf(atlas.slice(0, MOST_CELLS - 1));
  const size = [TEXTURE_SIDE, TEXTURE_SIDE, cells.length];
  const texture = Draws.of(gpu).texture(size, "rgba8unorm", TOP_LEVEL + 1);
  cells.forEach(({ image: { data } }, z) => {
    let bytes = premultiplied(data);
    for (let mipLevel = 0; mipLevel <= TOP_LEVEL; mipLevel++) {
      fill(gpu, { texture, mipLevel, origin: { z } }, bytes, TEXTURE_SIDE >> mipLevel);
      bytes = halved(bytes, TEXTURE_SIDE >> mipLevel);
    }
  });
  return { texture, cells: cells.flatMap(({ extent, tinted }) => [...extent, +tinted, 0]) };
}

/** @param {Uint8ClampedArray} rgba */
export const premultiplied = (rgba) =>
  rgba.map((byte, at) => (~at & 3 ? (byte * rgba[at | 3]) / 255 : byte));

/** @type {(gpu: GPUDevice, to: GPUTexelCopyTextureInfo, bytes: Uint8ClampedArray<ArrayBuffer>, width: number) => void} */
export function fill(gpu, to, bytes, width) {
  const size = [width, bytes.length / (4 * width)];
  gpu.queue.writeTexture(to, bytes, { bytesPerRow: 4 * width }, size);
}

/** The mean of each four pixels. @param {Uint8ClampedArray} bytes @param {number} side */
function halved(bytes, side) {
  return Uint8ClampedArray.from({ length: 4 * (side >> 1) ** 2 }, (_, to) => {
    const [x, y] = [(to >> 2) % (side / 2), Math.floor(to / (2 * side))];
    const at = 8 * (y * side + x) + (to & 3);
    return (bytes[at] + bytes[at + 4] + bytes[at + 4 * side] + bytes[at + 4 * side + 4]) / 4;
  });
}
