// A CodeMirror editor whose text and history belong to the stage.

import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  syntaxHighlighting,
} from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { difference } from "../difference.js";

/** @import { Extension } from "@codemirror/state" */

const COLORS = HighlightStyle.define([
  { tag: [tags.keyword, tags.tagName, tags.meta], color: "var(--pink)" },
  { tag: [tags.string, tags.attributeValue], color: "var(--good)" },
  { tag: [tags.number, tags.bool, tags.unit, tags.color], color: "var(--warm)" },
  {
    tag: [tags.attributeName, tags.function(tags.variableName), tags.className],
    color: "var(--accent)",
  },
  { tag: tags.propertyName, color: "var(--violet)" },
  { tag: [tags.comment, tags.angleBracket], color: "var(--quiet)" },
]);

const fromStage = Annotation.define();

export class Editor {
  /**
   * @param {HTMLElement} parent @param {string} label @param {string} text
   * @param {(text: string) => void} onEdit @param {Extension[]} extensions
   */
  constructor(parent, label, text, onEdit, extensions) {
    this.view = new EditorView({
      parent,
      doc: text,
      extensions: [
        extensions,
        lineNumbers(),
        indentOnInput(),
        bracketMatching(),
        closeBrackets(),
        autocompletion({ icons: false }),
        syntaxHighlighting(COLORS),
        keymap.of([...closeBracketsKeymap, ...defaultKeymap, indentWithTab]),
        EditorView.contentAttributes.of({
          "aria-label": label,
          "aria-describedby": "editor-hint",
          tabindex: "0",
        }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          const isEcho = transactions.some((transaction) => transaction.annotation(fromStage));
          if (docChanged && !isEcho) onEdit(state.doc.toString());
        }),
      ],
    });
  }

  /** @param {string} text @param {boolean} [followWithCursor] */
  show(text, followWithCursor = false) {
    const before = this.view.state.doc.toString();
    if (before === text) return;
    const changes = difference(before, text);
    this.view.dispatch({
      changes,
      annotations: fromStage.of(true),
      selection: followWithCursor ? { anchor: changes.from + changes.insert.length } : undefined,
      scrollIntoView: followWithCursor,
    });
  }

  /** @param {import("@codemirror/lint").Diagnostic[]} diagnostics */
  mark(diagnostics) {
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }
}
