// The viewer's page: it takes files from the user, and gives them to the module.

import { fromDrop, fromInput, read } from "./files.js";
import { addKeyButtons, canvas, element, loadModule, noteFrame, showError } from "./player.js";

/** @import { Selection } from "./files.js" */
/** @typedef {"reading" | "opened" | "error"} ReportKind */
/**
 * @typedef {object} ViewerModule
 * @property {(onFrame: typeof noteFrame, onReport: (kind: ReportKind, text: string) => void, glyph: typeof drawGlyph, save: typeof download) => void} start
 * @property {(path: string, bytes: Uint8Array) => void} add_file
 * @property {(paths: string[]) => void} open
 */

const SAMPLE_FRAMES = 22;
/** How long a download may take to begin, as when the browser asks where to put it. */
const DOWNLOAD_MS = 300_000;
/** The name of what is being opened. */
let opening = "";
/** Counts the selections, so that a slow one cannot replace a later one. */
let selections = 0;

/**
 * @param {ReportKind} kind
 * @param {string} text
 */
function report(kind, text) {
  element("report").dataset.kind = kind;
  element("report").textContent = text;
  if (kind === "opened") {
    element("name").textContent = opening;
    element("welcome").hidden = true;
    element("bar").hidden = false;
    canvas.focus();
  }
}

/**
 * Draws a character that the module's own font lacks, and returns its RGBA bytes.
 * @param {string} character
 * @param {[size: number, width: number, height: number]} metrics
 * @returns {Uint8ClampedArray}
 */
function drawGlyph(character, [size, width, height]) {
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })
  );
  Object.assign(context, { font: `${size}px sans-serif`, fillStyle: "white" });
  context.fillText(character, 0, Math.round(height * 0.75), width);
  return context.getImageData(0, 0, width, height).data;
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

/** @type {Promise<ViewerModule>} */
const started = loadModule("viewer").then((/** @type {ViewerModule} */ module) => {
  module.start(noteFrame, report, drawGlyph, download);
  return module;
});
started.catch(showError);

/** @param {Selection | Promise<Selection>} pending */
async function play(pending) {
  const number = ++selections;
  report("reading", "Reading…");
  try {
    const selection = await pending;
    const [files, module] = await Promise.all([read(selection), started]);
    if (number !== selections) return;
    const [first, ...others] = selection.roots;
    opening = others.length === 0 ? first : `${first} and ${others.length} more`;
    for (const { path, bytes } of files) module.add_file(path, bytes);
    module.open(selection.roots);
  } catch (error) {
    if (number === selections) report("error", error instanceof Error ? error.message : String(error));
  }
}

/** @returns {Promise<Selection>} */
async function sample() {
  const paths = Array.from({ length: SAMPLE_FRAMES }, (_, index) => `fox/${index + 1}.png`);
  const files = paths.map(async (path) => ({ path, file: await (await fetch(path)).blob() }));
  return { roots: ["fox"], files: await Promise.all(files) };
}

for (const id of ["files", "folder"]) {
  const input = /** @type {HTMLInputElement} */ (element(id));
  document.querySelectorAll(`[data-chooses=${id}]`).forEach((button) => button.addEventListener("click", () => input.click()));
  input.addEventListener("change", () => {
    if (input.files?.length) play(fromInput(input.files));
    // Otherwise choosing the same file again, after it was saved, would be no change.
    input.value = "";
  });
}
element("sample").addEventListener("click", () => play(sample()));

addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", () => document.body.classList.remove("dragging"));
addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dragging");
  if (event.dataTransfer) play(fromDrop(event.dataTransfer));
});

// The viewer has buttons of its own. Only the page can enter full screen on a touch.
addKeyButtons([]);
