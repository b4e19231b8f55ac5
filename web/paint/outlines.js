// Fills the outlines of shapes without a canvas, whose pixels a browser that resists
// fingerprinting scrambles as they are read.

import { TEXTURE_SIDE as SIDE } from "./textures.js";

/**
 * @typedef {{ path?: string, turns?: number, alpha?: number, radial?: number[][] }} Layer
 * @typedef {{ extent: number[], layers: Layer[] }} Outline in hundredths of the radius
 */

const SAMPLES = 512;
const LINES_PER_ROW = 4;

/** @param {string} path gives points along each of its pieces */
function polygonsOf(path) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", "path");
  element.setAttribute("d", path);
  const step = element.getTotalLength() / SAMPLES;
  if (!step) throw new Error("it is no SVG path");
  /** @type {DOMPoint[][]} */
  const polygons = [];
  for (let index = 0, last; index <= SAMPLES; index++) {
    const { x, y } = element.getPointAtLength(index * step);
    if (!last || Math.hypot(x - last.x, y - last.y) > 1.5 * step) polygons.push([]);
    last = new DOMPoint(x, y);
    polygons.at(-1)?.push(last);
  }
  return polygons;
}

/** The share of each pixel that lies inside. @param {DOMPoint[][]} polygons @param {DOMMatrix} toPixels */
function coverage(polygons, toPixels) {
  /** @type {[x: number, winding: number][][]} */
  const lines = Array.from({ length: SIDE * LINES_PER_ROW }, () => []);
  for (const polygon of polygons) {
    const points = polygon.map((point) => point.matrixTransform(toPixels));
    for (const [index, a] of points.entries()) {
      const b = points[(index + 1) % points.length];
      const [from, to] = [a.y * LINES_PER_ROW - 0.5, b.y * LINES_PER_ROW - 0.5];
      for (let line = Math.ceil(Math.min(from, to)); line < Math.max(from, to); line++) {
        lines[line]?.push([a.x + ((b.x - a.x) * (line - from)) / (to - from), to > from ? 1 : -1]);
      }
    }
  }
  const shares = new Float32Array(SIDE * SIDE);
  for (const [line, crossings] of lines.entries()) {
    const row = Math.floor(line / LINES_PER_ROW) * SIDE;
    let [winding, left] = [0, 0];
    for (const [right, turn] of crossings.sort((a, b) => a[0] - b[0])) {
      for (let x = Math.max(Math.floor(left), 0); winding && x < Math.min(right, SIDE); x++) {
        shares[row + x] += (Math.min(right, x + 1) - Math.max(left, x)) / LINES_PER_ROW;
      }
      [winding, left] = [winding + turn, right];
    }
  }
  return shares;
}

/** @param {number[][]} stops distances from the middle, and the opacity at each @param {number[]} extent */
function radialCoverage(stops, [across, down]) {
  return new Float32Array(SIDE * SIDE).map((_, at) => {
    const x = ((2 * (at % SIDE) + 1) / SIDE - 1) * across;
    const y = ((2 * Math.floor(at / SIDE) + 1) / SIDE - 1) * down;
    const distance = 100 * Math.sqrt(x * x + y * y);
    const next = stops.findIndex((stop) => stop[0] > distance);
    if (next <= 0) return stops.at(next)?.[1] ?? 0;
    const [inner, outer] = [stops[next - 1], stops[next]];
    return inner[1] + ((outer[1] - inner[1]) * (distance - inner[0])) / (outer[0] - inner[0]);
  });
}

/** @type {(image: ImageData, shares: Float32Array, alpha: number) => void} */
function layOver({ data }, shares, alpha) {
  for (let at = 0; at < shares.length; at++) {
    data[4 * at + 3] += (255 - data[4 * at + 3]) * shares[at] * alpha;
  }
}

/** @param {number} halfWidth @param {number} halfHeight of what fills the image, around the origin */
const fitting = (halfWidth, halfHeight) =>
  new DOMMatrix([SIDE / 2 / halfWidth, 0, 0, SIDE / 2 / halfHeight, SIDE / 2, SIDE / 2]);

/** @param {Outline} outline */
export function outlineCell({ extent, layers }) {
  const image = new ImageData(SIDE, SIDE);
  const toPixels = fitting(100 * extent[0], 100 * extent[1]);
  for (const { path, radial, turns = 1, alpha = 1 } of layers) {
    if (radial) layOver(image, radialCoverage(radial, extent), alpha);
    const polygons = path && polygonsOf(path);
    for (let turn = 0; polygons && turn < turns; turn++) {
      layOver(image, coverage(polygons, toPixels.rotate((360 * turn) / turns)), alpha);
    }
  }
  return { image, extent, tinted: true };
}

/** @param {string} path @param {number[]} [matrix] one that makes a piece ten pixels across */
export function pathCell(path, matrix) {
  const transform = new DOMMatrix(matrix);
  const polygons = polygonsOf(path).map((each) => each.map((p) => p.matrixTransform(transform)));
  /** @param {"x" | "y"} axis gives the middle, and half the size with a little room */
  const span = (axis) => {
    const values = polygons.flat().map((point) => point[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return [(low + high) / 2, 0.51 * (high - low)];
  };
  const [[x, halfWidth], [y, halfHeight]] = [span("x"), span("y")];
  if (!halfWidth || !halfHeight) throw new Error("its path encloses nothing");
  const image = new ImageData(SIDE, SIDE);
  layOver(image, coverage(polygons, fitting(halfWidth, halfHeight).translate(-x, -y)), 1);
  const radius = matrix ? 5 : Math.max(halfWidth, halfHeight);
  return { image, extent: [halfWidth / radius, halfHeight / radius], tinted: true };
}
