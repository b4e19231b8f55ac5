// The light that particles leave behind. A pixel is four 16-bit channels. Eight of them fill a line
// of the processor's cache, and each line has a flag, so that dark ones are never read.
import { height, origin, stride } from "./band";
import { all, doubled, integer, joined, least, lightAt, most } from "./lanes";

/** As in ../shapes.js. */
export const MOST_LIGHT: f32 = 3;
const LINE_BYTES = 64;
/** A line with no more than this, which is two levels of an 8-bit pixel, is let go. */
const DARK: i16 = 100;
/** Strokes are laid as dots at most this far apart, in device pixels. */
const SPACING: f32 = 0.7;
const LONGEST: f32 = 2048;
const WIDEST: f32 = 64;

/** In memory it is followed by its pixels, with a spare line and row on each side, and its flags. */
@unmanaged
class Trails {
  lines: i32;
  rows: i32;
  pixels: usize;
  flags: usize;
}

export function newTrails(columns: i32, rows: i32): Trails {
  const lines = ((columns + 7) >> 3) + 2;
  const count = lines * (rows + 2);
  const bytes = count * (LINE_BYTES + 1) + 3 * LINE_BYTES;
  const address = heap.alloc(bytes);
  memory.fill(address, 0, bytes);
  const trails = changetype<Trails>(address);
  trails.lines = lines;
  trails.rows = rows + 2;
  trails.pixels = (address + 2 * LINE_BYTES) & -LINE_BYTES;
  trails.flags = trails.pixels + count * LINE_BYTES;
  return trails;
}

/** Moves the light by whole pixels, into other trails that are dark. It leaves these dark. */
export function moveTrails(from: Trails, to: Trails, dx: i32, dy: i32): void {
  for (let row = 0; row < from.rows; row++) {
    for (let line = 0; line < from.lines; line++) {
      const index = row * from.lines + line;
      if (!load<u8>(from.flags + index)) continue;
      const x = 8 * line + dx;
      const fits = x >= 0 && x <= 8 * (to.lines - 1) && row + dy >= 0 && row + dy < to.rows;
      const pixel = 8 * (row + dy) * to.lines + x;
      for (let part = 0; part < LINE_BYTES; part += 16) {
        const at = from.pixels + index * LINE_BYTES + part;
        if (fits) v128.store(to.pixels + 8 * pixel + part, v128.load(at));
        v128.store(at, i16x8.splat(0));
      }
      store<u8>(from.flags + index, 0);
      if (!fits) continue;
      store<u8>(to.flags + (pixel >> 3), 255);
      store<u8>(to.flags + ((pixel + 7) >> 3), 255);
    }
  }
}

export function fadeTrails(trails: Trails, kept: f32): void {
  const factor = i16x8.splat(<i16>(32767 * kept));
  const dark = i16x8.splat(DARK);
  for (let first = 0; first < trails.lines * trails.rows; first += 16) {
    for (let lit = i8x16.bitmask(v128.load(trails.flags + first)); lit; lit &= lit - 1) {
      const index = first + ctz(lit);
      const line = trails.pixels + index * LINE_BYTES;
      const a = i16x8.q15mulr_sat_s(v128.load(line), factor);
      const b = i16x8.q15mulr_sat_s(v128.load(line, 16), factor);
      const c = i16x8.q15mulr_sat_s(v128.load(line, 32), factor);
      const d = i16x8.q15mulr_sat_s(v128.load(line, 48), factor);
      const brightest = i16x8.max_s(i16x8.max_s(a, b), i16x8.max_s(c, d));
      const stays = -(<i32>v128.any_true(i16x8.gt_s(brightest, dark)));
      const mask = i32x4.splat(stays);
      v128.store(line, v128.and(a, mask));
      v128.store(line, v128.and(b, mask), 16);
      v128.store(line, v128.and(c, mask), 32);
      v128.store(line, v128.and(d, mask), 48);
      store<u8>(trails.flags + index, stays);
    }
  }
}

/**
 * Lays each stroke from the share `from` of its length to the share `to`. `left` and `top` are
 * the corner of the trails in the field, in device pixels.
 */
export function layStrokes(
  trails: Trails,
  columns: usize,
  pitch: usize,
  left: f32,
  top: f32,
  scale: f32,
  from: f32,
  to: f32,
  gain: f32,
  adds: bool,
): void {
  const rowPixels = 8 * trails.lines;
  const right = <f32>(rowPixels - 2);
  const bottom = <f32>(trails.rows - 1);
  const pixels = trails.pixels;
  const flags = trails.flags;
  for (let at = columns; at < columns + pitch; at += 4) {
    const alpha = load<f32>(at + 6 * pitch);
    const dx = (load<f32>(at + 2 * pitch) - load<f32>(at)) * scale;
    const dy = (load<f32>(at + 3 * pitch) - load<f32>(at + pitch)) * scale;
    const whole = sqrt(dx * dx + dy * dy);
    const length = whole * (to - from);
    const width = least(load<f32>(at + 4 * pitch) * scale, WIDEST);
    if (!(alpha > 0.002 && length > 0.002 && length < LONGEST && width > 0)) continue;
    const startX = load<f32>(at) * scale + dx * from - left + 7.5;
    const startY = load<f32>(at + pitch) * scale + dy * from - top + 0.5;
    const reach = length + width;
    if (!(least(startX, startY) > -reach && most(startX - right, startY - bottom) < reach)) continue;

    const stops = ceil(length / SPACING);
    const threads = ceil(width);
    const light = (least(alpha, 1) * gain * length * width) / (stops * threads);
    const amounts = f32x4.mul(lightAt(at + 5 * pitch, adds), all((light * 32767) / (255 * MOST_LIGHT)));
    const words = i32x4.trunc_sat_f32x4_s(f32x4.add(amounts, all(0.5)));
    const ink = i16x8.narrow_i32x4_s(words, words);
    const along = (to - from) / stops;
    const across = width / (threads * whole);
    for (let thread: f32 = (1 - threads) / 2; thread < threads / 2; thread++) {
      let x = startX + dx * along * 0.5 - dy * across * thread;
      let y = startY + dy * along * 0.5 + dx * across * thread;
      for (let stop = integer(stops); stop > 0; stop--, x += dx * along, y += dy * along) {
        if (!(x >= 0 && x < right && y >= 0 && y < bottom)) continue;
        const fineX = integer(x * 128);
        const fineY = integer(y * 128 - 0.5);
        const far = i16x8.q15mulr_sat_s(ink, i16x8.splat(<i16>((fineX & 127) << 8)));
        const pair = i64x2.shuffle(i16x8.sub(ink, far), far, 0, 2);
        const lower = i16x8.q15mulr_sat_s(pair, i16x8.splat(<i16>((fineY & 127) << 8)));
        const pixel = min(fineY >> 7, trails.rows - 2) * rowPixels + (fineX >> 7);
        addPair(pixels, flags, pixel, i16x8.sub(pair, lower));
        addPair(pixels, flags, pixel + rowPixels, lower);
      }
    }
  }
}

@inline
function addPair(pixels: usize, flags: usize, pixel: i32, light: v128): void {
  v128.store(pixels + 8 * pixel, i16x8.add_sat_s(v128.load(pixels + 8 * pixel), light));
  store<u8>(flags + (pixel >> 3), 255);
  store<u8>(flags + ((pixel + 1) >> 3), 255);
}

/** Adds the light, times `kept`, to the band whose top is this row of the canvas. */
export function showTrails(trails: Trails, bandTop: i32, kept: f32, adds: bool): bool {
  const factor = i16x8.splat(<i16>(64 * kept + 0.5));
  const lines = trails.lines - 2;
  let painted = 0;
  for (let row = 0; row < <i32>height; row++) {
    const start = (bandTop + row + 1) * trails.lines + 1;
    const light = trails.pixels + start * LINE_BYTES;
    const pixels = origin + row * stride;
    for (let first = 0; first < lines; first += 16) {
      let lit = i8x16.bitmask(v128.load(trails.flags + start + first));
      lit &= (1 << min(lines - first, 16)) - 1;
      for (painted |= lit; lit; lit &= lit - 1) {
        const line = first + ctz(lit);
        showFour(light + LINE_BYTES * line, pixels + 32 * line, factor, adds);
        showFour(light + LINE_BYTES * line + 32, pixels + 32 * line + 16, factor, adds);
      }
    }
  }
  return painted !== 0;
}

/** A channel is the mean of two amounts of its light, of which one is full four times as soon. */
@inline
function showFour(from: usize, to: usize, factor: v128, adds: bool): void {
  const first = i16x8.mul(i16x8.shr_u(v128.load(from), 5), factor);
  const second = i16x8.mul(i16x8.shr_u(v128.load(from, 16), 5), factor);
  const quick = i8x16.narrow_i16x8_u(i16x8.shr_u(first, 6), i16x8.shr_u(second, 6));
  const slow = i8x16.narrow_i16x8_u(i16x8.shr_u(first, 8), i16x8.shr_u(second, 8));
  let color = i8x16.avgr_u(quick, slow);
  if (!adds) {
    // Ink's channels are what it takes from white.
    const alpha = doubled(i32x4.shr_u(color, 24));
    color = i8x16.sub_sat_u(joined(alpha, alpha), i32x4.shr_u(i32x4.shl(color, 8), 8));
  }
  v128.store(to, i8x16.add_sat_u(v128.load(to), color));
}
