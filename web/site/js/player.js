// What the pages that run a program share: the canvas, its module, and buttons that press keys.

/** @typedef {[label: string, code: string]} KeyButton The code is a `KeyboardEvent.code`. */

/** @type {Record<string, string>} */
const KEY_NAMES = {
  ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", ShiftLeft: "Shift", Minus: "−", Equal: "+",
};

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
    await module.default();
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

/**
 * Adds buttons that hold keys down, as a phone has none. Each also shows its key.
 * @param {KeyButton[]} keys
 */
export function addKeyButtons(keys) {
  /** @type {KeyButton[]} */
  const fullScreen = document.fullscreenEnabled ? [["Full screen", "F11"]] : [];
  for (const [label, code] of [...keys, ...fullScreen]) {
    const button = document.createElement("button");
    const key = document.createElement("kbd");
    key.textContent = KEY_NAMES[code] ?? code.replace(/^(Key|Digit)/, "");
    button.append(label, key);
    const send = (/** @type {string} */ type) => canvas.dispatchEvent(new KeyboardEvent(type, { code, key: "Unidentified" }));
    // A finger counts as a gesture only when it lifts, and full screen needs one.
    const isHeld = code !== "F11";
    button.addEventListener("pointerdown", (event) => {
      // The canvas keeps the focus, since losing it would release every key.
      event.preventDefault();
      canvas.focus();
      button.setPointerCapture(event.pointerId);
      if (isHeld) send("keydown");
    });
    button.addEventListener("lostpointercapture", () => send("keyup"));
    button.addEventListener("contextmenu", (event) => event.preventDefault());
    button.addEventListener("click", (event) => {
      const isFromKeyboard = event.detail === 0;
      if (isFromKeyboard || !isHeld) ["keydown", "keyup"].forEach(send);
    });
    element("keys").append(button);
  }
}
