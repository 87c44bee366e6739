// A card for each of the job's results, in the view that the server chose for it.

import { candlesView, chosenSymbol, linkTo } from "./candles.js";
import { byId, empty, html, meter, onChange, update } from "./dom.js";
import { NONE, counted, decimal } from "./format.js";

/** A view takes its card's header and body, and returns a function that shows a result with at least one row. */
const VIEWS = { candles: candlesView, ranking: rankingView, table: tableView };
const TITLES = { candles: "Candles", ranking: "Ranking", table: "Latest results" };

let cards = [];

export function showResults(status, clock, isAnswered) {
  build(status.results.map(({ name, view }) => ({ name, view })));
  status.results.forEach((result, i) => cards[i](result, status, clock));
  for (const search of byId("results").querySelectorAll("input")) search.disabled = !isAnswered;
}

const build = onChange((results) => {
  byId("results").replaceChildren();
  cards = results.map(card);
});

function card({ name, view }) {
  const header = html("header", {}, html("h2", {}, ["results", view].includes(name) ? TITLES[view] : name));
  const body = html("div", { class: "body" });
  const nothing = empty("");
  byId("results").append(html("section", { class: `card ${view}` }, header, body, nothing));
  const show = VIEWS[view](header, body);
  return (result, status, clock) => {
    body.hidden = result.rows.length === 0;
    nothing.hidden = !body.hidden;
    if (body.hidden) update(nothing, whyEmpty(result, status));
    else show(result, clock, status);
  };
}

function whyEmpty({ name, view, isFresh }, { steps, hasEnded, resumed }) {
  const written = steps.find((step) => step.kind === "sink" && step.name === name)?.rowsOut ?? 0;
  if (!isFresh) return view === "candles" ? `No recent bars for ${chosenSymbol().symbol || "this symbol"}.` : "The latest results were withdrawn.";
  if (resumed && written > 0) return `Earlier runs wrote ${counted(written, "result")}. The page shows only those of this run, which has none${hasEnded ? "" : " yet"}.`;
  return hasEnded ? "No results were written." : "No results yet. A window's results appear once the watermark has passed its end and the output has taken them.";
}

function rankingView(header, body) {
  const note = header.appendChild(html("span", { class: "note" }));
  const list = body.appendChild(html("ol", { class: "meters" }));
  return ({ columns, rows }, clock, { results, hasEnded }) => {
    const canShowCandles = !hasEnded && results.some(({ view }) => view === "candles");
    const [start, end, rank, symbol] = ["window_start", "window_end", "rank", "symbol"].map((name) => columns.indexOf(name));
    const measure = symbol + 1;
    const most = Math.max(...rows.map((row) => Number(row[measure])));
    update(note, `by ${columns[measure]}, ${clock.time(rows[0][start])} to ${clock.time(rows[0][end])}`);
    note.title = `${clock.full(rows[0][start])} to ${clock.full(rows[0][end])} ${clock.zone}`;
    const item = (row) => {
      const name = row[symbol] ?? NONE;
      const label = canShowCandles ? html("a", { href: linkTo(row[symbol] ?? ""), title: "Show its candles" }, name) : name;
      const line = meter(label, row[measure] / most, decimal(row[measure]));
      line.prepend(html("span", { class: "rank" }, row[rank]));
      return line;
    };
    update(list, ...rows.map(item));
  };
}

function tableView(header, body) {
  const note = header.appendChild(html("span", { class: "note" }));
  const table = body.appendChild(html("table", {}));
  body.tabIndex = 0;
  return ({ columns, rows, starts }) => {
    const isNumeric = columns.map((_, i) => rows.every((row) => row[i] == null || /^-?[\d.]+(E-?\d+)?$/.test(row[i])));
    const line = (tag, cells) =>
      html("tr", {}, ...cells.map((cell, i) => html(tag, isNumeric[i] ? { class: "number" } : {}, cell ?? NONE)));
    // Rows of one time keep their order, so that a ranking is read from its top.
    const ordered = starts.map((start, i) => rows.slice(start, starts[i + 1])).reverse().flat();
    update(note, `last ${counted(rows.length, "row")}, newest first`);
    update(table, html("thead", {}, line("th", columns)), html("tbody", {}, ...ordered.map((row) => line("td", row))));
  };
}
