// Pan and zoom for an SVG, by mouse, wheel and touch.

export class Viewport {
  size = [0, 0];

  /** `onMove` is told the scale, and whether a person made the move. */
  constructor(canvas, layer, scaleRange, onMove, onResize) {
    this.canvas = canvas;
    this.zoom = d3.behavior.zoom().scaleExtent(scaleRange).on("zoom", () => {
      const { translate, scale, sourceEvent } = d3.event;
      layer.setAttribute("transform", `translate(${translate}) scale(${scale})`);
      onMove(scale, sourceEvent instanceof UIEvent);
    });
    d3.select(canvas).call(this.zoom).on("dblclick.zoom", null);
    new ResizeObserver(() => {
      this.size = [canvas.clientWidth, canvas.clientHeight];
      onResize();
    }).observe(canvas);
  }

  /** The scale at which a box of left, top, right and bottom fills the view. */
  scaleFor([left, top, right, bottom], margin) {
    const [width, height] = this.size;
    return Math.min((width - 2 * margin) / (right - left), (height - 2 * margin) / (bottom - top));
  }

  centre([left, top, right, bottom], scale, milliseconds = 0) {
    const [width, height] = this.size;
    if (!(width > 0 && scale > 0)) return;
    const offset = [width / 2 - (scale * (left + right)) / 2, height / 2 - (scale * (top + bottom)) / 2];
    const canvas = d3.select(this.canvas).interrupt();
    (milliseconds ? canvas.transition().duration(milliseconds) : canvas).call(this.zoom.translate(offset).scale(scale).event);
  }

  zoomBy(factor) {
    const [least, most] = this.zoom.scaleExtent();
    const middle = this.pointAt(this.size.map((length) => length / 2));
    this.centre([...middle, ...middle], Math.min(most, Math.max(least, this.zoom.scale() * factor)));
  }

  /** From the canvas's pixels to the layer's units. */
  pointAt(pixels) {
    return pixels.map((pixel, axis) => (pixel - this.zoom.translate()[axis]) / this.zoom.scale());
  }

  /** Left, top, right and bottom of what is in view, less a margin in pixels. */
  window(margin) {
    return [[margin, margin], this.size.map((length) => length - margin)].flatMap((corner) => this.pointAt(corner));
  }

  shows(box, margin) {
    return this.window(margin).every((edge, side) => (side < 2 ? box[side] >= edge : box[side] <= edge));
  }
}

export function boundsOf(points) {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => d3.extent(points, (point) => point[axis]));
  return [left, top, right, bottom];
}
