// Asks the server for the job's status once a second, and hands it to each part of the page.

import { showCharts } from "./charts.js";
import { byId, setText } from "./dom.js";
import { showFigures } from "./figures.js";
import { clockIn } from "./format.js";
import { showLookup } from "./lookup.js";
import { showPlan } from "./plan.js";
import { showResults } from "./results.js";

const PERIOD_MILLIS = 1000;
const TIMEOUT_MILLIS = 5000;

let last = null;

async function poll() {
  const status = await fetchStatus();
  setTimeout(poll, PERIOD_MILLIS);
  if (status) show(status);
  else showSilence();
}

async function fetchStatus() {
  try {
    const response = await fetch("status.json", { cache: "no-store", signal: AbortSignal.timeout(TIMEOUT_MILLIS) });
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}

function show(status) {
  last = status;
  const clock = clockIn(status.zone);
  document.title = `${status.title} · Millrace`;
  setText(byId("title"), status.title);
  setText(byId("clock"), `${clock.time(status.time)} ${clock.zone}`);
  showState(status.state);
  if (status.state === "failed") showBanner("The job has failed.", status.failure ?? "");
  else byId("banner").hidden = true;

  byId("main").hidden = false;
  byId("main").classList.remove("stale");
  showFigures(status);
  showResults(status.results, clock);
  showCharts(status.history, clock);
  showPlan(status.steps, clock);
  showLookup(status.steps);
}

/** Keeps the last figures in view, and with them a failure or an end that the server told of before it went. */
function showSilence() {
  byId("main").classList.add("stale");
  if (last?.state === "failed") return;
  const clock = clockIn(last?.zone ?? "UTC");
  const age = last ? `These figures are from ${clock.time(last.time)} ${clock.zone}. ` : "";
  const ended = last?.state === "stopping";
  showState("offline");
  showBanner(
    ended ? "The job has ended." : "The server does not answer.",
    `${ended ? "" : "The job may have finished or failed: its stderr says which. "}${age}The page keeps trying.`,
  );
}

function showState(state) {
  setText(byId("state"), state);
  document.body.dataset.state = state;
}

function showBanner(title, text) {
  setText(byId("banner-title"), title);
  setText(byId("banner-text"), text);
  byId("banner").hidden = false;
}

addEventListener("resize", () => last && showResults(last.results, clockIn(last.zone)));
poll();
