// Knows which elements are close enough to the screen to matter, so that frames skip the rest.

/** Beyond this many pixels even a body of unbounded range is out of the picture. */
export const FARTHEST = 2000;
const MARGINS = [500, 1000, FARTHEST];

export class Nearness {
  /** @type {Set<Element>} */
  near = new Set();
  /** @type {Set<Element>} those taken as near until the observer answers, which takes a frame */
  assumed = new Set();
  /** @type {Map<Element, number>} */
  #margins = new Map();
  /** @type {Map<number, IntersectionObserver>} */
  #observers = new Map();
  #onApproach;

  /** @param {(element: Element) => void} onApproach */
  constructor(onApproach) {
    this.#onApproach = onApproach;
  }

  /** @param {Element} element @param {number} reach how far beyond its box it acts */
  watch(element, reach) {
    const margin = MARGINS.find((margin) => margin >= reach) ?? FARTHEST;
    if (this.#margins.get(element) === margin) return;
    this.forget(element);
    this.#margins.set(element, margin);
    this.near.add(element);
    this.assumed.add(element);
    this.#observerFor(margin).observe(element);
  }

  /** @param {Element} element */
  forget(element) {
    this.#observers.get(this.#margins.get(element) ?? 0)?.unobserve(element);
    this.#margins.delete(element);
    this.near.delete(element);
    this.assumed.delete(element);
  }

  /** @param {number} margin */
  #observerFor(margin) {
    // With the default root, a cross-origin frame would get no margin.
    const settings = { root: document, rootMargin: `${margin}px` };
    const observer =
      this.#observers.get(margin) ?? new IntersectionObserver((all) => this.#read(all), settings);
    this.#observers.set(margin, observer);
    return observer;
  }

  /** @param {IntersectionObserverEntry[]} entries */
  #read(entries) {
    for (const { target, isIntersecting } of entries) {
      this.assumed.delete(target);
      if (!isIntersecting) {
        this.near.delete(target);
      } else if (this.#margins.has(target) && !this.near.has(target)) {
        this.near.add(target);
        this.#onApproach(target);
      }
    }
  }
}
