// Throughput, latency and watermark lag over time, drawn by uPlot.

import { byId, empty, html, update } from "./dom.js";
import { compact, micros, millis } from "./format.js";

const HEIGHT = 132;
const SHORTEST_SPAN_SECONDS = 30;
const COLORS = ["--accent", "--second"];

const color = (name) => () => getComputedStyle(document.documentElement).getPropertyValue(name);

class Chart {
  #spell;
  #fields;
  #values;
  #host = html("div", { class: "plot", "aria-hidden": true });
  #empty;
  #when = html("span", { class: "note when" });
  #plot;
  #clock;

  /** `labels` names the fields of the history that the chart draws. */
  constructor(id, spell, labels, emptyText) {
    this.#spell = spell;
    this.#fields = Object.keys(labels);
    this.#values = this.#fields.map(() => html("b", {}));
    this.#empty = empty(emptyText);
    const keys = Object.values(labels).map((label, i) => html("span", { class: `key key-${i}` }, label, this.#values[i]));
    byId(id).append(html("p", { class: "legend" }, ...keys, this.#when), this.#host, this.#empty);
  }

  show(history, clock) {
    this.#clock = clock;
    const series = this.#fields.map((field) => history[field]);
    const hasValues = series.some((values) => values.some((value) => value != null));
    this.#host.hidden = !hasValues;
    this.#empty.hidden = hasValues;
    this.#plot ??= this.#create();
    this.#plot.setData([history.time.map((time) => time / 1000), ...series]);
    this.#showValues(this.#plot);
  }

  /** The legend gives the values under the pointer, or else the newest. */
  #showValues({ cursor, data }) {
    const pointed = data[0][cursor.idx];
    const place = pointed == null ? data[0].length - 1 : cursor.idx;
    this.#values.forEach((value, i) => update(value, this.#spell(data[i + 1][place])));
    update(this.#when, pointed == null ? "" : this.#clock.time(1000 * pointed));
  }

  #create() {
    const plot = new uPlot(this.#options(), [[], ...this.#fields.map(() => [])], this.#host);
    new ResizeObserver(() => {
      if (!this.#host.hidden) plot.setSize({ width: this.#host.clientWidth, height: HEIGHT });
    }).observe(this.#host);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => plot.redraw());
    return plot;
  }

  #options() {
    const axis = { stroke: color("--muted"), font: `11px ${getComputedStyle(document.body).fontFamily}`, ticks: { show: false } };
    return {
      width: this.#host.parentElement.clientWidth,
      height: HEIGHT,
      padding: [8, 4, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false, y: false } },
      hooks: { setCursor: [(plot) => this.#showValues(plot)] },
      scales: {
        x: { range: ({ data: [times] }) => (times.length > 0 ? [Math.min(times[0], times.at(-1) - SHORTEST_SPAN_SECONDS), times.at(-1)] : [0, 1]) },
        y: { range: (_, min, max) => [Math.min(0, 1.1 * min), max > 0 ? 1.15 * max : 1] },
      },
      axes: [
        { ...axis, size: 22, space: 64, grid: { show: false }, values: (plot, ticks) => this.#timeLabels(plot, ticks) },
        { ...axis, size: 54, space: 28, grid: { stroke: color("--line"), width: 1 }, values: (_, ticks) => ticks.map(this.#spell) },
      ],
      series: [
        {},
        ...this.#fields.map((_, i) => ({
          stroke: color(COLORS[i]),
          fill: i === 0 ? color("--accent-wash") : undefined,
          width: 1.5,
          points: { show: false, filter: loneValues, size: 4, fill: color(COLORS[i]) },
        })),
      ],
    };
  }

  /** Leaves out a label that the right edge would cut. */
  #timeLabels(plot, ticks) {
    const { min, max } = plot.scales.x;
    return ticks.map((tick) => ((max - tick) / (max - min) < 0.09 ? "" : this.#clock.time(1000 * tick)));
  }
}

/** A value between two gaps makes no line, so it gets a dot. */
function loneValues(plot, series) {
  const values = plot.data[series];
  return [...values.keys()].filter((i) => values[i] != null && values[i - 1] == null && values[i + 1] == null);
}

const charts = [
  new Chart("throughput", compact, { rowsPerSecond: "Rows", resultsPerSecond: "Results" }, "No samples yet."),
  new Chart("latency", micros, { p99Micros: "p99", p50Micros: "Median" }, "Nothing has been timed yet."),
  new Chart("lag", millis, { lagMs: "Lag" }, "No watermark yet."),
];

export function showCharts(history, clock) {
  for (const chart of charts) chart.show(history, clock);
}
