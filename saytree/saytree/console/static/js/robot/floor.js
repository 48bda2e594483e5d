// The floor plan: walls and their paint, the route, the robot, workers and no-go zones.

import { $, html, svg } from "../dom.js";
import { MapView, area, label, middleOf, outline, pinned } from "../map.js";
import { watch } from "../state.js";

const MARKS = { "to do": "", painting: "▸", "half painted": "½", painted: "✓", failed: "✕", skipped: "–" };

const layers = Object.fromEntries(["fixed", "zones", "route", "trail", "walls", "movers", "sketch"].map((name) => [name, svg("g")]));
export const sketch = layers.sketch;
export const map = new MapView($("#floor svg"), ...Object.values(layers));

const draw = (layer, ...children) => layers[layer].replaceChildren(svg("g", {}, ...children));
const named = (look, name, ring) => svg("g", { role: "img", "aria-label": name }, area(look, ring), label(middleOf(ring), name));
const lookOf = (status) => status.replace(" ", "-");

function location(name, { label: number, at, patch }, status) {
  const title = `${name.replaceAll("_", " ")}: ${status}`;
  const behind = middleOf(patch).map((wall, axis) => wall + 0.5 * (wall - at[axis]));
  return svg("g", { class: `location ${lookOf(status)}`, role: "img", "aria-label": title },
    svg("title", {}, title),
    svg("path", { d: outline(patch) }),
    label(behind, number + MARKS[status]));
}

function robot({ at: [x, y, heading], size: [length, width] }) {
  return svg("g", { class: "base", role: "img", "aria-label": "Robot", transform: `translate(${x} ${-y}) rotate(${(-heading * 180) / Math.PI})` },
    svg("rect", { x: -length / 2, y: -width / 2, width: length, height: width, rx: 0.1 }),
    svg("path", { d: `M${length * 0.36} 0L${-length * 0.1} ${width * 0.28}V${-width * 0.28}Z` }));
}

const wayAhead = ({ at, ahead }) => ahead.length > 0 && svg("path", { class: "ahead", role: "img", "aria-label": "Way ahead", d: outline([at, ...ahead]) });

const worker = (at) =>
  svg("g", { class: "worker", role: "img", "aria-label": "Worker" }, pinned(at, svg("circle", { r: 6 }), svg("text", { y: -14 }, "worker")));

watch(["site"], ({ site }) => {
  if (!site) return;
  layers.walls.replaceChildren();
  draw("fixed",
    site.walls.map((wall) => area("wall", wall)),
    Object.entries(site.furniture).map(([name, ring]) => named("furniture", name, ring)),
    site.rooms.map(({ name, at }) => label(at, name)));
  const patches = Object.values(site.locations).flatMap(({ at, patch }) => [at, ...patch]);
  map.frame([...site.walls.flat(), ...Object.values(site.furniture).flat(), ...patches, ...site.rooms.map(({ at }) => at)]);
});

watch(["site", "work"], ({ site, work }) => {
  if (!site || !work) return;
  const statusOf = (name) => work.states[name] ?? "to do";
  const locations = Object.entries(site.locations);
  draw("zones", Object.entries({ ...site.zones, ...work.zones }).map(([name, ring]) => named("zone", name, ring)));
  for (const [name, place] of locations) {
    if (place.drawnAs === statusOf(name)) continue;
    place.element?.remove();
    place.element = layers.walls.appendChild(location(name, place, (place.drawnAs = statusOf(name))));
  }
  const route = work.route.map((name) => site.locations[name].at);
  draw("route", route.length > 1 && svg("path", { class: "route", role: "img", "aria-label": "Route", d: outline(route) }));
  const counts = Object.keys(MARKS).map((status) => [status, locations.filter(([name]) => statusOf(name) === status).length]);
  const key = counts.filter(([, count]) => count).map(([status, count]) => html("span", { class: lookOf(status) }, `${count} ${status}`));
  $("#floor .caption").replaceChildren(...key);
});

watch(["robot"], ({ robot: seen }) => draw("movers", seen?.at && [wayAhead(seen), robot(seen)], seen?.people.map(worker)));

watch(["trail"], ({ trail }) => draw("trail", trail?.length > 1 && svg("path", { class: "trail", d: outline(trail) })));
