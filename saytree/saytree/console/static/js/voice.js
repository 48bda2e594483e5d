// Push to talk. The words come back into the box, and are sent only when the person sends them.

import { request, toast } from "./api.js";
import { offerWords } from "./composer.js";
import { $, isPressed, setPressed } from "./dom.js";
import { state } from "./state.js";

const SAMPLE_RATE = 16000;
const LONGEST_MS = 29000;
const TAP_MS = 400;

const button = $("#talk");
let pressedAt = 0;
let endRecording = () => {};

async function record() {
  const hasEnded = new Promise((resolve) => {
    endRecording = resolve;
    setTimeout(resolve, LONGEST_MS);
  });
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
  const recorder = new MediaRecorder(stream);
  const recorded = new Promise((resolve) => (recorder.ondataavailable = ({ data }) => resolve(data)));
  recorder.start();
  show("Listening…");
  await hasEnded;
  recorder.stop();
  stream.getTracks().forEach((track) => track.stop());
  return recorded;
}

async function transcribe(recording) {
  const decoder = new OfflineAudioContext(1, 1, SAMPLE_RATE);
  const sound = await decoder.decodeAudioData(await recording.arrayBuffer()).catch(() => null);
  return sound ? (await request("voice", { method: "POST", body: sound.getChannelData(0) })).text : "";
}

function show(activity) {
  button.disabled = activity === "Transcribing…";
  setPressed(button, activity !== "" && !button.disabled);
  $("#hearing").textContent = activity;
}

async function toggle() {
  if (isPressed(button)) return endRecording();
  if (state.setup.missing.voice) return toast(`Speech needs more on the robot's computer: ${state.setup.missing.voice}`);
  if (!navigator.mediaDevices) return toast("A browser lends its microphone only to localhost, or over HTTPS.");
  try {
    show("Opening the microphone…");
    const recording = await record();
    show("Transcribing…");
    const words = await transcribe(recording);
    if (words) offerWords(words);
    else toast("I heard no words. Hold the button while you speak.");
  } catch (error) {
    toast(error instanceof DOMException ? `The microphone cannot be used: ${error.message}` : error.message);
  } finally {
    show("");
  }
}

button.addEventListener("pointerdown", (event) => {
  if (button.disabled) return;
  button.setPointerCapture(event.pointerId);
  pressedAt = event.timeStamp;
  toggle();
});
button.addEventListener("pointerup", (event) => event.timeStamp - pressedAt > TAP_MS && endRecording());
button.addEventListener("click", (event) => event.detail === 0 && toggle()); // from the keyboard
