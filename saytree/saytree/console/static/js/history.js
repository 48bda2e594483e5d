// The list of earlier runs.

import { command, request, toast } from "./api.js";
import { $, html, toneIcon } from "./dom.js";
import { currentPage } from "./pages.js";
import { watch } from "./state.js";
import { showTimeline } from "./timeline.js";
import { OUTCOMES, totals } from "./words.js";

let chosen = null;
let reading = new AbortController();

const began = (run) => (run.began ? new Date(run.began).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }) : "");
const pathOf = (run) => `runs/${encodeURIComponent(run.name)}`;

async function choose(run, button) {
  for (const each of $("#runs").querySelectorAll("button")) each.ariaCurrent = String(each === button);
  if (run.status !== "running" && JSON.stringify(run) === JSON.stringify(chosen)) return;
  const isReadable = run.status !== "unreadable";
  chosen = run;
  $("#run-title").textContent = run.title;
  $("#run-summary").textContent = [OUTCOMES[run.status], isReadable && totals(run), run.message].filter(Boolean).join(" · ");
  $("#resume-run").hidden = !run.can_resume;
  $("#report").hidden = !isReadable;
  $("#report").href = `/api/${pathOf(run)}/report`;
  showTimeline({ moments: [], trees: {} });
  // A browser opens six connections at most, and one must stay free for the controls.
  reading.abort();
  const { signal } = (reading = new AbortController());
  try {
    if (isReadable) showTimeline(await request(pathOf(run), { signal }));
  } catch (error) {
    if (!signal.aborted) toast(error.message);
  }
}

function listed(run) {
  const button = html("button", { class: run.status, onclick: () => choose(run, button) },
    toneIcon(run.status),
    html("span", {}, html("b", {}, run.title), html("small", {}, [OUTCOMES[run.status], began(run), run.robot].filter(Boolean).join(" · "))));
  return html("li", {}, button);
}

async function refresh() {
  if (currentPage() !== "history") return;
  const runs = await request("runs");
  $("#runs").replaceChildren(...runs.map(listed));
  $("#no-runs").hidden = runs.length > 0;
  $("#run").hidden = $("#past-tree").hidden = runs.length === 0;
  $("#runs").querySelectorAll("button")[Math.max(0, runs.findIndex((run) => run.name === chosen?.name))]?.click();
}

const refreshOrTell = () => refresh().catch((error) => toast(error.message));

$("#resume-run").addEventListener("click", async () => {
  if (await command(`${pathOf(chosen)}/resume`)) location.hash = "operate";
});
addEventListener("hashchange", refreshOrTell);
watch(["phase"], refreshOrTell);
