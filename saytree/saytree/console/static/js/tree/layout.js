// Which of a tree's nodes show, and where.

import { HEIGHT, measure } from "./nodes.js";

const LEVEL = 56;
const GAP = 12;
const SMALL_TREE = 80;
const FEW_CHILDREN = 5;

/** Unless the person has chosen, a large or wide tree opens only where it is at work. */
export function isOpen(node) {
  const { above } = node;
  if (!above || above.all.length === 1 || node.isOnPath) return node.chosenOpen ?? true;
  return node.chosenOpen ?? (above.size <= SMALL_TREE && above.all.length <= FEW_CHILDREN);
}

/** A long list of steps, such as a job, reads better down the side than along the top. */
export const isListed = (node) => node.above?.all.length > FEW_CHILDREN;
export const isWide = (nodes) => nodes.some(isListed);

function turnSideways(shown) {
  const widths = [];
  for (const { depth, box } of shown) widths[depth] = Math.max(widths[depth] ?? 0, box.width);
  const lefts = widths.map((_, depth) => d3.sum(widths.slice(0, depth)) + 2 * GAP * depth);
  for (const node of shown) [node.x, node.y] = [lefts[node.depth] + node.box.width / 2, node.x];
}

/** Sets each node's middle, `x` and `y`, and its `wire`. Gives the nodes that show, parents first. */
export function layOut(root, isSideways) {
  const sized = (node) => measure(node, node.all.length > 0 && !isOpen(node));
  const shown = d3.layout.tree()
    .nodeSize([1, LEVEL])
    .children((node) => (isOpen(node) ? node.all.map(sized) : null))
    .separation((one, other) => (isSideways ? HEIGHT : (one.box.width + other.box.width) / 2 + (one.box.isFolded || other.box.isFolded ? 2 * GAP : 0)) + GAP)
    .nodes(sized(root));
  if (isSideways) turnSideways(shown);
  for (const node of shown) {
    const { above, x, y, box } = node;
    if (!above) node.wire = "";
    else if (isSideways) node.wire = `M${above.x + above.box.width / 2} ${above.y}H${x - box.width / 2 - GAP}V${y}h${GAP}`;
    else node.wire = `M${above.x} ${above.y + HEIGHT / 2}V${y - LEVEL / 2}H${x}V${y - HEIGHT / 2}`;
  }
  return shown;
}
