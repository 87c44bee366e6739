// One symbol's bars as candles above their volumes, with a search for the symbol.

import { byId, facts, fetchJson, html, svg, update } from "./dom.js";
import { NONE, decimal } from "./format.js";

const HEIGHT = 250;
const PRICES = { top: 10, bottom: 176 };
const VOLUMES = { top: 188, bottom: 228 };
const WIDTH_OF_DIGIT = 7;
const WIDTH_OF_TIME = 110;
const SLOT = { least: 5, most: 26 };
const LONGEST_GAP_SLOTS = 8;
const READOUT = { open: "Open", high: "High", low: "Low", close: "Close", volume: "Volume" };

/** The first symbol that the server offered. It stays on show until the user chooses one. */
let offered;

/** The symbol to ask the server for, as the parameters of a request. A choice is kept in the page's address, so it survives a reload. */
export function chosenSymbol() {
  const symbol = new URLSearchParams(location.hash.slice(1)).get("symbol") ?? offered;
  return symbol == null ? {} : { symbol };
}

export const linkTo = (symbol) => `#${new URLSearchParams({ symbol })}`;

function symbolSearch() {
  const input = html("input", { list: "symbols", placeholder: "Find a symbol", "aria-label": "Find a symbol", autocomplete: "off", spellcheck: false });
  const matches = async (search) => (await fetchJson("symbols.json", { search }))?.symbols ?? [];
  const suggest = async () => {
    const search = input.value;
    const symbols = await matches(search);
    if (search === input.value) update(byId("symbols"), ...symbols.map((symbol) => html("option", { value: symbol })));
  };
  input.addEventListener("focus", suggest);
  input.addEventListener("input", suggest);
  input.addEventListener("change", async () => {
    const search = input.value;
    if (search === "") return;
    input.value = "";
    const symbols = await matches(search);
    location.hash = linkTo(symbols.includes(search) ? search : (symbols[0] ?? search));
  });
  return input;
}

export function candlesView(header, body) {
  header.append(symbolSearch());
  const name = html("h3", { class: "symbol" });
  const readout = html("dl", { class: "readout" });
  const chart = svg("svg", { height: HEIGHT, tabindex: 0, role: "img", "aria-label": "Candles. The arrow keys choose a bar, and Escape lets go." });
  body.append(name, readout, chart);

  let bars = [];
  let clock;
  let shown = [];
  let slot;
  // Bars are remembered by their ids, since their places change as new ones come.
  let hovered;
  let pinned;

  const marked = () => shown.find(({ id }) => id === (hovered ?? pinned));

  function draw() {
    const axisWidth = 14 + WIDTH_OF_DIGIT * Math.max(...priceScale(bars).ticks.map(({ label }) => label.length), 4);
    const width = Math.max(SLOT.least, body.clientWidth - axisWidth);
    shown = placed(bars, Math.floor(width / SLOT.least));
    slot = Math.min(SLOT.most, width / (shown.at(-1).place + 1));
    const bar = marked() ?? shown.at(-1);
    update(name, bar.symbol ?? NONE);
    update(
      readout,
      ...facts([
        ["From", clock.full(bar.window_start)],
        ...Object.entries(READOUT).map(([column, label]) => [label, decimal(bar[column])]),
        ["VWAP", decimal(shortVwap(bar))],
      ]),
    );
    const mark = svg("rect", { class: "mark", x: bar.place * slot, width: marked() ? slot : 0, height: VOLUMES.bottom });
    update(chart, mark, ...shapes(shown, slot, width, clock));
  }

  function mark(newHovered, newPinned) {
    [hovered, pinned] = [newHovered, newPinned];
    draw();
  }

  const idAt = ({ clientX }) => shown.find(({ place }) => place === Math.floor((clientX - chart.getBoundingClientRect().left) / slot))?.id;
  chart.addEventListener("pointermove", (event) => idAt(event) !== hovered && mark(idAt(event), pinned));
  chart.addEventListener("pointerleave", () => mark(undefined, pinned));
  chart.addEventListener("pointerdown", (event) => mark(hovered, idAt(event) === pinned ? undefined : idAt(event)));
  chart.addEventListener("keydown", ({ key }) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const from = marked() ?? shown.at(-1);
    if (move) mark(undefined, (shown[shown.indexOf(from) + move] ?? from).id);
    if (key === "Escape") mark();
  });

  return ({ columns, rows }, newClock) => {
    clock = newClock;
    bars = rows.map((row) => Object.fromEntries(columns.map((column, i) => [column, row[i]])));
    offered ??= bars[0].symbol ?? "";
    draw();
  };
}

/** The newest bars that fit in so many slots, each with its `id`, its `place`, and the `gap` of empty slots before it. A long gap is shortened. */
function placed(bars, slots) {
  const length = Math.max(...bars.map((bar) => Date.parse(bar.window_end) - Date.parse(bar.window_start))) || Infinity;
  let place = -1;
  const all = bars.map((bar, i) => {
    const missing = i === 0 ? 0 : Math.round((Date.parse(bar.window_start) - Date.parse(bars[i - 1].window_end)) / length);
    const gap = Math.min(LONGEST_GAP_SLOTS, Math.max(0, missing));
    return { ...bar, id: `${bar.window_start} ${bar.window_end} ${bar.symbol}`, gap, place: (place += gap + 1) };
  });
  const fitting = all.filter((bar) => place - bar.place < slots);
  return fitting.map((bar, i) => ({ ...bar, gap: i === 0 ? 0 : bar.gap, place: bar.place - fitting[0].place }));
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
  const middle = ({ place }) => (place + 0.5) * slot;
  const band = ({ place, gap }) => svg("rect", { class: "gap", x: (place - gap) * slot, width: gap * slot, height: VOLUMES.bottom }, svg("title", {}, "No bars"));
  const rule = (y) => svg("line", { class: "rule", x2: width, y1: y, y2: y });
  return [
    ...bars.filter(({ gap }) => gap > 0).map(band),
    ...scale.ticks.flatMap(({ y, label }) => [rule(y), svg("text", { x: width + 8, y: y + 4 }, label)]),
    rule(VOLUMES.bottom),
    ...timeLabels(bars, middle, width, clock),
    ...bars.flatMap((bar) => (hasPrices(bar) ? [candle(bar, middle(bar), 0.66 * slot, scale.y, mostVolume)] : [])),
  ];
}

function timeLabels(bars, middle, width, clock) {
  const isDaily = Date.parse(bars[0].window_end) - Date.parse(bars[0].window_start) >= 23 * 3600 * 1000;
  const spell = isDaily ? clock.date : clock.time;
  let free = 0;
  return bars.flatMap((bar, i) => {
    if (middle(bar) < free || middle(bar) + WIDTH_OF_TIME / 4 > width) return [];
    free = middle(bar) + WIDTH_OF_TIME;
    return [svg("text", { x: i === 0 ? 0 : middle(bar), y: HEIGHT - 6, "text-anchor": i === 0 ? "start" : "middle" }, spell(bar.window_start))];
  });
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
