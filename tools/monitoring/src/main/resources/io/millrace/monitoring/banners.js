// The banners: how the job ended, what is wrong with it now, what it waits for, and that it resumed.

import { byId, html, update } from "./dom.js";
import { counted } from "./format.js";

const PROBLEMS = { input_stalled: "Results are waiting for an input.", output_blocked: "An output is blocked.", outage: "A server does not answer.", backup_behind: "The backup is behind.", standby_cold: "A takeover would be slow." };

let shownTitles;

/** Returns the word for the job's state. `status` is the last that the server sent, if it has sent any. */
export function showBanners(status, isAnswered, clock) {
  const when = (time) => `${clock.full(time)} ${clock.zone}`;
  const isOffline = !isAnswered && !status?.hasEnded;
  const banners = isOffline ? [(status?.isLast ? closed : offline)(status, when)] : [...standingBy(status), ...current(status, when), ...resumed(status, when)];
  // Selected text is not updated, but news must not wait for that.
  const titles = banners.map(([, title]) => title).join();
  if (titles !== shownTitles && getSelection().containsNode(byId("banners"), true)) getSelection().removeAllRanges();
  shownTitles = titles;
  update(byId("banners"), ...banners.map(([tone, title, text]) => html("p", { class: `banner ${tone}` }, html("strong", {}, title), " ", text)));
  if (isOffline) return "offline";
  return status.state === "running" && status.problems.some(({ kind }) => kind !== "backup_behind") ? "stalled" : status.state;
}

const closed = ({ state, time }, when) => ["amber", "The program has closed this page's server.", `Its job was still ${state} then, at ${when(time)}.`];

const offline = (status, when) => [
  "bad",
  "The server does not answer.",
  `It did not say that the job had ended: its process may have been killed, or be out of reach. ${
    status ? `These figures are from ${when(status.time)}. ` : ""
  }The page keeps trying.`,
];

function current({ state, failure, problems, waiting, time, totals }, when) {
  const figures = `It read ${counted(totals.rows, "row")} and wrote ${counted(totals.results, "result")}. The figures below are final, as of ${when(time)}.`;
  if (state === "failed") return [["bad", "The job has failed.", failure]];
  if (state === "finished") return [["good", "The job has finished.", figures]];
  if (state === "stopped") return [["calm", "The job was stopped.", figures]];
  return [
    ...problems.map(({ kind, message }) => ["amber", PROBLEMS[kind] ?? "The job needs attention.", message]),
    ...waiting.map(({ message }) => ["calm", message, ""]),
  ];
}

function standingBy({ standby }) {
  if (!standby) return [];
  const lag = standby.entriesBehind === 0 ? "It is up to date." : `It is ${(standby.behindMs / 1000).toFixed(3)} s behind the active run.`;
  return [["calm", "The job is standing by.", `${standby.warm ? `${lag} ` : ""}It writes no results until it takes over.`]];
}

function resumed({ state, resumed }, when) {
  if (!resumed) return [];
  const from = resumed.checkpoint == null ? "the beginning of its journal" : `its checkpoint of ${when(resumed.checkpoint)}`;
  const title = state === "starting" ? "The job is recovering." : "The job resumed.";
  return [["calm", title, `It began from ${from}. The totals include ${counted(resumed.rows, "row")} from earlier runs.`]];
}
