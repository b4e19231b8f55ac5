// The user's own Python: the tag's `data-python` module, and the programs of `runPython`.

import { readSource } from "../runtime/source.js";

/**
 * @import { Module, Outcome, Reply, Request, Update } from "../page/protocol.js"
 * @import { Sources } from "./loader/program.js"
 * @import { Python } from "./python.js"
 * @import { Field } from "./session.js"
 */

const LONGEST_WAIT_FOR_MODULE_MS = 5000;

/** @param {string} path */
const fileName = (path) => path.replace(/[?#].*/, "").replace(/.*\//, "");
/** @type {(a: string, b: string) => boolean} */
const sameText = (a, b) => a.replaceAll("\r\n", "\n") === b.replaceAll("\r\n", "\n");

export class Programs {
  /** Whether the user's Python has run or is about to, so that only Python knows the forces. */
  needPython = false;
  /** @type {Promise<boolean> | undefined} */
  #isFresh;
  /** @type {Promise<Module | undefined>} */
  #module = Promise.resolve(undefined);
  /** @type {(module: Module | undefined) => void} */
  #arrive = () => {};
  #isExpecting = false;
  #pageField = 0;
  /** @type {Promise<void> | undefined} */
  #moduleRan;
  #python;
  #fields;
  #baked;
  #send;

  /**
   * @param {Python} python
   * @param {Map<number, Field>} fields
   * @param {Sources | null | undefined} baked
   * @param {(reply: Reply) => void} send
   */
  constructor(python, fields, baked, send) {
    this.#python = python;
    this.#fields = fields;
    this.#baked = baked;
    this.#send = send;
    this.needPython = baked?.complete === false;
  }

  /** Whether a field on precompiled kernels lacks something that the user's Python will give it. */
  get isWaiting() {
    return this.needPython || this.#isExpecting;
  }

  /** Resolves to whether the precompiled kernels can be trusted, once that is known. */
  get isBakeFresh() {
    this.#isFresh ??= this.#checkBake();
    return this.#isFresh;
  }

  /** The page is fetching a `data-python` file. */
  expectModule() {
    this.#isExpecting = true;
    this.#module = new Promise((resolve) => (this.#arrive = resolve));
    this.#module.then(async (module) => {
      const isFresh = await this.isBakeFresh;
      this.#isExpecting = false;
      if (module && !(isFresh && this.#isBaked(module))) this.#handOver();
    });
  }

  /** @param {number} field the page's own, or 0 @param {Module | undefined} module */
  takeModule(field, module) {
    this.#pageField = field;
    this.#arrive(module);
  }

  /** A field's options may name what the module declares, unless the module needs that field. @param {number} field */
  async beforeOpening(field) {
    await this.#module;
    if (field !== this.#pageField) await this.runModule();
  }

  /** Run the baked source and the `data-python` file, once. Python must be up. */
  runModule() {
    this.#moduleRan ??= this.#module.then(async (module) => {
      if (this.#python.failure) return;
      await this.isBakeFresh;
      const files = this.#baked?.files;
      if (files && !this.#isBaked(module)) {
        const url = this.#baked?.url ?? location.href;
        await this.#runFile({ path: files[0][0], source: files[0][1], url }, files);
      }
      if (module) await this.#runFile(module, this.#isBaked(module) ? files : []);
    });
    return this.#moduleRan;
  }

  /**
   * Calls keep their order, so later ones wait until this program has started. Frames go on.
   * @param {Request & { type: "call" }} request
   * @param {string[]} args the source and its file name
   * @param {Update} update
   * @returns {Promise<Outcome>}
   */
  async run({ call, program }, [source, filename], update) {
    const python = this.#python;
    const field = this.#fields.get(update.field);
    const told = field?.player.tell(update);
    const start = async () => {
      this.#send({ type: "reports", reports: (await told) ?? [] });
      await this.#handOver();
      if (python.failure) return { running: { answer: { error: python.failure } } };
      await python.ask({ prepare: source });
      const running = python.ask({
        run: { ...program, call, field: update.field, source, filename },
      });
      return { running };
    };
    const { answer } = await (await (field ? field.line.join(start) : start())).running;
    return {
      result: answer.result,
      error: answer.error,
      reports: await this.#show(answer.changed, field),
    };
  }

  /** Every field goes to Python, as a program may declare a force that any of them names. */
  async #handOver() {
    this.needPython = true;
    await this.#python.want();
    await this.runModule();
    await Promise.all([...this.#fields.values()].map(({ engine }) => engine.takeOver()));
  }

  /** @param {boolean} changed @param {Field | undefined} field */
  async #show(changed, field) {
    if (!field || this.#python.failure || !this.#fields.has(field.player.id)) return [];
    return changed
      ? field.player.repaint()
      : field.player.tell({ field: field.player.id, keeps: true });
  }

  /** @param {Module | undefined} module @returns {module is Module} */
  #isBaked(module) {
    return module !== undefined && fileName(module.path) === this.#baked?.files[0][0];
  }

  /** Compare the baked files with the server's, which replace them. One that is not there is trusted. */
  async #checkBake() {
    const baked = this.#baked;
    const module = baked ? await this.#module : undefined;
    const url = this.#isBaked(module) ? module.url : baked?.url;
    if (!baked || !url) return true;
    const signal = AbortSignal.timeout(LONGEST_WAIT_FOR_MODULE_MS);
    const served = baked.files.map(async ([name, text], index) => {
      if (!index && this.#isBaked(module)) return module.source;
      const address = index ? new URL(encodeURI(name), url) : url;
      const fetching = fetch(address, { signal, cache: "no-cache" });
      return (
        (await fetching.then((response) => readSource(response, name)).catch(() => {})) ?? text
      );
    });
    const texts = await Promise.all(served);
    const changed = baked.files.find(([, text], index) => !sameText(text, texts[index]));
    if (!changed) return true;
    const message =
      `${changed[0]} has changed since it was baked, so the field waits for Python. ` +
      `Run "pyfield bundle --bake ${baked.files[0][0]}" again.`;
    this.#send({ type: "warning", message });
    baked.files = baked.files.map(([name], index) => [name, texts[index]]);
    return false;
  }

  /** A fault in it is a warning. @param {Module} module @param {string[][]} [files] beside it */
  async #runFile({ path, source, url }, files = []) {
    /** @param {string} text */
    const warn = (text) =>
      this.#send({ type: "warning", message: `data-python="${path}" ${text}` });
    const field = this.#pageField;
    // It sees the page's field, before that has bodies.
    await this.#fields.get(field)?.engine.open();
    const run = { field, source, filename: path, base: url, isModule: true, files };
    const running = this.#python.ask({ prepare: source }).then(() => this.#python.ask({ run }));
    const slow = `is still running after five seconds, so the field goes on without waiting for it. Start work that never ends with asyncio.create_task().`;
    await new Promise((resolve) => {
      const timer = setTimeout(() => resolve(warn(slow)), LONGEST_WAIT_FOR_MODULE_MS);
      running.then(({ answer: { error } }) => {
        clearTimeout(timer);
        resolve(error && warn(`failed: ${error.message}`));
      });
    });
  }
}
