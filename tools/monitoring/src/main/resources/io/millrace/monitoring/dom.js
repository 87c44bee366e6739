// Builds and updates elements. Strings always become text nodes, so no value from a job can become markup.

export const byId = (id) => document.getElementById(id);

export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** Gives an element these children, unless the user has selected text in it. */
export function update(element, ...children) {
  const isHeld = !getSelection().isCollapsed && getSelection().containsNode(element, true);
  element.classList.toggle("held-by-selection", isHeld);
  if (!isHeld) patch(element, html("div", {}, ...children));
}

/** Replaces only the nodes that differ, which keeps focus, scrolling and a click that is under way. */
function patch(element, wanted) {
  const nodes = [...wanted.childNodes];
  while (element.childNodes.length > nodes.length) element.lastChild.remove();
  nodes.forEach((node, i) => {
    const old = element.childNodes[i];
    if (!old) element.append(node);
    else if (old.cloneNode().isEqualNode(node.cloneNode())) patch(old, node);
    else old.replaceWith(node);
  });
}

/** Asks the server, and gives null if it does not answer. */
export const fetchJson = (route, parameters) =>
  fetch(`${route}?${new URLSearchParams(parameters)}`, { signal: AbortSignal.timeout(6000) })
    .then((response) => response.json())
    .catch(() => null);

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
    html("span", { class: "label" }, label),
    html("span", { class: "track", "aria-hidden": true }, bar),
    html("span", { class: "value" }, value),
  );
}

export const empty = (text) => html("p", { class: "empty" }, text);
