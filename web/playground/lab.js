// The mechanics lab: a scene's settings, its picture and its plots.

import { render } from "lit-html";
import { constantsView } from "./lab/constants.js";
import { store } from "./lab/draft.js";
import { eventsView } from "./lab/events.js";
import { Lab } from "./lab/lab.js";
import { moversView } from "./lab/movers.js";
import { fitAboveKeyboard } from "./lab/phone.js";
import { chartsOf, Plots, plotsHeadingView } from "./lab/plots.js";
import { offerUndoKeys, toolbarView } from "./lab/toolbar.js";
import { offerCameraKeys, overlayView } from "./lab/viewport.js";
import { worldView } from "./lab/world.js";
import { connectSceneList } from "./scenes/scene-list.js";
import { find } from "./shell/dom.js";
import { showLoading } from "./shell/loading.js";
import "./shell/theme.js";

const LEAST_REST_MS = 70;
const MOST_REST_MS = 600;

// Mounting is what starts the download. `showLoading` reports it if that fails.
const mounting = pyfield.mount("#scene", { count: 0, adaptive: false });
mounting.catch(() => {});
await showLoading(find("#loading"));
const field = await mounting;

const plots = new Plots(find("#plots"));
const lab = new Lab(field, await field.scene(), () => {
  render(toolbarView(lab), find("#toolbar"));
  render(overlayView(lab), find("#overlay"));
  const sections = [moversView, constantsView, worldView, eventsView].map((view) => view(lab));
  render(sections, find("#settings"));
  render(plotsHeadingView(lab), find("#plots-heading"));
  plots.show(lab.series, chartsOf(lab));
});
await lab.start();
offerCameraKeys(lab, find("#scene"));
offerUndoKeys(lab);
connectSceneList(store, lab);
fitAboveKeyboard(document.documentElement);

for (;;) {
  await new Promise(requestAnimationFrame);
  const started = performance.now();
  await lab.watch();
  // A scene of many movers is slow to report, and its run must keep most of Python's time.
  const rest = Math.max(LEAST_REST_MS, 2 * (performance.now() - started));
  await new Promise((resolve) => setTimeout(resolve, Math.min(rest, MOST_REST_MS)));
}
