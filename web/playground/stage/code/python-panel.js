// The Python editor: run, stop, and errors at their lines.

import { python } from "@codemirror/lang-python";
import { indentUnit } from "@codemirror/language";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { find } from "../../shell/dom.js";
import { folderAllowsFrames } from "../folder.js";
import { Editor } from "./editor.js";
import { offerExamples, offers } from "./offers.js";
import { Output } from "./output.js";
import { offerPackages } from "./packages.js";

/**
 * @import { StageState } from "../state.js"
 * @import { Preview } from "../preview.js"
 * @import { PythonError, Stats } from "../../../pyfield.js"
 */

// An import that the source does not show is fetched past the relay, which needs CORS headers.
// On a host without them, these two bring in the rest of the standard library and of numpy.
const FETCH_THE_REST = "import statistics as _, numpy.fft as _";
const LONGEST_RESULT = 2000;

export class PythonPanel {
  /** @type {string | null} the source that last ran to its end in this Python */
  ran = null;
  /** Whether any of the scene's Python has been started in this Python. */
  #isUsed = false;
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
        placeholder("Write a @force, or pick an example."),
      ],
    );
    state.on("scene", ({ before, travelled }) => {
      if (before.python === state.scene.python) return;
      this.#editor.show(state.scene.python, travelled);
      this.#editor.mark([]);
    });
    preview.on("output", ({ text, stream }) => this.#output.add(text.trimEnd(), stream));
    preview.on("restarted", () => this.#forget());
    find("#run").addEventListener("click", () => this.run());
    find("#stop").addEventListener("click", () => this.stop());
    offerExamples(state);
    offerPackages(state, () => this.#output.add("Run installs the package.", "info"));
  }

  async run() {
    if (this.#running) return;
    const source = this.#state.scene.python;
    this.#setRunning(true);
    this.#output.clear();
    this.#editor.mark([]);
    this.#setRan(null);
    try {
      const isFirst = !this.#isUsed;
      this.#isUsed = true;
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
      this.#output.add("Finished.", "info");
      for (const offer of offers(this.#state, this.#yours(), source))
        this.#output.add(offer, "offer");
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
    this.#isUsed = false;
    this.#setRan(null);
    await this.#preview.call("restart").catch(() => {}); // A second Stop overtakes the first.
  }

  /** The forces of one scene must not stand in for those of the next. */
  leaveScene() {
    this.#output.clear();
    if (this.#isUsed) this.stop();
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
    this.#isUsed = false;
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
}
