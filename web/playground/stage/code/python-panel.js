// The Python editor: run, stop, and errors at their lines.

import { catalog } from "playground:build";
import { python } from "@codemirror/lang-python";
import { indentUnit } from "@codemirror/language";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { find } from "../../shell/dom.js";
import { folderAllowsFrames } from "../folder.js";
import { declares } from "../forces.js";
import { Editor } from "./editor.js";
import { offerExamples, offers } from "./offers.js";
import { Output } from "./output.js";
import { offerPackages } from "./packages.js";
import { namesIn } from "./python-names.js";

/**
 * @import { StageState } from "../state.js"
 * @import { Preview } from "../preview.js"
 * @import { PythonError, Stats } from "../../../pyfield.js"
 */

// An import that the source does not show is fetched past the relay, which needs CORS headers.
// On a host without them, these two bring in the rest of the standard library and of numpy.
const FETCH_THE_REST = "import statistics as _, numpy.fft as _";
// Through these, a text changes the running field.
const HANDLES = ["field", "mechanics", "mount"];
const LONGEST_RESULT = 2000;

export class PythonPanel {
  /** The last text that was started in this Python, if any was. @type {string | undefined} */
  #started;
  #isQuiet = false;
  #output = new Output(find("#python-output"));
  /** @type {Map<string, string>} how each of the user's forces was last said to run */
  #paths = new Map();
  #state;
  #preview;
  #editor;
  #onRun;

  /** @param {StageState} state @param {Preview} preview @param {(source: string) => void} onRun told what has run, or "" at Stop */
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
        placeholder("Write a @force, or pick an example."),
      ],
    );
    state.on("scene", ({ before, travelled }) => {
      if (before.python === state.scene.python) return;
      this.#editor.show(state.scene.python, travelled);
      this.#editor.mark([]);
    });
    state.on("view", () => {
      const { running, ran, scene } = state;
      find("#run").ariaDisabled = String(running);
      find("#running").hidden = !running;
      find("#edited").hidden = running || !ran || ran === scene.python;
    });
    preview.on("output", ({ text, stream }) => {
      if (!this.#isQuiet) this.#output.add(text.trimEnd(), stream);
    });
    preview.on("restarted", () => this.#forget());
    find("#run").addEventListener("click", () => this.run());
    find("#stop").addEventListener("click", () => this.stop());
    offerExamples(state);
    offerPackages(state, () => this.#output.add("Run installs the package.", "info"));
  }

  /** @returns {Promise<boolean>} whether it ran to its end */
  async run(source = this.#state.scene.python) {
    const state = this.#state;
    if (state.running) return false;
    const { ran } = state;
    state.set({ running: true });
    this.#output.clear();
    this.#editor.mark([]);
    try {
      this.#showResult(await this.#apply(source));
      this.#onRun(source);
      this.#output.add("Finished.", "info");
      for (const offer of offers(state, this.#yours())) this.#output.add(offer, "offer");
      return true;
    } catch (caught) {
      const error = /** @type {PythonError | Error} */ (caught);
      if (error.name === "AbortError") return false;
      this.#fail(error.message, source, "line" in error ? error.line : undefined);
      // Half a text is no scene that a link or an export could give, so the last whole one returns.
      this.#isQuiet = true;
      await this.#apply(ran === source ? "" : ran).catch(() => {});
      this.#isQuiet = false;
      return false;
    } finally {
      this.#paths.clear();
      state.set({ running: false });
    }
  }

  /** Make the stage what this text makes of a fresh page. @param {string} source */
  async #apply(source) {
    const [state, preview] = [this.#state, this.#preview];
    const { draft } = state.scene;
    const [before, now] = [this.#started ?? "", source].map(namesIn);
    const looks = state.catalog.looks.filter(
      ({ name }) => !catalog.looks.some((own) => own.name === name),
    );
    // What the text no longer declares would work here, and nowhere else.
    if (
      [...this.#yours(), ...looks].some(({ name }) => !declares(source, name)) ||
      [...before.bound].some((name) => now.used.has(name) && !now.bound.has(name))
    ) {
      await this.#restart();
    }
    if (HANDLES.some((name) => before.used.has(name))) await preview.showAfresh(state.outline);
    const isFirst = this.#started === undefined;
    this.#started = source;
    if (isFirst && !(await folderAllowsFrames())) await preview.call("run", FETCH_THE_REST);
    if (draft !== state.scene.draft) throw new DOMException("Another scene is open.", "AbortError");
    try {
      const result = await preview.call("run", source);
      state.set({ ran: source });
      return result;
    } finally {
      if (this.#started !== undefined) state.set({ catalog: await preview.call("catalog") });
    }
  }

  /** Ends whatever Python is doing, and forgets the forces that it declared. */
  async stop() {
    this.#onRun("");
    await this.#restart();
    this.#output.add("Python has started afresh. Run brings your forces back.", "info");
  }

  /** The forces of one scene must not stand in for those of the next. */
  async leaveScene() {
    this.#output.clear();
    if (this.#started !== undefined) await this.#restart();
  }

  /** Say how the user's forces run, whenever that changes. @param {Stats} stats */
  follow({ kernels }) {
    const { running, ran } = this.#state;
    if (running) return;
    for (const { name } of this.#yours()) {
      const { path, reason } = kernels[name] ?? {};
      if (!path || this.#paths.get(name) === path) continue;
      this.#paths.set(name, path);
      if (path === "kernel") this.#output.add(`${name} runs as a WebAssembly SIMD kernel.`, "good");
      else if (path === "numpy") this.#output.add(`${name} runs in numpy: ${reason}`, "info");
      else this.#fail(`${name} is off. ${reason}`, ran, Number(/line (\d+)/.exec(reason)?.[1]));
    }
  }

  #yours() {
    return this.#state.catalog.forces.filter(({ group }) => group === "Yours");
  }

  /** @param {unknown} result */
  #showResult(result) {
    if (result === undefined || result === null) return;
    const text = JSON.stringify(result, (_, v) => (typeof v === "bigint" ? `${v}` : v));
    this.#output.add(text.slice(0, LONGEST_RESULT));
  }

  /** @param {string} message @param {string} source the text that the line is of @param {number} [line] */
  #fail(message, source, line) {
    this.#output.add(message, "stderr");
    const { view } = this.#editor;
    if (!line || line > view.state.doc.lines || source !== this.#state.scene.python) return;
    const { from, to, text } = view.state.doc.line(line);
    this.#editor.mark([
      { from: from + Math.max(0, text.search(/\S/)), to, message, severity: "error" },
    ]);
    view.dispatch({ effects: EditorView.scrollIntoView(from) });
  }

  async #restart() {
    this.#forget();
    await this.#preview.call("restart").catch(() => {}); // A second restart overtakes the first.
  }

  #forget() {
    this.#started = undefined;
    this.#state.set({ ran: "", catalog });
  }
}
