// From an IFC file to a job: upload it, pick rooms on the plan or in the list, and start.

import { post, request } from "./api.js";
import { $, html, svg } from "./dom.js";
import { MapView, area, label } from "./map.js";

const MAX_BYTES = 200 * 2 ** 20;
const NO_STOREY = "No storey";

const [shapes, names] = [svg("g"), svg("g")];
const map = new MapView($("#storey-plan"), shapes, names);
const picked = new Set();
let model = null;

/** Shows that something slow is under way, and what came of it. */
async function during(activity, work) {
  const note = Object.assign($("#building-note"), { className: "", textContent: activity });
  $("#building-progress").hidden = false;
  $("#model").disabled = $("#start-job").disabled = true;
  try {
    note.textContent = await work();
  } catch (error) {
    Object.assign(note, { className: "problem", textContent: error.message });
  }
  $("#building-progress").hidden = true;
  $("#model").disabled = false;
  $("#start-job").disabled = !picked.size;
}

function choices(room) {
  const box = html("input", { type: "checkbox", disabled: !room.middle && "" });
  const shape = area("room", ...room.rings);
  shape.append(svg("title", {}, room.title));
  shape.addEventListener("click", (event) => event.defaultPrevented || box.click());
  box.addEventListener("change", () => {
    picked[box.checked ? "add" : "delete"](room.guid);
    shape.classList.toggle("picked", box.checked);
    $("#start-job").disabled = !picked.size || $("#model").disabled;
  });
  const size = room.middle ? `${room.area_m2.toFixed(1)} m²` : "no shape";
  return { shape, item: html("li", {}, html("label", { class: "check" }, box, html("span", {}, room.title), html("small", {}, size))) };
}

function showStorey() {
  const rooms = (model?.rooms ?? []).filter((room) => (room.storey ?? NO_STOREY) === $("#storey").value);
  const drawn = new Map(rooms.map((room) => [room, choices(room)]));
  const largestFirst = rooms.filter((room) => room.middle).sort((one, other) => other.area_m2 - one.area_m2);
  picked.clear();
  $("#start-job").disabled = true;
  $("#rooms").replaceChildren(...rooms.map((room) => drawn.get(room).item));
  shapes.replaceChildren(...largestFirst.map((room) => drawn.get(room).shape));
  names.replaceChildren(...largestFirst.map((room) => label(room.middle, room.title)));
  map.frame(largestFirst.flatMap((room) => room.rings.flat()));
}

async function upload(file) {
  if (file.size > MAX_BYTES) throw new Error(`${file.name} is larger than the limit of 200 MiB.`);
  model = await request(`buildings?name=${encodeURIComponent(file.name)}`, { method: "POST", body: file });
  const storeys = new Set(model.rooms.toSorted((one, other) => one.floor - other.floor).map((room) => room.storey ?? NO_STOREY));
  $("#model-name").textContent = file.name;
  $("#storey").replaceChildren(...[...storeys].map((storey) => new Option(storey, storey)));
  $("#storey").hidden = storeys.size < 2;
  $("#no-model").hidden = true;
  showStorey();
  return "Pick one or more rooms. You approve the plan before the robot moves.";
}

async function start() {
  await post(`buildings/${model.key}/job`, { rooms: [...picked], with_furniture: $("#furnished").checked });
  location.hash = "operate";
  return "The job is open on the Operate page.";
}

$("#model").addEventListener("change", async ({ target }) => {
  const [file] = target.files;
  if (file) await during(`Reading ${file.name}…`, () => upload(file));
  target.value = "";
});
$("#storey").addEventListener("change", showStorey);
$("#start-job").addEventListener("click", () => during("Laying out the job…", start));
