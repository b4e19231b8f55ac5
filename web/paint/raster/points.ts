import { bandX, bandY, height, LEAST_FEATHER, origin, scale, showing, stride, width } from "./band";
import {
  all,
  clamp,
  colorAt,
  constant,
  counting,
  evenBytes,
  integer,
  least,
  most,
  ONES,
  oddBytes,
  over,
} from "./lanes";

export function points(columns: usize, pitch: usize, softness: f32, adds: bool): bool {
  let painted = false;
  const spread = all(1 + most(0, softness));
  for (let at = columns; at < columns + pitch; at += 16) {
    const reach = f32x4.mul(v128.load(at + 2 * pitch), spread);
    let lanes = showing(v128.load(at + pitch), reach, v128.load(at + 4 * pitch));
    for (; lanes; lanes &= lanes - 1) {
      point(at + 4 * ctz(lanes), pitch, softness, adds);
      painted = true;
    }
  }
  return painted;
}

@inline
function point(at: usize, pitch: usize, softness: f32, adds: bool): void {
  const x = bandX(load<f32>(at));
  const y = bandY(load<f32>(at + pitch));
  const radius = load<f32>(at + 2 * pitch) * scale;
  const color = colorAt(at + 3 * pitch);
  const opacity = all(least(1, load<f32>(at + 4 * pitch)));
  const feather = most(LEAST_FEATHER, softness * radius);
  const outer = radius + feather;
  const inner = most(0, radius - feather);
  const left = most(ceil(x - outer), 0);
  const right = least(x + outer, width - 1);
  const top = most(ceil(y - outer), 0);
  const bottom = least(y + outer, height - 1);
  if (!(left <= right && top <= bottom)) return;

  // The fade is a function of the squared distance, which spares a root for every pixel.
  const slope = all(1 / (outer * outer - inner * inner));
  const redBlue = evenBytes(color);
  const green = oddBytes(color);
  const rowBytes = stride;
  const length = rowBytes * (integer(floor(bottom) - top) + 1);
  let start = origin + integer(top) * rowBytes + 4 * integer(left);
  for (let column = left; column <= right; column += 4, start += 16) {
    const across = counting(column - x);
    const room = f32x4.sub(all(outer * outer), f32x4.mul(across, across));
    let down = all(top - y);
    for (let pixel = start; pixel < start + length; pixel += rowBytes) {
      const depth = f32x4.mul(f32x4.sub(room, f32x4.mul(down, down)), slope);
      const cover = clamp(depth, constant(ONES));
      const alpha = f32x4.mul(f32x4.mul(cover, cover), opacity);
      v128.store(pixel, over(v128.load(pixel), redBlue, green, alpha, adds));
      down = f32x4.add(down, constant(ONES));
    }
  }
}
