// What the pages that run a program share: the canvas and its module.

export const query = new URLSearchParams(location.search);

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function element(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

export const canvas = element("kineograph");

/**
 * Shows an error in place of the scene, unless the library has shown its own.
 * @param {unknown} error
 */
export function showError(error) {
  if (document.getElementById("kineograph-error")) return;
  const message = Object.assign(document.createElement("p"), { id: "kineograph-error", className: "status", role: "alert" });
  message.textContent = error instanceof Error ? error.message : String(error);
  canvas.after(message);
}

/**
 * Fetches a file, and shows in `#loading` how much of it has come.
 * @param {URL} url
 */
async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`status ${response.status}`);
  const megabytes = (/** @type {number} */ bytes) => (bytes / 1e6).toFixed(1);
  // If the server compresses the file, its length is not that of what we count.
  const length = response.headers.has("content-encoding") ? 0 : Number(response.headers.get("content-length"));
  const total = length ? ` of ${megabytes(length)}` : "";
  let count = 0;
  const counter = new TransformStream({
    transform(chunk, output) {
      count += chunk.length;
      element("loading").textContent = `Loading… ${megabytes(count)}${total} MB`;
      output.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter), { headers: { "content-type": "application/wasm" } });
}

/**
 * Downloads and starts a module of `web/examples`, and returns its exports.
 * @template Exports
 * @param {string} name
 * @returns {Promise<Exports>}
 */
export async function loadModule(name) {
  // Running out of memory, for one, stops a module without a panic.
  addEventListener("error", (event) => showError(`The program stopped: ${event.message}`));
  // A demo's overlay would quit and leave a dead canvas.
  if (name !== "viewer") addEventListener("keydown", (event) => event.code === "Escape" && event.stopPropagation(), true);
  canvas.dataset.backend = query.get("backend") ?? "";
  try {
    const module = await import(`../modules/${name}.js`);
    await module.default({ module_or_path: await download(new URL(`../modules/${name}_bg.wasm`, import.meta.url)) });
    return module;
  } catch (cause) {
    const advice = location.protocol === "file:" ? "Open this page through a web server." : "Reload the page to try again.";
    throw new Error(`The program could not be loaded (${cause}). ${advice}`, { cause });
  }
}

/**
 * Notes on the canvas what it shows.
 * @param {number} frame
 * @param {string} adapter
 */
export function noteFrame(frame, adapter) {
  Object.assign(canvas.dataset, { frame, adapter });
}
