// Walks along a line's longer axis, u, four stops at a time, and covers the pixels across it, in v.
import { bandX, bandY, height, origin, scale, showing, stride, width } from "./band";
import {
  all,
  clamp,
  colorAt,
  constant,
  counting,
  evenBytes,
  FOURS,
  gather,
  integer,
  least,
  most,
  mulAdd,
  ONES,
  oddBytes,
  over,
  rounded,
  scatter,
} from "./lanes";

export function segments(columns: usize, pitch: usize, adds: bool): bool {
  let painted = false;
  for (let at = columns; at < columns + pitch; at += 16) {
    const y0 = v128.load(at + pitch);
    const run = f32x4.sub(v128.load(at + 3 * pitch), y0);
    const reach = f32x4.mul(f32x4.add(f32x4.abs(run), v128.load(at + 4 * pitch)), all(0.5));
    const alpha = f32x4.pmax(v128.load(at + 6 * pitch), v128.load(at + 7 * pitch));
    for (let lanes = showing(mulAdd(run, all(0.5), y0), reach, alpha); lanes; lanes &= lanes - 1) {
      segment(at + 4 * ctz(lanes), pitch, adds);
      painted = true;
    }
  }
  return painted;
}

@inline
function segment(at: usize, pitch: usize, adds: bool): void {
  const dx = load<f32>(at + 2 * pitch) - load<f32>(at);
  const dy = load<f32>(at + 3 * pitch) - load<f32>(at + pitch);
  // Choices between addresses, unlike those between floats, need no branch to be guessed.
  const steep = abs(dy) > abs(dx);
  const uAt = at + select<usize>(pitch, 0, steep);
  const vAt = at + select<usize>(0, pitch, steep);
  const start = select<usize>(pitch, 0, load<f32>(uAt + 2 * pitch) < load<f32>(uAt));
  const end = pitch - start;
  const du = (load<f32>(uAt + 2 * end) - load<f32>(uAt + 2 * start)) * scale;
  const dv = (load<f32>(vAt + 2 * end) - load<f32>(vAt + 2 * start)) * scale;
  const x0 = bandX(load<f32>(at + 2 * start));
  const y0 = bandY(load<f32>(at + pitch + 2 * start));
  const u0 = pick(y0, x0, steep);
  const v0 = pick(x0, y0, steep);
  const uSize = pick(height, width, steep);
  const vSize = pick(width, height, steep);
  const length = sqrt(du * du + dv * dv);
  const thickness = load<f32>(at + 4 * pitch) * scale;
  if (!(thickness > 0 && length > 0.01 && length < 1e7)) return;

  const alpha0 = least(1, most(0, load<f32>(at + 6 * pitch + start)));
  const alpha1 = least(1, most(0, load<f32>(at + 6 * pitch + end)));
  const slant = length / du;
  const isHairline = thickness <= 1 && thickness * slant * most(alpha0, alpha1) <= 1;
  const half = most(thickness, 1) / 2 + 0.5;
  const spread: f32 = isHairline ? 1 : half * slant;
  const overhang: f32 = isHairline ? 0 : (half * abs(dv)) / length;
  // The tiny addition keeps a level line from dividing by zero.
  const incline = dv / du + 1e-12;
  const enters = u0 + (-spread - v0) / incline;
  const leaves = u0 + (vSize - 1 + spread - v0) / incline;
  const first = ceil(most(most(u0 - overhang, least(enters, leaves)), 0));
  const limit = least(least(u0 + du + overhang, most(enters, leaves)), uSize);
  if (!(first < limit)) return;

  const color = colorAt(at + 5 * pitch);
  const redBlue = evenBytes(color);
  const green = oddBytes(color);
  const uBytes = select(stride, 4, steep);
  const vBytes = select(4, stride, steep);
  const vStrides = i32x4.splat(vBytes);
  // v is counted from the margin's pixel before the band, so that it is never negative.
  const vStart = all(v0 + 1);
  const vLast = all(vSize + 1);
  const inclines = all(incline);
  const ink = isHairline ? thickness * slant : least(thickness, 1);
  const startAlpha = all(alpha0 * ink);
  let u = counting(first - u0);
  let row = origin + integer(first) * uBytes - vBytes;
  let stops = integer(ceil(limit - first));

  if (isHairline) {
    // Xiaolin Wu's line: each stop shares its ink between two pixels.
    const fade = all(((alpha1 - alpha0) * ink) / du);
    const uLimit = all(limit - u0);
    for (; stops > 0; stops -= 4, row += 4 * uBytes) {
      const alpha = v128.and(mulAdd(u, fade, startAlpha), f32x4.lt(u, uLimit));
      const middle = clamp(mulAdd(u, inclines, vStart), vLast);
      const v = f32x4.floor(middle);
      const share = f32x4.mul(f32x4.sub(middle, v), alpha);
      const offsets = offsetsOf(v, vStrides);
      const a = row + i32x4.extract_lane(offsets, 0);
      const b = row + uBytes + i32x4.extract_lane(offsets, 1);
      const c = row + 2 * uBytes + i32x4.extract_lane(offsets, 2);
      const d = row + 3 * uBytes + i32x4.extract_lane(offsets, 3);
      const near = gather(a, b, c, d);
      const far = gather(a + vBytes, b + vBytes, c + vBytes, d + vBytes);
      scatter(a, b, c, d, over(near, redBlue, green, f32x4.sub(alpha, share), adds));
      const beyond = over(far, redBlue, green, share, adds);
      scatter(a + vBytes, b + vBytes, c + vBytes, d + vBytes, beyond);
      u = f32x4.add(u, constant(FOURS));
    }
    return;
  }

  const crossing = integer(ceil(least(2 * spread, vSize + 1)));
  const perU = all(du / (length * length));
  const perV = all(dv / (length * length));
  const fade = all((alpha1 - alpha0) * ink);
  const falloff = all(-du / length);
  const rim = all(half);
  for (; stops > 0; stops -= 4, row += 4 * uBytes) {
    const middle = mulAdd(u, inclines, vStart);
    const alongU = f32x4.mul(u, perU);
    let v = f32x4.pmax(all(0), f32x4.ceil(f32x4.sub(middle, all(spread))));
    for (let step = 0; step < crossing; step++) {
      const along = mulAdd(f32x4.sub(v, vStart), perV, alongU);
      const between = v128.and(f32x4.ge(along, all(0)), f32x4.lt(along, constant(ONES)));
      const cover = clamp(mulAdd(f32x4.abs(f32x4.sub(v, middle)), falloff, rim), constant(ONES));
      const alpha = v128.and(f32x4.mul(cover, mulAdd(along, fade, startAlpha)), between);
      const offsets = offsetsOf(f32x4.pmin(vLast, v), vStrides);
      const a = row + i32x4.extract_lane(offsets, 0);
      const b = row + uBytes + i32x4.extract_lane(offsets, 1);
      const c = row + 2 * uBytes + i32x4.extract_lane(offsets, 2);
      const d = row + 3 * uBytes + i32x4.extract_lane(offsets, 3);
      scatter(a, b, c, d, over(gather(a, b, c, d), redBlue, green, alpha, adds));
      v = f32x4.add(v, constant(ONES));
    }
    u = f32x4.add(u, constant(FOURS));
  }
}

@inline
function offsetsOf(v: v128, strides: v128): v128 {
  return i32x4.mul(i32x4.sub(rounded(v), rounded(all(0))), strides);
}

@inline
function pick(yes: f32, no: f32, condition: bool): f32 {
  return reinterpret<f32>(select(reinterpret<i32>(yes), reinterpret<i32>(no), condition));
}
