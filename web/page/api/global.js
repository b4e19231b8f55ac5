// The `pyfield` object. It is all that loads with the page; the observer comes later.

import { pageReady } from "../dom/loading.js";
import { createConfetti } from "./confetti.js";
import { createEffects } from "./effects.js";
import { Notices } from "./notices.js";

/**
 * @typedef {object} Setup
 * @property {import("../protocol.js").Connect} connect
 * @property {PageField | null} page null for no page-wide field
 * @property {{ path: string, base: string }} [python] a user's module, and the address that the
 *   page had before any router changed it
 * @property {string} [runtime] the tag's data-runtime, as typed
 * @property {string} [prefix] what follows `data-` in the names of our attributes
 *
 * @typedef {object} PageField
 * @property {Element} [tag] the script tag that holds its options
 * @property {boolean} [onRequest] made only when a script asks for it
 */

/** A server has no page, and the DOM of a unit test, such as jsdom, has nothing to draw with. */
const isBrowser = () => ["document", "Worker", "matchMedia"].every((name) => name in globalThis);

/**
 * @param {Setup} setup
 * @param {Notices} notices
 * @param {() => boolean} isWanted whether a script has asked for a field yet
 */
async function openSite(setup, notices, isWanted) {
  const early = setup.page || isWanted() ? setup.connect() : null;
  early?.catch(() => {});
  try {
    const [{ Site }] = await Promise.all([import("../lifecycle/site.js"), pageReady()]);
    return new Site(setup, notices, early);
  } catch (error) {
    early?.then((open) => open(() => {}).terminate?.()).catch(() => {});
    throw error;
  }
}

/** @param {Setup} setup */
export function createApi(setup) {
  const notices = new Notices();
  /** @type {ReturnType<typeof openSite> | undefined} */
  let site;
  /** @type {import("../../pyfield.js").Pyfield["ready"] | undefined} */
  let ready;
  let wanted = false;

  function start() {
    if (!site) {
      site = openSite(setup, notices, () => wanted);
      site.catch((error) => notices.raise(error));
    }
    return site;
  }

  function request() {
    if (!isBrowser()) return Promise.reject(new Error("pyfield: a field needs a real browser."));
    wanted = true;
    return start();
  }

  /** @type {import("../../pyfield.js").Pyfield} */
  const api = {
    get ready() {
      ready ??= request().then((site) => site.ready());
      return ready;
    },
    get progress() {
      return notices.progress;
    },
    mount: async (target, options = {}) => (await request()).mount(target, options),
    confetti: createConfetti(
      async (canvas, options) => {
        if (isBrowser()) await (await request()).confettiIn(canvas).throw(options);
      },
      async (canvas) => (await site)?.clearConfetti(canvas),
    ),
    ...createEffects(async () => (await request()).effects()),
    on: (kind, listener) => notices.on(kind, listener),
    restart: async () => (await request()).restart(),
  };
  // The pytest fixture listens here, as a module leaves no global to find.
  Reflect.get(globalThis, Symbol.for("pyfield.testing"))?.watch(api);
  return { api, start };
}
