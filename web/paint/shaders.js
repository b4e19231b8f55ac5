// Each shape is a quad with one instance per element. The fades are those of raster.js.
import { LEAST_ALPHA, LEAST_FEATHER } from "./shapes.js";

const VERTEX = `#version 300 es
uniform vec3 surface; // width, height, device pixels per CSS pixel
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

export const POINTS = [
  `${VERTEX}${inputs(["x", "y", "radius", "color", "alpha"])}
uniform vec4 extra; // the softness
out vec2 offset;
flat out vec2 fade;
flat out vec4 ink;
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
flat in vec2 fade;
flat in vec4 ink;
void main() {
  float cover = clamp((fade.x - dot(offset, offset)) * fade.y, 0.0, 1.0);
  pixel = ink * cover * cover;
}`,
];

export const SEGMENTS = [
  `${VERTEX}${inputs(["x0", "y0", "x1", "y1", "width", "color", "alpha0", "alpha1"])}
out float across;
flat out float rim;
out vec4 ink;
void main() {
  vec2 start = (vec2(x0, y0) - origin) * surface.z, run = vec2(x1 - x0, y1 - y0) * surface.z;
  float thickness = width * surface.z;
  rim = max(thickness, 1.0) / 2.0 + 0.5;
  across = (corner().y * 2.0 - 1.0) * rim;
  ink = vec4(rgb(color), 1) * min(corner().x > 0.5 ? alpha1 : alpha0, 1.0) * min(thickness, 1.0);
  vec2 spot = start + run * corner().x + normalize(vec2(-run.y, run.x)) * across;
  gl_Position = max(alpha0, alpha1) > ${LEAST_ALPHA} && length(run) > 0.01 ? place(spot) : NOWHERE;
}`,
  `${FRAGMENT}
in float across;
flat in float rim;
in vec4 ink;
void main() { pixel = ink * clamp(rim - abs(across), 0.0, 1.0); }`,
];

export const IMAGE = [
  `${VERTEX}
uniform vec4 extra; // the box to cover
out vec2 spot;
void main() { spot = corner(); gl_Position = place(extra.xy + spot * extra.zw); }`,
  `${FRAGMENT}
uniform sampler2D image;
in vec2 spot;
void main() { pixel = texture(image, spot); }`,
];
