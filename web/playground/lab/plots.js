// The chosen mover's position, speed and energy over time.

import { html } from "lit-html";
import uPlot from "uplot";
import { onThemeChange, tokenColor } from "../shell/theme.js";
import { segmentedView } from "./controls.js";
import { figure } from "./figures.js";

/** @import { Series } from "../../motion/methods.js" */
/** @import { Lab } from "./lab.js" */
/** @typedef {{ column: keyof Series, label: string, token?: string, dash?: number[] }} Line */

/** @type {{ title: string, lines: Line[] }[]} A line with no token takes the mover's colour. */
const CHARTS = [
  {
    title: "Position (m)",
    lines: [
      { column: "x", label: "x", token: "--pink" },
      { column: "y", label: "y", token: "--good" },
      { column: "z", label: "z", token: "--accent" },
    ],
  },
  { title: "Speed (m/s)", lines: [{ column: "speed", label: "speed" }] },
  {
    title: "Energy (J)",
    lines: [
      { column: "kinetic", label: "kinetic", token: "--warm" },
      { column: "potential", label: "mgz", token: "--accent" },
      { column: "energy", label: "sum", token: "--text" },
      { column: "work", label: "work of forces", token: "--quiet", dash: [4, 4] },
    ],
  },
];
/** @type {[number, string][]} */
const SPANS = [
  [15, "15 s"],
  [60, "1 min"],
  [0, "All"],
];
const PLOT_HEIGHT = 136;
const FONT = "11px Inter, system-ui, sans-serif";

/** @param {Lab} lab */
export const plotsHeadingView = (lab) =>
  html`<h2 class="eyebrow">${lab.mover ? `${lab.mover.name} over time` : "Plots"}</h2>
    ${segmentedView("Time shown", SPANS, lab.plotSeconds, (plotSeconds) =>
      lab.run(() => Object.assign(lab, { plotSeconds })),
    )}`;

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
  for (const [line, name] of names.entries()) {
    Object.assign(name, { tabIndex: 0, role: "switch", ariaChecked: "true" });
    name.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      plot.setSeries(line, { show: !plot.series[line].show });
    });
  }
  plot.hooks.setSeries = [
    (_, line) => {
      if (line !== null) names[line].ariaChecked = String(plot.series[line].show);
    },
  ];
}

export class Plots {
  /** @type {uPlot[]} */
  #plots = [];
  /** @type {Series | undefined} */
  #series;
  #color = "gray";
  #row;

  /** @param {HTMLElement} row */
  constructor(row) {
    this.#row = row;
    this.#build();
    onThemeChange(() => this.#build());
    new ResizeObserver(() => this.#fit()).observe(row);
  }

  /** @param {Series | undefined} series @param {string} [color] the mover's */
  show(series, color = this.#color) {
    if (series === this.#series) return;
    this.#series = series;
    if (color === this.#color) this.#fill();
    else {
      this.#color = color;
      this.#build();
    }
  }

  #build() {
    for (const plot of this.#plots) plot.destroy();
    this.#row.replaceChildren();
    this.#plots = CHARTS.map(({ title, lines }) => {
      const box = this.#row.appendChild(document.createElement("figure"));
      return new uPlot(this.#options(title, lines), [], box);
    });
    for (const plot of this.#plots) offerLegendKeys(plot);
    this.#fit();
    this.#fill();
  }

  #fit() {
    for (const plot of this.#plots) {
      plot.setSize({ width: plot.root.parentElement?.clientWidth ?? 0, height: PLOT_HEIGHT });
    }
  }

  #fill() {
    for (const [index, plot] of this.#plots.entries()) {
      /** @type {(keyof Series)[]} */
      const columns = ["t", ...CHARTS[index].lines.map(({ column }) => column)];
      const data = columns.map((column) =>
        Array.from(this.#series?.[column] ?? [], (value) =>
          Number.isFinite(value) ? value : null,
        ),
      );
      plot.setData(/** @type {uPlot.AlignedData} */ (data));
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
      cursor: { y: false, drag: { x: false }, sync: { key: "lab", setSeries: false } },
      scales: {
        x: { time: false, range: (_, from, to) => (to > from ? [from, to] : [from, from + 1]) },
        y: { range: valueRange },
      },
      axes: [
        { ...axis, size: 22, space: 56, values: (_, at) => at.map((t) => `${figure(t, 6)} s`) },
        { ...axis, size: 48, space: 24, values: (_, at) => at.map((y) => figure(y, 4)) },
      ],
      series: [
        {},
        ...lines.map(({ label, token, dash }) => ({
          label,
          dash,
          pxAlign: false,
          width: 1.75,
          stroke: token ? tokenColor(token) : this.#color,
          points: { show: false },
          /** With no pointer on the plot, the legend gives the latest value.
           * @type {uPlot.Series.Value} */
          value: (plot, pointed, line) => {
            const value = pointed ?? plot.data[line]?.at(-1);
            return typeof value === "number" ? figure(value) : "";
          },
        })),
      ],
    };
  }
}
