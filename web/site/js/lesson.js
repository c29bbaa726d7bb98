// Runs a lesson in place of its page's picture.

import { canvas, element, loadModule, query } from "./player.js";

/**
 * @typedef {object} Player
 * @property {(number: number, fpsCap: number, lag: number) => void} start
 * @property {(milliseconds: number) => string | undefined} draw
 * @property {() => string} backend
 */

/**
 * @typedef {object} CourseModule
 * @property {(canvas: HTMLElement, onlyWebgl: boolean, files: Uint8Array[]) => Promise<Player>} open
 */

const number = parseInt(canvas.dataset.lesson ?? "");
const frameCount = number < 3 ? 0 : number === 3 ? 1 : 22;
const controls = element("controls");
const status = controls.appendChild(Object.assign(document.createElement("output"), { id: "loading" }));

/** @param {number} index */
async function fetchFrame(index) {
  const url = new URL(`../fox/${index + 1}.png`, import.meta.url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.pathname}: status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/**
 * Adds a menu that stands for one of lesson 5's flags.
 * @param {string} flag
 * @param {number[]} values
 */
function addFlag(flag, values) {
  const label = document.createElement("label");
  const menu = Object.assign(document.createElement("select"), { name: flag });
  menu.append(...values.map((value) => new Option(String(value))));
  label.append(`--${flag} `, menu);
  status.before(label);
  return menu;
}

/** @param {unknown} error */
function showPictureInstead(error) {
  delete canvas.dataset.running;
  controls.replaceChildren(status);
  status.value = `This is a picture, since the lesson cannot run here: ${error instanceof Error ? error.message : error}`;
}

async function run() {
  status.value = "Loading…";
  /** @type {Promise<CourseModule>} */
  const loading = loadModule("course");
  const [module, files] = await Promise.all([loading, Promise.all(Array.from({ length: frameCount }, (_, index) => fetchFrame(index)))]);
  const player = await module.open(canvas, query.get("backend") === "webgl", files);
  const about = `The lesson is running live, on ${player.backend() === "gl" ? "WebGL2" : "WebGPU"}.`;

  const pause = document.createElement("button");
  status.before(pause);
  const menus = number === 5 ? [addFlag("fps-cap", [0, 30, 10, 5]), addFlag("lag", [0, 50, 200, 500])] : [];
  let isPaused = matchMedia("(prefers-reduced-motion: reduce)").matches;
  let isInView = true;
  let time = 0;
  let previous = performance.now();

  const restart = () => {
    const [fpsCap = 0, lag = 0] = menus.map((menu) => Number(menu.value));
    player.start(number, fpsCap, lag);
    time = 0;
    status.value = about;
  };
  const namePause = () => (pause.textContent = isPaused ? "Play" : "Pause");
  const frame = () => {
    const now = performance.now();
    if ((isInView && !isPaused) || !canvas.dataset.running) {
      time += now - previous;
      // Setting a canvas's size clears it, even to the same size.
      const surface = /** @type {HTMLCanvasElement} */ (canvas);
      const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
      if (surface.width !== width || surface.height !== height) Object.assign(surface, { width, height });
      try {
        status.value = player.draw(time) ?? status.value;
      } catch (error) {
        return showPictureInstead(error);
      }
      canvas.dataset.running = player.backend();
    }
    previous = now;
    requestAnimationFrame(frame);
  };

  pause.addEventListener("click", () => {
    isPaused = !isPaused;
    namePause();
  });
  menus.forEach((menu) => menu.addEventListener("change", restart));
  // Nothing is drawn while the reader is further down the page.
  new IntersectionObserver((entries) => entries.forEach((entry) => (isInView = entry.isIntersecting))).observe(canvas);
  namePause();
  restart();
  previous = performance.now();
  requestAnimationFrame(frame);
}

run().catch(showPictureInstead);
