// A `data-burst` that is written plainly needs neither the mechanics nor Python to read it.

import { resolvedAttributes } from "./colors.js";
import { selectorFor } from "./markup.js";
import { hasAny, MOTION } from "./roles.js";

// As in pyfield/mechanics/settings.py. A test holds the two together.
const PALETTE = "#3b82f6 #f47236 #10b981 #ec4899 #8b5cf6 #eab308 #06b6d4".split(" ");
const OTHER_MOTION = MOTION.filter((name) => name !== "burst");
const COLOR = /rgb\([^)]*\)/g;

/** @type {Record<string, [attribute: string, usual: number, least: number, most: number]>} */
const NUMBERS = {
  count: ["burst", 160, 0, 250_000],
  radius: ["burst-radius", 160, 0, 1e5],
  power: ["burst-power", 6, -100, 100],
  life: ["burst-life", 90, 1, 1e5],
};

/**
 * @param {Element} element
 * @returns {{ numbers: Record<string, number>, colors: string[] } | undefined} nothing if it is no
 *   burst, or one that the mechanics have to read, time or warn about
 */
export function readPlainBurst(element) {
  if (!hasAny(element, ["burst"]) || hasAny(element, [...OTHER_MOTION, "burst-every"])) return;
  // The members of a chain or a ring inherit its attributes.
  if (element.parentElement?.matches(selectorFor(["move"]))) return;
  const attributes = resolvedAttributes(element);
  if (attributes.burst === "true") attributes.burst = ""; // JSX, for an attribute with no value
  /** @type {Record<string, number>} */
  const numbers = {};
  for (const [name, [attribute, usual, least, most]] of Object.entries(NUMBERS)) {
    const text = attributes[attribute]?.trim() || String(usual);
    const value = /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : Number.NaN;
    if (!(value >= least && value <= most)) return;
    numbers[name] = name === "count" || name === "life" ? Math.round(value) : value;
  }
  const colors = attributes["burst-color"] ?? "";
  if (/[^\s,]/.test(colors.replace(COLOR, ""))) return;
  return { numbers, colors: colors.match(COLOR) ?? PALETTE };
}
