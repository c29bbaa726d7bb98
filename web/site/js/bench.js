// Runs the benchmark's workloads on the visitor's own device.

import { canvas, element, loadModule, query } from "./player.js";

/**
 * @typedef {{ frame: (number: number) => void, free: () => void }} Bench
 * @typedef {(canvas: HTMLElement, onWebgpu: boolean, workload: string, sprites: number, zoom: number) => Promise<Bench>} Create
 */

const MILLISECONDS = 3000;
/** These frames compile shaders and upload what is retained. */
const WARM_UP = 3;
/** The least that a slow device draws. */
const MIN_FRAMES = 3;

const status = element("loading");
const run = /** @type {HTMLButtonElement} */ (element("run"));
const copy = /** @type {HTMLButtonElement} */ (element("copy"));
const table = /** @type {HTMLTableElement} */ (element("results"));
const nextFrame = () => new Promise(requestAnimationFrame);

/** Which API to draw with, and on what. */
async function findAdapter() {
  const adapter = query.get("backend") === "webgl" ? null : await navigator.gpu?.requestAdapter();
  if (adapter) {
    const { vendor, architecture, description } = adapter.info;
    return { onWebgpu: true, name: `${description || `${vendor} ${architecture}`}, on WebGPU` };
  }
  const gl = document.createElement("canvas").getContext("webgl2");
  if (!gl) throw new Error("This browser offers neither WebGPU nor WebGL2.");
  const renderer = gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER;
  return { onWebgpu: false, name: `${gl.getParameter(renderer)}, on WebGL2` };
}

/**
 * Returns the median script time of a frame, and the frame rate.
 * @param {Bench} bench
 */
async function measure(bench) {
  for (let number = 0; number < WARM_UP; number++) {
    bench.frame(number);
    await nextFrame();
  }
  const times = [];
  const began = performance.now();
  while (times.length < MIN_FRAMES || performance.now() - began < MILLISECONDS) {
    const before = performance.now();
    bench.frame(WARM_UP + times.length);
    times.push(performance.now() - before);
    await nextFrame();
    if (document.hidden) throw new Error("The tab was hidden, which stops its frames. Run it again.");
  }
  const rate = (1000 * times.length) / (performance.now() - began);
  return { script: times.sort((one, other) => one - other)[times.length >> 1] ?? NaN, rate };
}

async function runAll() {
  const sprites = Number(/** @type {HTMLSelectElement} */ (element("sprites")).value);
  const adapter = await findAdapter();
  /** @type {{ Bench: { create: Create } }} */
  const { Bench } = await loadModule("bench");
  element("adapter").textContent = adapter.name;
  element("rows").replaceChildren();
  table.hidden = false;
  /** @type {[title: string, workload: string, zoom: number][]} */
  const workloads = [
    [`busy: ${sprites.toLocaleString("en")} sprites moved by the CPU`, "busy", 1],
    [`drift: ${sprites.toLocaleString("en")} sprites moved by the shader`, "drift", 1],
    ["tiles: a map of 4096x4096, close up", "tiles", 1],
    ["tiles: the whole map in view", "tiles", 0.005],
  ];
  for (const [title, workload, zoom] of workloads) {
    status.textContent = `Running ${title}…`;
    // A canvas keeps its first context, so each device gets a new one.
    const surface = /** @type {HTMLElement} */ (canvas.cloneNode());
    Object.assign(surface, { id: "", hidden: false });
    canvas.before(surface);
    try {
      await nextFrame();
      const bench = await Bench.create(surface, adapter.onWebgpu, workload, sprites, zoom);
      const { script, rate } = await measure(bench).finally(() => bench.free());
      const row = /** @type {HTMLTableSectionElement} */ (element("rows")).insertRow();
      row.insertCell().textContent = title;
      for (const textContent of [script.toFixed(2), rate.toFixed(1)]) Object.assign(row.insertCell(), { textContent, className: "number" });
    } finally {
      surface.remove();
    }
  }
}

function asMarkdown() {
  const [head, ...rows] = Array.from(table.rows, (row) => `| ${Array.from(row.cells, (cell) => cell.textContent).join(" | ")} |`);
  return [element("adapter").textContent, "", head, "|---|--:|--:|", ...rows, ""].join("\n");
}

run.addEventListener("click", async () => {
  run.disabled = true;
  copy.disabled = true;
  try {
    await runAll();
    status.textContent = "Done.";
    copy.disabled = false;
  } catch (error) {
    status.textContent = error instanceof Error ? error.message : String(error);
  }
  run.disabled = false;
});

copy.addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(asMarkdown());
    status.textContent = "Copied.";
  } catch {
    status.textContent = "This browser allows no copying here. Select the table instead.";
  }
});
