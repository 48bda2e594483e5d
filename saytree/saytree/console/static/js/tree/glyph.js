// One node on the canvas. Its status shows in a mark and in the outline, as well as in the colour.

import { iconPath, svg } from "../dom.js";
import { HEIGHT, STATUSES, link } from "./nodes.js";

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
  return svg("g", { class: "fold", transform: `translate(${(box.width - width) / 2} ${HEIGHT / 2 + 3})` },
    svg("rect", { class: "reach", x: -8, y: -7, width: width + 16, height: 22 }),
    svg("rect", { y: box.isFolded ? -8 : -6, width, height: box.isFolded ? 16 : 12, rx: 6 }),
    text("centred", width / 2, 3.3, box.isFolded ? `+${size - 1}` : "−"));
}

/** Make the node's elements if it has none of this shape, and put them in their place. */
export function place(node) {
  const { box } = node;
  if (node.drawn !== box) {
    const attributes = { role: "treeitem", "aria-level": node.depth + 1, "data-index": node.index, tabindex: -1 };
    node.drawn = box;
    node.painted = null;
    node.element = svg("g", { ...attributes, "aria-expanded": node.all.length ? String(!box.isFolded) : null },
      svg("title", {}, node.title),
      svg("rect", { class: "box", y: -HEIGHT / 2, width: box.width, height: HEIGHT, rx: node.look === "control" || node.look === "action" ? 6 : HEIGHT / 2 }),
      contents(node),
      node.all.length > 0 && folder(node),
      (node.badge = svg("g", { class: "badge" })));
    node.wire = node.above && svg("path");
  }
  node.element.setAttribute("transform", `translate(${node.x - box.width / 2} ${node.y})`);
  node.wire?.setAttribute("d", link(node));
}

export function paint(node, isSelected) {
  const { status, failures, box, element } = node;
  const key = `${status} ${failures.length} ${isSelected}`;
  if (node.painted === key) return;
  const { word, icon } = STATUSES[status];
  node.painted = key;
  element.setAttribute("class", `node ${node.look} ${word}`);
  element.setAttribute("aria-label", `${node.title}: ${word}${failures.length ? `, failed ${failures.length}×` : ""}`);
  element.setAttribute("aria-selected", isSelected);
  node.wire?.setAttribute("class", word);
  const isLeaf = node.look !== "control";
  element.querySelector(".kind").setAttribute("d", iconPath(isLeaf ? icon ?? "dot" : node.icon));
  node.badge.replaceChildren(...[
    !isLeaf && icon && svg("g", { transform: "translate(1 -15)" }, svg("circle", { r: 6.5 }), svg("path", { d: iconPath(icon), transform: "scale(.58) translate(-8 -8)" })),
    failures.length > 0 && svg("g", { class: "failures", transform: `translate(${box.width - 48} -23)` },
      svg("rect", { width: 52, height: 14, rx: 7 }), text("centred", 26, 10.4, `failed ${failures.length}×`)),
  ].filter(Boolean));
}
