// Position, speed and energy over time: of the chosen mover, or of all of them side by side.

import "./language.js";
import { html, nothing } from "lit-html";
import uPlot from "uplot";
import { onThemeChange, tokenColor } from "../shell/theme.js";
import { checkView, inputOf, segmentedView } from "./controls.js";
import { figure } from "./figures.js";

/** @import { Series } from "../../motion/methods.js" */
/** @import { Lab } from "./lab.js" */
/**
 * @typedef {object} Line
 * @property {string} column
 * @property {string} label
 * @property {string} color a colour, or the name of a token
 * @property {number} [mover] its place among those plotted
 * @property {number[]} [dash]
 * @typedef {{ title: string, lines: Line[] }} Chart
 */

/** @type {Line[]} */
const POSITIONS = [
  { column: "x", label: "x", color: "--pink" },
  { column: "y", label: "y", color: "--good" },
  { column: "z", label: "z", color: "--accent" },
];
/** @type {Line[]} */
const ENERGIES = [
  { column: "kinetic", label: "kinetic", color: "--warm" },
  { column: "potential", label: "mgz", color: "--accent" },
  { column: "stored", label: "stored", color: "--good" },
  { column: "work", label: "work", color: "--quiet", dash: [4, 4] },
  { column: "total", label: "total", color: "--text" },
];
/** @type {[number, string][]} */
const SPANS = [
  [2, "2 s"],
  [15, "15 s"],
  [60, "1 min"],
  [0, "All"],
];
const PLOT_HEIGHT = 136;
const FONT = "11px Inter, system-ui, sans-serif";

/** @param {Lab} lab @returns {Chart[]} */
export function chartsOf({ plot, plotted }) {
  /** @param {string} column */
  const each = (column) =>
    plotted.map(({ name, color }, mover) => ({ column, label: name, color, mover }));
  if (plot.all) {
    const energy = ENERGIES.find(({ column }) => column === plot.energy)?.label;
    return [
      { title: `Position ${plot.position} (m)`, lines: each(plot.position) },
      { title: "Speed (m/s)", lines: each("speed") },
      { title: `Energy, ${energy} (J)`, lines: each(plot.energy) },
    ];
  }
  const color = plotted[0]?.color ?? "--quiet";
  return [
    { title: "Position (m)", lines: POSITIONS },
    { title: "Speed (m/s)", lines: [{ column: "speed", label: "speed", color }] },
    { title: "Energy (J)", lines: ENERGIES },
  ];
}

/** @param {Lab} lab */
export function plotsHeadingView(lab) {
  const { plot, plotted, state, series } = lab;
  /** @param {Partial<Lab["plot"]>} changes */
  const set = (changes) => lab.run(() => Object.assign(plot, changes));
  /** @param {string} label @param {"position" | "energy"} name @param {Line[]} lines */
  const choiceView = (label, name, lines) =>
    html`<select class="input" aria-label=${label}
      @change=${(/** @type {Event} */ event) => set({ [name]: inputOf(event).value })}>
      ${lines.map(
        ({ column, label }) =>
          html`<option value=${column} .selected=${column === plot[name]}>${label}</option>`,
      )}
    </select>`;
  const everyone =
    plotted.length < state.movers.length ? `The first ${plotted.length} movers` : "Every mover";
  const subject = plot.all ? everyone : plotted[0]?.name;
  const isEmpty = state.paused && series[0]?.t.length === 1;
  return html`<h2 class="eyebrow">${subject ?? "Plots"}${isEmpty ? ": press Play to plot" : " over time"}</h2>
    ${plot.all ? choiceView("Position compared", "position", POSITIONS) : nothing}
    ${plot.all ? choiceView("Energy compared", "energy", ENERGIES) : nothing}
    ${plot.all || state.movers.length > 1 ? checkView("Compare movers", plot.all, (all) => set({ all })) : nothing}
    ${segmentedView("Time shown", SPANS, plot.seconds, (seconds) => set({ seconds }))}`;
}

/** Rounding noise on a constant must not be magnified to fill the plot. @type {uPlot.Range.Function} */
function valueRange(_, low, high) {
  const size = Math.max(Math.abs(low), Math.abs(high));
  if (!size) return [-1, 1];
  const spare = Math.max(0.08 * (high - low), 0.01 * size);
  return [low >= 0 ? Math.max(0, low - spare) : low - spare, high + spare];
}

/** uPlot hides a line at a click on its name, but has no key for that. @param {uPlot} plot */
function offerLegendKeys(plot) {
  const names = /** @type {NodeListOf<HTMLElement>} */ (plot.root.querySelectorAll(".u-label"));
  for (const [line, name] of [...names.entries()].slice(1)) {
    Object.assign(name, { tabIndex: 0, role: "switch", ariaChecked: "true" });
    name.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      plot.setSeries(line, { show: !plot.series[line].show });
    });
  }
  plot.hooks.setSeries = [
    (_, line) => {
      if (line) names[line].ariaChecked = String(plot.series[line].show);
    },
  ];
}

export class Plots {
  /** @type {uPlot[]} */
  #plots = [];
  /** @type {Chart[]} */
  #charts = [];
  /** @type {Series[]} */
  #series = [];
  #row;

  /** @param {HTMLElement} row */
  constructor(row) {
    this.#row = row;
    onThemeChange(() => this.#build());
    // A touch anywhere else goes back to the latest values.
    addEventListener("pointerdown", ({ target }) => {
      if (row.contains(/** @type {Node} */ (target))) return;
      for (const plot of this.#plots) plot.setCursor({ left: -10, top: -10 });
    });
    new ResizeObserver(() => this.#fit()).observe(row);
  }

  /** @param {Series[]} series @param {Chart[]} charts */
  show(series, charts) {
    if (series === this.#series) return;
    this.#series = series;
    if (JSON.stringify(charts) === JSON.stringify(this.#charts)) this.#fill();
    else {
      this.#charts = charts;
      this.#build();
    }
  }

  #build() {
    for (const plot of this.#plots) plot.destroy();
    this.#row.replaceChildren();
    this.#plots = this.#charts.map(({ title, lines }) => {
      const box = this.#row.appendChild(document.createElement("figure"));
      return new uPlot(this.#options(title, lines), [], box);
    });
    for (const plot of this.#plots) {
      offerLegendKeys(plot);
      // The mouse that a browser pretends after a tap would leave again, and clear the reading.
      plot.over.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
      for (const type of /** @type {const} */ (["pointerdown", "pointermove"])) {
        plot.over.addEventListener(type, (event) => this.#touch(event, plot));
      }
    }
    this.#fit();
    this.#fill();
  }

  /** uPlot follows only a mouse. @param {PointerEvent} event @param {uPlot} touched */
  #touch({ pointerType, clientX }, touched) {
    if (pointerType === "mouse") return;
    const { left, width } = touched.over.getBoundingClientRect();
    const share = Math.min(1, Math.max(0, (clientX - left) / width));
    for (const plot of this.#plots) plot.setCursor({ left: share * plot.over.clientWidth, top: 1 });
  }

  #fit() {
    for (const plot of this.#plots) {
      plot.setSize({ width: plot.root.parentElement?.clientWidth ?? 0, height: PLOT_HEIGHT });
    }
  }

  #fill() {
    for (const [index, plot] of this.#plots.entries()) {
      const { lines } = this.#charts[index];
      // Each mover keeps other steps, so their times are merged.
      const tables = this.#series.map((series, place) => {
        const columns = lines
          .filter(({ mover = 0 }) => mover === place)
          .map(({ column }) => column);
        return ["t", ...columns].map((column) =>
          Array.from(series[/** @type {keyof Series} */ (column)], (value) =>
            Number.isFinite(value) ? value : null,
          ),
        );
      });
      const empty = [[], ...lines.map(() => [])];
      plot.setData(
        /** @type {any} */ (tables.length ? uPlot.join(/** @type {any} */ (tables)) : empty),
      );
    }
  }

  /** @param {string} title @param {Line[]} lines @returns {uPlot.Options} */
  #options(title, lines) {
    const axis = {
      stroke: tokenColor("--quiet"),
      font: FONT,
      grid: { stroke: tokenColor("--line"), width: 1 },
      ticks: { show: false },
    };
    return {
      title,
      width: 300,
      height: PLOT_HEIGHT,
      pxAlign: false,
      padding: [6, 18, 0, 0],
      cursor: {
        y: false,
        drag: { x: false },
        dataIdx: nearestStep,
        sync: { key: "lab", setSeries: false },
      },
      scales: {
        x: { time: false, range: (_, from, to) => (to > from ? [from, to] : [from, from + 1]) },
        y: { range: valueRange },
      },
      axes: [
        { ...axis, size: 22, space: 56, values: (_, at) => at.map((t) => `${figure(t, 6)} s`) },
        { ...axis, size: 48, space: 24, values: (_, at) => at.map((y) => figure(y, 4)) },
      ],
      series: [
        { label: "t", value: legendValue((t) => `${figure(t, 5)} s`) },
        ...lines.map(({ label, color, dash }) => ({
          label,
          dash,
          pxAlign: false,
          width: 1.75,
          stroke: color.startsWith("--") ? tokenColor(color) : color,
          points: { show: (/** @type {uPlot} */ plot) => plot.data[0].length === 1 },
          value: legendValue(figure),
        })),
      ],
    };
  }
}

/**
 * With no pointer on the plot, the legend gives the latest value.
 * @param {(value: number) => string} format @returns {uPlot.Series.Value}
 */
const legendValue = (format) => (plot, pointed, line) => {
  const value = pointed ?? plot.data[line]?.at(-1);
  return typeof value === "number" ? format(value) : "";
};

/** The nearest step that a line has, where it lacks one of another's. @type {uPlot.Cursor.DataIdxRefiner} */
function nearestStep(plot, line, index) {
  const values = plot.data[line];
  for (let away = 0; away < values.length; away++) {
    for (const at of [index - away, index + away]) if (values[at] !== undefined) return at;
  }
  return index;
}
