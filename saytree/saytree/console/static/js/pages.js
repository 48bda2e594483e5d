// The three pages, by the address's fragment, and panels that can fill theirs.

import { $, iconButton, isPressed, setPressed } from "./dom.js";

export const currentPage = () => (document.getElementById(`page-${location.hash.slice(1)}`) ? location.hash.slice(1) : "operate");

function showPage() {
  for (const link of document.querySelectorAll("nav a")) {
    const isCurrent = link.hash === `#${currentPage()}`;
    link.ariaCurrent = isCurrent ? "page" : null;
    $(`#page-${link.hash.slice(1)}`).hidden = !isCurrent;
  }
}

export function makeEnlargeable(panel) {
  const button = iconButton("enlarge", "Enlarge", () => {
    setPressed(button, !isPressed(button));
    panel.classList.toggle("enlarged", isPressed(button));
  });
  setPressed(button, false);
  $(".tools", panel).append(button);
}

addEventListener("hashchange", showPage);
showPage();
