// The conversation so far.

import { command } from "./api.js";
import { $, html, icon, toneIcon } from "./dom.js";
import { state, watch } from "./state.js";
import { OUTCOMES, sentence, totals } from "./words.js";

const VERDICTS = { proven: "Verified", unproven: "Not verified" };
const shown = new Map();

function decision({ ticket, outcome }) {
  const button = (verdict, look) =>
    html("button", { class: look, onclick: () => command("answer", { ticket, verdict }) }, sentence(verdict));
  if (ticket) return html("div", { class: "decision" }, button("approve", "primary"), button("discard"));
  return outcome && html("p", { class: `outcome ${outcome}` }, icon(outcome === "approved" ? "check" : "cross"), sentence(outcome));
}

/** A button that shows only while its entry is the last of note. */
const sequel = (label, onclick) => html("button", { class: "small sequel", onclick }, label);

function readBack(lines = []) {
  return lines.map((line) => {
    const [, number, step] = line.match(/^(\d+)\. (.*)$/s) ?? [];
    return number ? html("p", { class: "numbered" }, html("b", {}, number), " ", sentence(step)) : html("p", {}, line);
  });
}

const difference = (lines = []) =>
  lines.length > 0 &&
  html("div", { class: "diff", role: "group", "aria-label": "Changes" }, lines.map((line) => html(line.startsWith("-") ? "del" : "ins", {}, line)));

const CONTENTS = {
  said: ({ text, is_waiting }) => [text, is_waiting && html("small", {}, "Reading…")],
  step: ({ text, tone }) => [toneIcon(tone), html("span", {}, text)],
  reply: (entry) => [html("p", {}, entry.text), readBack(entry.lines), difference(entry.diff), decision(entry)],
  plan: (entry) => [
    html("h3", {}, entry.text, html("span", { class: `tag ${entry.tone}` }, VERDICTS[entry.tone])),
    readBack(entry.lines),
    decision(entry),
    ["discarded", "withdrawn"].includes(entry.outcome) &&
      sequel("Plan again", () => (entry.words ? command("say", { text: entry.words }) : command("propose"))),
  ],
  result: (entry) => [
    html("h3", {}, toneIcon(entry.tone), OUTCOMES[entry.tone]),
    entry.text && html("p", {}, entry.text),
    html("small", {}, totals(entry)),
    entry.run && entry.tone !== "succeeded" && sequel("Carry on", () => command(`runs/${encodeURIComponent(entry.run)}/resume`)),
  ],
};

function draw(name) {
  const entry = state[name];
  const old = shown.get(name);
  if (!entry) return old?.remove(), shown.delete(name);
  const look = `entry ${entry.kind} ${entry.tone} ${entry.ticket ? "open" : ""}`;
  const element = html("div", { class: look }, ...CONTENTS[entry.kind](entry));
  if (old) old.replaceWith(element);
  else $("#chat").append(element);
  shown.set(name, element);
}

/** The ticket of the offer that is on the screen, if there is one. */
export const shownTicket = () => [...shown.keys()].map((name) => state[name].ticket).findLast(Boolean) ?? "";

export function scrollToEnd() {
  $("#chat-scroll").scrollTop = 0; // it is laid out from the bottom up
}

watch(["chat/"], (_, changed) => {
  changed.sort((one, other) => one.slice(5) - other.slice(5)).forEach(draw);
  $("#welcome").hidden = shown.size > 0;
  if (changed.some((name) => state[name]?.ticket)) scrollToEnd();
});

watch(["working", "phase"], ({ working, phase }) => {
  const activity = working?.activity ?? { planning: "Planning", starting: "Starting the robot" }[phase];
  $("#working").hidden = !activity;
  $("#working span").textContent = `${activity}…`;
  if (working?.share == null) $("#working progress").removeAttribute("value");
  else $("#working progress").value = working.share;
});
