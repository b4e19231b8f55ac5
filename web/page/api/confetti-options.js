// Takes whatever canvas-confetti takes, and gives calls that the worker can read as they stand.

import { confetti as known } from "pyfield:build";

/** @import { Options } from "../protocol.js" */

/** @param {string} name */
const asKeyword = (name) => name.replace(/-|(?<=[a-z])(?=[A-Z])/g, "_").toLowerCase();

/** Text such as "90deg" is left for the worker to read or refuse. @param {unknown} value */
const toNumber = (value) =>
  typeof value === "string" && Number.isNaN(+value) ? value : Number(value);

/** @type {(value: unknown, bounds: number[]) => unknown} */
function within(value, [low, high]) {
  const number = toNumber(value);
  return typeof number === "number" ? Math.min(Math.max(number, low), high) : number;
}

/** canvas-confetti needs no "#", and reads the first three or six digits. @param {unknown} color */
function toColor(color) {
  const digits = /^\s*#?([\da-f]{6}|[\da-f]{3})[\da-f]*\s*$/i.exec(String(color))?.[1];
  return digits ? `#${digits}` : color;
}

/** web/paint/atlas.js draws these. @param {any} shape */
function toShape(shape) {
  if (typeof shape !== "object" || !shape) return shape ?? "square";
  const { path, matrix, text, color, fontFamily } = shape;
  if (path === undefined && text === undefined) return "square";
  const drawn = JSON.stringify({ path, matrix, text, color, fontFamily });
  return `url("confetti:${encodeURIComponent(drawn).replace(/[!*'()]/g, (c) => `%${c.charCodeAt(0).toString(16)}`)}")`;
}

/**
 * Each shape has calls of its own, so it takes one slot of the atlas whatever it is thrown with.
 * Pieces take the colours in turn, and their shapes by chance.
 * @type {(count: number, colors: unknown[], shapes: unknown[]) => Options[]}
 */
function deal(count, colors, shapes) {
  /** @type {Map<string, { particleCount: number, colors: unknown[], shapes?: unknown }>} */
  const calls = new Map();
  for (let piece = 0; piece < count; piece++) {
    const shape = shapes[Math.floor(Math.random() * shapes.length)];
    const at = piece % (colors.length || 1);
    const first = at - (at % known.mostColors);
    const key = `${first} ${shape}`;
    const own = () => colors.slice(first, Math.min(first + known.mostColors, count));
    const call = calls.get(key) ?? { particleCount: 0, colors: own(), shapes: shape && [shape] };
    calls.set(key, call);
    call.particleCount++;
  }
  return [...calls.values()].map((call) => (colors.length ? call : { ...call, colors: undefined }));
}

/**
 * @param {Options} written
 * @param {(options: Options) => Options} resolve gives their colours as rgb()
 * @param {boolean} [isMarkup] the worker reads it as it is, and names its mistakes
 */
export function readConfetti(written, resolve, isMarkup) {
  /** @type {Record<string, any>} */
  const given = {};
  for (const [key, value] of Object.entries(written)) {
    const name = asKeyword(key);
    if (value !== null && value !== undefined) given[known.aliases[name] ?? name] = value;
  }
  const zIndex = Number.isFinite(+given.z_index) ? Math.round(given.z_index) : undefined;
  const flight = { zIndex, ticks: Math.max(Number(given.ticks) || known.ticks, 1) };
  if (isMarkup) return { ...flight, calls: [resolve(written)] };

  /** @type {Options} */
  const common = { flat: Boolean(given.flat) };
  for (const [name, bounds] of Object.entries(known.bounds)) {
    if (name in given) common[name] = within(given[name], bounds);
  }
  const { origin } = given;
  const isPoint = typeof origin === "object" && !Array.isArray(origin);
  common.origin = isPoint ? [origin.x, origin.y].map((share) => toNumber(share ?? 0.5)) : origin;
  const typed = Array.isArray(given.colors) ? given.colors.map(toColor) : toColor(given.colors);
  const colors = [resolve({ colors: typed }).colors ?? []].flat();
  const shapes = [given.shapes ?? []].flat().map(toShape);
  const count = toNumber(given.particle_count ?? known.count);
  // The worker refuses what is no count, or too large a one, by name.
  const isCount = typeof count === "number" && count <= known.mostPieces;
  const dealt = isCount ? deal(Math.floor(count), colors, shapes) : [{ particleCount: count }];
  return { ...flight, calls: dealt.map((call) => ({ ...common, ...call })) };
}
