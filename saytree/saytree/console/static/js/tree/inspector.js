// The selected node's ports, its contract, and why it failed.

import { html, iconButton } from "../dom.js";
import { STATUSES } from "./nodes.js";

const CLAUSES = {
  requires: "Requires", effects: "Brings about", senses: "Senses", sensed_by: "Confirmed by", occupies: "Occupies",
  attempts: "Attempts", timeout_s: "Time limit, s",
};

function section(title, rows) {
  const told = rows.filter(([, value]) => value != null && !["", "true"].includes(String(value)));
  const row = ([name, value]) => [html("dt", {}, name), html("dd", {}, [value].flat().join(", "))];
  return told.length > 0 && [html("h4", {}, title), html("dl", {}, told.flatMap(row))];
}

export function inspection(node, close) {
  const { word } = STATUSES[node.status];
  return html("div", {},
    html("header", {}, html("h3", {}, node.tag), html("span", { class: `tag ${word}` }, word), iconButton("cross", "Close details", close)),
    node.name && html("p", {}, node.name),
    node.about && html("p", {}, node.about),
    node.failures.length > 0 && [html("h4", {}, "Why it failed"), ...node.failures.map((why) => html("p", { class: "why" }, why))],
    section("Ports", Object.entries(node.ports)),
    node.contract && section("Contract", Object.entries(CLAUSES).map(([key, name]) => [name, node.contract[key]])));
}
