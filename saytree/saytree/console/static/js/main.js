import "./controls.js";
import "./building.js";
import "./history.js";
import "./robot/panels.js";
import "./voice.js";
import { $, icon } from "./dom.js";
import { makeEnlargeable } from "./pages.js";
import { connect, watch } from "./state.js";
import { TreeView } from "./tree/view.js";

const tree = new TreeView($("#live-tree"), "Behavior tree", "The tree appears here once there is a plan.");
watch(["tree", "nodes"], (state) => tree.show(state.tree, state.nodes));

for (const element of document.querySelectorAll("[data-icon]")) element.prepend(icon(element.dataset.icon));
document.querySelectorAll(".robot .panel, #live-tree").forEach(makeEnlargeable);
connect();
