// Stretches a small image of premultiplied RGBA over the band.
import { height, origin, stride, width } from "./band";
import { constant, evenBytes, fraction, HALVES, joined, laid, least, mix, most, oddBytes, pairs } from "./lanes";

/**
 * `left` and `top` are the image's corner on the band, and `wide` and `tall` the size of one of
 * its pixels. `isClear` says that nothing is under it, and `adds` that it is light.
 */
export function stretch(
  image: usize,
  columns: i32,
  rows: i32,
  left: f32,
  top: f32,
  wide: f32,
  tall: f32,
  isClear: bool,
  adds: bool,
): bool {
  const bytes = 16 * <i32>ceil(width / 4);
  const scratch = heap.alloc(2 * bytes);
  let upper = scratch;
  let lower = scratch + bytes;
  let painted = false;
  let lowerRow = -2;
  let hasLower = false;
  for (let y: f32 = 0, end: f32 = 0; y < height; y = end) {
    const place = (y + 0.5 - top) / tall - 0.5;
    const row = <i32>floor(place);
    end = least(most(ceil((<f32>row + 1.5) * tall + top - 0.5), y + 1), height);
    const spare = upper;
    upper = lower;
    lower = spare;
    const hasUpper = lowerRow === row ? hasLower : widen(upper, image, columns, rows, row, left, wide);
    lowerRow = row + 1;
    hasLower = widen(lower, image, columns, rows, lowerRow, left, wide);
    if (!hasUpper && !hasLower) continue;
    painted = true;
    const first = i16x8.splat(<i16>(256 * (place - <f32>row)));
    const each = i16x8.splat(<i16>least(32768 / tall, 32767));
    const length = <i32>(end - y) * stride;
    const rowBytes = stride;
    const corner = origin + <i32>y * rowBytes;
    for (let at = 0; at < bytes; at += 16) {
      const above = v128.load(upper + at);
      const below = v128.load(lower + at);
      if (!v128.any_true(v128.or(above, below))) continue;
      const evenRise = i16x8.sub(evenBytes(below), evenBytes(above));
      const oddRise = i16x8.sub(oddBytes(below), oddBytes(above));
      const evenStep = partOf(evenRise, each);
      const oddStep = partOf(oddRise, each);
      let even = i16x8.add(fixed(evenBytes(above)), i16x8.mul(evenRise, first));
      let odd = i16x8.add(fixed(oddBytes(above)), i16x8.mul(oddRise, first));
      let pixel = corner + at;
      const last = pixel + length;
      for (; isClear && pixel < last; pixel += rowBytes) {
        v128.store(pixel, highBytes(even, odd));
        even = i16x8.add(even, evenStep);
        odd = i16x8.add(odd, oddStep);
      }
      for (; pixel < last; pixel += rowBytes) {
        v128.store(pixel, laid(v128.load(pixel), oddBytes(even), oddBytes(odd), adds));
        even = i16x8.add(even, evenStep);
        odd = i16x8.add(odd, oddStep);
      }
    }
  }
  heap.free(scratch);
  return painted;
}

@inline
function fixed(bytes: v128): v128 {
  return v128.or(i16x8.shl(bytes, 8), constant(HALVES));
}

/** 256 times a difference of bytes, times a share out of 32,768. */
@inline
function partOf(rise: v128, share: v128): v128 {
  return i16x8.shl(i16x8.q15mulr_sat_s(i16x8.shl(rise, 7), share), 1);
}

@inline
function highBytes(even: v128, odd: v128): v128 {
  return joined(oddBytes(even), oddBytes(odd));
}

/** Interpolates one row to the band's width, and gives whether it has any ink. */
function widen(
  to: usize,
  image: usize,
  columns: i32,
  rows: i32,
  row: i32,
  left: f32,
  wide: f32,
): bool {
  const from = image + 4 * columns * max(0, min(rows - 1, row));
  // In 16.16 fixed point.
  const step = <i32>nearest(<f32>65536 / wide);
  const last = i32x4.splat((columns - 1) << 16);
  const steps = i32x4.splat(4 * step);
  const start = <i32>(65536 * ((0.5 - left) / wide - 0.5));
  let places = i32x4(start, start + step, start + 2 * step, start + 3 * step);
  let ink = i32x4.splat(0);
  for (let at = to, end = to + 4 * <i32>width; at < end; at += 16) {
    const place = i32x4.min_s(i32x4.max_s(places, i32x4.splat(0)), last);
    const offsets = i32x4.shl(i32x4.shr_u(place, 16), 2);
    const ab = pairs(from + i32x4.extract_lane(offsets, 0), from + i32x4.extract_lane(offsets, 1));
    const cd = pairs(from + i32x4.extract_lane(offsets, 2), from + i32x4.extract_lane(offsets, 3));
    let pixels = v128.or(ab, cd);
    if (v128.any_true(pixels)) {
      const near = i32x4.shuffle(ab, cd, 0, 2, 4, 6);
      const far = i32x4.shuffle(ab, cd, 1, 3, 5, 7);
      const share = fraction(place);
      const redBlue = mix(evenBytes(near), evenBytes(far), share);
      pixels = joined(redBlue, mix(oddBytes(near), oddBytes(far), share));
      ink = v128.or(ink, pixels);
    }
    v128.store(at, pixels);
    places = i32x4.add(places, steps);
  }
  return v128.any_true(ink);
}
