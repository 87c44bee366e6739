// The form that asks /state for what an operator holds for one key.

import { byId, empty, facts, fetchJson, html, onChange } from "./dom.js";
import { NONE } from "./format.js";

const form = byId("lookup");
const operator = byId("operator");
const answer = byId("answer");

let keyColumns = new Map();
let newestRequest = 0;

export function showLookup(steps) {
  offer(steps.filter((step) => step.key.length > 0).map((step) => [step.name, step.key]));
}

const offer = onChange((operators) => {
  keyColumns = new Map(operators);
  form.hidden = operators.length === 0;
  operator.replaceChildren(...operators.map(([name]) => new Option(name, name)));
  reset();
});

/** Clears the answer, and drops one that is on its way, since it is about another operator. */
function reset() {
  newestRequest++;
  showKeyFields(keyColumns.get(operator.value) ?? []);
  answer.replaceChildren(
    empty(form.hidden ? "No running step keeps state by key." : "Enter a key to see what the operator holds for it now."),
  );
}

const showKeyFields = onChange((columns) => {
  const input = () => html("input", { name: "key", autocomplete: "off", autocapitalize: "off", spellcheck: false });
  byId("key-fields").replaceChildren(...columns.map((column) => html("label", {}, column, input())));
});

async function lookUp() {
  const found = await fetchJson("state", [["operator", operator.value], ...new FormData(form)]);
  if (!found?.state) return [problem(found?.error ?? "The server does not answer.")];
  if (found.state.length === 0) return [empty(`${found.operator} holds nothing for ${found.key.join(", ")}.`)];
  return found.state.flatMap(({ part, values }) => [
    html("h3", {}, part),
    html("dl", { class: "facts" }, ...facts(Object.entries(values).map(([column, value]) => [column, value ?? NONE]))),
  ]);
}

const problem = (text) => html("p", { class: "problem" }, text);

operator.addEventListener("change", reset);
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const request = ++newestRequest;
  const elements = await lookUp();
  if (request === newestRequest) answer.replaceChildren(...elements);
});
