// The headline figures, and the cards for the workers, the ring and checkpoints.

import { byId, facts, html, meter } from "./dom.js";
import { NONE, bytes, compact, count, micros, millis, percent } from "./format.js";

export function showFigures({ totals, history, workers, ring, checkpoint }) {
  showHeadline(totals, history);
  showWorkers(workers);
  showRing(ring);
  showCheckpoint(checkpoint, totals.journalBytes);
}

function showHeadline(totals, history) {
  const now = (series) => history[series].at(-1);
  const total = (value) => (value < 1e9 ? count(value) : compact(value));
  byId("figures").replaceChildren(
    figure("Rows in", total(totals.rows), `${compact(now("rowsPerSecond"))} per second`),
    figure("Results", total(totals.results), `${compact(now("resultsPerSecond"))} per second`),
    figure("Latency, p99", micros(now("p99Micros")), `median ${micros(now("p50Micros"))}`),
    figure("Late", total(totals.late), `${count(totals.partlyLate)} partly late`, totals.late > 0),
    figure("Rejected", total(totals.rejected), "could not be read", totals.rejected > 0),
    figure(
      "State",
      bytes(totals.stateBytes),
      totals.budgetBytes > 0 ? `budget ${bytes(totals.budgetBytes)}` : "",
      totals.stateBytes > 0.9 * totals.budgetBytes,
    ),
  );
}

const figure = (label, value, note, warns = false) =>
  html(
    "div",
    {},
    html("dt", {}, label),
    html("dd", { class: warns ? "figure warning" : "figure" }, value),
    html("dd", { class: "note" }, note),
  );

function showWorkers(workers) {
  byId("workers").replaceChildren(...workers.map(({ index, share }) => meter(`Worker ${index}`, share, percent(share))));
  byId("no-workers").hidden = workers.length > 0;
}

function showRing({ capacity, filled, heldBackMs }) {
  const fill = capacity > 0 ? `${count(filled)} of ${count(capacity)}` : NONE;
  byId("ring").replaceChildren(meter("Filled", filled / capacity, fill));
  byId("held-back").replaceChildren(...facts([["Inputs held back, in all", millis(heldBackMs)]]));
}

function showCheckpoint(checkpoint, journalBytes) {
  const pairs = checkpoint
    ? [
        ["Taken", count(checkpoint.count)],
        ["Age of the newest", millis(checkpoint.ageMs)],
        ["Duration", millis(checkpoint.durationMs)],
        ["Pause", millis(checkpoint.pauseMs)],
        ["Size", bytes(checkpoint.bytes)],
        ["Newly written", bytes(checkpoint.writtenBytes)],
      ]
    : [];
  if (journalBytes != null) pairs.push(["Journal on disk", bytes(journalBytes)]);
  byId("checkpoints").replaceChildren(...facts(pairs));
  byId("no-checkpoints").hidden = checkpoint != null;
}
