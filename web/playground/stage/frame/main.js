// The script of the sandboxed frame, in which the scene's HTML and Python run.

import { Arranger } from "./arranger.js";
import { Fields } from "./fields.js";
import { showPage } from "./page.js";
import { keyOf, PYTHON_FILE } from "./protocol.js";
import { loadRuntime } from "./runtime.js";
import { Warnings } from "./warnings.js";

/**
 * @import { Report } from "./protocol.js"
 * @import { Pyfield } from "../../../pyfield.js"
 * @import { Catalog } from "../../scenes/types.js"
 * @typedef {ReturnType<typeof createMethods>} Methods
 */

/** @param {Pyfield} pyfield @param {Report} report */
function createMethods(pyfield, report) {
  const fields = new Fields(pyfield);
  const warnings = new Warnings(report);
  const arranger = new Arranger(report);
  pyfield.on("progress", (progress) => report("progress", progress));
  pyfield.on("error", (error) => report("failed", error.message));
  pyfield.on("restart", ({ reason }) => report("restarted", reason));
  pyfield.on("warning", (warning) => warnings.add(warning));

  /** @param {string} html */
  function show(html) {
    showPage(html);
    fields.follow();
    warnings.review();
  }

  return {
    show,
    /** With new fields, from their first step. @param {string} html */
    async showAfresh(html) {
      fields.dropPage();
      document.body.replaceChildren();
      show(html);
      await fields.all();
    },
    /** @param {string} rules */
    setStyles(rules) {
      const sheet = /** @type {Element} */ (document.querySelector("style"));
      if (sheet.textContent !== rules) sheet.textContent = rules;
    },
    /** @param {ArrayBuffer} bytes */
    addFont(bytes) {
      document.fonts.add(new FontFace("Inter", bytes, { weight: "100 900" }));
    },
    select: arranger.select.bind(arranger),
    nudge: arranger.nudge.bind(arranger),
    setPaused: fields.setPaused.bind(fields),
    async step() {
      for (const field of await fields.all()) await field.step();
    },
    /** A chapter is read only once it is in view. */
    async asksForPython() {
      for (const part of document.querySelectorAll("body, [data-chapter], [data-formation]")) {
        part.scrollIntoView({ block: "center", behavior: "instant" });
        for (const field of await fields.all()) await field.step();
      }
      return (await (await fields.first()).stats()).python !== "absent";
    },
    stats: async () => (await fields.first()).stats(),
    /** @returns {Promise<Catalog>} */
    catalog: async () => (await fields.first()).runPython("__import__('pyfield').describe()"),
    /** @param {string} source @returns {Promise<unknown>} */
    async run(source) {
      const field = await fields.first();
      try {
        return await field.runPython(source, {
          filename: PYTHON_FILE,
          onOutput: (text, stream) => report("output", { text, stream }),
        });
      } finally {
        warnings.reconsider();
      }
    },
    restart: () => pyfield.restart(),
  };
}

/** @param {MessageEvent<{ folder: string, runtime: "eager" | "lazy" }>} event */
async function connect({ data, ports: [stage, files] }) {
  /** @type {Report} */
  const report = (kind, detail) => stage.postMessage({ kind, detail });
  /** @param {KeyboardEvent} event */
  function press(event) {
    if (/** @type {Element} */ (event.target).matches(":read-write, input, select")) return;
    if (event.key.startsWith("Arrow") && document.querySelector("[stage-arranging]"))
      event.preventDefault();
    report("key", keyOf(event));
  }
  // Captured, or in Arrange an arrow would also move an element that can be dragged.
  addEventListener("keydown", press, { capture: true });
  try {
    const pyfield = await loadRuntime(files, data.folder, data.runtime);
    Object.assign(window, { pyfield }); // for the browser's console, as on any page
    /** @type {Record<string, (...args: any[]) => unknown>} */
    const methods = createMethods(pyfield, report);
    stage.onmessage = async ({ data: { call, method, args } }) => {
      try {
        stage.postMessage({ call, result: await methods[method](...args) });
      } catch (error) {
        const { name, message, line, traceback } = /** @type {any} */ (error);
        stage.postMessage({ call, error: { name, message, line, traceback } });
      }
    };
  } catch (error) {
    report("failed", `pyfield could not load: ${/** @type {Error} */ (error).message}.`);
  }
}

addEventListener("message", function listen(event) {
  if (event.source !== parent) return;
  removeEventListener("message", listen);
  connect(event);
});
parent.postMessage("listening", "*");
