// Cuts each row to the sprite's turned rectangle, and walks it in texel coordinates, u and v.
import { bandX, bandY, height, LEAST_ALPHA, origin, scale, showing, stride, width } from "./band";
import {
  all,
  BYTE_0,
  colorAt,
  constant,
  evenBytes,
  fraction,
  gather,
  integer,
  laid,
  least,
  mix,
  most,
  oddBytes,
  over,
  pairs,
  scaled,
  shares,
} from "./lanes";
import { BORDER, Cell, cellAt, level, SIDE } from "./textures";

export function sprites(columns: usize, pitch: usize, atlas: usize, cells: i32, adds: bool): bool {
  let farthest: f32 = 0;
  for (let index = 0; index < cells; index++) {
    const cell = cellAt(atlas, index);
    farthest = most(farthest, sqrt(cell.extentX * cell.extentX + cell.extentY * cell.extentY));
  }
  let painted = false;
  for (let at = columns; at < columns + pitch; at += 16) {
    const reach = f32x4.mul(v128.load(at + 2 * pitch), all(farthest));
    let lanes = showing(v128.load(at + pitch), reach, v128.load(at + 4 * pitch));
    for (; lanes; lanes &= lanes - 1) {
      const one = at + 4 * ctz(lanes);
      const shape = load<f32>(one + 7 * pitch);
      const index = shape >= 0 && shape < <f32>cells ? <i32>shape : cells - 1;
      sprite(one, pitch, cellAt(atlas, index), adds);
      painted = true;
    }
  }
  return painted;
}

/** The smallest level that gives each pixel a texel. */
@inline
function levelFor(half: f32): i32 {
  return 32 - clz(integer(ceil(least(2 * half, <f32>SIDE))) - 1);
}

function sprite(at: usize, pitch: usize, cell: Cell, adds: bool): void {
  const radius = load<f32>(at + 2 * pitch) * scale;
  const flip = load<f32>(at + 6 * pitch);
  const trueWidth = radius * cell.extentX;
  const trueHeight = radius * cell.extentY * least(abs(flip), 1);
  // What is thinner than a pixel is painted a pixel thick, and fainter.
  const halfWidth = most(0.5, trueWidth);
  const halfHeight = most(0.5, trueHeight);
  const thinning = (trueWidth / halfWidth) * (trueHeight / halfHeight);
  const opacity = least(1, load<f32>(at + 4 * pitch)) * thinning;
  if (!(opacity > LEAST_ALPHA && radius > 0 && radius < 1e6)) return;

  const x = bandX(load<f32>(at));
  const y = bandY(load<f32>(at + pitch));
  const color = colorAt(at + 3 * pitch);
  const redBlue = evenBytes(color);
  const green = oddBytes(color);
  // The tiny additions keep an upright sprite from dividing by zero.
  const cos = Mathf.cos(load<f32>(at + 5 * pitch)) + 1e-12;
  const sin = Mathf.sin(load<f32>(at + 5 * pitch)) + 1e-12;
  const levelX = levelFor(halfWidth);
  const levelY = levelFor(halfHeight);
  const texels = i32x4.splat(<i32>level(cell, levelX, levelY));
  const texelBytes = 4 * ((1 << levelX) + 2 * BORDER);
  const columns = <f32>((<i32>1) << levelX);
  const rows = <f32>((<i32>1) << levelY);
  // Interpolation carries the picture half a texel past its edge.
  const uReach = halfWidth + halfWidth / columns;
  const vReach = halfHeight + halfHeight / rows;
  const uSpan = uReach / abs(cos);
  const vSpan = vReach / abs(sin);
  const uLean = -sin / cos;
  const vLean = cos / sin;
  const reach = abs(sin) * uReach + abs(cos) * vReach;
  const uScale = columns / (halfWidth + halfWidth);
  const vScale = copysign<f32>(rows / (halfHeight + halfHeight), flip);
  // In a row, u and v are 16.16 fixed point.
  const uStep = integer(cos * uScale * 65536);
  const vStep = integer(-sin * vScale * 65536);
  const uLanes = i32x4(0, uStep, 2 * uStep, 3 * uStep);
  const vLanes = i32x4(0, vStep, 2 * vStep, 3 * vStep);
  const uSteps = i32x4.splat(4 * uStep);
  const vSteps = i32x4.splat(4 * vStep);
  const strides = i32x4.splat(4 | (texelBytes << 16));
  const tinted = cell.tinted;
  const opacities = tinted ? all(opacity / (255 * 255)) : shares(all(opacity));

  const top = most(ceil(y - reach), 0);
  const bottom = least(y + reach, height - 1);
  let start = origin + integer(top) * stride;
  for (let row = top; row <= bottom; row++, start += stride) {
    const down = row - y;
    const from = ceil(most(x + most(down * uLean - uSpan, down * vLean - vSpan), 0));
    const to = least(x + least(down * uLean + uSpan, down * vLean + vSpan), width - 1);
    if (!(from <= to)) continue;
    let u = i32x4.add(uLanes, fixed(((from - x) * cos + down * sin) * uScale, columns));
    let v = i32x4.add(vLanes, fixed((down * cos - (from - x) * sin) * vScale, rows));
    const last = start + 4 * integer(floor(to));
    for (let pixel = start + 4 * integer(from); pixel <= last; pixel += 16) {
      const place = v128.or(i32x4.shr_u(u, 16), i32x4.shl(i32x4.shr_u(v, 16), 16));
      const addresses = i32x4.add(texels, i32x4.dot_i16x8_s(place, strides));
      const a = i32x4.extract_lane(addresses, 0);
      const b = i32x4.extract_lane(addresses, 1);
      const c = i32x4.extract_lane(addresses, 2);
      const d = i32x4.extract_lane(addresses, 3);
      if (tinted) {
        const four = gather(a, b, c, d);
        if (v128.any_true(four)) {
          const sides = mix(evenBytes(four), oddBytes(four), fraction(v));
          const cover = i32x4.dot_i16x8_s(sides, v128.xor(fraction(u), constant(BYTE_0)));
          const alpha = f32x4.mul(f32x4.convert_i32x4_s(cover), opacities);
          v128.store(pixel, over(v128.load(pixel), redBlue, green, alpha, adds));
        }
      } else {
        paintColors(pixel, a, b, c, d, texelBytes, fraction(u), fraction(v), opacities);
      }
      u = i32x4.add(u, uSteps);
      v = i32x4.add(v, vSteps);
    }
  }
}

/** From texels past the middle of a level, to fixed point from the start of its border. */
@inline
function fixed(offset: f32, size: f32): v128 {
  return i32x4.splat(integer((offset + size / 2 + (<f32>BORDER - 0.498)) * 4096) << 4);
}

@inline
function paintColors(
  pixel: usize,
  a: usize,
  b: usize,
  c: usize,
  d: usize,
  texelBytes: i32,
  right: v128,
  below: v128,
  opacities: v128,
): void {
  const upperAB = pairs(a, b);
  const upperCD = pairs(c, d);
  const lowerAB = pairs(a + texelBytes, b + texelBytes);
  const lowerCD = pairs(c + texelBytes, d + texelBytes);
  if (!v128.any_true(v128.or(v128.or(upperAB, upperCD), v128.or(lowerAB, lowerCD)))) return;
  const upperLeft = i32x4.shuffle(upperAB, upperCD, 0, 2, 4, 6);
  const upperRight = i32x4.shuffle(upperAB, upperCD, 1, 3, 5, 7);
  const lowerLeft = i32x4.shuffle(lowerAB, lowerCD, 0, 2, 4, 6);
  const lowerRight = i32x4.shuffle(lowerAB, lowerCD, 1, 3, 5, 7);
  const redBlue = mix(
    mix(evenBytes(upperLeft), evenBytes(upperRight), right),
    mix(evenBytes(lowerLeft), evenBytes(lowerRight), right),
    below,
  );
  const greenAlpha = mix(
    mix(oddBytes(upperLeft), oddBytes(upperRight), right),
    mix(oddBytes(lowerLeft), oddBytes(lowerRight), right),
    below,
  );
  const under = v128.load(pixel);
  v128.store(pixel, laid(under, scaled(redBlue, opacities), scaled(greenAlpha, opacities), false));
}
