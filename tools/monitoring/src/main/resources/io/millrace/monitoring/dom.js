// Builds elements. Strings always become text nodes, so no value from a job can become markup.

export const byId = (id) => document.getElementById(id);

export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** Leaves equal text alone, which keeps a selection and spares a screen reader the repeat. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Wraps a function so that it runs only when its arguments differ from the last call's. */
export function onChange(draw) {
  let last;
  return (...values) => {
    const next = JSON.stringify(values);
    if (next === last) return;
    last = next;
    draw(...values);
  };
}

/** Replaces a select's options, and keeps the choice if it is still among them. */
export function setOptions(select, values) {
  const chosen = select.value;
  select.replaceChildren(...values.map((value) => new Option(value, value, false, value === chosen)));
}

/** The children of a description list, from pairs of a label and a value. */
export const facts = (pairs) =>
  pairs.map(([label, value]) => html("div", {}, html("dt", {}, label), html("dd", {}, value)));

/** A list item with a label, a bar that is filled to a fraction, and a value. */
export function meter(label, fraction, value) {
  const bar = html("span", { class: "bar" });
  bar.style.width = `${100 * Math.min(1, Math.max(0, fraction || 0))}%`;
  return html(
    "li",
    {},
    html("span", { class: "label", title: label }, label),
    html("span", { class: "track", "aria-hidden": true }, bar),
    html("span", { class: "value" }, value),
  );
}

export const empty = (text) => html("p", { class: "empty" }, text);
