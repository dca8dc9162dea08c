"use strict";

// Children that are strings become text nodes, so a report's text is never read as markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function panel(title, ...children) {
  return html("section", { class: "panel" }, html("h4", {}, title), children);
}

// The first value of each row names it. `classes` styles the other columns.
function valueTable(headings, rows, classes = []) {
  const row = ([name, ...values]) =>
    html("tr", {}, html("th", { scope: "row" }, name),
      values.map((value, i) => html("td", { class: classes[i] ?? false }, value)));
  return html("table", { class: "values" },
    headings.length > 0 &&
      html("thead", {}, html("tr", {}, headings.map((text) => html("th", { scope: "col" }, text)))),
    html("tbody", {}, rows.map(row)));
}
