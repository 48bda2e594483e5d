// A plan in metres, with north up. Lines and text keep their size on the screen at any zoom.

import { svg } from "./dom.js";
import { Viewport, boundsOf } from "./viewport.js";

const MARGIN = 40;

export const outline = (points) => `M${points.map(([x, y]) => `${x} ${-y}`).join("L")}`;

export const area = (look, ...rings) => svg("path", { class: look, d: rings.map((ring) => `${outline(ring)}Z`).join("") });

export const middleOf = (points) => {
  const [left, top, right, bottom] = boundsOf(points);
  return [(left + right) / 2, (top + bottom) / 2];
};

export const pinned = ([x, y], ...children) => svg("g", { transform: `translate(${x} ${-y})` }, svg("g", { class: "pinned" }, ...children));

export const label = (at, text) => pinned(at, svg("text", {}, text));

export class MapView {
  constructor(canvas, ...layers) {
    const all = svg("g", {}, layers);
    canvas.append(all);
    const onMove = (scale) => all.style.setProperty("--metre", scale);
    this.viewport = new Viewport(canvas, all, [0.5, 400], onMove, () => this.frame(this.points));
  }

  frame(points) {
    this.points = points;
    if (!points?.length) return;
    const [left, top, right, bottom] = boundsOf(points.map(([x, y]) => [x, -y]));
    const bounds = [left - 0.1, top - 0.1, right + 0.1, bottom + 0.1];
    this.viewport.centre(bounds, Math.min(120, this.viewport.scaleFor(bounds, MARGIN)));
  }

  metresAt(event) {
    const { left, top } = this.viewport.canvas.getBoundingClientRect();
    const [x, y] = this.viewport.pointAt([event.clientX - left, event.clientY - top]);
    return [x, -y];
  }
}
