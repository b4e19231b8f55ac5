// `dissolve` and `assemble`. The element itself is cut away along a line, just behind the first of
// its grains, so it is never swapped for a picture.

import { intersection, toFieldRect } from "../page/dom/geometry.js";
import { readPixels } from "../paint/readback.js";
import { cover } from "./cover.js";

/** @typedef {{ backward: boolean, done: Promise<void>, stop?: () => void }} Run */

// A large element gets larger grains, and so do several at once, which share the number.
const [MOST_GRAINS, FINEST_PX] = [18_000, 1.2];
const LEAST_GRAINS = 600;
const MOST_PIXELS = 250_000;
const PATIENCE_MS = 1500;
// Shadows and badges reach beyond an element's box.
const OVERFLOW_PX = 60;
const FADE_MS = 300;

/** @type {(element: HTMLElement, isShown: boolean) => void} */
function setShown(element, isShown) {
  const { style } = element;
  /** @param {string} value a transition would show the whole element again for a moment */
  const set = (value) => {
    style.visibility = value;
    for (const each of element.getAnimations({ subtree: true })) {
      if (Reflect.get(each, "transitionProperty") === "visibility") each.finish();
    }
  };
  if (!isShown) return set("hidden");
  if (style.visibility) set("");
  if (getComputedStyle(element).visibility === "hidden") set("visible");
}

/** @type {(picture: HTMLCanvasElement, columns: number, rows: number) => Uint8ClampedArray} */
function pixelsOf(picture, columns, rows) {
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(columns, rows).getContext("2d", { willReadFrequently: true })
  );
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, 0, 0, columns, rows);
  return readPixels(context).data;
}

/** A grain for each cell that is not blank. @type {(picture: HTMLCanvasElement, area: DOMRect, most: number) => { cells: object, grains: object }} */
function grainsOf(picture, { width, height }, most) {
  const survey = pixelsOf(picture, 96, 96).filter((value, at) => at % 4 === 3 && value > 8);
  const side = Math.max(Math.sqrt((width * height * survey.length) / 96 ** 2 / most), FINEST_PX);
  const [columns, rows] = [width, height].map((px) => Math.max(Math.round(px / side), 1));
  const data = pixelsOf(picture, columns, rows);
  /** @type {Record<string, number[]>} */
  const grains = { x: [], y: [], color: [], opacity: [] };
  for (let cell = 0, at = 0; at < data.length; cell++, at += 4) {
    if (data[at + 3] < 24) continue;
    grains.x.push(cell % columns);
    grains.y.push(Math.floor(cell / columns));
    grains.color.push(data[at] + 256 * data[at + 1] + 65536 * data[at + 2]);
    grains.opacity.push(Math.round(data[at + 3] / 25.5) / 10);
  }
  return { cells: { columns, rows }, grains };
}

/**
 * The part of a box that lies up to `edge` along a heading from a point. A larger polygon would do,
 * but costs the browser a frame's time to composite.
 * @type {(size: number[], at: number[], edge: number, hx: number, hy: number) => string}
 */
function partUpTo([width, height], [x, y], edge, hx, hy) {
  const corners = [0, 1, 2, 3].map((corner) => {
    const u = corner % 3 ? width + OVERFLOW_PX : -OVERFLOW_PX;
    const v = corner > 1 ? height + OVERFLOW_PX : -OVERFLOW_PX;
    return [u, v, (u - x) * hx + (v - y) * hy - edge];
  });
  const points = corners.flatMap(([u, v, beyond], corner) => {
    const [nextU, nextV, nextBeyond] = corners[(corner + 1) % 4];
    const share = beyond / (beyond - nextBeyond);
    const crossing = `${u + share * (nextU - u)}px ${v + share * (nextV - v)}px`;
    return [beyond <= 0 && `${u}px ${v}px`, beyond <= 0 !== nextBeyond <= 0 && crossing];
  });
  return `polygon(${points.filter(Boolean).join() || "0 0"})`;
}

export class Dust {
  /** @type {WeakMap<Element, Run>} */
  #runs = new WeakMap();
  #count = 0;
  #groups;
  #warn;

  /** @param {import("./groups.js").Groups} groups @param {import("../page/ports.js").Warn} warn */
  constructor(groups, warn) {
    this.#groups = groups;
    this.#warn = warn;
  }

  /**
   * The same call again joins the first. The opposite one takes over from it.
   * @type {(element: HTMLElement, backward: boolean, options: object) => Promise<void>}
   */
  play(element, backward, options) {
    const earlier = this.#runs.get(element);
    if (earlier?.backward === backward) return earlier.done;
    earlier?.stop?.();
    /** @type {Run} */
    const run = { backward, done: Promise.resolve() };
    this.#runs.set(element, run);
    run.done = this.#run(element, run, options);
    return run.done;
  }

  /** @type {(element: HTMLElement, run: Run, options: object) => Promise<void>} */
  async #run(element, run, options) {
    const { backward } = run;
    const isLatest = () => this.#runs.get(element) === run;
    const { visibility } = element.style;
    /** @type {Animation[]} */
    const held = backward ? [cover(element)] : [];
    const release = () => {
      for (const each of held.splice(0)) each.cancel();
    };
    run.stop = release;
    if (backward) setShown(element, true);
    this.#count++;
    try {
      await this.#crumble(element, run, options, held, isLatest);
      if (isLatest() && !backward) setShown(element, false);
    } catch (error) {
      if (isLatest()) element.style.visibility = visibility;
      throw error;
    } finally {
      this.#count--;
      release();
      if (isLatest()) this.#runs.delete(element);
    }
  }

  /** @type {(element: HTMLElement, run: Run, options: object, held: Animation[], isLatest: () => boolean) => Promise<void>} */
  async #crumble(element, run, options, held, isLatest) {
    const [groups, { backward }] = [this.#groups, run];
    const code = groups.isStill ? undefined : import("../shapes/picture.js");
    code?.catch(() => {});
    if (!code || !(await groups.canPlay()) || !isLatest()) return;
    let box = element.getBoundingClientRect();
    const area = intersection(box, new DOMRect(0, 0, innerWidth, innerHeight));
    const isHidden = getComputedStyle(element).visibility !== "visible";
    if (area.width < 1 || area.height < 1 || isHidden) return;

    const lower = groups.raise();
    groups.prepare("dust");
    /** @type {ReturnType<typeof grainsOf>} */
    let found;
    try {
      const scale = Math.min(Math.sqrt(MOST_PIXELS / (area.width * area.height)), 1);
      const request = { area, scale, patienceMs: PATIENCE_MS };
      const picture = await (await code).takePicture(element, request);
      found = grainsOf(picture, area, Math.max(MOST_GRAINS / this.#count, LEAST_GRAINS));
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      this.#warn(`this element fades, and has no dust: ${message}.`, element);
      if (!isLatest()) return;
      const direction = backward ? "reverse" : "normal";
      held.pop()?.cancel();
      held.push(element.animate({ opacity: 0 }, { duration: FADE_MS, direction, fill: "both" }));
      return void (await held[0].finished.catch(() => {}));
    } finally {
      lower();
    }
    if (!isLatest() || groups.isStill || !groups.field.isLive) return;

    // The part that was on screen, as shares of the box, which may move or be resized.
    const [left, top] = [(area.x - box.x) / box.width, (area.y - box.y) / box.height];
    const [across, down] = [area.width / box.width, area.height / box.height];
    const cut = new KeyframeEffect(element, null, { fill: "both" });
    // A shadow has no grains, and would end in a hard line.
    const shadow = element.animate({ boxShadow: "none" }, { duration: 1000, fill: "both" });
    shadow.pause();
    const covers = held.splice(0, held.length, ...held, shadow, new Animation(cut));
    held.at(-1)?.pause();
    const { ended, stop } = groups.play({
      force: "dust",
      options,
      columns: found.grains,
      locate(frame) {
        if (element.getClientRects().length) box = element.getBoundingClientRect();
        const { x, y, width, height } = box;
        const part = new DOMRect(x + left * width, y + top * height, across * width, down * height);
        return [toFieldRect(part, frame), { ...found.cells, backward: Number(backward) }];
      },
      follow(progress, edge, hx, hy) {
        if (!isLatest()) return;
        const zoom = (element.offsetWidth || box.width) / box.width;
        const middle = [
          (left + across / 2) * box.width * zoom,
          (top + down / 2) * box.height * zoom,
        ];
        const size = [box.width * zoom, box.height * zoom];
        const clipPath = partUpTo(size, middle, edge * zoom, hx, hy);
        cut.setKeyframes({ clipPath: [clipPath, clipPath] });
        shadow.currentTime = Math.min(5000 * (backward ? 1 - progress : progress), 1000);
        covers.pop()?.cancel();
      },
    });
    const release = run.stop;
    run.stop = () => {
      release?.();
      stop();
    };
    await ended;
  }
}
