// One symbol's bars as candles above their volumes, with a picker for the symbol.

import { facts, html, onChange, setOptions, svg } from "./dom.js";
import { NONE, decimal } from "./format.js";

const HEIGHT = 250;
const PRICES = { top: 10, bottom: 176 };
const VOLUMES = { top: 188, bottom: 228 };
const WIDTH_OF_DIGIT = 7;
const WIDTH_OF_TIME = 110;
const SLOT = { least: 5, most: 26 };
const READOUT = { open: "Open", high: "High", low: "Low", close: "Close", volume: "Volume" };

export function candlesView(header, body) {
  const picker = header.appendChild(html("select", { "aria-label": "Symbol", hidden: "" }));
  const readout = html("dl", { class: "readout" });
  const chart = svg("svg", { height: HEIGHT, tabindex: 0, role: "img", "aria-label": "Candles. The arrow keys choose a bar." });
  body.append(readout, chart);

  const offer = onChange((symbols) => setOptions(picker, symbols));
  let all = [];
  let clock;
  let shown = [];
  let slot;
  let pointed = null;

  function draw() {
    const bars = all.filter((bar) => (bar.symbol ?? NONE) === picker.value);
    const axisWidth = 14 + WIDTH_OF_DIGIT * Math.max(...priceScale(bars).ticks.map(({ label }) => label.length), 4);
    const width = Math.max(SLOT.least, body.clientWidth - axisWidth);
    shown = bars.slice(-Math.floor(width / SLOT.least));
    slot = Math.min(SLOT.most, width / shown.length);
    const bar = shown[pointed] ?? shown.at(-1);
    readout.replaceChildren(
      ...facts([
        ["From", clock.full(bar.window_start)],
        ...Object.entries(READOUT).map(([column, label]) => [label, decimal(bar[column])]),
        ["VWAP", decimal(shortVwap(bar))],
      ]),
    );
    const mark = shown[pointed] ? [svg("rect", { class: "mark", x: pointed * slot, width: slot, height: VOLUMES.bottom })] : [];
    chart.replaceChildren(...mark, ...shapes(shown, slot, width, clock));
  }

  function point(place) {
    if (place === pointed) return;
    pointed = place;
    draw();
  }

  picker.addEventListener("change", draw);
  chart.addEventListener("pointermove", (event) => point(Math.floor((event.clientX - chart.getBoundingClientRect().left) / slot)));
  chart.addEventListener("pointerleave", () => point(null));
  chart.addEventListener("blur", () => point(null));
  chart.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (move) point(Math.min(shown.length - 1, Math.max(0, (pointed ?? shown.length - 1) + move)));
  });

  return ({ columns, rows }, newClock) => {
    clock = newClock;
    all = rows.map((row) => Object.fromEntries(columns.map((column, i) => [column, row[i]])));
    picker.hidden = false;
    offer([...new Set(all.map((bar) => bar.symbol ?? NONE))].sort());
    draw();
  };
}

/** The VWAP to two more places than the bar's prices have, since all its places would crowd the line. */
function shortVwap({ open, high, low, close, vwap }) {
  const places = (text) => text?.split(".")[1]?.length ?? 0;
  const wanted = 2 + Math.max(...[open, high, low, close].map(places));
  return places(vwap) > wanted ? Number(vwap).toFixed(wanted) : vwap;
}

const hasPrices = (bar) => [bar.open, bar.high, bar.low, bar.close].every((price) => price != null);

/** Maps prices to heights, with ticks at round prices. */
function priceScale(bars) {
  const prices = bars.filter(hasPrices).flatMap((bar) => [Number(bar.low), Number(bar.high)]);
  if (prices.length === 0) return { ticks: [] };
  const [least, most] = [Math.min(...prices), Math.max(...prices)];
  const margin = (most - least > Math.abs(most) / 1e12 ? (most - least) / 20 : Math.abs(most) / 1000) || 1;
  const [low, high] = [least - margin, most + margin];
  const power = Math.floor(Math.log10((high - low) / 5));
  const step = [1, 2, 5, 10].map((factor) => factor * 10 ** power).find((size) => (high - low) / size <= 7);
  const digits = Math.min(20, Math.max(0, -Math.floor(Math.log10(step) + 1e-9)));
  const y = (price) => PRICES.bottom - ((price - low) / (high - low)) * (PRICES.bottom - PRICES.top);
  const ticks = [];
  for (let n = Math.ceil(low / step); n * step <= high; n++) {
    ticks.push({ y: y(n * step), label: decimal((n * step).toFixed(digits)) });
  }
  return { y, ticks };
}

function shapes(bars, slot, width, clock) {
  const scale = priceScale(bars);
  const mostVolume = Math.max(...bars.map((bar) => Number(bar.volume ?? 0))) || 1;
  const middle = (i) => (i + 0.5) * slot;
  const rule = (y) => svg("line", { class: "rule", x2: width, y1: y, y2: y });
  return [
    ...scale.ticks.flatMap(({ y, label }) => [rule(y), svg("text", { x: width + 8, y: y + 4 }, label)]),
    rule(VOLUMES.bottom),
    ...timeLabels(bars, middle, Math.ceil(WIDTH_OF_TIME / slot), width, clock),
    ...bars.flatMap((bar, i) => (hasPrices(bar) ? [candle(bar, middle(i), 0.66 * slot, scale.y, mostVolume)] : [])),
  ];
}

function timeLabels(bars, middle, every, width, clock) {
  const isDaily = Date.parse(bars[0].window_end) - Date.parse(bars[0].window_start) >= 23 * 3600 * 1000;
  const spell = isDaily ? clock.date : clock.time;
  return bars.flatMap((bar, i) =>
    i % every === 0 && middle(i) + WIDTH_OF_TIME / 4 < width
      ? [svg("text", { x: i === 0 ? 0 : middle(i), y: HEIGHT - 6, "text-anchor": i === 0 ? "start" : "middle" }, spell(bar.window_start))]
      : [],
  );
}

function candle(bar, x, width, y, mostVolume) {
  const [open, close] = [y(Number(bar.open)), y(Number(bar.close))];
  const volume = (Math.max(0, bar.volume ?? 0) / mostVolume) * (VOLUMES.bottom - VOLUMES.top);
  return svg(
    "g",
    { class: close <= open ? "candle up" : "candle down" },
    svg("line", { x1: x, x2: x, y1: y(Number(bar.high)), y2: y(Number(bar.low)) }),
    svg("rect", { x: x - width / 2, width, y: Math.min(open, close), height: Math.max(1, Math.abs(open - close)), rx: 1 }),
    svg("rect", { class: "volume", x: x - width / 2, width, y: VOLUMES.bottom - volume, height: volume }),
  );
}
