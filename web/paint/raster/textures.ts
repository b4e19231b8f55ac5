// A shape's picture at every size. Width and height are halved apart (a ripmap), so that a sprite
// seen edge on is smooth across and still sharp along. A level is made when it is first needed.

/** Level n is 2ⁿ texels across, as in ../textures.js. */
const TOP_LEVEL = 8;
/** A level's clear border takes the three lanes that run past a row's end, at two texels each. */
export const BORDER = 8;
export const SIDE = 1 << TOP_LEVEL;
const LEVEL_BYTES = 4 * (TOP_LEVEL + 1) * (TOP_LEVEL + 1);

/** In memory it is followed by its levels' addresses, and then by its image. */
@unmanaged
export class Cell {
  extentX: f32;
  extentY: f32;
  tinted: bool;
}

const LEVELS_AT = 16;
const IMAGE_AT = LEVELS_AT + LEVEL_BYTES;
const CELL_BYTES = IMAGE_AT + 4 * SIDE * SIDE;

@inline
export function cellAt(atlas: usize, index: i32): Cell {
  return changetype<Cell>(atlas + index * CELL_BYTES);
}

export function newAtlas(count: i32): usize {
  const atlas = heap.alloc(count * CELL_BYTES);
  memory.fill(atlas, 0, count * CELL_BYTES);
  return atlas;
}

export function setCell(atlas: usize, index: i32, extentX: f32, extentY: f32, tinted: bool): usize {
  const cell = cellAt(atlas, index);
  cell.extentX = extentX;
  cell.extentY = extentY;
  cell.tinted = tinted;
  return changetype<usize>(cell) + IMAGE_AT;
}

export function freeAtlas(atlas: usize, count: i32): void {
  for (let index = 0; index < count; index++) {
    const levels = changetype<usize>(cellAt(atlas, index)) + LEVELS_AT;
    for (let at = levels; at < levels + LEVEL_BYTES; at += 4) heap.free(load<usize>(at));
  }
  heap.free(atlas);
}

/** Each texel is premultiplied RGBA or, when tinted, the four alphas that a sample there mixes. */
@inline
export function level(cell: Cell, levelX: i32, levelY: i32): usize {
  const at = changetype<usize>(cell) + LEVELS_AT + 4 * (levelX * (TOP_LEVEL + 1) + levelY);
  if (!load<usize>(at)) store<usize>(at, shrink(cell, levelX, levelY));
  return load<usize>(at);
}

function shrink(cell: Cell, levelX: i32, levelY: i32): usize {
  const stride = 4 * ((1 << levelX) + 2 * BORDER);
  const bytes = stride * ((1 << levelY) + 2 * BORDER);
  const texels = heap.alloc(bytes);
  memory.fill(texels, 0, bytes);
  const wide = SIDE >> levelX;
  const tall = SIDE >> levelY;
  for (let y = 0; y < 1 << levelY; y++) {
    for (let x = 0; x < 1 << levelX; x++) {
      const block = changetype<usize>(cell) + IMAGE_AT + 4 * (y * tall * SIDE + x * wide);
      store<i32>(texels + (y + BORDER) * stride + 4 * (x + BORDER), average(block, wide, tall));
    }
  }
  for (let at = texels; cell.tinted && at < texels + bytes - stride - 4; at += 4) {
    const left = <i32>load<u8>(at, 3) | ((<i32>load<u8>(at + stride, 3)) << 8);
    const right = <i32>load<u8>(at, 7) | ((<i32>load<u8>(at + stride, 7)) << 8);
    store<i32>(at, left | (right << 16));
  }
  return texels;
}

/** The premultiplied mean of a block of an image. */
function average(block: usize, wide: i32, tall: i32): i32 {
  let sum = f32x4.splat(0);
  for (let y = 0; y < tall; y++) {
    let row = i32x4.splat(0);
    for (let x = 0; x < wide; x++) {
      const pixel = load<u32>(block + 4 * (y * SIDE + x));
      const channels = i16x8.extend_low_i8x16_u(i32x4.splat(pixel | 0xff000000));
      row = i32x4.add(row, i32x4.extmul_low_i16x8_u(channels, i16x8.splat(<i16>(pixel >> 24))));
    }
    sum = f32x4.add(sum, f32x4.convert_i32x4_s(row));
  }
  const weight = 255 * wide * tall;
  const mean = f32x4.nearest(f32x4.div(sum, f32x4.splat(<f32>weight)));
  const words = i16x8.narrow_i32x4_u(i32x4.trunc_sat_f32x4_s(mean), sum);
  return i32x4.extract_lane(i8x16.narrow_i16x8_u(words, words), 0);
}
