// Wording that several parts of the page share.

export const OUTCOMES = {
  succeeded: "Succeeded", failed: "Failed", refused: "Refused", question: "Needs an answer", canceled: "Stopped",
  unfinished: "Unfinished", running: "Running", unreadable: "Unreadable",
};

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const spaced = (name) => name.replace(/(?<=[\p{L}\d])_/gu, " ");

export const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

export const totals = ({ robot_s, recoveries }) =>
  `${clock(robot_s)} on the robot's clock · ${recoveries} ${recoveries === 1 ? "recovery" : "recoveries"}`;
