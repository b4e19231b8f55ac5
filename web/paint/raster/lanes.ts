// Arithmetic on four pixels at once. V8 moves nothing out of a loop, and builds a vector constant
// in three instructions each time it is used. So constants are loaded from memory, and callers
// make their other vectors before their loops.

/** Adding this to a float rounds it, and leaves the whole number in the low 22 bits. */
const ROUNDER: f32 = 12582912;
const ROUNDERS = memory.data<f32>([ROUNDER, ROUNDER, ROUNDER, ROUNDER], 16);
const STEPS = memory.data<f32>([0, 1, 2, 3], 16);
export const ONES = memory.data<f32>([1, 1, 1, 1], 16);
export const FOURS = memory.data<f32>([4, 4, 4, 4], 16);
const WHOLE = memory.data<f32>([256, 256, 256, 256], 16);
export const BYTE_0 = memory.data<i32>([0xff, 0xff, 0xff, 0xff], 16);
const BYTES_0_2 = memory.data<i32>([0xff00ff, 0xff00ff, 0xff00ff, 0xff00ff], 16);
export const HALVES = memory.data<i32>([0x800080, 0x800080, 0x800080, 0x800080], 16);

@inline
export function constant(address: usize): v128 {
  return v128.load(address);
}

@inline
export function all(value: f32): v128 {
  return f32x4.splat(value);
}

/** The value and the three whole steps after it. */
@inline
export function counting(value: f32): v128 {
  return f32x4.add(all(value), constant(STEPS));
}

/** a × b + c */
@inline
export function mulAdd(a: v128, b: v128, c: v128): v128 {
  return f32x4.add(f32x4.mul(a, b), c);
}

/** From 0 to `high`. NaN gives 0. */
@inline
export function clamp(value: v128, high: v128): v128 {
  return f32x4.pmin(f32x4.pmax(all(0), value), high);
}

/** Only the low 22 bits count. A true conversion takes several instructions. */
@inline
export function rounded(value: v128): v128 {
  return f32x4.add(value, constant(ROUNDERS));
}

/** The nearest whole number to a value within four million of zero. */
@inline
export function integer(value: f32): i32 {
  return reinterpret<i32>(value + ROUNDER) - reinterpret<i32>(ROUNDER);
}

/** A packed colour, as four opaque pixels. */
@inline
export function colorAt(address: usize): v128 {
  return i32x4.splat(<i32>load<f32>(address) | 0xff000000);
}

/** What a colour adds to each channel as light, or takes from it as ink, from 0 to 255. */
@inline
export function lightAt(address: usize, adds: bool): v128 {
  const bytes = v128.xor(colorAt(address), i32x4.splat(adds ? 0 : 0xffffff));
  return f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(bytes)));
}

/** The low 16 bits of each lane, in both of its halves. */
@inline
export function doubled(value: v128): v128 {
  return i16x8.shuffle(value, value, 0, 0, 2, 2, 4, 4, 6, 6);
}

/** Bytes 0 and 2 of each lane, as 16-bit numbers: a pixel's red and blue. */
@inline
export function evenBytes(value: v128): v128 {
  return v128.and(value, constant(BYTES_0_2));
}

/** Bytes 1 and 3: a pixel's green and alpha. */
@inline
export function oddBytes(value: v128): v128 {
  return i16x8.shr_u(value, 8);
}

/** Interpolate bytes held in 16 bits, by a share out of 256. */
@inline
export function mix(from: v128, to: v128, share: v128): v128 {
  const start = v128.or(i16x8.shl(from, 8), constant(HALVES));
  return oddBytes(i16x8.add(start, i16x8.mul(i16x8.sub(to, from), share)));
}

/** Bytes held in 16 bits, times a share out of 256. */
@inline
export function scaled(bytes: v128, share: v128): v128 {
  return oddBytes(i16x8.add(i16x8.mul(bytes, share), constant(HALVES)));
}

/** From floats between 0 and 1, to shares out of 256 in both halves of each lane. */
@inline
export function shares(value: v128): v128 {
  return doubled(rounded(f32x4.mul(value, constant(WHOLE))));
}

@inline
export function joined(redBlue: v128, greenAlpha: v128): v128 {
  return v128.or(redBlue, i16x8.shl(greenAlpha, 8));
}

/** `top`, and as much of `under` as `cover` out of 255 lets through. */
@inline
function covered(under: v128, top: v128, cover: v128): v128 {
  const full = constant(BYTES_0_2);
  return i16x8.add(top, oddBytes(i16x8.add(i16x8.mul(under, v128.xor(cover, full)), full)));
}

/**
 * Lay premultiplied colours on pixels. Ink hides what is under it by its alpha. Light does so in
 * each channel by that channel alone, which is the screen blend: a pile of it turns white.
 */
@inline
export function laid(under: v128, redBlue: v128, greenAlpha: v128, adds: bool): v128 {
  const alpha = i16x8.shuffle(greenAlpha, greenAlpha, 1, 1, 3, 3, 5, 5, 7, 7);
  return joined(
    covered(evenBytes(under), redBlue, adds ? redBlue : alpha),
    covered(oddBytes(under), greenAlpha, adds ? greenAlpha : alpha),
  );
}

/** The same for an opaque colour and an `alpha` of floats from 0 to 1. */
@inline
export function over(under: v128, redBlue: v128, greenAlpha: v128, alpha: v128, adds: bool): v128 {
  const share = shares(alpha);
  return laid(under, scaled(redBlue, share), scaled(greenAlpha, share), adds);
}

@inline
export function gather(a: usize, b: usize, c: usize, d: usize): v128 {
  const two = v128.load32_lane(b, v128.load32_zero(a), 1);
  return v128.load32_lane(d, v128.load32_lane(c, two, 2), 3);
}

@inline
export function scatter(a: usize, b: usize, c: usize, d: usize, value: v128): void {
  v128.store32_lane(a, value, 0);
  v128.store32_lane(b, value, 1);
  v128.store32_lane(c, value, 2);
  v128.store32_lane(d, value, 3);
}

/** The processor's own minimum and maximum. WebAssembly's take extra steps over NaN. */
@inline
export function least(a: f32, b: f32): f32 {
  return f32x4.extract_lane(f32x4.pmin(all(a), all(b)), 0);
}

@inline
export function most(a: f32, b: f32): f32 {
  return f32x4.extract_lane(f32x4.pmax(all(a), all(b)), 0);
}

/** From 16.16 fixed point: the way to the next texel, out of 256. */
@inline
export function fraction(coordinate: v128): v128 {
  return oddBytes(doubled(coordinate));
}

/** The texels at two addresses, each with its right neighbour. */
@inline
export function pairs(first: usize, second: usize): v128 {
  return v128.load64_lane(second, v128.load64_zero(first), 1);
}
