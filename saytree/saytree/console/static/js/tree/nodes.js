// A tree's nodes: how each is named and how big it is, which are folded, and where they go.

import { sentence, spaced } from "../words.js";

export const HEIGHT = 32;
const LEVEL = 56;
const GAP = 12;
const WIDEST_TEXT = 180;
const SMALL_TREE = 80;

export const STATUSES = {
  I: { word: "idle" },
  R: { word: "running", icon: "play" },
  S: { word: "success", icon: "check" },
  F: { word: "failure", icon: "cross" },
  H: { word: "halted", icon: "stop" },
  K: { word: "skipped", icon: "skip" },
};

const CONTROLS = [
  [/Sequence/, "next", "Runs its children in order, until one fails."],
  [/Fallback/, "question", "Tries its children in order, until one succeeds."],
  [/Retry|Recovery/, "again", "Tries again after a failure, a limited number of times."],
  [/Repeat|Loop/, "again", "Runs its child several times."],
  [/Parallel/, "list", "Runs its children at the same time."],
  [/ForceSuccess/, "check", "Succeeds, whatever its child does."],
  [/Holds/, "dot", "Asks whether the robot already believes this. A no is the usual reason to act."],
  [/./, "diamond", ""],
];
const CAPTIONS = { RetryUntilSuccessful: "Retry" };

const ruler = new OffscreenCanvas(1, 1).getContext("2d");

function fitted(text, pixels) {
  ruler.font = `500 ${pixels}px ${(fitted.family ??= getComputedStyle(document.body).fontFamily)}`;
  const { width } = ruler.measureText(text);
  const kept = Math.floor((text.length * WIDEST_TEXT) / width) - 2;
  return width <= WIDEST_TEXT ? { text, width } : fitted(`${text.slice(0, kept)}…`, pixels);
}

function describe(node, contracts) {
  const [, icon, about] = CONTROLS.find(([pattern]) => pattern.test(node.tag));
  const values = Object.entries(node.ports).map(([port, value]) => spaced(/^[\d.]+$/.test(value) ? `${port} ${value}` : value)).join(", ");
  node.contract = Object.hasOwn(contracts, node.tag) ? contracts[node.tag] : null;
  node.about = node.contract ? sentence(node.contract.tag) : about;
  node.icon = icon;
  node.look = node.all.length ? "control" : node.tag === "Holds" ? "belief" : node.contract?.senses ? "condition" : "action";
  node.label = node.look === "belief" ? `${values}?` : spaced(node.name) || (node.look === "control" ? "" : values);
  node.title = [node.tag, node.label].filter(Boolean).join(" ");
}

/** The server lists parents before their children. */
export function linked({ nodes, contracts }) {
  const all = nodes.map((node, index) => ({ ...node, index, all: [], size: 1, status: "I" }));
  for (const node of all) (node.above = all[node.parent])?.all.push(node);
  for (const node of all.toReversed()) {
    describe(node, contracts);
    node.gist = node.look === "action" ? node.title : node.all.findLast((child) => child.gist)?.gist;
    if (node.above) node.above.size += node.size;
  }
  return all;
}

/** Unless the person has chosen, a large tree opens only where it is at work. */
export function isOpen(node) {
  const { above } = node;
  return node.chosenOpen ?? (!above || above.size <= SMALL_TREE || above.all.length === 1 || node.isOnPath === true);
}

function measure(node) {
  const isFolded = node.all.length > 0 && !isOpen(node);
  if (node.box?.isFolded === isFolded) return node;
  const caption = node.look === "belief" ? "" : CAPTIONS[node.tag] ?? node.tag;
  const label = fitted(node.label || (isFolded && node.gist) || "", 12);
  const isCompact = node.look === "control" && !label.text;
  const head = fitted(caption, isCompact || label.text ? 10 : 12);
  const width = isCompact ? Math.max(head.width + 14, 44) : Math.max(head.width, label.width) + 40;
  node.box = { isFolded, isCompact, caption: head.text, label: label.text, width: Math.ceil(width) };
  return node;
}

/** Sets each node's `x` and `y` to its middle. Gives the nodes that show, parents first. */
export function layOut(root) {
  measure(root);
  return d3.layout.tree()
    .nodeSize([1, LEVEL])
    .children((node) => (isOpen(node) ? node.all.map(measure) : null))
    .separation((one, other) => (one.box.width + other.box.width) / 2 + GAP)
    .nodes(root);
}

export function link({ above, x, y }) {
  const bend = y - LEVEL / 2;
  const turn = Math.sign(x - above.x) * Math.min(6, Math.abs(x - above.x));
  return `M${above.x} ${above.y + HEIGHT / 2}V${bend}H${x - turn}q${turn} 0 ${turn} 6V${y - HEIGHT / 2}`;
}
