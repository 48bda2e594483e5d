// One node on the canvas. Its status shows in a mark and in the outline, as well as in the colour.

import { iconPath, svg } from "../dom.js";
import { HEIGHT, STATUSES } from "./nodes.js";

const mark = (look, x, y, name) => svg("path", { class: look, transform: `translate(${x} ${y}) scale(.8)`, d: iconPath(name) });
const text = (look, x, y, words) => words && svg("text", { class: look, x, y }, words);

function contents({ box, icon }) {
  if (box.isCompact) return [mark("kind", box.width / 2 - 6.4, -13.5, icon), text("caption centred", box.width / 2, 10.5, box.caption)];
  const hasBoth = box.caption && box.label;
  return [
    mark("kind", 10, -6.4, icon),
    text(hasBoth ? "caption" : "label", 30, hasBoth ? -3.5 : 4, box.caption),
    text("label", 30, hasBoth ? 10 : 4, box.label),
  ];
}

function folder({ box, size }) {
  const width = box.isFolded ? 18 + 7 * String(size - 1).length : 12;
  const [x, y] = box.isFolded ? [box.width - 8, 0] : [box.width - 10, HEIGHT / 2 - 2];
  return svg("g", { class: "fold", transform: `translate(${x} ${y})` },
    svg("rect", { class: "reach", x: -8, y: -7, width: width + 16, height: 22 }),
    svg("rect", { y: box.isFolded ? -8 : -6, width, height: box.isFolded ? 16 : 12, rx: 6 }),
    text("centred", width / 2, 3.3, box.isFolded ? `+${size - 1}` : "−"));
}

function build(node) {
  const { box } = node;
  const attributes = { role: "treeitem", "aria-level": node.depth + 1, "data-index": node.index, tabindex: -1 };
  const isRound = node.look === "belief" || node.look === "condition";
  node.drawn = box;
  node.painted = node.placed = null;
  node.element = svg("g", { ...attributes, "aria-expanded": node.all.length ? String(!box.isFolded) : null },
    svg("title", {}, node.title),
    svg("rect", { class: "box", y: -HEIGHT / 2, width: box.width, height: HEIGHT, rx: isRound ? HEIGHT / 2 : 6 }),
    contents(node),
    node.all.length > 0 && folder(node),
    (node.badge = svg("g", { class: "badge" })));
}

/** The node's element, changed only where it is out of date. */
export function glyphOf(node, isSelected) {
  if (node.drawn !== node.box) build(node);
  const place = `translate(${node.x - node.box.width / 2} ${node.y})`;
  const look = `${node.status} ${node.failures.length} ${isSelected}`;
  if (node.placed !== place) node.element.setAttribute("transform", place);
  if (node.painted !== look) paint(node, isSelected);
  [node.placed, node.painted] = [place, look];
  return node.element;
}

function paint(node, isSelected) {
  const { status, failures, box, element } = node;
  const { word, icon } = STATUSES[status];
  element.setAttribute("class", `node ${node.look} ${word}`);
  element.setAttribute("aria-label", `${node.title}: ${word}${failures.length ? `, failed ${failures.length}×` : ""}`);
  element.setAttribute("aria-selected", isSelected);
  const isLeaf = node.look !== "control";
  element.querySelector(".kind").setAttribute("d", iconPath(isLeaf ? icon ?? "dot" : node.icon));
  node.badge.replaceChildren(...[
    !isLeaf && icon && svg("g", { transform: "translate(1 -15)" }, svg("circle", { r: 6.5 }), svg("path", { d: iconPath(icon), transform: "scale(.58) translate(-8 -8)" })),
    failures.length > 0 && svg("g", { class: "failures", transform: `translate(${box.width - 52} -24)` },
      svg("rect", { width: 58, height: 14, rx: 7 }), text("centred", 29, 10.4, `failed ${failures.length}×`)),
  ].filter(Boolean));
}
