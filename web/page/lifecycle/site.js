// The fields of one page, and which of them owns each element.

import { createHandle, findContainer } from "../api/handle.js";
import { Launchers } from "../api/launchers.js";
import { PauseButtons } from "../api/pause-buttons.js";
import { parentOf } from "../dom/tree.js";
import { readPlainBurst } from "../observe/bursts.js";
import { CHAPTER } from "../observe/chapters.js";
import { Input } from "../observe/input.js";
import { attribute, setPrefix } from "../observe/markup.js";
import { BODY, hasAny, isField, isPauseButton, MOTION, namesForces } from "../observe/roles.js";
import { Watcher } from "../observe/watcher.js";
import { View } from "./field.js";
import { Loop } from "./loop.js";
import { Runtime } from "./runtime.js";

/** @import { Connect, Options } from "../protocol.js" */

export class Site {
  /** @type {Map<Element | null, View>} by container; null is the page */
  views = new Map();
  /** @type {WeakSet<Element>} data-field elements whose field a script has destroyed */
  #retired = new WeakSet();
  /** @type {WeakMap<View, object>} the newest mount that still waits for its field */
  #mounting = new WeakMap();
  /** @type {View | undefined} */
  #firstPageView;
  #page;
  loop = new Loop(this);
  reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  #launchers = new Launchers(this);
  pauseButtons = new PauseButtons(this);
  input = new Input(
    (event) => {
      this.pauseButtons.click(event);
      this.#launchers.click(event);
      this.#each((view) => view.sensor.click(event));
    },
    (type) => this.#each((view) => view.stirred(type)),
  );

  /**
   * @param {import("../api/global.js").Setup} setup
   * @param {import("../api/notices.js").Notices} notices
   * @param {ReturnType<Connect> | null} early
   */
  constructor(setup, notices, early) {
    this.#page = setup.page;
    this.notices = notices;
    try {
      setPrefix(setup.prefix ?? "");
    } catch (error) {
      notices.warn(/** @type {Error} */ (error).message, this.#page?.tag);
    }
    if (!/^\s*(eager|lazy|)\s*$/i.test(setup.runtime ?? "")) {
      notices.warn(`data-runtime="${setup.runtime}": use eager or lazy`, this.#page?.tag);
    }
    /** Whether Python of the author's runs beside the fields, and may stir one at any time. */
    this.hasProgram = Boolean(setup.python);
    this.runtime = new Runtime(setup, notices, early, {
      reports: (reports) => {
        for (const report of reports) this.#byId(report.field)?.apply(report);
      },
      frameDone: () => this.loop.frameDone(),
      painterLost: (id) => this.#byId(id)?.replaceLostCanvas(),
      restarted: () => Promise.all([...this.views.values()].map((view) => view.open())),
      gaveUp: () => this.#each((view) => view.suspend()),
    });
    this.watcher = new Watcher(
      ["field", "pause", "confetti", ...BODY, ...MOTION, ...CHAPTER].map(attribute),
      {
        edited: (element) => this.#each((view) => view.edited(element)),
        restyled: (element) => this.#each((view) => view.restyled(element)),
        reworded: (element) => this.#each((view) => view.bodies.reworded(element)),
        added: (element) => this.#each((view) => view.layers.backdrops.notice(element)),
        removed: () => this.#each((view) => view.forgetRemoved()),
        changed: () => {
          this.pauseButtons.show();
          this.#each((view) => view.layers.searchSoon());
          this.loop.wakeSoon();
        },
      },
    );

    const wake = () => this.loop.wake();
    this.reducedMotion.addEventListener("change", () => {
      this.pauseButtons.played = false;
      this.pauseButtons.show();
      wake();
    });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", wake);
    document.addEventListener("visibilitychange", () => {
      this.#each((view) => view.coasting.stop());
      wake();
    });
    addEventListener("resize", wake, { passive: true });
    addEventListener("transitionend", () => this.loop.wakeSoon(), { passive: true });

    if (this.#page && !this.#page.onRequest) this.#firstPageView = this.#add(null, {});
    this.reconcile();
  }

  /** Whether the visitor wants no motion: by a setting, unless they have pressed play since. */
  get isStill() {
    return this.reducedMotion.matches && !this.pauseButtons.played;
  }

  /** Whether Python that is not ours may stir a field at any time. */
  get sharesPython() {
    return this.hasProgram || !this.runtime.link.canRestart;
  }

  async ready() {
    if (!this.#page) {
      this.sendModule();
      await this.runtime.link.up;
      return null;
    }
    this.#firstPageView ??= this.#existing(null) ?? this.#add(null, {});
    const view = this.#firstPageView;
    await view.whenOpen();
    return createHandle(view);
  }

  /**
   * @param {unknown} target
   * @param {Options} options
   */
  async mount(target, options) {
    const container = findContainer(target);
    this.reconcile();
    const existing = this.#existing(container);
    const view = existing ?? this.#add(container, options);
    // React's strict mode mounts, cleans up and mounts again before the first mount is done.
    // The first handle's destroy must not take the field from the second.
    const ticket = {};
    this.#mounting.set(view, ticket);
    try {
      await view.whenOpen();
    } catch (error) {
      if (!existing) this.remove(view, false);
      throw error;
    }
    const superseded = this.#mounting.get(view) !== ticket;
    if (existing && Object.keys(options).length) await view.set(options);
    return createHandle(view, superseded);
  }

  /** @param {Options} [options] */
  confetti(options) {
    return this.#fieldForConfetti().confetti.throw(options);
  }

  /** @param {Element} element */
  viewOf(element) {
    return this.views.get(this.#ownerOf(element));
  }

  restart() {
    return this.runtime.restart("Python was restarted.");
  }

  /** The user's module sees the page's field. */
  sendModule() {
    this.runtime.sendModule(this.views.get(null)?.id ?? 0);
  }

  /**
   * @param {View} view
   * @param {boolean} retire keep a data-field element from getting a new field
   */
  remove(view, retire) {
    if (this.views.get(view.container) !== view) return;
    this.views.delete(view.container);
    const declarer = view.container ?? view.options.element;
    if (retire && declarer && hasAny(declarer, ["field"])) this.#retired.add(declarer);
    view.close();
    this.#changed();
  }

  /** Bring fields and their bodies in line with the document. */
  reconcile() {
    const elements = this.watcher.take();
    if (!elements) return;
    const containers = this.#fieldsAmong(elements);
    for (const view of this.views.values()) {
      if (view.isDeclared && !containers.has(/** @type {Element} */ (view.container))) {
        this.remove(view, false);
      }
    }
    for (const element of containers) {
      if (!this.views.has(element) && !this.#retired.has(element)) this.#declare(element);
    }
    // Made now, it is ready for the first click.
    if (elements.some((element) => hasAny(element, ["confetti"]))) this.#fieldForConfetti();
    this.pauseButtons.setElements(elements.filter(isPauseButton));

    /** @type {Map<Element | null, Element[]>} */
    const owned = new Map([...this.views.keys()].map((container) => [container, []]));
    for (const element of elements) owned.get(this.#ownerOf(element))?.push(element);
    for (const [container, view] of this.views) {
      const mine = owned.get(container) ?? [];
      view.bodies.setElements(mine.filter((element) => hasAny(element, BODY)));
      view.chapters.setElements(mine, view.options.element);
      view.motion.setElements(mine.filter((element) => this.#needsMechanics(element)));
    }
  }

  /** @param {Element} element */
  #needsMechanics(element) {
    if (hasAny(element, ["burst"])) this.watcher.reconsider(element);
    return hasAny(element, MOTION) && !readPlainBurst(element);
  }

  /** Confetti crosses the whole screen, so a page with no field of its own gets an empty one. */
  #fieldForConfetti() {
    let view = this.views.get(null);
    if (!view) {
      view = this.#add(null, { count: 0 });
      view.isForConfetti = true;
    }
    return view;
  }

  /**
   * A field that is only there for confetti gives way to one that is asked for.
   * @param {Element | null} container
   */
  #existing(container) {
    const view = this.views.get(container);
    if (view?.isForConfetti) this.remove(view, false);
    return this.views.get(container);
  }

  /** @param {Element[]} elements */
  #fieldsAmong(elements) {
    /** @type {Set<Element>} */
    const holders = new Set();
    for (const element of elements.filter((each) => namesForces(each) || hasAny(each, MOTION))) {
      /** @type {Element | null} */
      let node = element;
      for (; node && !holders.has(node); node = parentOf(node)) holders.add(node);
    }
    const fields = elements.filter((element) => {
      if (!hasAny(element, ["field"])) return false;
      if (this.views.get(element)?.isDeclared || isField(element, holders)) return true;
      this.watcher.reconsider(element);
      return false;
    });
    return new Set(fields);
  }

  /** @param {Element} element */
  #declare(element) {
    try {
      if (findContainer(element)) this.#add(element, {});
      else if (!this.#existing(null)) this.#add(null, {});
    } catch (error) {
      this.notices.warn(/** @type {Error} */ (error).message.replace("pyfield: ", ""), element);
    }
  }

  /** @param {Element} element */
  #ownerOf(element) {
    for (let node = /** @type {Element | null} */ (element); node; node = parentOf(node)) {
      if (this.views.has(node)) return node;
      if (this.#retired.has(node) && hasAny(node, ["field"])) return node;
    }
    return null;
  }

  /**
   * @param {Element | null} container
   * @param {Options} options
   */
  #add(container, options) {
    const view = new View(this, container, options, container ? undefined : this.#page?.tag);
    this.views.set(container, view);
    if (container) this.#retired.delete(container);
    this.#changed();
    view.open().catch((error) => {
      // A script hears of a failure from its own promise, and a restart is none.
      if (!this.#mounting.has(view) && error.name !== "AbortError") this.notices.raise(error);
    });
    return view;
  }

  /** @param {(view: View) => void} act */
  #each(act) {
    for (const view of this.views.values()) act(view);
  }

  #changed() {
    this.watcher.invalidate();
    this.loop.wakeSoon();
  }

  /** @param {number} id */
  #byId(id) {
    for (const view of this.views.values()) if (view.id === id) return view;
    return undefined;
  }
}
