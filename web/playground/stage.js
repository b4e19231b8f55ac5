// The stage: a scene, its controls and its source, each following the others.

import { nothing, render } from "lit-html";
import { connectSceneList } from "./scenes/scene-list.js";
import { find } from "./shell/dom.js";
import { failureView, progressView } from "./shell/loading.js";
import { reviewBanner } from "./stage/banner.js";
import { createHtmlPanel } from "./stage/code/html-panel.js";
import { elementList } from "./stage/controls/element-list.js";
import { elementSettings } from "./stage/controls/element-settings.js";
import { fieldSettings } from "./stage/controls/field-settings.js";
import { finishTyping, menu } from "./stage/controls/inputs.js";
import { listenForKeys } from "./stage/controls/keys.js";
import { Transport } from "./stage/controls/transport.js";
import { store } from "./stage/drafts.js";
import { Preview } from "./stage/preview.js";
import { Session } from "./stage/session.js";
import { STARTERS } from "./stage/starters.js";
import { connectToolbar } from "./stage/toolbar.js";

const preview = new Preview(find("#scene"));
const session = new Session(preview);
const { state, python } = session;

function showControls() {
  render([elementList(state), elementSettings(state), fieldSettings(state)], find("#controls"));
  preview.call("select", state.selected, state.arranging);
}

/** @param {string} chosen */
function startFrom(chosen) {
  for (const { name, scene } of [...STARTERS.values()].flat())
    if (name === chosen) session.open(store.create(scene));
}

createHtmlPanel(state);
connectToolbar(session);
connectSceneList(store, session);
listenForKeys(state, preview);
render(menu("New", STARTERS, startFrom), find("#starters"));
state.on("view", showControls);
state.on("view", reviewBanner);

const loading = find("#loading");
render(progressView({ loaded: 0, total: 0, phase: "waiting" }), loading);
preview.on("progress", (progress) => {
  render(progress.phase === "ready" ? nothing : progressView(progress), loading);
});
preview.on("failed", (message) => render(failureView(message), loading));
preview.on("warnings", (warnings) => state.set({ warnings }));
preview.on("picked", (selected) => {
  finishTyping();
  state.set({ selected });
});
preview.on("placed", ({ index, style }) => state.place(index, style));

await session.start();
new Transport(
  preview,
  () => session.reset(),
  (stats) => python.follow(stats),
);
