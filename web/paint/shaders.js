// Each shape is a quad with one instance per element. The fades are the pixel painter's. No
// varying is flat, which is a slow path on Apple's GPUs.
import { LEAST_ALPHA, LEAST_FEATHER, MOST_LIGHT } from "./shapes.js";
import { MOST_CELLS, TOP_LEVEL } from "./textures.js";

// `surface` is width, height, device pixels per CSS pixel.
const VERTEX = `#version 300 es
uniform vec3 surface;
uniform vec2 origin;
vec2 corner() { return vec2(gl_VertexID & 1, gl_VertexID >> 1); }
vec4 place(vec2 pixel) { return vec4((pixel / surface.xy * 2.0 - 1.0) * vec2(1, -1), 0, 1); }
vec3 rgb(float code) { return vec3(ivec3(code) >> ivec3(0, 8, 16) & 255) / 255.0; }
const vec4 NOWHERE = vec4(2, 2, 2, 1);
`;
const FRAGMENT = `#version 300 es
precision highp float;
out vec4 pixel;
`;

/** @param {string[]} names */
const inputs = (names) =>
  names.map((name, index) => `layout(location = ${index}) in float ${name};`).join("\n");

// `extra` is the softness.
export const POINTS = [
  `${VERTEX}${inputs(["x", "y", "radius", "color", "alpha"])}
uniform vec4 extra;
out vec2 offset;
out vec2 fade;
out vec4 ink;
void main() {
  float size = radius * surface.z;
  float feather = max(${LEAST_FEATHER}, extra.x * size);
  float outer = size + feather, inner = max(0.0, size - feather);
  offset = (corner() * 2.0 - 1.0) * outer;
  fade = vec2(outer * outer, 1.0 / (outer * outer - inner * inner));
  ink = vec4(rgb(color), 1) * min(alpha, 1.0);
  gl_Position = alpha > ${LEAST_ALPHA} ? place((vec2(x, y) - origin) * surface.z + offset) : NOWHERE;
}`,
  `${FRAGMENT}
in vec2 offset;
in vec2 fade;
in vec4 ink;
void main() {
  float cover = clamp((fade.x - dot(offset, offset)) * fade.y, 0.0, 1.0);
  pixel = ink * cover * cover;
}`,
];

export const SEGMENTS = [
  `${VERTEX}${inputs(["x0", "y0", "x1", "y1", "width", "color", "alpha0", "alpha1"])}
out float across;
out float rim;
out vec4 ink;
void main() {
  vec2 start = (vec2(x0, y0) - origin) * surface.z, run = vec2(x1 - x0, y1 - y0) * surface.z;
  float thickness = width * surface.z;
  float alpha = min(max(alpha0, alpha1), 1.0);
  float stop = thickness * length(run) / max(abs(run.x), abs(run.y));
  bool isHairline = thickness <= 1.0 && stop * alpha <= 1.0;
  vec2 side = abs(run.y) > abs(run.x) ? vec2(1, 0) : vec2(0, 1);
  if (!isHairline) side = normalize(vec2(-run.y, run.x));
  rim = max(thickness, 1.0) / 2.0 + 0.5;
  across = (corner().y * 2.0 - 1.0) * rim;
  ink = vec4(rgb(color), 1) * clamp(corner().x > 0.5 ? alpha1 : alpha0, 0.0, 1.0);
  ink *= isHairline ? stop : min(thickness, 1.0);
  vec2 spot = start + run * corner().x + side * across;
  gl_Position = alpha > ${LEAST_ALPHA} && thickness > 0.0 && length(run) > 0.01 ? place(spot) : NOWHERE;
}`,
  `${FRAGMENT}
in float across;
in float rim;
in vec4 ink;
void main() { pixel = ink * clamp(rim - abs(across), 0.0, 1.0); }`,
];

// `extra` is the number of cells, and which to leave out: 1 for tinted ones, 0 for others.
// `cells` is the extent, and whether it is tinted.
export const SPRITES = [
  `${VERTEX}${inputs(["x", "y", "radius", "color", "alpha", "angle", "flip", "shape"])}
uniform vec4 extra;
uniform vec3 cells[${MOST_CELLS}];
out vec2 spot;
out vec2 roughLevels;
out vec2 cell;
out vec4 ink;
void main() {
  float index = shape >= 0.0 && shape < extra.x ? floor(shape) : extra.x - 1.0;
  cell = vec2(index, cells[int(index)].z);
  vec2 size = radius * surface.z * cells[int(index)].xy * vec2(1, abs(flip));
  vec2 drawn = max(size, 0.5);
  ink = vec4(rgb(color), min(alpha, 1.0) * size.x / drawn.x * size.y / drawn.y);
  roughLevels = min(ceil(log2(ceil(2.0 * drawn) - 0.25)), ${TOP_LEVEL}.0);
  vec2 local = (corner() * 2.0 - 1.0) * (1.0 + exp2(-roughLevels));
  spot = (local + 1.0) / 2.0;
  local *= drawn * vec2(1, flip < 0.0 ? -1 : 1);
  local = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * local;
  bool shows = ink.a > ${LEAST_ALPHA} && size.x > 0.0 && cell.y != extra.y;
  gl_Position = shows ? place((vec2(x, y) - origin) * surface.z + local) : NOWHERE;
}`,
  // A GPU has only square levels. The narrower axis is averaged here from the wider one's level.
  `${FRAGMENT}
uniform highp sampler2DArray atlas;
in vec2 spot;
in vec2 roughLevels;
in vec2 cell;
in vec4 ink;
void main() {
  vec2 levels = round(roughLevels);
  bool isWide = levels.x >= levels.y;
  vec2 at = isWide ? spot : spot.yx;
  float level = max(levels.x, levels.y), fine = exp2(level), coarse = exp2(min(levels.x, levels.y));
  float taps = fine / coarse, first = floor(at.y * coarse - 0.5), share = at.y * coarse - 0.5 - first;
  vec4 sum = vec4(0);
  for (float tap = 0.0; tap < 2.0 * taps; tap++) {
    vec2 where = vec2(at.x, (first * taps + tap + 0.5) / fine);
    float weight = where.y < 0.0 || where.y > 1.0 ? 0.0 : tap < taps ? 1.0 - share : share;
    sum += weight * textureLod(atlas, vec3(isWide ? where : where.yx, cell.x), ${TOP_LEVEL}.0 - level);
  }
  sum *= clamp(min(at.x, 1.0 - at.x) * fine + 0.5, 0.0, 1.0) / taps;
  pixel = (cell.y > 0.5 ? vec4(ink.rgb, 1) * sum.a : sum) * ink.a;
}`,
];

// `extra` is the box to cover.
export const IMAGE = [
  `${VERTEX}
uniform vec4 extra;
out vec2 spot;
void main() { spot = corner(); gl_Position = place(extra.xy + spot * extra.zw); }`,
  `${FRAGMENT}
uniform sampler2D image;
in vec2 spot;
void main() { pixel = texture(image, spot); }`,
];

// `extra` is the part of each to lay, the gain, and whether it is light.
export const STROKES = [
  `${VERTEX}${inputs(["x0", "y0", "x1", "y1", "width", "color", "alpha"])}
uniform vec4 extra;
out float across;
out float rim;
out vec4 ink;
void main() {
  vec2 start = (vec2(x0, y0) - origin) * surface.z, run = vec2(x1 - x0, y1 - y0) * surface.z;
  float thickness = min(width * surface.z, 64.0), whole = length(run);
  rim = max(thickness, 1.0) / 2.0 + 0.5;
  across = (corner().y * 2.0 - 1.0) * rim;
  ink = vec4(extra.w > 0.5 ? rgb(color) : 1.0 - rgb(color), 1);
  ink *= min(alpha, 1.0) * min(thickness, 1.0) * extra.z;
  vec2 spot = start + run * mix(extra.x, extra.y, corner().x) + vec2(-run.y, run.x) / whole * across;
  gl_Position = alpha > 0.002 && thickness > 0.0 && whole > 0.002 && whole < 2048.0 ? place(spot) : NOWHERE;
}`,
  SEGMENTS[1],
];

const WHOLE_CANVAS = `${VERTEX}void main() { gl_Position = vec4(corner() * 2.0 - 1.0, 0, 1); }`;

// `extra` is where each pixel comes from, and the share that is kept.
export const MOVED_FILM = [
  WHOLE_CANVAS,
  `${FRAGMENT}
uniform highp sampler2D image;
uniform vec4 extra;
void main() {
  ivec2 at = ivec2(floor(gl_FragCoord.xy + extra.xy));
  bool inside = all(greaterThanEqual(at, ivec2(0))) && all(lessThan(at, textureSize(image, 0)));
  pixel = inside ? min(texelFetch(image, at, 0), ${MOST_LIGHT}.0) * extra.z : vec4(0);
}`,
];

// `extra` is the share that is kept, and whether it is light.
export const SHOWN_FILM = [
  WHOLE_CANVAS,
  `${FRAGMENT}
uniform highp sampler2D image;
uniform vec4 extra;
void main() {
  vec4 light = min(texelFetch(image, ivec2(gl_FragCoord.xy), 0) / ${MOST_LIGHT}.0, 1.0);
  pixel = (min(4.0 * light * extra.x, 1.0) + light * extra.x) / 2.0;
  if (extra.y < 0.5) pixel.rgb = pixel.a - pixel.rgb;
}`,
];
