// Drawing a no-go zone on the floor plan, by a drag or by tapping two corners, and lifting one.

import { command } from "../api.js";
import { $, html, icon, isPressed, setPressed } from "../dom.js";
import { area } from "../map.js";
import { watch } from "../state.js";
import { map, sketch } from "./floor.js";

const LEAST_SIDE_M = 0.15;

const [button, floor] = [$("#draw-zone"), $("#floor")];
let start = null;

const cornersTo = ([x, y]) => [start, [x, start[1]], [x, y], [start[0], y]];

function setDrawing(isDrawing) {
  setPressed(button, isDrawing);
  floor.classList.toggle("drawing", isDrawing);
  sketch.replaceChildren();
  start = null;
}

/** Listens before the map does, so that it does not pan meanwhile. */
function whileDrawing(type, act) {
  floor.addEventListener(type, (event) => isPressed(button) && event.target.closest(".map") && act(event), true);
}

button.addEventListener("click", () => setDrawing(!isPressed(button)));
for (const type of ["mousedown", "touchstart"]) whileDrawing(type, (event) => event.stopPropagation());
whileDrawing("pointerdown", (event) => {
  start ??= map.metresAt(event);
  $(".map", floor).setPointerCapture(event.pointerId);
});
whileDrawing("pointermove", (event) => start && sketch.replaceChildren(area("zone", cornersTo(map.metresAt(event)))));
whileDrawing("pointerup", (event) => {
  const end = map.metresAt(event);
  if (!start || end.some((metres, axis) => Math.abs(metres - start[axis]) < LEAST_SIDE_M)) return;
  command("zones", { corners: cornersTo(end) });
  setDrawing(false);
});

watch(["setup", "work"], ({ setup, work }) => {
  const lift = (name) =>
    html("button", { class: "small", "aria-label": `Remove ${name}`, onclick: () => command("zones/remove", { name }) }, name, icon("cross"));
  $("#zones").hidden = !setup.is_job;
  $("#zones span").replaceChildren(...Object.keys(work?.zones ?? {}).map(lift));
});
