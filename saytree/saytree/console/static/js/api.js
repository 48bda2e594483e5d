// Requests to the server.

import { $ } from "./dom.js";

const TOAST_MS = 7000;
let toastTimer;

export function toast(text) {
  Object.assign($("#toast"), { textContent: text, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("#toast").hidden = true), TOAST_MS);
}

/** Gives the answer, or throws an Error whose message is for the person. */
export async function request(path, options) {
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Error("That did not reach the robot: there is no connection.");
  });
  if (response.ok) return response.json();
  const isJson = response.headers.get("content-type") === "application/json";
  throw new Error(isJson ? (await response.json()).detail : await response.text());
}

export const post = (path, body = {}) =>
  request(path, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });

/** Says whether the server took it, and tells the person if not. */
export const command = (path, body) =>
  post(path, body).then(
    () => true,
    (error) => (toast(error.message), false),
  );
