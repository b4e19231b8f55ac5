// The Python editor: run, stop, and errors at their lines.

import { python } from "@codemirror/lang-python";
import { indentUnit } from "@codemirror/language";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { html, nothing, render } from "lit-html";
import { find } from "../../shell/dom.js";
import { menu } from "../controls/inputs.js";
import { folderAllowsFrames } from "../folder.js";
import { PYTHON_FILE } from "../frame/protocol.js";
import { attribute, words } from "../outline.js";
import { LAWS } from "../starters.js";
import { Editor } from "./editor.js";
import { Output } from "./output.js";
import { withPackage } from "./packages.js";

/**
 * @import { StageState } from "../state.js"
 * @import { Preview } from "../preview.js"
 * @import { PythonError, Stats } from "../../../pyfield.js"
 */

// An import that the source does not show is fetched past the relay, which needs CORS headers.
const FETCH_THE_REST = "__import__('sys')\nif False:\n    import statistics, numpy.fft";
const LONGEST_RESULT = 2000;

export class PythonPanel {
  /** @type {string | null} the source that last ran to its end in this Python */
  ran = null;
  /** Whether any of the scene's Python has been started in this Python. */
  isUsed = false;
  #output = new Output(find("#python-output"));
  /** @type {Map<string, string>} how each of the user's forces was last said to run */
  #paths = new Map();
  #running = false;
  #state;
  #preview;
  #editor;
  #onRun;

  /** @param {StageState} state @param {Preview} preview @param {() => void} onRun after `ran` changes */
  constructor(state, preview, onRun) {
    this.#state = state;
    this.#preview = preview;
    this.#onRun = onRun;
    this.#editor = new Editor(
      find("#python-editor"),
      "Python",
      state.scene.python,
      (text) => state.history.edit({ python: text }, "typing Python"),
      [
        keymap.of([{ key: "Mod-Enter", run: () => Boolean(this.run()) }]),
        python(),
        indentUnit.of("    "),
        placeholder("Write a @force here, or start from an example."),
      ],
    );
    state.on("scene", ({ before, travelled }) => {
      if (before.python === state.scene.python) return;
      this.#editor.show(state.scene.python, travelled);
      this.#editor.mark([]);
    });
    preview.on("output", ({ text, stream }) => {
      // A law's fault also comes with the figures, and there it is never left out as a repeat.
      if (!text.includes(`File "${PYTHON_FILE}"`) || this.#running)
        this.#output.add(text.trimEnd(), stream);
    });
    preview.on("restarted", () => this.#forget());
    find("#run").addEventListener("click", () => this.run());
    find("#stop").addEventListener("click", () => this.stop());
    this.#offerExamples();
    this.#offerPackages();
  }

  async run() {
    if (this.#running) return;
    const source = this.#state.scene.python;
    this.#setRunning(true);
    this.#output.clear();
    this.#editor.mark([]);
    this.#setRan(null);
    try {
      const isFirst = !this.isUsed;
      this.isUsed = true;
      if (isFirst && !(await folderAllowsFrames())) await this.#preview.call("run", FETCH_THE_REST);
      const result = await this.#preview.call("run", source);
      if (result !== undefined && result !== null) {
        this.#output.add(
          JSON.stringify(result, (_, v) => (typeof v === "bigint" ? `${v}` : v)).slice(
            0,
            LONGEST_RESULT,
          ),
        );
      }
      this.#state.set({ catalog: await this.#preview.call("catalog") });
      this.#announce(source);
      this.#setRan(source);
    } catch (caught) {
      const error = /** @type {PythonError | Error} */ (caught);
      if (error.name !== "AbortError")
        this.#fail(error.message, "line" in error ? error.line : undefined);
    } finally {
      this.#paths.clear();
      this.#setRunning(false);
    }
  }

  /** Ends whatever Python is doing, and forgets the forces that it declared. */
  async stop() {
    this.isUsed = false;
    this.#setRan(null);
    await this.#preview.call("restart").catch(() => {}); // A second Stop overtakes the first.
  }

  /** Say how the user's forces run, whenever that changes. @param {Stats} stats */
  follow({ kernels }) {
    if (this.#running) return;
    for (const { name } of this.#yours()) {
      const { path, reason } = kernels[name] ?? {};
      if (!path || this.#paths.get(name) === path) continue;
      this.#paths.set(name, path);
      if (path === "kernel") this.#output.add(`${name} runs as a WebAssembly SIMD kernel.`, "good");
      else if (path === "numpy") this.#output.add(`${name} runs in numpy: ${reason}`, "info");
      else this.#fail(`${name} is off. ${reason}`, Number(/line (\d+)/.exec(reason)?.[1]));
    }
  }

  #yours() {
    return this.#state.catalog?.forces.filter(({ group }) => group === "Yours") ?? [];
  }

  /** @param {string} source */
  #announce(source) {
    const state = this.#state;
    /** @param {string} name */
    const isOnStage = (name) =>
      state.outline.tags.some((tag) => words(attribute(tag, "data-body")).includes(name));
    this.#output.add("Finished.", "info");
    for (const { name, example } of this.#yours()) {
      if (isOnStage(name) || !source.toLowerCase().includes(name)) continue;
      /** @param {Event} event */
      const add = (event) => {
        /** @type {HTMLButtonElement} */ (event.currentTarget).disabled = true;
        state.add("card", name, example[example.length - 1]);
      };
      this.#output.add(
        html`<button class="button primary" type="button" @click=${add}><i class="icon plus"></i>Put ${name} on the stage</button>`,
        "offer",
      );
    }
  }

  /** @param {string} message @param {number} [line] */
  #fail(message, line) {
    this.#output.add(message, "stderr");
    const { view } = this.#editor;
    if (!line || line > view.state.doc.lines) return;
    const { from, to, text } = view.state.doc.line(line);
    this.#editor.mark([
      { from: from + Math.max(0, text.search(/\S/)), to, message, severity: "error" },
    ]);
    view.dispatch({ effects: EditorView.scrollIntoView(from) });
  }

  async #forget() {
    this.isUsed = false;
    this.#setRan(null);
    this.#output.add("Python has started afresh. Run brings your forces back.", "info");
    const catalog = await this.#preview.call("catalog").catch(() => this.#state.catalog);
    this.#state.set({ catalog });
  }

  /** @param {string | null} source */
  #setRan(source) {
    this.ran = source;
    this.#onRun();
  }

  /** @param {boolean} running */
  #setRunning(running) {
    this.#running = running;
    find("#run").ariaDisabled = String(running);
    find("#running").hidden = !running;
  }

  #offerExamples() {
    const examples = Object.entries(LAWS).map(([name, source]) => ({
      name,
      summary: source.split('"""')[1],
    }));
    const open = (/** @type {string} */ name) => this.#state.history.edit({ python: LAWS[name] });
    render(
      menu("Example", new Map([["Replace the Python with", examples]]), open),
      find("#python-examples"),
    );
  }

  #offerPackages() {
    const form = /** @type {HTMLFormElement} */ (find("#package-form"));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const input = /** @type {HTMLInputElement} */ (find("input", form));
      try {
        this.#state.history.edit({ python: withPackage(this.#state.scene.python, input.value) });
      } catch (error) {
        return void render(/** @type {Error} */ (error).message, find(".error-text", form));
      }
      render(nothing, find(".error-text", form));
      form.reset();
      form.hidePopover();
      this.#output.add("Run installs the package.", "info");
    });
  }
}
