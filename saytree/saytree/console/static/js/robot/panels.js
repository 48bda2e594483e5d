// The robot's two panels: the 3D scene with the simulation's buttons, and the views beside it.

import "./camera.js";
import "./zones.js";
import { command } from "../api.js";
import { $, html, icon } from "../dom.js";
import { watch } from "../state.js";
import { sentence, spaced } from "../words.js";

const FAULTS = {
  miss: "The next grasp closes on air",
  slip: "The object falls after the next lift",
  moved: "The object is shifted during the approach",
  blocked: "An obstacle appears on the route",
  worker: "A person stays near a painting location for a while",
};
const ROBOTS = { centauro: "CENTAURO", husky: "Husky" };

const tabs = Object.fromEntries([...$("#views").children].map((tab) => [tab.getAttribute("aria-controls"), tab]));

function showView(chosen) {
  for (const [name, tab] of Object.entries(tabs)) {
    tab.ariaSelected = String(name === chosen);
    $(`#${name}`).hidden = name !== chosen;
  }
}

for (const [name, tab] of Object.entries(tabs)) tab.addEventListener("click", () => showView((sessionStorage.view = name)));

$("#simulation").addEventListener("change", ({ target }) => {
  command("simulation", { robot: target.value });
  target.value = "";
  target.blur();
});

watch(["setup", "site", "scene"], ({ setup, site, scene }) => {
  const fault = (kind) =>
    html("button", { class: "small", "aria-label": `Inject ${kind}`, title: FAULTS[kind], onclick: () => command("inject", { fault: kind }) }, sentence(kind));
  $("#identity").textContent = `${ROBOTS[setup.robot] ?? setup.robot} · ${spaced(setup.place)}`;
  $("#mode").textContent = document.body.dataset.mode = setup.mode;
  document.body.toggleAttribute("data-job", setup.is_job);
  $("#simulation").hidden = !setup.can_restart;
  $("#faults").hidden = !setup.faults.length;
  $("#faults").replaceChildren(html("span", {}, icon("bolt"), "Inject a fault"), ...setup.faults.map(fault));
  tabs.camera.hidden = !setup.has_camera;
  tabs.floor.hidden = $("#scene").hidden = !site;
  $("#no-scene").hidden = Boolean(site);
  showView([sessionStorage.view, ...Object.keys(tabs)].find((name) => tabs[name]?.hidden === false));
  if (site && $("#scene").dataset.path !== scene) $("#scene").src = `${($("#scene").dataset.path = scene)}?darkMode`;
});

watch(["phase"], ({ phase }) => ($("#simulation").disabled = phase !== "ready"));

watch(["facts"], ({ facts }) => $("#beliefs ul").replaceChildren(...(facts ?? []).map((fact) => html("li", {}, fact))));
