// The sandboxed frame that shows the scene, as the stage sees it.

import fontUrl from "@fontsource-variable/inter/files/inter-latin-opsz-normal.woff2";
import { FOLDER } from "../scenes/archive.js";
import { sceneStyles } from "../scenes/styles.js";
import { currentTheme, onThemeChange } from "../shell/theme.js";
import { serveFile } from "./folder.js";
import arrangerStyles from "./frame/arranger.css" with { type: "text" };
import frameScript from "./frame/main.js?bundled";

/**
 * @import { Methods } from "./frame/main.js"
 * @import { Outline } from "./outline.js"
 * @import { Reports } from "./frame/protocol.js"
 */

// No inline handlers: the scene's markup cannot start its own Python.
const POLICY = "script-src data: blob: 'wasm-unsafe-eval'; frame-src 'none'; object-src 'none'";

// The frame's page is no file, because a file could be opened outside the sandbox.
const framePage = () => `<!doctype html>
<html lang="en">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>The scene</title>
<style>${sceneStyles("", currentTheme())}</style>
<style>${arrangerStyles} html:has(.piece) { overflow-x: hidden; }</style>
<script type="module" src="data:text/javascript,${encodeURIComponent(frameScript)}"></script>
<body>`;

export class Preview {
  #calls = new MessageChannel();
  #lastCall = 0;
  /** @type {Map<number, { resolve: (result: any) => void, reject: (error: Error) => void }>} */
  #pending = new Map();
  #reports = new EventTarget();
  #html = "";

  /** @param {HTMLElement} box @param {"eager" | "lazy"} runtime when Python loads */
  constructor(box, runtime = "eager") {
    const files = new MessageChannel();
    files.port1.onmessage = serveFile;
    this.#calls.port1.onmessage = ({ data }) => this.#receive(data);

    const frame = document.createElement("iframe");
    frame.title = "The scene";
    frame.sandbox.add("allow-scripts");
    frame.srcdoc = framePage();
    // The frame says when it listens. In WebKit, its load event can come before its script has run.
    const connected = new AbortController();
    /** @param {MessageEvent} event */
    const connect = ({ source }) => {
      if (source !== frame.contentWindow) return;
      connected.abort();
      frame.contentWindow?.postMessage({ folder: FOLDER, runtime }, "*", [
        this.#calls.port2,
        files.port2,
      ]);
    };
    addEventListener("message", connect, { signal: connected.signal });
    box.prepend(frame);

    onThemeChange(() => this.#restyle(this.#html));
    fetch(fontUrl)
      .then((response) => response.arrayBuffer())
      .then((bytes) => this.call("addFont", bytes));
  }

  /** @param {Outline} outline */
  show({ html, numbered }) {
    this.#restyle(html);
    return this.call("show", numbered);
  }

  /** With new fields, from their first step. @param {Outline} outline */
  showAfresh({ html, numbered }) {
    this.#restyle(html);
    return this.call("showAfresh", numbered);
  }

  /**
   * Calls wait in the channel until the frame is ready, and start in order.
   * @template {keyof Methods} Name
   * @param {Name} method @param {Parameters<Methods[Name]>} args
   * @returns {Promise<Awaited<ReturnType<Methods[Name]>>>}
   */
  call(method, ...args) {
    return new Promise((resolve, reject) => {
      const call = ++this.#lastCall;
      this.#pending.set(call, { resolve, reject });
      this.#calls.port1.postMessage({ call, method, args });
    });
  }

  /**
   * @template {keyof Reports} Kind
   * @param {Kind} kind @param {(detail: Reports[Kind]) => void} listener
   */
  on(kind, listener) {
    this.#reports.addEventListener(kind, (event) =>
      listener(/** @type {CustomEvent} */ (event).detail),
    );
  }

  /** @param {string} html */
  #restyle(html) {
    this.#html = html;
    this.call("setStyles", sceneStyles(html, currentTheme()));
  }

  /** @param {any} message */
  #receive({ kind, detail, call, result, error }) {
    if (kind) return void this.#reports.dispatchEvent(new CustomEvent(kind, { detail }));
    const pending = this.#pending.get(call);
    this.#pending.delete(call);
    if (error) pending?.reject(Object.assign(new Error(error.message), error));
    else pending?.resolve(result);
  }
}
