// A tree's nodes: how each is named, and how big it is.

import { sentence, spaced } from "../words.js";

export const HEIGHT = 32;
const WIDEST_TEXT = 180;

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
/** The name of a stage that is one step. Its step's own words say the same, and fit. */
const STAGE = /^(\d+\. )Do: /;
const CAPTIONS = { RetryUntilSuccessful: "Retry" };

const ruler = new OffscreenCanvas(1, 1).getContext("2d");
ruler.font = `500 12px ${getComputedStyle(document.body).fontFamily}`;

function fitted(text, pixels) {
  const width = (ruler.measureText(text).width * pixels) / 12;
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
  const name = node.above?.name.endsWith(node.name) ? "" : spaced(node.name); // said once is enough
  node.label = node.look === "belief" ? `${values}?` : name || (node.look === "control" ? "" : values);
  node.title = [node.tag, node.label].filter(Boolean).join(" ");
}

/** The server lists parents before their children. */
export function linked({ nodes, contracts }) {
  const all = nodes.map((node, index) => ({ ...node, index, all: [], size: 1, status: "I" }));
  for (const node of all) (node.above = all[node.parent])?.all.push(node);
  for (const node of all.toReversed()) {
    describe(node, contracts);
    node.gist = node.look === "action" ? node.words ?? node.title : node.all.findLast((child) => child.gist)?.gist;
    if (node.gist && STAGE.test(node.label)) node.title = `${node.tag} ${(node.label = node.label.match(STAGE)[1] + node.gist)}`;
    if (node.above) node.above.size += node.size;
  }
  return all;
}

/** Gives the node a `box`: its text as it fits, and its width. */
export function measure(node, isFolded) {
  if (node.box?.isFolded === isFolded) return node;
  const caption = node.look === "belief" ? "" : CAPTIONS[node.tag] ?? node.tag;
  const label = fitted(node.label || (isFolded && node.gist) || "", 12);
  const isCompact = node.look === "control" && !label.text;
  const head = fitted(caption, isCompact || label.text ? 10 : 12);
  const width = isCompact ? Math.max(head.width + 14, 44) : Math.max(head.width, label.width) + (isFolded ? 47 : 40);
  node.box = { isFolded, isCompact, caption: head.text, label: label.text, width: Math.ceil(width) };
  return node;
}
