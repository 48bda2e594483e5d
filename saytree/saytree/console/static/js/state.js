// The server's board, mirrored over a WebSocket. The page keeps no state of its own, so a reload loses nothing.

const CHECK_MS = 250;
const LOST_AFTER_CHECKS = 6; // counted, not timed, so that a page that was asleep raises no false alarm
const REDIAL_AFTER_CHECKS = 24;

export const state = { isConnected: undefined };
const watchers = [];
let link = null;

/** The quickest way to the robot, though it gives no receipt. */
export function sendStop() {
  if (link?.readyState === WebSocket.OPEN) link.send("stop");
}

/** Call `draw` whenever one of these values changes. "chat/" stands for every name that starts so. */
export function watch(names, draw) {
  watchers.push({ names, draw });
}

function take(news) {
  Object.assign(state, news);
  for (const { names, draw } of watchers) {
    const changed = Object.keys(news).filter((name) => names.includes(name.replace(/\d+$/, "")));
    try {
      if (changed.length) draw(state, changed);
    } catch (error) {
      reportError(error); // one panel's fault must not freeze the others
    }
  }
}

function setConnected(isConnected) {
  if (state.isConnected !== isConnected) take({ isConnected });
}

export function connect() {
  const socket = (link = new WebSocket(`${location.origin.replace("http", "ws")}/api/state`));
  let silence = 0;
  let isFirst = true;
  const check = setInterval(() => {
    silence += 1;
    if (silence >= LOST_AFTER_CHECKS) setConnected(false);
    if (silence >= REDIAL_AFTER_CHECKS) redial();
  }, CHECK_MS);

  function redial() {
    clearInterval(check);
    socket.onmessage = socket.onclose = null;
    socket.close();
    setConnected(false);
    setTimeout(connect, 500);
    // A console that was started anew has a new token, and a WebSocket does not say why it was refused.
    fetch("/static/logo.svg", { signal: AbortSignal.timeout(500) }).then(({ status }) => status === 401 && location.reload(), () => {});
  }

  socket.onclose = redial;
  socket.onmessage = ({ data }) => {
    // The first message is the whole board, so whatever it lacks is gone.
    const gone = isFirst ? Object.keys(state).filter((name) => name !== "isConnected") : [];
    silence = 0;
    isFirst = false;
    take({ ...Object.fromEntries(gone.map((name) => [name, null])), ...JSON.parse(data) });
    setConnected(true);
  };
}
