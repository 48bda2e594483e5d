// Making elements. Strings always go in as text, never as markup.

const ICONS = {
  check: "M3 8.5l3.2 3.2L13 4.8",
  cross: "M4 4l8 8M12 4l-8 8",
  play: "M5 3.2v9.6L12.8 8z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  stop: "M4 4h8v8H4z",
  wait: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 5v3.2l2 1.3",
  again: "M13 8a5 5 0 1 1-1.6-3.7M11.8 1.8v2.8H9",
  bolt: "M9 1.8L3.5 9H8l-1 5.2L12.5 7H8z",
  question: "M5.5 5.8a2.5 2.5 0 1 1 3.7 2.2C8.4 8.5 8 9 8 10M8 12.8v.1",
  send: "M8 13V3M3.5 7.5L8 3l4.5 4.5",
  microphone: "M6 3.5a2 2 0 0 1 4 0v4a2 2 0 0 1-4 0zM3.5 7.5a4.5 4.5 0 0 0 9 0M8 12v2.5",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  enlarge: "M9.5 2.5h4v4M13.5 2.5L9.2 6.8M6.5 13.5h-4v-4M2.5 13.5l4.3-4.3",
  follow: "M8 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM8 1.5V5M8 11v3.5M1.5 8H5M11 8h3.5",
  left: "M10 3.5L5.5 8l4.5 4.5",
  right: "M6 3.5L10.5 8 6 12.5",
  next: "M2.5 8h11M9.5 4l4 4-4 4",
  skip: "M3 4l4 4-4 4M9 4l4 4-4 4",
  download: "M8 2.5v8M4.5 7.2L8 10.5l3.5-3.3M3 13.5h10",
  upload: "M8 10.5v-8M4.5 5.8L8 2.5l3.5 3.3M3 13.5h10",
  zone: "M2.5 2.5h11v11h-11zM2.5 9L9 2.5M7 13.5L13.5 7",
  list: "M3 4h10M3 8h10M3 12h6",
  speech: "M2.5 3h11v8H7l-3 2.5V11H2.5z",
  diamond: "M8 2.5L13.5 8 8 13.5 2.5 8z",
  dot: "M8 7a1 1 0 1 0 0 2 1 1 0 0 0 0-2z",
};

const TONE_ICONS = {
  succeeded: "check", failed: "cross", refused: "cross", unreadable: "cross", canceled: "stop", halted: "stop",
  unfinished: "pause", waiting: "wait", recovering: "again", injected: "bolt", question: "question",
  started: "play", running: "play", plan: "list", said: "speech",
};

export const $ = (selector, within = document) => within.querySelector(selector);

/** An attribute that starts with "on" is a listener. One that is null, undefined or false is left out. */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const iconPath = (name) => ICONS[name];

export const icon = (name) =>
  svg("svg", { class: `icon ${name}`, viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

export const toneIcon = (tone) => icon(TONE_ICONS[tone] ?? "dot");

export const iconButton = (name, label, onclick) =>
  html("button", { class: "square small quiet", "aria-label": label, title: label, onclick }, icon(name));

export const isPressed = (button) => button.getAttribute("aria-pressed") === "true";

export const setPressed = (button, pressed) => button.setAttribute("aria-pressed", String(pressed));
