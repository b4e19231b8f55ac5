// Compute shaders that add a crowd's small marks straight into pixels. Two triangles cost far more
// than the few pixels of such a mark, and in 8 bits a faint one would be rounded away.
//
// A pixel is two words. The first is the total that was added. The second has 10 bits each of red,
// green and blue, from as much of that total as they can hold, so it never overflows.
import { LEAST_FEATHER } from "./shapes.js";
import { MOST_CELLS } from "./textures.js";

/** So many marks are cheap enough as triangles. */
export const FEW = 16384;
/** In CSS pixels: the reach or the width of the largest mark that is summed. @param {number} scale */
export const largestAt = (scale) => Math.max(4 / scale, 2);
export const THREADS = 128;
export const PIXEL_BYTES = 8;
/** The size of `Rest`, as a buffer's offsets must be. */
export const REST_BYTES = 256 + 4 * FEW;

const [UNIT, FULL] = [256, 1023];
/** How many times as long as the widest a stroke that is summed may be. */
const LONGEST = 8;
/** In pixels. It keeps a loop short whatever a mark's numbers are. */
const WIDEST = 32;
/** Ink with no more than this opacity, or this radius, looks much the same in any order. */
const [FAINT, SPECK] = [0.25, 2];

export const COMMON = `
struct Draw {
  surface: vec3f, // the target's width, height, and pixels per CSS pixel
  largest: f32, // in CSS pixels: marks up to this size are summed
  origin: vec2f,
  pixels: vec2i, // the size of the sums
  extra: vec4f,
  columns: array<vec4u, 2>,
  count: u32,
  alive: u32, // the address of how many particles there are now, or 0
  cells: array<vec4f, ${MOST_CELLS}>, // the extent, and whether it is tinted
}
@group(0) @binding(0) var<uniform> draw: Draw;
@group(0) @binding(1) var<storage> memory: array<f32>;
var<private> row: u32;
fn isGone() -> bool { return draw.alive > 0 && f32(row) >= memory[draw.alive]; }
fn column(i: u32) -> f32 { return memory[draw.columns[i >> 2][i & 3] + row]; }
fn point(i: u32) -> vec2f { return (vec2f(column(i), column(i + 1)) - draw.origin) * draw.surface.z; }
fn rgb(code: f32) -> vec3f { return unpack4x8unorm(u32(code)).rgb; }
fn light(code: f32, adds: f32) -> vec4f { return vec4f(select(1 - rgb(code), rgb(code), adds > 0), 1); }
// The square of a point's reach, and the slope of its edge.
fn fadeOf(softness: f32) -> vec2f {
  let size = column(2) * draw.surface.z;
  let feather = max(${LEAST_FEATHER}, softness * size);
  let outer = size + feather;
  let inner = max(0, size - feather);
  return vec2f(outer * outer, 1 / (outer * outer - inner * inner));
}
fn cover(offset: vec2f, fade: vec2f) -> f32 {
  let depth = saturate((fade.x - dot(offset, offset)) * fade.y);
  return depth * depth;
}
fn isSmallPoint() -> bool { return abs(column(2)) < draw.largest; }
fn isSmallStroke() -> bool {
  let run = vec2f(column(2) - column(0), column(3) - column(1));
  return max(column(4), length(run) / ${LONGEST}) < draw.largest;
}`;

/**
 * `Rest` is the marks that were not summed: the arguments of an indirect draw, then their rows.
 * When there are more than a few, the draw goes over every row instead, in order.
 * @param {string} word @param {string} pixel @param {string} access
 */
const buffers = (word, pixel, access) => `
struct Rest { vertices: ${word}, instances: ${word}, firsts: vec2u, count: ${word}, rows: array<u32> }
@group(0) @binding(2) var<storage, ${access}> sums: array<${pixel}>;
@group(0) @binding(3) var<storage, ${access}> rest: Rest;`;

export const READ_SUMS = `${buffers("u32", "vec2u", "read")}
fn summed(at: vec2i) -> vec4f {
  let words = sums[at.y * draw.pixels.x + at.x];
  let color = vec3f((vec3u(words.y) >> vec3u(0, 10, 20)) & vec3u(${FULL}));
  return vec4f(color / f32(clamp(words.x, 1, ${FULL})), 1) * f32(words.x) / ${UNIT};
}`;

/** @param {string} body */
const shader = (body) => `${COMMON}${buffers("atomic<u32>", "atomic<u32>", "read_write")}
// Amounts are rounded up or down by chance, so that the faintest still count for their share.
var<private> chance: vec2f;
fn add(at: vec2i, color: vec3f, amount: f32) {
  let units = u32(amount * ${UNIT} + chance.x);
  if (units == 0) { return; }
  let word = 2 * (at.y * draw.pixels.x + at.x);
  let before = atomicAdd(&sums[word], units);
  if (before >= ${FULL}) { return; }
  let parts = vec3u(min(color, vec3f(1)) * f32(min(units, ${FULL} - before)) + chance.y);
  atomicAdd(&sums[word + 1], parts.r | (parts.g << 10) | (parts.b << 20));
}
// Among the four nearest, unless there is too little to show which has it.
fn share(spot: vec2f, color: vec3f, amount: f32) {
  if (!all((spot >= vec2f(0.5)) & (spot < vec2f(draw.pixels) - 0.5))) { return; }
  let isShared = amount > 4.0 / ${UNIT};
  let first = vec2i(select(spot, spot - 0.5, isShared));
  for (var i = 0; i < select(1, 4, isShared); i++) {
    let at = first + vec2(i & 1, i >> 1);
    let near = 1 - abs(vec2f(at) + 0.5 - spot);
    add(at, color, amount * select(1, near.x * near.y, isShared));
  }
}
// Threads come in any order, so a mark that must keep its turn fills the list.
fn leave(keepsTurn: bool) {
  if (atomicLoad(&rest.count) > ${FEW}) { return; }
  let taken = select(1u, ${FEW + 1}, keepsTurn);
  let end = atomicAdd(&rest.count, taken) + taken;
  if (end <= ${FEW}) { rest.rows[end - 1] = row; }
  atomicMax(&rest.vertices, 6 * select(end, draw.count, end > ${FEW}));
  atomicStore(&rest.instances, 1);
}
fn pixelAt(spot: vec2f) -> vec2i { return vec2i(clamp(ceil(spot), vec2f(), vec2f(draw.pixels))); }
@compute @workgroup_size(${THREADS}) fn main(@builtin(global_invocation_id) id: vec3u) {
  row = id.x;
  if (row >= draw.count || isGone()) { return; }
  // Steps by the golden ratio's kin in two dimensions spread neighbouring rows evenly.
  chance = vec2f((row * vec2u(0xc13fa9a9, 0x91e10da5)) >> vec2u(22)) / 1024;
  let extra = draw.extra;
  ${body}
}`;

export const SUMS = {
  // `extra` is the softness, and whether they are light. Layers of either let through the product
  // of what each does, so their logarithms are summed.
  points: shader(`let alpha = min(column(4), 1);
    if (!(column(4) > 0)) { return; }
    if (!isSmallPoint()) { leave(extra.y == 0 && alpha > ${FAINT} && column(2) > ${SPECK}); return; }
    let middle = point(0) - 0.5;
    let fade = fadeOf(extra.x);
    var color = light(column(3), extra.y).rgb;
    // Where a bright one is nearly opaque, its weaker channels must not fill up as well.
    let peak = 0.98 * alpha * cover(vec2f(0.3), fade);
    if (extra.y > 0 && peak > 0.05) { color = log(1 - color * peak) / log(1 - peak); }
    let first = pixelAt(middle - sqrt(fade.x));
    let end = min(pixelAt(middle + sqrt(fade.x)), first + ${WIDEST});
    for (var y = first.y; y < end.y; y++) {
      for (var x = first.x; x < end.x; x++) {
        let opacity = min(alpha * cover(vec2f(vec2(x, y)) - middle, fade), 0.98);
        add(vec2(x, y), color, -log(1 - opacity));
      }
    }`),
  // `extra` is as for the strokes that are drawn. It walks along the longer axis, here called x.
  strokes: shader(`if (!(column(6) > 0 && column(4) > 0)) { return; }
    if (!isSmallStroke()) { leave(false); return; }
    var run = point(2) - point(0);
    var start = point(0) + run * extra.x;
    run *= extra.y - extra.x;
    let isSteep = abs(run.y) > abs(run.x);
    if (isSteep) { start = start.yx; run = run.yx; }
    if (!(abs(run.x) > 0.002)) { return; }
    let thickness = column(4) * draw.surface.z * length(run) / abs(run.x);
    let rim = max(thickness, 1) / 2 + 0.5;
    let color = light(column(5), extra.w).rgb;
    let amount = min(column(6), 1) * min(thickness, 1) * extra.z;
    let size = select(draw.pixels, draw.pixels.yx, isSteep);
    let low = max(start.x + min(run.x, 0), 0);
    let high = min(start.x + max(run.x, 0), f32(size.x));
    for (var x = i32(low); f32(x) < high; x++) {
      let ends = vec2f(max(f32(x), low), min(f32(x + 1), high));
      let middle = start.y + ((ends.x + ends.y) / 2 - start.x) * run.y / run.x - 0.5;
      for (var y = i32(max(ceil(middle - rim), 0)); f32(y) < min(middle + rim, f32(size.y)); y++) {
        let covered = (ends.y - ends.x) * saturate(rim - abs(f32(y) - middle));
        add(select(vec2(x, y), vec2(y, x), isSteep), color, amount * covered);
      }
    }`),
  // For these two a pixel is a grid's cell, as in raster/grids.ts. `extra` is the gain, or how far
  // a line is stretched, and whether it is light.
  spots: shader(`if (!(column(4) > 0)) { return; }
    let radius = column(2) * draw.surface.z;
    let amount = min(column(4), 1) * radius * radius * ${Math.PI};
    if (amount < 1e3) { share(point(0), light(column(3), extra.y).rgb, amount * extra.x); }`),
  lines: shader(`let run = point(0) - point(2);
    let own = length(run);
    let amount = min(column(6), 1) * max(min(own * extra.x, 12), own) * column(4) * draw.surface.z;
    if (!(amount > 0 && amount < 1e3)) { return; }
    let longer = max(min(extra.x, 4 / own), 1);
    let stops = min(ceil(own * longer / 2), 16);
    for (var stop = 0.5; stop < stops; stop += 1) {
      share(point(2) + run * longer * stop / stops, light(column(5), extra.y).rgb, amount / stops);
    }`),
};
