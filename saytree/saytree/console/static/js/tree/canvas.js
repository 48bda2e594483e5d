// Puts a laid-out tree on the screen. Of a large one, only the part in view has elements.

import { svg } from "../dom.js";
import { glyphOf } from "./glyph.js";
import { HEIGHT, STATUSES } from "./nodes.js";

const ALWAYS_DRAWN = 200;
const TEXT_FROM_SCALE = 0.3;
const OVERSCAN_PX = 150;

export const boxOf = ({ x, y, box }) => [x - box.width / 2, y - HEIGHT / 2, x + box.width / 2, y + HEIGHT / 2];

const paths = (look) => Object.fromEntries([..."IKFSHR"].map((code) => [code, svg("path", { class: `${look} ${STATUSES[code].word}` })]));

function trace(byStatus, nodes, pathOf) {
  for (const [code, path] of Object.entries(byStatus)) {
    path.setAttribute("d", nodes.filter((node) => node.status === code).map(pathOf).join(""));
  }
}

/** Elements that stay are not moved, so that they keep the focus and a click that is under way. */
function arrange(group, elements) {
  const wanted = new Set(elements);
  for (const child of [...group.children]) if (!wanted.has(child)) child.remove();
  let next = group.firstChild;
  for (const element of elements) {
    if (element === next) next = next.nextSibling;
    else group.insertBefore(element, next);
  }
}

export class Canvas {
  wires = paths("wire");
  blocks = paths("block");
  glyphs = svg("g");
  layer = svg("g", {}, Object.values(this.wires), Object.values(this.blocks), this.glyphs);

  /** From far away the nodes are plain blocks, which cost almost nothing. */
  draw(shown, selected, viewport) {
    const [left, top, right, bottom] = viewport.window(-OVERSCAN_PX);
    const meets = (box) => shown.length <= ALWAYS_DRAWN || (box[0] < right && box[1] < bottom && box[2] > left && box[3] > top);
    const spanOf = ({ x, y, above }) => [Math.min(x, above.x), Math.min(y, above.y), Math.max(x, above.x), Math.max(y, above.y)];
    const isNear = (node) => meets(boxOf(node));
    // Siblings' wires share a trunk, so of those out of view the outermost are enough.
    const isOutermost = (node) => node === node.above.all[0] || node === node.above.all.at(-1) || node.isOnPath;
    const inView = shown.filter(isNear);
    const isDistant = shown.length > ALWAYS_DRAWN && viewport.zoom.scale() < TEXT_FROM_SCALE;
    const wired = shown.filter((node) => node.above && (isOutermost(node) ? meets(spanOf(node)) || isNear(node) : isNear(node) && !isDistant));
    trace(this.wires, wired, (node) => node.wire);
    trace(this.blocks, isDistant ? inView : [], (node) => `M${boxOf(node).slice(0, 2)}h${node.box.width}v${HEIGHT}h${-node.box.width}z`);
    arrange(this.glyphs, isDistant ? [] : inView.map((node) => glyphOf(node, node === selected)));
  }
}
