// The plan as a diagram. It is drawn once for each shape and then only relabelled, so that focus and scrolling stay.

import { byId, empty, onChange, svg, update } from "./dom.js";
import { bytes, compact, count, counted, millis } from "./format.js";
import { layOut } from "./layout.js";

const BOX = { width: 164, height: 78, padding: 11 };
const MARGIN = 3;
const GAP = { along: 34, across: 14 };
const LONGEST_NAME = 16;

const host = byId("plan");
const showsAsides = byId("asides");
const narrow = matchMedia("(max-width: 640px)");

let latest = { steps: [] };
let boxes = new Map();
let arrows = new Map();
let chosen = null;

export function showPlan(steps, clock) {
  latest = { steps, clock };
  const marked = markAsides(steps);
  const asides = marked.filter((step) => step.aside).length;
  byId("asides-label").hidden = asides === 0;
  update(byId("asides-text"), `Show ${counted(asides, "step")} for late and rejected rows`);
  draw(marked.filter((step) => showsAsides.checked || !step.aside), narrow.matches);
  boxes.forEach((box, id) => relabel(box, steps[id], id === chosen));
  arrows.forEach((arrow, ends) => arrow.classList.toggle("chosen", ends.includes(chosen)));
  byId("step").hidden = steps.length === 0;
  update(byId("step"), boxes.has(chosen) ? describe(steps[chosen], clock) : "Choose a step to see what it does.");
}

/** An aside handles only late or rejected rows. */
function markAsides(steps) {
  const marked = [];
  steps.forEach(({ name, kind, inputs }, id) => {
    const aside =
      (kind === "side" && /^late/.test(name)) ||
      (kind === "sink" && /(^|\.)rejects$/.test(name)) ||
      (inputs.length > 0 && inputs.every((input) => marked[input].aside));
    marked.push({ id, name, kind, inputs, aside });
  });
  return marked;
}

const draw = onChange((steps, downwards) => {
  boxes = new Map();
  arrows = new Map();
  if (steps.length === 0) {
    host.replaceChildren(empty("The plan appears when the job has read its first input."));
    return;
  }
  const { places, edges } = layOut(steps);
  const corner = ({ layer, track }) =>
    downwards
      ? [MARGIN + track * (BOX.width + GAP.across), MARGIN + layer * (BOX.height + GAP.along)]
      : [MARGIN + layer * (BOX.width + GAP.along), MARGIN + track * (BOX.height + GAP.across)];
  const corners = [...places.values(), ...edges.flatMap((edge) => edge.route)].map(corner);
  const width = Math.max(...corners.map(([x]) => x)) + BOX.width + MARGIN;
  const height = Math.max(...corners.map(([, y]) => y)) + BOX.height + MARGIN;

  for (const step of steps) boxes.set(step.id, box(step, corner(places.get(step.id))));
  for (const { ends, aside, route } of edges) {
    arrows.set(ends, svg("path", { class: aside ? "edge aside" : "edge", d: arrow(route.map(corner), downwards) }));
  }
  const diagram = svg("svg", { viewBox: `0 0 ${width} ${height}`, width }, ...arrows.values(), ...boxes.values());
  // It shrinks a little to fit, and scrolls rather than become unreadable.
  diagram.style.minWidth = `${0.8 * width}px`;
  host.replaceChildren(diagram);
});

/** A path out of the first box, straight through the layers between, and into the last box. */
function arrow(corners, downwards) {
  const [length, breadth] = downwards ? [BOX.height, BOX.width] : [BOX.width, BOX.height];
  const point = (along, across) => (downwards ? `${across} ${along}` : `${along} ${across}`);
  const stops = corners.map(([x, y]) => (downwards ? [y, x + breadth / 2] : [x, y + breadth / 2]));
  const bends = stops.slice(1).map(([along, across], i) => {
    const [start, from] = [stops[i][0] + length, stops[i][1]];
    const middle = (start + along - 6) / 2;
    return `${i === 0 ? "M" : "L"}${point(start, from)}C${point(middle, from)} ${point(middle, across)} ${point(along - 6, across)}`;
  });
  const [along, across] = stops.at(-1);
  const tip = point(along - 1, across);
  return `${bends.join("")}L${tip}M${point(along - 5, across - 4)}L${tip}L${point(along - 5, across + 4)}`;
}

function box({ id, name, kind, aside }, [x, y]) {
  const left = (role, y, text = "") => svg("text", { class: role, x: BOX.padding, y }, text);
  const right = (role, y) => svg("text", { class: `${role} right`, x: BOX.width - BOX.padding, y });
  const letters = [...name];
  const group = svg(
    "g",
    { class: aside ? "step aside" : "step", "data-kind": kind, transform: `translate(${x} ${y})`, tabindex: 0, role: "button" },
    svg("title", {}, `${kind} ${name}`),
    svg("rect", { width: BOX.width, height: BOX.height, rx: 8 }),
    left("kind", 17, kind),
    right("late", 17),
    left("name", 34, letters.length > LONGEST_NAME ? [...letters.slice(0, LONGEST_NAME / 2), "…", ...letters.slice(1 - LONGEST_NAME / 2)].join("") : name),
    left("rows", 52),
    left("lag", 68),
    right("held", 68),
  );
  for (const event of ["focus", "click"]) {
    group.addEventListener(event, () => {
      chosen = id;
      refresh();
    });
  }
  return group;
}

function relabel(box, step, isChosen) {
  const label = (role, text) => update(box.querySelector(`.${role}`), text);
  const rows = { source: `${compact(step.rowsOut)} out`, sink: `${compact(step.rowsIn)} in` };
  label("rows", rows[step.kind] ?? `${compact(step.rowsIn)} in · ${compact(step.rowsOut)} out`);
  label("late", step.late > 0 ? `${compact(step.late)} late` : "");
  label("lag", step.lagMs == null ? "" : `lag ${millis(step.lagMs)}`);
  label("held", step.stateBytes > 0 ? bytes(step.stateBytes) : "");
  box.setAttribute("aria-pressed", isChosen);
}

function describe(step, clock) {
  return [
    `${step.name}: ${step.does}`,
    `${count(step.rowsIn)} in, ${count(step.rowsOut)} out`,
    step.key.length > 0 && `keyed by ${step.key.join(", ")}`,
    step.stateBytes > 0 && `${bytes(step.stateBytes)} of state in ${counted(step.slots, "slot")}`,
    step.watermark != null && `watermark ${clock.full(step.watermark)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

const refresh = () => showPlan(latest.steps, latest.clock);

showsAsides.addEventListener("change", refresh);
narrow.addEventListener("change", refresh);
