// A card for each of the job's results, in the view that the server chose for it.

import { candlesView } from "./candles.js";
import { byId, empty, html, meter, onChange, setText } from "./dom.js";
import { NONE, counted, decimal } from "./format.js";

/** A view takes its card's header and body, and returns a function that shows a result with at least one row. */
const VIEWS = { candles: candlesView, ranking: rankingView, table: tableView };
const TITLES = { candles: "Candles", ranking: "Ranking", table: "Latest results" };

let cards = [];

export function showResults(results, clock) {
  build(results.map(({ name, view }) => ({ name, view })));
  results.forEach((result, i) => cards[i](result, clock));
}

const build = onChange((results) => {
  byId("results").replaceChildren();
  cards = results.map(card);
});

function card({ name, view }) {
  const header = html("header", {}, html("h2", {}, ["results", view].includes(name) ? TITLES[view] : name));
  const body = html("div", { class: "body" });
  const waiting = empty("No results yet. A window gives its results when the watermark passes its end.");
  byId("results").append(html("section", { class: `card ${view}` }, header, body, waiting));
  const show = VIEWS[view](header, body);
  return (result, clock) => {
    body.hidden = result.rows.length === 0;
    waiting.hidden = !body.hidden;
    if (!body.hidden) show(result, clock);
  };
}

function rankingView(header, body) {
  const note = header.appendChild(html("span", { class: "note" }));
  const list = body.appendChild(html("ol", { class: "meters" }));
  return ({ columns, rows }, clock) => {
    const [start, end, rank, symbol] = ["window_start", "window_end", "rank", "symbol"].map((name) => columns.indexOf(name));
    const measure = symbol + 1;
    const most = Math.max(...rows.map((row) => Number(row[measure])));
    setText(note, `by ${columns[measure]}, ${clock.time(rows[0][start])} to ${clock.time(rows[0][end])}`);
    note.title = `${clock.full(rows[0][start])} to ${clock.full(rows[0][end])} ${clock.zone}`;
    list.replaceChildren(
      ...rows
        .toSorted((a, b) => a[rank] - b[rank])
        .map((row) => {
          const item = meter(row[symbol] ?? NONE, row[measure] / most, decimal(row[measure]));
          item.prepend(html("span", { class: "rank" }, row[rank]));
          return item;
        }),
    );
  };
}

function tableView(header, body) {
  const note = header.appendChild(html("span", { class: "note" }));
  const table = body.appendChild(html("table", {}));
  body.tabIndex = 0;
  return onChange(({ columns, rows }) => {
    const isNumeric = columns.map((_, i) => rows.every((row) => row[i] == null || /^-?[\d.]+(E-?\d+)?$/.test(row[i])));
    const line = (tag, cells) =>
      html("tr", {}, ...cells.map((cell, i) => html(tag, isNumeric[i] ? { class: "number" } : {}, cell ?? NONE)));
    setText(note, `last ${counted(rows.length, "row")}, newest first`);
    table.replaceChildren(
      html("thead", {}, line("th", columns)),
      html("tbody", {}, ...rows.toReversed().map((row) => line("td", row))),
    );
  });
}
