// Stop, pause and resume, and what the robot is about.

import { command, toast } from "./api.js";
import { $ } from "./dom.js";
import { sendStop, state, watch } from "./state.js";
import { clock } from "./words.js";

const PHASES = {
  ready: "Ready", starting: "Starting", planning: "Planning", running: "Running", pausing: "Pausing",
  paused: "Paused", stopping: "Stopping", offline: "Disconnected",
};
const KEYS = { KeyP: "pause", KeyR: "resume" };
const AT_REST = { ready: "Nothing is moving.", planning: "Nothing is moving, and the plan will be withdrawn." };

/** As the button goes down, so that a finger that lingers or slides off has still stopped the robot. */
function stopAtOnce() {
  sendStop();
  if (state.isConnected && AT_REST[state.phase]) toast(AT_REST[state.phase]);
}

function onKey({ key, code, altKey, ctrlKey, metaKey, repeat }, isTyping) {
  // Words that are typed beside the text box by mistake must not set a real robot off.
  const needsAlt = isTyping || (code === "KeyR" && state.setup?.mode === "real robot");
  if (key === "Escape") return stopAtOnce(), $("#stop").click(), true;
  if (!KEYS[code] || ctrlKey || metaKey || repeat || (needsAlt && !altKey)) return false;
  return $(`#${KEYS[code]}`).click(), true;
}

for (const order of ["stop", "pause", "resume"]) $(`#${order}`).addEventListener("click", () => command(order));
$("#stop").addEventListener("pointerdown", stopAtOnce);

addEventListener("keydown", (event) => onKey(event, event.target.matches("textarea, select")) && event.preventDefault(), true);

// Keys that are pressed in the 3D view come from its sandbox, which may stop the robot but never start it.
addEventListener("message", ({ source, data }) => {
  if (source === $("#scene").contentWindow && data.code !== "KeyR") onKey(data, false);
});

watch(["phase", "isConnected", "doing", "robot_s"], ({ isConnected, doing, robot_s }) => {
  if (isConnected === undefined) return;
  const phase = isConnected ? state.phase : "offline";
  if (document.body.dataset.phase !== phase) {
    document.body.dataset.phase = phase;
    $("#phase").textContent = PHASES[phase];
    $("#offline").hidden = isConnected;
    $("#pause").disabled = phase !== "running";
    $("#resume").disabled = phase !== "paused" && phase !== "pausing";
  }
  $("#doing").textContent = isConnected && doing ? `${clock(robot_s ?? 0)} · ${doing}` : "";
});
