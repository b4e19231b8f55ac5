// Coarse grids on which marks are summed and blurred. A cell is four floats, and a grid's outermost
// cells only take what would fall outside it.
import { all, clamp, constant, FOURS, integer, least, lightAt, most, mulAdd, ONES } from "./lanes";
import { MOST_LIGHT } from "./trails";

@inline
function addAt(grid: usize, columns: i32, rows: i32, x: f32, y: f32, light: v128): void {
  if (!(x >= 0 && x < <f32>(columns - 1) && y >= 0 && y < <f32>(rows - 1))) return;
  const column = floor(x);
  const row = floor(y);
  const lower = f32x4.mul(light, all(y - row));
  const at = grid + 16 * (integer(row) * columns + integer(column));
  addPair(at, f32x4.sub(light, lower), all(x - column));
  addPair(at + 16 * columns, lower, all(x - column));
}

@inline
function addPair(at: usize, light: v128, share: v128): void {
  const far = f32x4.mul(light, share);
  v128.store(at, f32x4.add(v128.load(at), f32x4.sub(light, far)));
  v128.store(at, f32x4.add(v128.load(at, 16), far), 16);
}

/**
 * Adds the light of points or sprites, as if each were a disc. `left` and `top` are the middle of
 * the first cell, and `side` is a cell's size, in the field's pixels.
 */
export function addSpots(
  grid: usize,
  columns: i32,
  rows: i32,
  left: f32,
  top: f32,
  side: f32,
  batch: usize,
  pitch: usize,
  gain: f32,
  adds: bool,
): void {
  const perPixel: f32 = 1 / side;
  const unit = (gain * Mathf.PI * perPixel * perPixel) / 255;
  for (let at = batch; at < batch + pitch; at += 4) {
    const radius = load<f32>(at + 2 * pitch);
    const amount = least(load<f32>(at + 4 * pitch), 1) * radius * radius * unit;
    if (!(amount > 0 && amount < 1e3)) continue;
    const light = f32x4.mul(lightAt(at + 3 * pitch, adds), all(amount));
    const x = (load<f32>(at) - left) * perPixel;
    addAt(grid, columns, rows, x, (load<f32>(at + pitch) - top) * perPixel, light);
  }
}

/** The same for segments or strokes, each with `stretch` times its light, back from its end. */
export function addLines(
  grid: usize,
  columns: i32,
  rows: i32,
  left: f32,
  top: f32,
  side: f32,
  batch: usize,
  pitch: usize,
  stretch: f32,
  adds: bool,
): void {
  const perPixel: f32 = 1 / side;
  for (let at = batch; at < batch + pitch; at += 4) {
    const runX = (load<f32>(at) - load<f32>(at + 2 * pitch)) * perPixel;
    const runY = (load<f32>(at + pitch) - load<f32>(at + 3 * pitch)) * perPixel;
    const own = sqrt(runX * runX + runY * runY);
    // A path curves away from a long straight line.
    const longer = most(least(stretch, 4 / own), 1);
    const dx = runX * longer;
    const dy = runY * longer;
    const length = own * longer;
    // A lone, fast particle would otherwise be a blot.
    const area = most(least(own * stretch, 12), own) * load<f32>(at + 4 * pitch) * perPixel;
    const amount = (least(load<f32>(at + 6 * pitch), 1) * area) / 255;
    if (!(amount > 0 && amount < 1e3)) continue;
    const stops = least(ceil(length / 2), 16);
    const light = f32x4.mul(lightAt(at + 5 * pitch, adds), all(amount / stops));
    const x = (load<f32>(at + 2 * pitch) - left) * perPixel;
    const y = (load<f32>(at + 3 * pitch) - top) * perPixel;
    for (let stop: f32 = 0.5; stop < stops; stop++) {
      addAt(grid, columns, rows, x + (dx * stop) / stops, y + (dy * stop) / stops, light);
    }
  }
}

/** By 1, 2, 1 each way. `spare` has room for a row. */
export function blur(grid: usize, columns: i32, rows: i32, spare: usize): void {
  const rowBytes = 16 * columns;
  const sixteenth = all(1.0 / 16);
  memory.fill(spare, 0, rowBytes);
  for (let row = grid; row < grid + (rows - 1) * rowBytes; row += rowBytes) {
    let before = all(0);
    let here = down(row, spare, rowBytes);
    for (let at = 0; at < rowBytes - 16; at += 16) {
      const after = down(row + at + 16, spare + at + 16, rowBytes);
      const sum = f32x4.add(f32x4.add(before, after), f32x4.add(here, here));
      v128.store(row + at, f32x4.mul(sum, sixteenth));
      before = here;
      here = after;
    }
  }
}

/** The sum down a column. `above` has the cell above as it was, and takes this one. */
@inline
function down(at: usize, above: usize, rowBytes: i32): v128 {
  const own = v128.load(at);
  const sum = f32x4.add(f32x4.add(v128.load(above), v128.load(at + rowBytes)), f32x4.add(own, own));
  v128.store(above, own);
  return sum;
}

/** Writes the mean of each four cells, times `gain`. `columns` and `rows` are those of `to`. */
export function halve(from: usize, to: usize, columns: i32, rows: i32, gain: f32): void {
  const factor = all(gain / 4);
  const below = 32 * columns;
  for (let row = 0; row < rows; row++, from += below) {
    for (let column = 0; column < columns; column++, from += 32, to += 16) {
      const upper = f32x4.add(v128.load(from), v128.load(from, 16));
      const lower = f32x4.add(v128.load(from + below), v128.load(from + below, 16));
      v128.store(to, f32x4.mul(f32x4.add(upper, lower), factor));
    }
  }
}

/** Interpolates a grid, and adds it to one of twice the size. `columns` and `rows` are its own. */
export function enlarge(from: usize, to: usize, columns: i32, rows: i32): void {
  const quarter = all(0.25);
  for (let row = 1; row < 2 * rows - 1; row++) {
    const near = from + 16 * columns * (row >> 1);
    const far = near + 16 * columns * (2 * (row & 1) - 1);
    let at = to + 32 * columns * row + 16;
    let before = toward(v128.load(near), v128.load(far), quarter);
    for (let column = 16; column < 16 * columns; column += 16, at += 32) {
      const after = toward(v128.load(near + column), v128.load(far + column), quarter);
      const step = f32x4.mul(f32x4.sub(after, before), quarter);
      v128.store(at, f32x4.add(v128.load(at), f32x4.add(before, step)));
      v128.store(at, f32x4.add(v128.load(at, 16), f32x4.sub(after, step)), 16);
      before = after;
    }
  }
}

@inline
function toward(from: v128, to: v128, share: v128): v128 {
  return mulAdd(f32x4.sub(to, from), share, from);
}

/** Writes a pixel of premultiplied RGBA for each cell, as `bloom` in Python does. */
export function showBloom(grid: usize, count: i32, image: usize, gain: f32, adds: bool): void {
  for (let at = image; at < image + 4 * count; at += 4, grid += 16) {
    const alpha = load<f32>(grid, 12);
    const shown = (gain * (alpha - 0.012)) / sqrt(alpha + 0.05);
    if (!(shown > 0.002)) {
      store<i32>(at, 0);
      continue;
    }
    // Spread thin, a colour would look grey, so it is made deeper.
    const strongest = most(most(load<f32>(grid), load<f32>(grid, 4)), most(load<f32>(grid, 8), 1e-9));
    const deeper = f32x4.replace_lane(f32x4.div(v128.load(grid), all(strongest)), 3, 1);
    const share = f32x4.mul(f32x4.mul(v128.load(grid), deeper), all(shown / (MOST_LIGHT * alpha)));
    const quick = clamp(f32x4.mul(share, constant(FOURS)), constant(ONES));
    let color = f32x4.add(quick, clamp(share, constant(ONES)));
    if (!adds) color = f32x4.sub(all(f32x4.extract_lane(color, 3)), f32x4.replace_lane(color, 3, 0));
    const whole = i32x4.trunc_sat_f32x4_s(mulAdd(color, all(127.5), all(0.5)));
    const words = i16x8.narrow_i32x4_u(whole, whole);
    v128.store32_lane(at, i8x16.narrow_i16x8_u(words, words), 0);
  }
}

/**
 * Writes three pixels each way for each cell, from a table of 256 colours. The middle of the table
 * is for a density of `middle`.
 */
export function showDensity(
  grid: usize,
  columns: i32,
  rows: i32,
  image: usize,
  table: usize,
  middle: f32,
): void {
  const third: f32 = 1.0 / 3;
  for (let y = 0; y < 3 * rows; y++) {
    const place = least(most(<f32>(y - 1) * third, 0), <f32>rows - 1.001);
    const upper = grid + 16 * columns * <i32>place + 12;
    const share = place - floor(place);
    let before: f32 = 0;
    let here: f32 = 0;
    for (let column = 0; column < columns; column++, image += 12) {
      const at = upper + 16 * min(column + 1, columns - 1);
      const after = load<f32>(at) + (load<f32>(at + 16 * columns) - load<f32>(at)) * share;
      const sides = f32x4(before, here, after, 0);
      const density = toward(all(here), sides, all(third));
      const level = f32x4.div(density, f32x4.add(density, all(middle)));
      const places = i32x4.trunc_sat_f32x4_s(f32x4.mul(clamp(level, constant(ONES)), all(255)));
      store<i32>(image, load<i32>(table + 4 * i32x4.extract_lane(places, 0)));
      store<i32>(image, load<i32>(table + 4 * i32x4.extract_lane(places, 1)), 4);
      store<i32>(image, load<i32>(table + 4 * i32x4.extract_lane(places, 2)), 8);
      before = here;
      here = after;
    }
  }
}
