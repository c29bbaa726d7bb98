// The viewer's page: it takes files from the user, and gives them to the module.

import { folderOf, fromDrop, fromInput, read } from "./files.js";
import { canvas, element, loadModule, noteFrame, showError } from "./player.js";
import { keep, restore } from "./store.js";

/** @import { Selection } from "./files.js" */
/** @typedef {"files" | "folder" | "reference" | "missing" | "sample"} Choice */
/**
 * @typedef {object} ViewerModule
 * @property {(canvas: HTMLElement, host: typeof page) => Promise<void>} start
 * @property {(path: string, bytes: Uint8Array) => void} add_file
 * @property {(folder: string) => boolean} remove_folder
 * @property {(choice: Choice, paths: string[]) => void} open
 * @property {(name: string) => string | undefined} folder_that_lacks
 * @property {() => boolean} would_lose_work
 * @property {(message: string) => void} warn
 */

const SAMPLE_FRAMES = 22;
/** How long a download may take to begin, as when the browser asks where to put it. */
const DOWNLOAD_MS = 300_000;
/** Each selection has a folder of its own in the module, so that none replaces the files of another. */
const folders = new Set(/** @type {string[]} */ ([]));
/** Counts the selections, so that a slow one cannot replace a later one. */
let selections = 0;
/** What the open dialog is for. */
let asked = { choice: /** @type {Choice} */ ("files"), folder: "" };

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** What the module calls. The bytes that it passes are in its own memory, and have to be copied at once. */
const page = {
  /**
   * @param {Choice} choice
   * @param {string} folder
   */
  choose(choice, folder) {
    asked = { choice, folder };
    if (choice === "sample") play(sample(), asked);
    else element(choice === "folder" ? "folder" : "files").click();
  },
  /**
   * @param {string} name
   * @param {Uint8Array} bytes
   */
  download(name, bytes) {
    const href = URL.createObjectURL(new Blob([bytes.slice()], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
  },
  /**
   * @param {string} path
   * @param {Uint8Array} bytes
   */
  keep(path, bytes) {
    keep(path, bytes.slice()).catch(async (error) => {
      (await started).warn(`Save soon: this browser kept no copy of the files, so a reload needs them again. ${messageOf(error)}`);
    });
  },
  toggleFullScreen() {
    (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.())?.catch(() => {});
  },
  /**
   * @param {number} frame
   * @param {string} status
   * @param {string} adapter
   */
  note(frame, status, adapter) {
    noteFrame(frame, adapter);
    if (element("report").textContent !== status) element("report").textContent = status;
  },
  fail: showError,
};

/** @type {Promise<ViewerModule>} */
const started = loadModule("viewer").then(async (/** @type {ViewerModule} */ module) => {
  // A browser may allow no storage, which costs only the offer of earlier work.
  for (const { path, bytes } of await restore().catch(() => [])) module.add_file(path, bytes);
  await module.start(canvas, page).catch((cause) => {
    throw new Error(`The viewer needs WebGPU or WebGL2, and this browser offers neither (${messageOf(cause)}).`, { cause });
  });
  canvas.focus();
  addEventListener("beforeunload", (event) => module.would_lose_work() && event.preventDefault());
  return module;
});
started.catch(showError).finally(() => element("loading").remove());

/**
 * @param {Selection | Promise<Selection>} pending
 * @param {typeof asked} [purpose] A drop has none.
 */
async function play(pending, purpose) {
  const number = ++selections;
  const module = await started;
  try {
    const selection = await pending;
    const files = await read(selection);
    if (number !== selections) return;
    const lacking = purpose ? purpose.choice === "missing" && purpose.folder : selection.roots.map(module.folder_that_lacks).find(Boolean);
    for (const old of folders) if (module.remove_folder(old)) folders.delete(old);
    const folder = lacking || folderOf(selection);
    if (!lacking) folders.add(folder);
    for (const { path, bytes } of files) module.add_file(`${folder}/${path}`, bytes);
    module.open(lacking ? "missing" : purpose?.choice ?? "files", selection.roots.map((root) => `${folder}/${root}`));
    canvas.focus();
  } catch (error) {
    if (number === selections) module.warn(messageOf(error));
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
  input.addEventListener("change", () => {
    if (input.files?.length) play(fromInput(input.files), asked);
    asked = { choice: "files", folder: "" };
    // Otherwise choosing the same file again, after it was saved, would be no change.
    input.value = "";
  });
}

/**
 * egui would take a drop itself, but it cannot read folders.
 * @param {"dragover" | "dragleave" | "drop"} type
 */
function takeDrags(type) {
  addEventListener(type, (event) => {
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop" && event.dataTransfer) play(fromDrop(event.dataTransfer));
  }, true);
}
takeDrags("dragover");
takeDrags("dragleave");
takeDrags("drop");

// The viewer has uses for these, and the browser would act on them too.
addEventListener("keydown", (event) => {
  const isShortcut = (event.ctrlKey || event.metaKey) && ["b", "d", "e", "y"].includes(event.key.toLowerCase());
  if (isShortcut || ["F1", "F10", "PageUp", "PageDown"].includes(event.key)) event.preventDefault();
}, true);
