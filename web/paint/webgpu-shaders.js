// The shaders of shaders.js and the sums of blurs.js, for marks that are already on the GPU.
import { MIDDLE } from "./grids.js";
import { LEAST_ALPHA, MOST_LIGHT } from "./shapes.js";
import { COMMON, FEW, READ_SUMS } from "./webgpu-sums.js";

const BINDINGS = `${COMMON}${READ_SUMS}
@group(0) @binding(4) var smoothly: sampler;
@group(0) @binding(5) var image: texture_2d<f32>;
@group(0) @binding(6) var atlas: texture_2d_array<f32>;
struct Out { @builtin(position) at: vec4f, @location(0) spot: vec4f, @location(1) ink: vec4f }
fn place(pixel: vec2f, shows: bool) -> vec4f {
  return select(vec4f(2, 2, 2, 1), vec4f((pixel / draw.surface.xy * 2 - 1) * vec2f(1, -1), 0, 1), shows);
}
fn shown(light: vec4f, kept: f32, adds: f32) -> vec4f {
  let pixel = (min(4 * light * kept, vec4f(1)) + min(light, vec4f(1)) * kept) / 2;
  return vec4f(select(pixel.a - pixel.rgb, pixel.rgb, adds > 0), pixel.a);
}`;

/** @param {string} vertex @param {string} fragment */
const shader = (vertex, fragment) => `${BINDINGS}
@vertex fn vertex(@builtin(vertex_index) vertex_index: u32) -> Out {
  // Two triangles for each mark. Instances as small as a quad leave much of a GPU idle.
  row = vertex_index / 6;
  if (draw.largest > 0 && rest.count <= ${FEW}) { row = rest.rows[row]; }
  if (isGone()) { return Out(place(vec2f(), false), vec4f(), vec4f()); }
  let index = vertex_index % 3 + vertex_index % 6 / 3;
  let corner = vec2f(f32(index & 1), f32(index >> 1));
  let side = corner * 2 - 1;
  let extra = draw.extra;
  ${vertex}
}
@fragment fn fragment(in: Out) -> @location(0) vec4f { let extra = draw.extra; ${fragment} }`;

const LINE = "return in.ink * saturate(in.spot.y - abs(in.spot.x));";
const WHOLE = "return Out(place(corner * draw.surface.xy, true), corner.xyxy, vec4f());";
/** `extra` is the box to cover. */
const BOX = "return Out(place(extra.xy + corner * extra.zw, true), corner.xyxy, vec4f());";

export const SHADERS = {
  // `extra` is the softness.
  points: shader(
    `let fade = fadeOf(extra.x);
    let offset = side * sqrt(fade.x);
    return Out(place(point(0) + offset, column(4) > ${LEAST_ALPHA} && !isSmallPoint()), vec4f(offset, fade),
      vec4f(rgb(column(3)), 1) * min(column(4), 1));`,
    "return in.ink * cover(in.spot.xy, in.spot.zw);",
  ),
  // `extra` is whether they are light.
  summedPoints: shader(
    WHOLE,
    `let depth = summed(vec2i(in.at.xy));
    let pixel = 1 - exp(-depth);
    return select(vec4f(1 - depth.rgb / max(depth.a, 1e-9), 1) * pixel.a, pixel, extra.x > 0);`,
  ),
  segments: shader(
    `let run = point(2) - point(0);
    let thickness = column(4) * draw.surface.z;
    let rim = max(thickness, 1) / 2 + 0.5;
    let spot = point(0) + run * corner.x + normalize(vec2f(-run.y, run.x)) * side.y * rim;
    let shows = max(column(6), column(7)) > ${LEAST_ALPHA} && thickness > 0 && length(run) > 0.01;
    let alpha = saturate(column(6 + (index & 1))) * min(thickness, 1);
    return Out(place(spot, shows), vec4f(side.y * rim, rim, 0, 0), vec4f(rgb(column(5)), 1) * alpha);`,
    LINE,
  ),
  // `extra` is the number of cells, and which to leave out: 1 for tinted ones, 0 for others.
  sprites: shader(
    `let shape = select(extra.x - 1, floor(column(7)), column(7) >= 0 && column(7) < extra.x);
    let cell = draw.cells[u32(shape)];
    let size = column(2) * draw.surface.z * cell.xy * vec2f(1, abs(column(6)));
    let drawn = max(size, vec2f(0.5));
    let alpha = min(column(4), 1) * size.x / drawn.x * size.y / drawn.y;
    let turn = vec2f(cos(column(5)), sin(column(5)));
    let local = mat2x2f(turn, vec2f(-turn.y, turn.x)) * (side * drawn * vec2f(1, select(1f, -1f, column(6) < 0)));
    let shows = alpha > ${LEAST_ALPHA} && size.x > 0 && cell.z != extra.y;
    return Out(place(point(0) + local, shows), vec4f(corner, shape, cell.z), vec4f(rgb(column(3)), alpha));`,
    `let texel = textureSample(atlas, smoothly, in.spot.xy, u32(in.spot.z + 0.5));
    return select(texel, vec4f(in.ink.rgb, 1) * texel.a, in.spot.w > 0.5) * in.ink.a;`,
  ),
  // `extra` is the part of each to lay, the gain, and whether it is light.
  strokes: shader(
    `let run = point(2) - point(0);
    let whole = length(run);
    let thickness = min(column(4) * draw.surface.z, 64);
    let rim = max(thickness, 1) / 2 + 0.5;
    let spot = point(0) + run * mix(extra.x, extra.y, corner.x) + vec2f(-run.y, run.x) / whole * side.y * rim;
    let shows = column(6) > 0.002 && thickness > 0 && whole > 0.002 && whole < 2048 && !isSmallStroke();
    let ink = light(column(5), extra.w) * min(column(6), 1) * min(thickness, 1) * extra.z;
    return Out(place(spot, shows), vec4f(side.y * rim, rim, 0, 0), ink);`,
    LINE,
  ),
  // `extra` is the gain.
  summed: shader(WHOLE, "return min(summed(vec2i(in.at.xy)) * extra.x, vec4f(1e4));"),
  // `extra` is where each pixel comes from, and the share that is kept.
  movedFilm: shader(
    WHOLE,
    `let at = vec2i(floor(in.at.xy + extra.xy));
    if (any(at < vec2i(0)) || any(at >= vec2i(textureDimensions(image)))) { return vec4f(); }
    return min(textureLoad(image, at, 0), vec4f(${MOST_LIGHT})) * extra.z;`,
  ),
  // `extra` is the share that is kept, and whether it is light.
  shownFilm: shader(
    WHOLE,
    `let laid = textureLoad(image, vec2i(in.at.xy), 0) / ${MOST_LIGHT};
    return shown(min(laid, vec4f(1)), extra.x, extra.y);`,
  ),
  blank: shader(WHOLE, "return vec4f();"),
  image: shader(BOX, "return textureSample(image, smoothly, in.spot.xy);"),
  // `extra` is the box to cover. The atlas is the table of colours.
  shownDensity: shader(
    BOX,
    `let density = textureSample(image, smoothly, in.spot.xy).a;
    return textureSample(atlas, smoothly, vec2f(density / (density + ${MIDDLE}), 0.5), 0);`,
  ),
  // `extra` is the gain, and how far apart it reads. Half a cell gives a blur of 1, 2, 1.
  blur: shader(
    WHOLE,
    `let by = extra.y / vec2f(textureDimensions(image));
    var sum = vec4f();
    for (var i = 0u; i < 4; i++) {
      sum += textureSample(image, smoothly, in.spot.xy + by * (vec2f(f32(i & 1), f32(i >> 1)) * 2 - 1));
    }
    return min(sum / 4 * extra.x, vec4f(1e4));`,
  ),
  // `extra` is the gain, and whether it is light.
  shownBloom: shader(
    WHOLE,
    `let cell = textureLoad(image, vec2i(in.at.xy), 0);
    let strength = extra.x * (cell.a - 0.012) / sqrt(cell.a + 0.05);
    if (!(strength > 0.002)) { return vec4f(); }
    let deeper = vec4f(cell.rgb / max(max(cell.r, cell.g), max(cell.b, 1e-9)), 1);
    return shown(cell * deeper * strength / (${MOST_LIGHT} * cell.a), 1, extra.y);`,
  ),
};
