// Arithmetic on four pixels at once. V8 moves nothing out of a loop, and builds a vector constant
// in three instructions each time it is used. So constants are loaded from memory, and callers
// make their other vectors before their loops.

/** Adding this to a float rounds it, and leaves the whole number in the low 22 bits. */
const ROUNDER: f32 = 12582912;
const ROUNDERS = memory.data<f32>([ROUNDER, ROUNDER, ROUNDER, ROUNDER], 16);
const STEPS = memory.data<f32>([0, 1, 2, 3], 16);
export const ONES = memory.data<f32>([1, 1, 1, 1], 16);
export const FOURS = memory.data<f32>([4, 4, 4, 4], 16);
export const FULL = memory.data<f32>([255, 255, 255, 255], 16);
export const SHARE_SCALE = memory.data<f32>([65280, 65280, 65280, 65280], 16);
const TINY = memory.data<f32>([1e-6, 1e-6, 1e-6, 1e-6], 16);
export const BYTE_0 = memory.data<i32>([0xff, 0xff, 0xff, 0xff], 16);
const BYTE_1 = memory.data<i32>([0xff00, 0xff00, 0xff00, 0xff00], 16);
const BYTES_0_2 = memory.data<i32>([0xff00ff, 0xff00ff, 0xff00ff, 0xff00ff], 16);
const HALVES = memory.data<i32>([0x800080, 0x800080, 0x800080, 0x800080], 16);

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

@inline
export function colorAt(address: usize): v128 {
  return i32x4.splat(<i32>load<f32>(address) & 0xffffff);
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

/** Interpolate bytes held in 16 bits, by a share out of 256. The result is the high byte. */
@inline
function mixHigh(from: v128, to: v128, share: v128): v128 {
  const start = v128.or(i16x8.shl(from, 8), constant(HALVES));
  return i16x8.add(start, i16x8.mul(i16x8.sub(to, from), share));
}

@inline
export function mix(from: v128, to: v128, share: v128): v128 {
  return oddBytes(mixHigh(from, to, share));
}

/** Lay a colour over pixels whose alpha is not premultiplied. `alpha` is floats from 0 to 1. */
@inline
export function over(under: v128, redBlue: v128, green: v128, alpha: v128): v128 {
  const before = f32x4.convert_i32x4_s(i32x4.shr_u(under, 24));
  const total = mulAdd(f32x4.sub(constant(FULL), before), alpha, before);
  const divisor = f32x4.pmax(total, constant(TINY));
  const share = doubled(rounded(f32x4.div(f32x4.mul(alpha, constant(SHARE_SCALE)), divisor)));
  const newGreen = v128.and(mixHigh(oddBytes(under), green, share), constant(BYTE_1));
  return withAlpha(v128.or(mix(evenBytes(under), redBlue, share), newGreen), total);
}

/** `alpha` is floats from 0 to 255. */
@inline
export function withAlpha(color: v128, alpha: v128): v128 {
  return v128.or(color, i32x4.shl(rounded(alpha), 24));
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
