// Runs before viser's own scripts, in its sandbox.
{
  // viser redraws a still scene every second, and a moving one as fast as it can. Without a graphics card that
  // takes the processor from the robot, so frames are granted only after news or a touch, and sparingly.
  const AWAKE_MS = 1200;
  const probe = document.createElement("canvas").getContext("webgl2", { failIfMajorPerformanceCaveat: true });
  const renderer = probe?.getParameter(probe.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? probe.RENDERER);
  const gapMs = !probe || /swiftshader|llvmpipe|software/i.test(renderer) ? 250 : 0;
  const requestFrame = requestAnimationFrame.bind(window);
  const waiting = new Map();
  let [lastId, awakeUntil, framesOwed, isAsked] = [0, 0, 0, false];

  function ask() {
    if (isAsked || !waiting.size || (performance.now() > awakeUntil && framesOwed <= 0)) return;
    isAsked = true;
    const grant = () => requestFrame((time) => {
      const callbacks = [...waiting.values()];
      waiting.clear();
      framesOwed -= 1;
      isAsked = false;
      callbacks.forEach((callback) => callback(time));
    });
    if (gapMs) setTimeout(grant, gapMs);
    else grant();
  }

  function wake() {
    [awakeUntil, framesOwed] = [performance.now() + AWAKE_MS, 6];
    ask();
  }

  window.requestAnimationFrame = (callback) => (waiting.set((lastId += 1), callback), ask(), lastId);
  window.cancelAnimationFrame = (id) => waiting.delete(id);
  // viser's connection lives in a worker. It is a module, which a sandbox can only import from a classic one. And
  // viser itself would dial again only while this frame has the focus.
  window.Worker = class extends Worker {
    constructor(script) {
      const loader = `const early = []; onmessage = (event) => early.push(event);
        import("${script}").then(() => early.forEach((event) => onmessage(event)));`;
      super(URL.createObjectURL(new Blob([loader], { type: "text/javascript" })));
      this.addEventListener("message", ({ data }) => {
        if (data.type === "closed") setTimeout(() => this.postMessage({ type: "retry" }), 2000);
        else wake();
      });
    }
  };
  for (const type of ["load", "resize", "pointerdown", "pointermove", "wheel", "keydown"]) addEventListener(type, wake, true);

  // Stop must work while this frame has the focus.
  addEventListener("keydown", ({ key, code, ctrlKey, metaKey }) => parent.postMessage({ key, code, ctrlKey, metaKey }, "*"), true);
}
