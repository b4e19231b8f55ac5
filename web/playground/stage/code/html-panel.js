// The HTML editor, with the selected element and the engine's warnings marked in it.

import { htmlLanguage, html as htmlSupport } from "@codemirror/lang-html";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { html, render } from "lit-html";
import { find } from "../../shell/dom.js";
import { catalogCompletions } from "./completions.js";
import { Editor } from "./editor.js";

/** @import { StageState } from "../state.js" @import { Diagnostic } from "@codemirror/lint" */

const SELECTED = Decoration.mark({ class: "cm-selected-element" });
const MOST_LISTED = 20;

/** @type {import("@codemirror/state").StateEffectType<import("@codemirror/view").DecorationSet>} */
const markSelected = StateEffect.define();
const selectedMark = StateField.define({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) =>
    effects.find((effect) => effect.is(markSelected))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** @param {StageState} state @returns {Diagnostic[]} */
function diagnose({ outline, problems }) {
  /** @param {number} from @param {number} to @param {string} message @returns {Diagnostic} */
  const note = (from, to, message) => ({ from, to, message, severity: "info" });
  const prefix = outline.loader?.attributes.get("data-prefix");
  return [
    ...(prefix ? [note(prefix.from, prefix.to, "The stage reads attributes with no prefix.")] : []),
    ...problems.flatMap(({ index, attribute = "", message }) => {
      const tag = index < 0 ? outline.optionHolder : outline.tags[index];
      const { from, to } = tag?.attributes.get(attribute) ?? { from: 0, to: 0 };
      return to ? [{ from, to, message, severity: /** @type {const} */ ("warning") }] : [];
    }),
    ...outline.scripts.map(({ from, tagEnd }) =>
      note(from, tagEnd, "Scripts do not run on the stage. They do in the exported page."),
    ),
  ];
}

/** @param {StageState} state */
export function createHtmlPanel(state) {
  const followCursor = EditorView.updateListener.of(({ transactions, state: { selection } }) => {
    const events = ["select", "input", "delete"];
    if (!transactions.some((one) => events.some((event) => one.isUserEvent(event)))) return;
    const { head } = selection.main;
    // After the edit itself has reached the outline.
    queueMicrotask(() => {
      const { shown, pieces } = state.outline;
      const tag =
        shown.find(({ from, tagEnd }) => from < head && head < tagEnd) ??
        pieces.findLast(({ from, to }) => from <= head && head <= to);
      if (tag && tag.index !== state.selected) state.set({ selected: tag.index });
    });
  });
  const editor = new Editor(
    find("#html-editor"),
    "HTML",
    state.scene.html,
    (text) => state.history.edit({ html: text }, "typing HTML"),
    [
      htmlSupport(),
      EditorView.lineWrapping,
      htmlLanguage.data.of({ autocomplete: catalogCompletions(() => state.catalog) }),
      selectedMark,
      followCursor,
    ],
  );

  state.on("scene", ({ travelled }) => editor.show(state.scene.html, travelled));
  state.on("view", () => {
    // A scene that is being opened asks for its view before its change has reached this editor.
    editor.show(state.scene.html);
    const { tag } = state;
    const marks = Decoration.set(tag ? [SELECTED.range(tag.from, tag.tagEnd)] : []);
    editor.view.dispatch({ effects: markSelected.of(marks) });
    const diagnostics = diagnose(state);
    editor.mark(diagnostics);
    const lines = diagnostics
      .slice(0, MOST_LISTED)
      .map(
        ({ from, message, severity }) =>
          html`<p class=${severity}>Line ${editor.view.state.doc.lineAt(from).number}: ${message}</p>`,
      );
    render(lines, find("#html-problems"));
  });
}
