// Runs the demo that `?demo=NAME` names.

import { DEMOS, PACING } from "./catalog.js";
import { addKeyButtons } from "./keys.js";
import { canvas, element, loadModule, noteFrame, query, showError } from "./player.js";

/**
 * @typedef {object} DemosModule
 * @property {(name: string, showsStatus: boolean, onFrame: typeof noteFrame) => void} start
 */

/** The whole page fills the screen, so that the buttons come along. An iPhone allows none of that, and only loses the header. */
function addFullScreenButton() {
  const button = element("full");
  const show = (/** @type {boolean} */ isFull) => {
    button.ariaPressed = String(isFull);
    document.body.classList.toggle("full", isFull);
  };
  document.addEventListener("fullscreenchange", () => show(Boolean(document.fullscreenElement)));
  button.addEventListener("click", () => {
    if (!document.fullscreenEnabled) show(button.ariaPressed === "false");
    else if (document.fullscreenElement) document.exitFullscreen();
    else document.documentElement.requestFullscreen();
  });
}

/** @param {string} name */
async function run(name) {
  const demo = DEMOS.find((demo) => demo.name === name);
  if (!demo) throw new Error(`There is no demo “${name}”. There are ${DEMOS.map((demo) => demo.name).join(", ")}.`);
  document.title = `${demo.title} · kineograph`;
  element("name").textContent = demo.title;
  element("help").textContent = demo.help;
  addKeyButtons(demo.keys);
  addFullScreenButton();
  // Only the canvas hears keys, so a click elsewhere must not take them away. A button pressed by a key keeps the focus.
  document.addEventListener("click", (event) => event.detail > 0 && canvas.focus());
  // On a phone the status panel would cover a game. In the demos of pacing, it is what there is to see.
  const isCramped = matchMedia("(width < 640px), (height < 500px)").matches && demo.keys !== PACING;
  const showsStatus = (query.get("overlay") ?? (isCramped ? "off" : "on")) !== "off";
  /** @type {DemosModule} */
  const module = await loadModule("demos");
  module.start(name, showsStatus, (frame, adapter) => {
    element("loading").hidden = true;
    noteFrame(frame, adapter);
  });
}

run((query.get("demo") ?? "showcase").toLowerCase()).catch(showError);
