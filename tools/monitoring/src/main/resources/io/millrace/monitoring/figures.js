// The headline figures, and the cards for rows left out, parameters, messages, the workers, the ring and checkpoints.

import { byId, facts, html, meter, update } from "./dom.js";
import { NONE, bytes, compact, count, counted, micros, millis, percent } from "./format.js";

const REASONS = { late: "late: older than the watermark on arrival", too_far_ahead: "too far ahead of the clock" };

export function showFigures(status, clock) {
  showHeadline(status);
  showSetAside(status.setAside);
  showParameters(status.parameters);
  showMessages(status.messages, clock);
  showWorkers(status.workerShares);
  showRing(status.ring);
  showCheckpoint(status.checkpoint, status.backup, status.totals.journalBytes, status.whyNoCheckpoint);
}

function showHeadline({ totals, history, hasEnded }) {
  const now = (series) => history[series].at(-1);
  const total = (value) => (value < 1e9 ? count(value) : compact(value));
  const rate = (series) => (hasEnded ? "in all" : `${compact(now(series))} per second`);
  const figures = [
    figure("Rows in", total(totals.rows), rate("rowsPerSecond")),
    figure("Results", total(totals.results), rate("resultsPerSecond")),
    figure("Latency, p99", micros(now("p99Micros")), `median ${micros(now("p50Micros"))}`),
    figure("Late", total(totals.late), `${count(totals.partlyLate)} partly late`, totals.late > 0),
    figure("Unreadable", total(totals.rejected), "rows rejected", totals.rejected > 0),
    figure(
      "State",
      hasEnded ? "freed" : bytes(totals.stateBytes),
      totals.budgetBytes > 0 ? `budget ${bytes(totals.budgetBytes)}` : "",
      totals.stateBytes > 0.9 * totals.budgetBytes,
    ),
  ];
  const host = byId("figures");
  figures.forEach((parts, i) => update(host.children[i] ?? host.appendChild(html("div", {})), ...parts));
}

const figure = (label, value, note, warns = false) => [
  html("dt", {}, label),
  html("dd", { class: warns ? "figure warning" : "figure" }, value),
  html("dd", { class: "note" }, note),
];

function showSetAside(groups) {
  const item = ({ source, reason, rows, sample, advice }) =>
    html(
      "li",
      {},
      html("h3", {}, `${source}: `, html("span", { class: "warning" }, `${counted(rows, "row")}, ${REASONS[reason] ?? reason.replaceAll("_", " ")}`)),
      html("p", {}, advice),
      html("pre", {}, sample.join("\n")),
    );
  byId("set-aside").parentElement.hidden = groups.length === 0;
  update(byId("set-aside"), ...groups.map(item));
}

function showParameters(parameters) {
  const pair = (each) => [
    `${each.name} (${each.type})`,
    each.value === each.default ? each.value : `${each.value} (default ${each.default})`,
  ];
  byId("parameters").parentElement.hidden = parameters.length === 0;
  update(byId("parameters"), ...facts(parameters.map(pair)));
}

function showMessages(messages, clock) {
  const item = ({ time, isWarning, message }) =>
    html("li", { class: isWarning ? "warning" : "" }, html("time", { class: "note" }, clock.full(time)), " ", message);
  byId("messages").parentElement.hidden = messages.length === 0;
  update(byId("messages"), ...messages.toReversed().map(item));
}

function showWorkers(workers) {
  update(byId("workers"), ...workers.map((share, index) => meter(`Worker ${index}`, share, percent(share))));
  byId("no-workers").hidden = workers.length > 0;
}

function showRing({ capacity, filled, heldBackMs }) {
  const fill = capacity > 0 ? `${count(filled)} of ${count(capacity)}` : NONE;
  update(byId("ring"), meter("Filled", filled / capacity, fill));
  update(byId("held-back"), ...facts([["Inputs held back, in all", millis(heldBackMs)]]));
}

function showCheckpoint(checkpoint, backup, journalBytes, whyNone) {
  const pairs = checkpoint
    ? [
        ["Taken in this run", count(checkpoint.count)],
        ["Age of the newest", millis(checkpoint.ageMs)],
        ["Duration", millis(checkpoint.durationMs)],
        ["Pause", millis(checkpoint.pauseMs)],
        ["Size", bytes(checkpoint.bytes)],
        ["Newly written", bytes(checkpoint.writtenBytes)],
      ]
    : [];
  if (journalBytes != null) pairs.push(["Journal on disk", bytes(journalBytes)]);
  if (backup) pairs.push(["Age of the backup", millis(backup.ageMs)], ["Size of the backup", bytes(backup.bytes)]);
  update(byId("checkpoints"), ...facts(pairs));
  update(byId("no-checkpoints"), whyNone);
  byId("no-checkpoints").hidden = checkpoint != null;
}
