// A run's timeline, and its tree as it was at each moment.

import { $, html, toneIcon } from "./dom.js";
import { TreeView } from "./tree/view.js";
import { clock } from "./words.js";

const MARKED = ["failed", "recovering", "said", "halted", "waiting"];

const view = new TreeView($("#past-tree"), "Behavior tree", "No tree was recorded for this moment.");
const slider = $("#scrub");
let moments = [];
let trees = {};

/** Each moment names its tree, and how many of that tree's changes had happened by then. */
function stateAt(index) {
  const { tree, changes } = moments[index];
  const statuses = Array(trees[tree].drawing.nodes.length).fill("I");
  for (const [node, status] of trees[tree].changes.slice(0, changes)) statuses[node] = status;
  const failures = {};
  const sofar = moments.slice(0, index + 1).filter((moment) => moment.tree === tree && moment.node != null);
  for (const { node, failure } of sofar) if (failure) (failures[node] ??= []).push(failure);
  return { statuses, failures, latest: sofar.at(-1)?.node };
}

function goTo(wanted) {
  slider.value = wanted;
  const index = Number(slider.value);
  const moment = moments[index];
  const drawing = trees[moment?.tree]?.drawing;
  view.show(drawing, drawing && stateAt(index));
  $("#moment-time").textContent = moment ? clock(moment.robot_s) : "";
  slider.ariaValueText = moment ? `${clock(moment.robot_s)}, ${moment.text}` : null;
  $("#moments [aria-current]")?.removeAttribute("aria-current");
  const row = $("#moments").children[index];
  row?.setAttribute("aria-current", "true");
  row?.scrollIntoView({ block: "nearest" });
}

export function showTimeline(timeline) {
  ({ moments, trees } = timeline);
  const [rows, marks] = [new DocumentFragment(), new DocumentFragment()];
  moments.forEach(({ tone, text, robot_s }, index) => {
    const time = html("time", {}, clock(robot_s));
    rows.append(html("li", { class: `step ${tone}`, onclick: () => goTo(index) }, time, toneIcon(tone), html("span", {}, text)));
    if (MARKED.includes(tone)) marks.appendChild(html("i", { class: tone })).style.left = `${(100 * index) / (moments.length - 1)}%`;
  });
  $("#moments").replaceChildren(rows);
  $("#marks").replaceChildren(marks);
  slider.max = Math.max(0, moments.length - 1);
  goTo(slider.max);
}

slider.addEventListener("input", () => goTo(slider.value));
$("#earlier").addEventListener("click", () => goTo(Number(slider.value) - 1));
$("#later").addEventListener("click", () => goTo(Number(slider.value) + 1));
