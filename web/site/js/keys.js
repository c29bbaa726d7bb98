// Buttons that press keys, as a phone has none.

import { canvas, element } from "./player.js";

/** @typedef {[label: string, code: string]} KeyButton The code is a `KeyboardEvent.code`. */

/** @type {Record<string, string>} */
const KEY_NAMES = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", ShiftLeft: "Shift" };
const MUTE = "KeyM";

/**
 * Each button holds its key down, and shows which that is.
 * @param {KeyButton[]} keys
 */
export function addKeyButtons(keys) {
  element("keys").prepend(...keys.map(keyButton));
}

/** @param {KeyButton} key */
function keyButton([label, code]) {
  const button = document.createElement("button");
  const name = document.createElement("kbd");
  name.textContent = KEY_NAMES[code] ?? code.replace(/^(Key|Digit)/, "");
  button.append(label, name);
  const send = (/** @type {string} */ type) => canvas.dispatchEvent(new KeyboardEvent(type, { code, key: "Unidentified" }));
  button.addEventListener("pointerdown", (event) => {
    // The canvas keeps the focus, since losing it would release every key.
    event.preventDefault();
    canvas.focus();
    button.setPointerCapture(event.pointerId);
    send("keydown");
  });
  button.addEventListener("lostpointercapture", () => send("keyup"));
  button.addEventListener("contextmenu", (event) => event.preventDefault());
  button.addEventListener("click", (event) => {
    const isFromKeyboard = event.detail === 0;
    if (isFromKeyboard) ["keydown", "keyup"].forEach(send);
  });
  if (code === MUTE) {
    button.ariaPressed = "false";
    canvas.addEventListener("keydown", (event) => {
      // A demo that has not started does not hear the key.
      if (event.code === MUTE && !event.repeat && canvas.dataset.frame) button.ariaPressed = String(button.ariaPressed === "false");
    });
  }
  return button;
}
