// The fields of one page, and which of them owns each element.

import { launch } from "../api/launchers.js";
import { PauseButtons } from "../api/pause-buttons.js";
import { parentOf } from "../dom/tree.js";
import { readPlainBurst } from "../observe/bursts.js";
import { CHAPTER } from "../observe/chapters.js";
import { Input } from "../observe/input.js";
import { attribute, setPrefix } from "../observe/markup.js";
import {
  BODY,
  findContainer,
  hasAny,
  isField,
  isPauseButton,
  MOTION,
  namesForces,
} from "../observe/roles.js";
import { Watcher } from "../observe/watcher.js";
import { loadConfetti } from "./confetti.js";
import { Field } from "./field.js";
import { Loop } from "./loop.js";
import { Runtime } from "./runtime.js";

/** @import { Connect, Options } from "../protocol.js" */

const FEW_FIELDS = 4;

/** @type {Promise<typeof import("../api/handle.js")> | undefined} */
let handle;
const loadHandle = () => (handle ??= import("../api/handle.js"));

export class Site {
  /** @type {Map<Element | null, Field>} by container; null is the page */
  #fields = new Map();
  /** @type {WeakSet<Element>} data-field elements whose field a script has destroyed */
  #retired = new WeakSet();
  /** @type {WeakMap<Field, object>} the newest mount that still waits for its field */
  #mounting = new WeakMap();
  /** @type {Field | undefined} */
  #firstPageField;
  /** @type {Promise<import("../../effects/marked.js").Marked> | undefined} */
  #marking;
  #page;
  #notices;
  #host;

  /**
   * @param {import("../api/global.js").Setup} setup
   * @param {import("../api/notices.js").Notices} notices
   * @param {ReturnType<Connect> | null} early
   */
  constructor(setup, notices, early) {
    this.#page = setup.page;
    this.#notices = notices;
    /** @type {import("../ports.js").Warn} */
    const warn = (message, element) => notices.warn(message, element);
    try {
      setPrefix(setup.prefix ?? "");
    } catch (error) {
      warn(/** @type {Error} */ (error).message, this.#page?.tag);
    }
    if (!/^\s*(eager|lazy|)\s*$/i.test(setup.runtime ?? "")) {
      warn(`data-runtime="${setup.runtime}": use eager or lazy`, this.#page?.tag);
    }
    const fields = () => [...this.#fields.values()];
    const reconcile = () => this.#reconcile();
    /** @type {Runtime} */
    const runtime = new Runtime(setup, notices, early, {
      fields,
      frameDone: () => loop.frameDone(),
      reopen: () => Promise.all(fields().map((field) => this.#open(field))),
    });
    const loop = new Loop({ runtime, fields, reconcile });
    const pause = new PauseButtons(fields, loop.wake);
    const names = ["field", "pause", "confetti", "assemble", ...BODY, ...MOTION, ...CHAPTER];
    const watcher = new Watcher(names.map(attribute), (change, element) => {
      for (const field of this.#fields.values()) {
        field.follow(change, element);
        const isOrphan = field.isForConfetti && field.container?.isConnected === false;
        if (change === "removed" && isOrphan) this.#remove(field);
      }
      if (change !== "changed") return;
      pause.show();
      loop.wakeSoon();
    });
    /** @param {string} type */
    const notice = (type) => fields().map((field) => field.notice(type));
    const input = new Input((event) => {
      notice(event.type);
      if (!(event instanceof MouseEvent) || event.type !== "click") return;
      pause.click(event);
      launch(event, {
        fieldOf: (element) => this.#fields.get(this.#ownerOf(element)),
        confetti: (options) => this.confettiIn(null).throw(options, true),
        warn,
      });
      for (const field of fields()) if (field.takesClicks) field.updates.click(event);
    });
    this.#host = { runtime, loop, watcher, pause, input, warn, reconcile };

    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", loop.wake);
    document.addEventListener("visibilitychange", ({ type }) => notice(type) && loop.wake());
    addEventListener("resize", loop.wake, { passive: true });
    addEventListener("transitionend", loop.wakeSoon, { passive: true });

    if (this.#page && !this.#page.onRequest) this.#firstPageField = this.#add(null, {});
    reconcile();
  }

  async ready() {
    if (!this.#page) {
      this.#sendModule();
      await this.#host.runtime.link.up;
      return null;
    }
    this.#firstPageField ??= this.#existing(null) ?? this.#add(null, {});
    const field = this.#firstPageField;
    const [{ createHandle }] = await Promise.all([loadHandle(), field.whenOpen()]);
    return createHandle(field, () => this.#remove(field, true));
  }

  /** @param {unknown} target @param {Options} options */
  async mount(target, options) {
    const container = findContainer(target);
    this.#reconcile();
    const existing = this.#existing(container);
    const field = existing ?? this.#add(container, options);
    // React's strict mode mounts, cleans up and mounts again before the first mount is done.
    // The first handle's destroy must not take the field from the second.
    const ticket = {};
    this.#mounting.set(field, ticket);
    const [{ createHandle }] = await Promise.all([loadHandle(), field.whenOpen()]).catch(
      (error) => {
        if (!existing) this.#remove(field);
        throw error;
      },
    );
    const isNewest = this.#mounting.get(field) === ticket;
    if (existing && Object.keys(options).length) await field.set(options);
    return createHandle(field, () => void (isNewest && this.#remove(field, true)));
  }

  /** @param {HTMLElement | null} canvas null for the screen; either gets an empty field if need be */
  confettiIn(canvas) {
    if (canvas !== null && !(canvas instanceof HTMLElement)) {
      throw new TypeError("pyfield: confetti.create needs a <canvas> element.");
    }
    return this.#fieldIn(canvas).confetti;
  }

  /** They are seen over the whole page, so they belong to its field. */
  effects() {
    return this.#fieldIn(null).effects();
  }

  /** @param {HTMLElement | null} canvas */
  #fieldIn(canvas) {
    const field = this.#fields.get(canvas);
    return field ?? Object.assign(this.#add(canvas, { count: 0 }), { isForConfetti: true });
  }

  /** @param {Element[]} elements */
  #followMarked(elements) {
    const marked = elements.filter((element) => hasAny(element, ["assemble", "spoiler"]));
    if (!marked.length && !this.#marking) return;
    /** @param {Element} element */
    const isDrawn = (element) => {
      const field = this.#fields.get(this.#ownerOf(element));
      return Boolean(field?.isMoving && !field.isForConfetti);
    };
    const effects = () => this.effects();
    this.#marking ??= import("../../effects/marked.js").then(
      ({ Marked }) =>
        new Marked({ effects, isDrawn, prefix: attribute(""), warn: this.#host.warn }),
    );
    this.#marking.then(
      (marking) => marking.setElements(marked),
      () => {},
    );
  }

  /** @param {HTMLElement | null} canvas */
  clearConfetti(canvas) {
    return this.#fields.get(canvas)?.confetti.clear();
  }

  restart() {
    return this.#host.runtime.restart("Python was restarted.");
  }

  /** The user's module sees the page's field. */
  #sendModule() {
    this.#host.runtime.sendModule(this.#fields.get(null)?.id ?? 0);
  }

  /** Bring fields and their bodies in line with the document. */
  #reconcile() {
    const elements = this.#host.watcher.take();
    if (!elements) return;
    const containers = this.#fieldsAmong(elements);
    for (const [container, field] of this.#fields) {
      if (container && field.isDeclared && !containers.has(container)) this.#remove(field);
    }
    for (const element of containers) {
      if (!this.#fields.has(element) && !this.#retired.has(element)) this.#declare(element);
    }
    const hasConfetti = elements.some((element) => hasAny(element, ["confetti"]));
    // Made and fetched now, they are ready for the first click.
    if (hasConfetti && this.confettiIn(null)) loadConfetti().catch(() => {});
    this.#followMarked(elements);
    this.#host.pause.setElements(elements.filter(isPauseButton));

    /** @type {Map<Element | null, Element[]>} */
    const owned = new Map([...this.#fields.keys()].map((container) => [container, []]));
    for (const element of elements) owned.get(this.#ownerOf(element))?.push(element);
    for (const [container, field] of this.#fields) {
      const mine = owned.get(container) ?? [];
      field.bodies.setElements(mine.filter((element) => hasAny(element, BODY)));
      field.chapters.setElements(mine, field.options.element);
      field.motion.setElements(mine.filter((element) => this.#needsMechanics(element)));
      field.hasEffects = (hasConfetti && !container) || mine.some((each) => hasAny(each, MOTION));
    }
  }

  /** @param {Element} element */
  #needsMechanics(element) {
    if (hasAny(element, ["burst"])) this.#host.watcher.reconsider(element);
    return hasAny(element, MOTION) && !readPlainBurst(element);
  }

  /** @param {Element | null} container a field for confetti alone gives way to one that is asked for */
  #existing(container) {
    const field = this.#fields.get(container);
    if (field?.isForConfetti) this.#remove(field);
    return this.#fields.get(container);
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
      if (this.#fields.get(element)?.isDeclared || isField(element, holders)) return true;
      this.#host.watcher.reconsider(element);
      return false;
    });
    return new Set(fields);
  }

  /** @param {Element} element */
  #declare(element) {
    try {
      const container = findContainer(element);
      if (!this.#existing(container)) this.#add(container, {});
    } catch (error) {
      this.#host.warn(/** @type {Error} */ (error).message.replace("pyfield: ", ""), element);
    }
  }

  /** @param {Element} element */
  #ownerOf(element) {
    for (let node = /** @type {Element | null} */ (element); node; node = parentOf(node)) {
      if (this.#fields.has(node)) return node;
      if (this.#retired.has(node) && hasAny(node, ["field"])) return node;
    }
    return null;
  }

  /** @type {(container: HTMLElement | null, options: Options) => Field} */
  #add(container, options) {
    const field = new Field(
      this.#host,
      container,
      options,
      container ? undefined : this.#page?.tag,
    );
    this.#fields.set(container, field);
    if (container) this.#retired.delete(container);
    this.#changed();
    this.#open(field).catch((error) => {
      // A script hears of a failure from its own promise, and a restart is none.
      if (!this.#mounting.has(field) && error.name !== "AbortError") this.#notices.raise(error);
    });
    return field;
  }

  /** @param {Field} field */
  #open(field) {
    const opened = field.open(this.#fields.size > FEW_FIELDS);
    this.#sendModule();
    return opened;
  }

  /** @param {Field} field @param {boolean} [retire] keep a data-field element from getting another */
  #remove(field, retire) {
    if (this.#fields.get(field.container) !== field) return;
    this.#fields.delete(field.container);
    const declarer = field.container ?? field.options.element;
    if (retire && declarer && hasAny(declarer, ["field"])) this.#retired.add(declarer);
    field.close();
    this.#changed();
  }

  #changed() {
    this.#host.watcher.invalidate();
    this.#host.loop.wakeSoon();
  }
}
