// Where the person types, and the examples to start from.

import { command } from "./api.js";
import { scrollToEnd, shownTicket } from "./chat.js";
import { $, html } from "./dom.js";
import { watch } from "./state.js";

const box = $("#words");

export function offerWords(text) {
  box.value = sessionStorage.draft = text;
  box.focus();
}

box.value = sessionStorage.draft ?? "";
box.addEventListener("input", () => (sessionStorage.draft = box.value));

box.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  box.form.requestSubmit();
});

box.form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const text = box.value.trim();
  if (!text) return;
  box.value = sessionStorage.draft = "";
  scrollToEnd();
  if (!(await command("say", { text, ticket: shownTicket() })) && !box.value) offerWords(text);
});

watch(["setup"], ({ setup }) => {
  const chip = (text) => html("button", { class: "chip", title: text, onclick: () => offerWords(text) }, text);
  $("#examples").replaceChildren(...setup.examples.map(chip));
});

watch(["setup", "phase"], ({ setup, phase }) => {
  box.placeholder = setup.is_job || ["running", "pausing", "paused"].includes(phase) ? "Amend it, or ask" : "Type an instruction";
});
