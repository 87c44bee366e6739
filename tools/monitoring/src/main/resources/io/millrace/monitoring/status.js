// Follows the job's status, and hands it to each part of the page.

import { showBanners } from "./banners.js";
import { chosenSymbol } from "./candles.js";
import { showCharts } from "./charts.js";
import { byId, fetchJson, update } from "./dom.js";
import { showFigures } from "./figures.js";
import { clockIn } from "./format.js";
import { showLookup } from "./lookup.js";
import { showPlan } from "./plan.js";
import { showResults } from "./results.js";

const PERIOD_MILLIS = 1000;
const PAGE = Math.random().toString(36).slice(2);

let last = null;
let isAnswered = false;

/** The server holds each of a page's requests but the first for a second, or until the job ends. So the next one goes out at once. */
async function follow() {
  const begun = performance.now();
  const symbol = chosenSymbol();
  const status = await fetchJson("status.json", { page: PAGE, ...symbol });
  const mayBeFirst = !isAnswered;
  isAnswered = status?.state != null;
  if (isAnswered && (mayBeFirst || performance.now() - begun > PERIOD_MILLIS / 2)) follow();
  else setTimeout(follow, PERIOD_MILLIS);
  // The results of an answer that a new choice of symbol has overtaken are out of date.
  if (isAnswered) last = symbol.symbol === chosenSymbol().symbol ? status : { ...status, results: last?.results ?? [] };
  show();
}

function show() {
  const clock = clockIn(last?.zone ?? "UTC");
  const state = showBanners(last, isAnswered, clock);
  if (byId("state").textContent !== state) byId("state").textContent = state;
  document.body.dataset.state = state;
  if (!last) return;
  document.title = `${state === "running" ? "" : `(${state}) `}${last.title} · Millrace`;
  update(byId("title"), last.title);
  update(byId("clock"), `${clock.time(last.time)} ${clock.zone}`);
  byId("main").hidden = false;
  showFigures(last, clock);
  showResults(last, clock, isAnswered);
  showCharts(last.history, clock);
  showPlan(last.steps, clock);
  showLookup(last.steps);
}

addEventListener("hashchange", async () => {
  const symbol = chosenSymbol();
  const results = (await fetchJson("status.json", symbol))?.results;
  if (last && results && symbol.symbol === chosenSymbol().symbol) last.results = results;
  show();
});
addEventListener("resize", () => last && show());
document.addEventListener("selectionchange", () => last && getSelection().isCollapsed && show());
follow();
