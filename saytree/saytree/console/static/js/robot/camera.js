// The camera's picture, with a box round each detected object.

import { $, svg } from "../dom.js";
import { watch } from "../state.js";

const LINE = 11;

/** A name goes above its box, or else where there is room. */
function boxes(detections, { width, height }) {
  const taken = [];
  return detections.map(({ name, is_guess, box: [left, top, right, bottom] }) => {
    const half = name.length * 2.7 + 3;
    const x = Math.min(width - half, Math.max(half, (left + right) / 2));
    const isFree = (y) => !taken.some((other) => Math.abs(other.y - y) < LINE && Math.abs(other.x - x) < half + other.half);
    const rows = [top - 4, bottom + LINE - 1, top - 4 - LINE, bottom + 2 * LINE - 1].filter((y) => y > LINE - 2 && y < height - 2);
    const y = rows.find(isFree) ?? top + LINE;
    taken.push({ x, y, half });
    return svg("g", { class: is_guess && "guess" }, svg("rect", { x: left, y: top, width: right - left, height: bottom - top, rx: 1.5 }), svg("text", { x, y }, name));
  });
}

watch(["picture", "detections"], ({ picture, detections }) => {
  $("#camera svg").classList.toggle("blank", !picture);
  $("#camera .empty").hidden = Boolean(picture);
  const names = detections?.map(({ name }) => name).join(", ");
  $("#camera .caption").textContent = !picture ? "" : names ? `Detected: ${names}` : "Nothing detected in view";
  if (!picture) return;
  $("#camera svg").setAttribute("viewBox", `0 0 ${picture.width} ${picture.height}`);
  $("#camera image").setAttribute("href", picture.image);
  $("#camera svg > g").replaceChildren(...boxes(detections ?? [], picture));
});
