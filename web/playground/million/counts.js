// How many particles a machine gets, and on which engine.

/**
 * @typedef {{ gpu: number, cpu: number }} Counts those of a piece, on a desktop that keeps up
 * @typedef {{ engine: "gpu" | "cpu", count: number }} Choice
 */

const SHARE_ON_A_PHONE = { gpu: 1 / 4, cpu: 1 / 2 };
const LEAST_SHARE = { gpu: 1 / 8, cpu: 1 / 4 };

const isPhone = () =>
  matchMedia("(pointer: coarse)").matches && Math.min(screen.width, screen.height) < 600;

/** @param {Counts} counts @param {Choice["engine"]} engine @returns {Choice} */
export const firstChoice = (counts, engine) => ({
  engine,
  count: counts[engine] * (isPhone() ? SHARE_ON_A_PHONE[engine] : 1),
});

/**
 * A screen that saves power shows 30 frames a second, however little each one costs.
 * @param {number} rate frames a second @param {number} frameMs
 */
export const isSlow = (rate, frameMs) => rate < 25 || (rate < 45 && frameMs > 20);

/**
 * Half as many, or a quarter at a crawl. A GPU that is slow with its least gives way to the CPU.
 * @param {Counts} counts @param {Choice} choice @param {number} rate @returns {Choice}
 */
export function fewer(counts, { engine, count }, rate) {
  const least = counts[engine] * LEAST_SHARE[engine];
  if (engine === "gpu" && count <= least) return firstChoice(counts, "cpu");
  return { engine, count: Math.max(count / (rate < 15 ? 4 : 2), least) };
}
