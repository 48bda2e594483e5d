// A tree in a panel: pan, zoom, fold, select, and follow the running node.

import { html, icon, iconButton, isPressed, setPressed, svg } from "../dom.js";
import { Viewport, boundsOf } from "../viewport.js";
import { Canvas, boxOf } from "./canvas.js";
import { inspection } from "./inspector.js";
import { isListed, isOpen, isWide, layOut } from "./layout.js";
import { STATUSES, linked } from "./nodes.js";

const READABLE = 0.85;
const LEAST_READABLE = 0.68;
const MARGIN = 24;
const GLIDE_MS = 250;
const CRAMPED_PX = 480;

export class TreeView {
  nodes = [];
  shown = [];
  picture = new Canvas();

  constructor(panel, title, whenEmpty) {
    const { layer } = this.picture;
    const listeners = { onclick: (event) => this.onClick(event), onkeydown: (event) => this.onKey(event) };
    this.canvas = svg("svg", { class: "tree", role: "tree", "aria-label": title, tabindex: 0, ...listeners }, layer);
    this.follow = html("button", { class: "small quiet", "aria-pressed": "true", onclick: () => this.toggleFollow() }, icon("follow"), "Follow");
    this.unfold = html("button", { class: "small quiet", "aria-pressed": "false", onclick: () => this.toggleAll() }, "Unfold all");
    this.inspector = html("aside", { class: "inspector", "aria-label": "Node details", hidden: "" });
    this.empty = html("p", { class: "empty" }, whenEmpty);
    const key = ["R", "S", "F", "H"].map((code) => html("span", { class: STATUSES[code].word }, icon(STATUSES[code].icon)));
    panel.append(
      html("header", {}, html("h2", {}, title),
        html("div", { class: "tools" }, this.follow, this.unfold)),
      html("div", { class: "body" }, this.canvas, this.empty,
        html("div", { class: "zoom" },
          iconButton("plus", "Zoom in", () => this.viewport.zoomBy(1.3)),
          iconButton("minus", "Zoom out", () => this.viewport.zoomBy(1 / 1.3)),
          iconButton("fit", "Fit to view", () => this.fit()))),
      html("div", { class: "key", "aria-hidden": "true" }, key),
      this.inspector);
    const onMove = (scale, isByPerson) => {
      if (isByPerson) setPressed(this.follow, false);
      this.repaint();
    };
    const onResize = () => {
      if (!isPressed(this.follow)) return this.repaint();
      this.moveFocus(this.focus);
      this.arrange();
      this.frame();
    };
    this.viewport = new Viewport(this.canvas, layer, [0.002, 3], onMove, onResize);
  }

  /** `state` has a letter for each node's status, and the reasons for its failures. */
  show(drawing, state) {
    const isNew = drawing?.id !== this.drawing?.id;
    if (isNew) {
      this.drawing = drawing;
      this.nodes = drawing ? linked(drawing) : [];
      this.selected = this.focus = null;
      this.empty.hidden = Boolean(drawing);
      this.isSideways = isWide(this.nodes);
      setPressed(this.unfold, false);
    }
    for (const node of this.nodes) {
      node.status = state.statuses[node.index];
      node.failures = state.failures[node.index] ?? [];
    }
    const focus = this.nodes.findLast((node) => "RH".includes(node.status)) ?? this.nodes[state?.latest] ?? this.focus;
    const hasMoved = focus !== this.focus;
    if (hasMoved) this.moveFocus(focus);
    const isRefolded = !isNew && this.shown.some((node) => node.all.length > 0 && node.box.isFolded === isOpen(node));
    if (isNew || isRefolded) this.arrange();
    if (isNew || (isRefolded && isPressed(this.follow))) this.frame();
    else if (hasMoved && isPressed(this.follow)) this.reveal(focus);
    this.repaint();
  }

  /** A narrow panel has room for a list of steps, but not for the inside of one beside it. */
  moveFocus(focus) {
    const isCramped = this.viewport.size[0] < CRAMPED_PX;
    for (let node = this.focus; node; node = node.above) node.isOnPath = false;
    for (let node = (this.focus = focus); node; node = node.above) node.isOnPath = !(isCramped && isListed(node));
  }

  arrange() {
    this.shown = this.nodes.length ? layOut(this.nodes[0], this.isSideways) : [];
    this.bounds = boundsOf(this.shown.map(boxOf).flatMap((box) => [box.slice(0, 2), box.slice(2)]));
  }

  repaint() {
    this.picture.draw(this.shown, this.selected, this.viewport);
    const key = this.selected && [this.selected.index, this.selected.status, this.selected.failures.length].join();
    if (key === this.inspected) return;
    this.inspected = key;
    this.inspector.hidden = !this.selected;
    this.inspector.replaceChildren(this.selected ? inspection(this.selected, () => this.select(null)) : "");
  }

  fit() {
    if (this.shown.length) this.viewport.centre(this.bounds, Math.min(1, this.viewport.scaleFor(this.bounds, MARGIN)));
  }

  /** The whole tree if it can be read so, and else the part that matters. */
  frame() {
    if (!this.shown.length) return;
    const [left, top, right] = this.bounds;
    const fullWidth = this.viewport.scaleFor([left, top, right, top], MARGIN);
    const target = this.selected ?? this.focus ?? this.shown[this.isSideways ? 1 : 0];
    if (this.viewport.scaleFor(this.bounds, MARGIN) >= LEAST_READABLE) this.fit();
    else this.centreOn(target, fullWidth >= LEAST_READABLE ? Math.min(fullWidth, READABLE) : READABLE, 0);
  }

  reveal(target) {
    if (!this.viewport.shows(boxOf(this.visible(target)), MARGIN)) this.centreOn(target, this.viewport.zoom.scale(), GLIDE_MS);
  }

  /** As near to the middle as it goes without leaving part of the view empty. */
  centreOn(target, scale, milliseconds) {
    const [box, bounds] = [boxOf(this.visible(target)), this.bounds];
    const middle = [0, 1].map((axis) => {
      const half = (this.viewport.size[axis] / 2 - MARGIN) / scale;
      const [least, most] = [bounds[axis] + half, bounds[axis + 2] - half];
      return least > most ? (least + most) / 2 : Math.min(most, Math.max(least, (box[axis] + box[axis + 2]) / 2));
    });
    this.viewport.centre([...middle, ...middle], scale, milliseconds);
  }

  /** The node, or the folded one that hides it. */
  visible(target) {
    let node = target;
    while (!this.shown.includes(node)) node = node.above;
    return node;
  }

  toggleFollow() {
    setPressed(this.follow, !isPressed(this.follow));
    if (isPressed(this.follow)) this.frame();
  }

  toggleAll() {
    setPressed(this.unfold, !isPressed(this.unfold));
    for (const node of this.nodes) node.chosenOpen = isPressed(this.unfold) || undefined;
    this.arrange();
    this.frame();
  }

  /** The node stays where it is on the screen, and the rest moves round it. */
  fold(node, open) {
    const [x, y] = this.viewport.pointAt(this.viewport.size.map((length) => length / 2));
    const [right, down] = [x - node.x, y - node.y];
    node.chosenOpen = open;
    this.arrange();
    this.viewport.centre([node.x + right, node.y + down, node.x + right, node.y + down], this.viewport.zoom.scale());
  }

  select(node) {
    this.selected = node;
    this.repaint();
    if (node) this.reveal(node);
  }

  onClick(event) {
    if (event.defaultPrevented) return; // it was a drag
    const node = this.nodes[event.target.closest(".node")?.dataset.index] ?? null;
    if (node?.all.length && (event.target.closest(".fold") || event.detail === 2)) this.fold(node, !isOpen(node));
    else this.select(node);
  }

  onKey(event) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const open = { ArrowLeft: false, ArrowRight: true }[event.key];
    if (step) this.select(this.shown[this.shown.indexOf(this.selected) + step] ?? this.selected);
    else if (open !== undefined && this.selected?.all.length) this.fold(this.selected, open);
    else return;
    event.preventDefault();
    this.selected?.element?.focus({ preventScroll: true });
  }
}
