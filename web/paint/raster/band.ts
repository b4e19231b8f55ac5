// The rows of the canvas that are being painted, as premultiplied RGBA. Within a band,
// coordinates are device pixels from the centre of its first pixel.
import {
  all,
  constant,
  doubled,
  evenBytes,
  joined,
  mulAdd,
  ONES,
  oddBytes,
  rounded,
} from "./lanes";

/** Spare pixels on every side, for the lanes that run past an edge. */
export const MARGIN: i32 = 4;
/** As in ../shapes.js. */
export const LEAST_ALPHA: f32 = 1.0 / 255;
export const LEAST_FEATHER: f32 = 0.7;

/** Over an alpha and rounded, it still gives less than 65,536 when multiplied by that alpha. */
const ALMOST_256_SQUARED = memory.data<f32>([65407, 65407, 65407, 65407], 16);

export let width: f32 = 0;
export let height: f32 = 0;
export let scale: f32 = 1;
/** The bytes from one row to the next. */
export let stride: i32 = 0;
/** The address of the first pixel. */
export let origin: usize = 0;
let shiftX: f32 = 0;
let shiftY: f32 = 0;

/** `left` and `top` are the band's corner in the field, in device pixels. */
export function startBand(
  address: usize,
  columns: i32,
  rows: i32,
  left: f32,
  top: f32,
  pixelsPerCssPixel: f32,
): void {
  width = <f32>columns;
  height = <f32>rows;
  scale = pixelsPerCssPixel;
  stride = 4 * (columns + 2 * MARGIN);
  origin = address + MARGIN * (stride + 4);
  shiftX = -left - 0.5;
  shiftY = -top - 0.5;
}

/** A short band's lower margin is rows of the next. What is left in the others is never shown. */
export function clearBand(): void {
  memory.fill(origin, 0, (<i32>height + MARGIN - 1) * stride + 4 * <i32>width);
}

/** Divides the colours by their alpha, as `putImageData` wants them. */
export function straightenBand(): void {
  const end = origin + <i32>height * stride;
  for (let at = origin; at < end; at += 32) {
    if (!v128.any_true(v128.or(v128.load(at), v128.load(at, 16)))) continue;
    v128.store(at, straightened(v128.load(at)));
    v128.store(at, straightened(v128.load(at, 16)), 16);
  }
}

@inline
function straightened(pixels: v128): v128 {
  const alpha = i32x4.shr_u(pixels, 24);
  const divisor = f32x4.pmax(f32x4.convert_i32x4_s(alpha), constant(ONES));
  const factor = doubled(rounded(f32x4.div(constant(ALMOST_256_SQUARED), divisor)));
  // Rounding may have left a colour above its alpha.
  const most = doubled(alpha);
  const redBlue = oddBytes(i16x8.mul(i16x8.min_u(evenBytes(pixels), most), factor));
  const green = oddBytes(i16x8.mul(i16x8.min_u(oddBytes(pixels), most), factor));
  return joined(redBlue, i16x8.shuffle(green, most, 0, 9, 2, 11, 4, 13, 6, 15));
}

@inline
export function bandX(x: f32): f32 {
  return x * scale + shiftX;
}

@inline
export function bandY(y: f32): f32 {
  return y * scale + shiftY;
}

/** Which of four shapes may show here. `y` and `reach` are in the field's pixels. */
@inline
export function showing(y: v128, reach: v128, alpha: v128): i32 {
  const away = f32x4.abs(mulAdd(y, all(scale), all(shiftY - (height - 1) / 2)));
  const near = f32x4.lt(away, mulAdd(reach, all(scale), all(height / 2 + 1.5)));
  return i32x4.bitmask(v128.and(near, f32x4.gt(alpha, all(LEAST_ALPHA))));
}
